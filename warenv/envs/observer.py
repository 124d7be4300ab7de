"""Observations and their spaces."""

from collections.abc import Container
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from warenv.core.names import resolve
from warenv.engine.records import Ints, Masks
from warenv.game.battles import Battles
from warenv.game.features import Features, UnitTables
from warenv.game.network import FEATURE_LIMIT
from warenv.game.status import TO_ACT
from warenv.game.system import System

Observation = dict[str, NDArray[Any]]

_BYTE = np.dtype(np.uint8)


class Observer:
    """Fills arrays with "grid" observations, or with "tactical" ones, which add units and features of orders."""

    def __init__(self, system: System, kind: str) -> None:
        self.system = system
        self.kind = resolve("observation", kind, ("grid", "tactical"))
        self.tactical = self.kind == "tactical"
        self._layout = {key: (box.shape, box.dtype) for key, box in self._boxes().items()}

    def grid_space(self) -> spaces.Box:
        highest = np.broadcast_to(np.array(list(self.system.planes.values()), np.uint8), self.system.grid_shape)
        return spaces.Box(0, highest, dtype=np.uint8)

    def _boxes(self) -> dict[str, spaces.Box]:
        system = self.system
        boxes = {"observation": self.grid_space(), "action_mask": spaces.Box(0, 1, (system.action_count,), np.int8)}
        if self.tactical:
            columns, limits = Features.of(system).columns, (-FEATURE_LIMIT, FEATURE_LIMIT)
            if UnitTables.is_in(system):
                boxes["units"] = spaces.Box(0, 255, UnitTables.of(system).shape, np.uint8)
            boxes["orders"] = spaces.Box(*limits, (system.action_count, len(columns.order_features)))
            boxes["summary"] = spaces.Box(*limits, (len(columns.summary_features),))
        return boxes

    def space(self) -> Any:
        return spaces.Dict(dict(self._boxes()))

    def allocate(self, count: int, but: Container[str] = ()) -> Observation:
        return {key: np.zeros((count, *shape), kind) for key, (shape, kind) in self._layout.items() if key not in but}

    def fill_tactical(self, battles: Battles, rows: Ints, arrays: Observation) -> None:
        """Fill all but the grids and masks, for the agent to act in each battle."""
        if self.tactical:
            self._fill_units(battles, rows, TO_ACT, arrays)
            self._fill_features(battles, rows, arrays)

    def observe_one(
        self, battles: Battles, agent: int, mask: Masks, to_act: bool, ally: Observation | None = None
    ) -> Observation:
        """New arrays for the only battle of `battles`. The features are zeros unless the agent is `to_act`.

        Copying the grid from the observation of an `ally` is quicker than drawing it again.
        """
        if ally:
            grid = ally["observation"].copy()
        else:
            self.system.observe(battles.memory, battles.rows, agent, grid := np.empty(self.system.grid_shape, _BYTE))
        observation: Observation = {"observation": grid, "action_mask": mask}
        if not self.tactical:
            return observation
        arrays = self.allocate(1, but=observation)
        self._fill_units(battles, battles.rows, agent, arrays)
        if to_act:
            self._fill_features(battles, battles.rows, arrays)
        return {key: array[0] for key, array in arrays.items()} | observation

    def _fill_units(self, battles: Battles, rows: Ints, agent: int, arrays: Observation) -> None:
        if "units" in arrays:
            UnitTables.of(self.system).fill(battles.memory, rows, agent, arrays["units"])

    def _fill_features(self, battles: Battles, rows: Ints, arrays: Observation) -> None:
        orders, summaries, counts = battles.describe(rows)
        orders, arrays["summary"][rows] = Features.of(self.system).tactical(orders, summaries)
        row_of_order = np.repeat(rows, counts)
        places = np.arange(len(orders)) - np.repeat(counts.cumsum() - counts, counts)
        arrays["orders"][rows] = 0
        arrays["orders"][row_of_order, battles.status["orders"][row_of_order, places]] = orders
