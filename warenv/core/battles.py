"""Any number of battles of one system, in one array."""

import ctypes
import operator
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from warenv.core.errors import IllegalOrderError, InputError
from warenv.core.limits import MAX_SEED
from warenv.core.names import resolve
from warenv.core.records import Floats, Ints, dtype_of
from warenv.core.status import FAMILIES, Result, Status
from warenv.core.system import System

_CACHE_LINE = 64

Chooser = Callable[["Battles", Ints, Ints], None]
"""Given battles, some of their rows and an array of actions, writes a legal action for each of those rows."""


def whole_number(what: str, value: Any, low: int, high: int) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise InputError(f"{what} must be a whole number, not {value!r}") from None
    if not low <= number <= high:
        raise InputError(f"{what} must be from {low} to {high}, not {number}")
    return number


class Battles:
    """A battle is fixed by a seed, its number among that seed's battles, and its family: "train" or "test"."""

    def __init__(self, system: System, count: int, family: str = "train") -> None:
        self.system = system
        self.family = FAMILIES.index(resolve("family", family, FAMILIES))
        self.memory = np.zeros((count, -(-system.battle_bytes // _CACHE_LINE) * _CACHE_LINE), np.uint8)
        self.rows = np.arange(count, dtype=np.int64)
        self._view_status()

    def _view_status(self) -> None:
        self.status = self.memory[:, : ctypes.sizeof(Status)].view(dtype_of(Status))[:, 0]
        self.agent, self.side, self.result = self.status["agent"], self.status["side"], self.status["result"]

    def __getstate__(self) -> tuple[Any, ...]:
        return self.system, self.family, self.memory, self.rows

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self.system, self.family, self.memory, self.rows = state
        self._view_status()

    def start(self, rows: Ints, seed: int, numbers: Ints | int) -> None:
        self.status["seed"][rows] = whole_number("seed", seed, 0, MAX_SEED)
        self.status["number"][rows] = numbers
        self.status["family"][rows] = self.family
        self.system.start(self.memory, rows)

    def play(self, rows: Ints, choosers: Sequence[Chooser], seats: Ints) -> None:
        """Let `choosers` give orders until each battle is over or waits for someone else.

        `seats[row, side]` is the chooser that commands that side, or -1 for none of them.
        """
        actions = np.zeros(len(self.rows), np.int64)
        while True:
            to_act = np.where(self.result[rows] == Result.ONGOING.value, seats[rows, self.side[rows]], -1)
            if to_act.max(initial=-1) < 0:
                return
            for number, choose in enumerate(choosers):
                if len(theirs := rows[to_act == number]):
                    choose(self, theirs, actions)
            rows = rows[to_act >= 0]
            self.system.apply(self.memory, rows, actions)

    def ongoing(self, rows: Ints) -> Ints:
        return rows[self.result[rows] == Result.ONGOING.value]

    def red_rewards(self, rows: Ints) -> Floats:
        """1 where red has won, -1 where blue has, and otherwise 0."""
        return _RED_REWARDS[self.result[rows]]

    def describe(self, rows: Ints) -> tuple[Floats, Floats, Ints]:
        """The features of each battle's playable orders, one battle after another; its summary; its count of orders."""
        counts = self.status["playable_count"][rows].astype(np.int64)
        orders = np.empty((counts.sum(), len(self.system.order_features)), np.float32)
        summaries = np.empty((len(rows), len(self.system.summary_features)), np.float32)
        self.system.describe(self.memory, rows, orders, summaries)
        return orders, summaries, counts

    def refuse(self, row: int, action: int) -> IllegalOrderError:
        """The error for an action that is not legal in this battle."""
        if 0 <= action < self.system.action_count:
            reason = self.system.refusal_text(self.memory[row : row + 1], action)
        else:
            reason = f"actions run from 0 to {self.system.action_count - 1}"
        where = f" in battle {row}" if len(self.rows) > 1 else ""
        return IllegalOrderError(f"{self.system.agents[self.agent[row]]} cannot give action {action}{where}: {reason}")


_RED_REWARDS = np.array([0, 1, -1, 0], np.float32)
