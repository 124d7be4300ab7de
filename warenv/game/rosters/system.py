"""A system whose sides draw their armies from rosters, with its variants and its table of units."""

from abc import abstractmethod
from types import ModuleType
from typing import Any, ClassVar, Self, cast

import numpy as np
from numpy.typing import NDArray

from warenv.core.files import Table
from warenv.core.names import resolve
from warenv.engine.records import Bytes, Ints, records_in
from warenv.game.cards import Card
from warenv.game.entries import name_at
from warenv.game.events import Event
from warenv.game.features import UnitTables
from warenv.game.planes import CLIPPED, SUFFIXES, Spans, overflowing, planes_of
from warenv.game.rosters.encode import Rosters
from warenv.game.status import OMNISCIENT, SIDES
from warenv.game.system import System
from warenv.game.variants import Variants


class RosterSystem(System):
    """A subclass's `set_up` also sets `rosters` and `origins`, and its `draw` rule honours all of a `View`."""

    update_kernel: ClassVar[Any] = None
    """A kernel that brings a batch's grids up to date more quickly than drawing them, if the system has one."""

    words: ModuleType
    """The module with its `card_of(system, battle, action)` and `event_text(system, battle, event)`, for records."""

    rosters: Rosters
    origins: dict[int, str]
    """The id in the rules of each kind of unit."""

    def __init__(self, scenario: Any, rules: Any, base_rules: Any, names: tuple[str, str], keep_log: bool) -> None:
        super().__init__(scenario, rules, base_rules, names, keep_log)
        self._widen(overflowing(self.spans(self.setup_record())))

    def _widen(self, wide: list[str]) -> None:
        """Give these planes two more each, for their exact values."""
        self.wide = wide
        self._set_planes(planes_of(self.kernels.cell) | {name + end: 255 for name in wide for end in SUFFIXES.values()})

    @abstractmethod
    def spans(self, setup: Any) -> Spans:
        """The least and the most that this scenario can put in the planes that might overflow."""

    def card(self, battle: Bytes, action: int) -> Card:
        return cast(Card, self.words.card_of(self, self.record_of(battle), action))

    def event_text(self, battle: Bytes, event: Event) -> str:
        return cast(str, self.words.event_text(self, self.record_of(battle), event))

    def records(self, memory: Bytes) -> NDArray[Any]:
        """The battles as structured elements."""
        return records_in(memory, self.kernels.battle)

    def faction_name(self, battle: Any, side: int) -> str:
        return name_at(self.rules.factions, battle.factions[side], as_title=False)

    def varied(self, scenario: Any = None, rules: Any = None, keep_log: bool = False) -> Self:
        """A variant keeps this system's planes, so that one policy plays all, and its mirrored draws."""
        system = super().varied(scenario, rules, keep_log)
        system._widen(self.wide)
        for side in range(2):
            system.setup_record().sides[side].draw = self.setup_record().sides[side].draw
        return system

    def observe(self, memory: Bytes, rows: Ints, agent: int, grids: Bytes) -> None:
        super().observe(memory, rows, agent, grids)
        if self.wide:
            height, width, planes = self.grid_shape
            cells, names = grids.reshape(-1, height * width, planes), list(planes_of(self.kernels.cell))
            for first, part in enumerate(SUFFIXES, len(names)):
                drawn = self.cells(memory[rows], agent, height * width, False, part)
                cells[rows, :, first::2] = drawn[:, :, [names.index(name) for name in self.wide]]

    def update_grids(self, memory: Bytes, rows: Ints, grids: Bytes, caches: Bytes) -> None:
        height, width, planes = self.grid_shape
        if self.update_kernel and not self.wide:
            self.update_kernel(memory, rows, grids.reshape(-1, planes), height * width, caches)
        else:
            super().update_grids(memory, rows, grids, caches)

    def cells(self, memory: Bytes, agent: int, count: int, as_table: bool, part: int) -> Bytes:
        """A new array, with `count` cells for every battle in `memory`."""
        cells = np.empty((len(memory) * count, len(planes_of(self.kernels.cell))), np.uint8)
        rows, side = np.arange(len(memory), dtype=np.int64), self.viewpoints[agent]
        self.kernels.draw_cells(memory, rows, cells, count, side, agent == OMNISCIENT, as_table, part)
        return cells.reshape(len(memory), count, cells.shape[1])


class RosterUnitTables(UnitTables[RosterSystem]):
    """A table of units whose columns are the planes of a cell that come before `acting`."""

    length: int

    def __init__(self, system: RosterSystem) -> None:
        super().__init__(system)
        self.shape = self.length, list(system.planes).index("acting")

    def fill(self, memory: Bytes, rows: Ints, agent: int, tables: Bytes) -> None:
        tables[rows] = self.system.cells(memory[rows], agent, self.length, True, CLIPPED)[:, :, : self.shape[1]]


class RosterVariants(Variants[RosterSystem]):
    @abstractmethod
    def as_drawn(self, side: Any) -> Table:
        """The keys that make a side's table draw its army from the seed."""

    def with_twin(self, blue: Table, red: Table | None = None) -> RosterSystem:
        """The scenario with these keys of the sides' tables changed, and blue drawing what red draws."""
        return self._drawing(self._with_sides(red or {}, blue), (0, 0))

    def with_factions(self, first: str, second: str, swapped: bool) -> RosterSystem:
        names = [resolve("faction", name, self.factions) for name in ((second, first) if swapped else (first, second))]
        sides = zip(names, self.system.scenario.sides, strict=True)
        scenario = self._with_sides(*(self.as_drawn(table) | {"faction": name} for name, table in sides))
        return self._drawing(scenario, (int(swapped), 1 - swapped))

    def scenario_without_lists(self) -> Any:
        return self._with_sides(*map(self.as_drawn, self.system.scenario.sides))

    def _with_sides(self, red: Table, blue: Table) -> Any:
        """The scenario, with these keys of its sides changed."""
        scenario = self.system.scenario
        tables = (table.model_copy(update=keys) for table, keys in zip(scenario.sides, (red, blue), strict=True))
        return scenario.model_copy(update=dict(zip(SIDES, tables, strict=True)))

    def _drawing(self, scenario: Any, draws: tuple[int, int]) -> RosterSystem:
        system = self.system.varied(scenario)
        for side, draw in enumerate(draws):
            system.setup_record().sides[side].draw = draw
        return system
