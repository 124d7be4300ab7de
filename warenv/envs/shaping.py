"""Potential-based reward shaping, under which no cycle of wounds and healing earns anything."""

import math
import numbers
from dataclasses import dataclass

import numpy as np

from warenv.core.errors import InputError
from warenv.engine.records import Floats, Ints
from warenv.game.battles import Battles


@dataclass(frozen=True)
class Shaping:
    """A side's potential is `weight` times its share of strength left, less the enemy's, and 0 once the battle is over.

    A step earns the potential after it, times `discount`, less the potential before it. Before the first step it is 0.
    """

    weight: float = 0.0
    discount: float = 1.0

    def __post_init__(self) -> None:
        if not (isinstance(self.weight, numbers.Real) and 0 <= self.weight < math.inf):
            raise InputError(f"shaping must be a number of at least 0, not {self.weight!r}")
        if not (isinstance(self.discount, numbers.Real) and 0 <= self.discount <= 1):
            raise InputError(f"discount must be a number from 0 to 1, not {self.discount!r}")


class Shaper:
    """Keeps red's last potential in each battle, in a part for each battalion. Blue's is the negative of it."""

    def __init__(self, battles: Battles, shaping: Shaping) -> None:
        self._battles, self._discount = battles, shaping.discount
        self._weights: Floats = np.float32(shaping.weight) * (1 - 2 * np.array(battles.system.sides, np.float32))
        self._allies = np.equal.outer(battles.system.sides, battles.system.sides).astype(np.float32)
        self._last = np.zeros((len(battles.rows), len(self._weights)), np.float32)

    def _shares(self, rows: Ints) -> Floats:
        shares = self._battles.system.shares(self._battles.memory, rows)
        shares[self._battles.result[rows] != 0] = 0
        return shares

    def begin(self, rows: Ints) -> None:
        """Count from both sides at full strength, however they stand, so that a battle's shaping adds up to nothing."""
        shares = self._shares(rows)
        totals = shares @ self._allies
        self._last[rows] = self._weights * np.divide(shares, totals, np.zeros_like(shares), where=totals > 0)

    def earned(self, rows: Ints) -> Floats:
        """Each battalion's part in the reward since the last call."""
        now = self._shares(rows) * self._weights
        parts: Floats = self._discount * now - self._last[rows]
        self._last[rows] = now
        return parts
