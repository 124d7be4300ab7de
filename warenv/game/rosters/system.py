"""The `System` interface, as far as the systems of this kit share it. Each adds its records, kernels and words."""

import ctypes
from abc import abstractmethod
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, ClassVar, Protocol, Self

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from warenv.core.files import Table, blame
from warenv.core.names import name_of, resolve
from warenv.core.schema import validate
from warenv.engine.records import Bytes, Floats, Ints, Record, dtype_of, field_names
from warenv.game.loaded import LoadedSystem
from warenv.game.network import FEATURE_LIMIT, PLAUSIBLE, PackedWeights
from warenv.game.planes import CLIPPED, SUFFIXES, Spans, overflowing
from warenv.game.rosters import files
from warenv.game.rosters.design import RosterDesign
from warenv.game.rosters.levying import Rosters
from warenv.game.rosters.records import MAX_EVENTS, Event, imagine_dice, rank_orders
from warenv.game.rosters.variety import flip_options, move_stats
from warenv.game.status import SIDES

_MOST_TOLD = 8


class Engine(Protocol):
    """A system's module of kernels."""

    def start_battles(self, memory: Bytes, rows: Ints, setup: Bytes) -> None: ...

    def give_orders(self, memory: Bytes, rows: Ints, actions: Ints, new_log: bool) -> None: ...

    def draw_cells(
        self, memory: Bytes, rows: Ints, agent: int, cells: Bytes, count: int, as_table: bool, part: int
    ) -> None:
        """A battle has `count` cells, which are a table of units or a grid. They show this part of each number."""

    def describe_orders(self, memory: Bytes, rows: Ints, orders: Floats, summaries: Floats) -> None: ...


@dataclass(frozen=True)
class Parts:
    """What a system is made of."""

    scenario: type[files.ScenarioFile]
    rules: type[files.RulesFile]
    setup: type[Record]
    battle: type[Record]
    cell: type[Record]
    """Its planes from `acting` on are in the grid alone, and not in the table of units."""
    flags: str
    """The planes besides `acting` that show only 0 or 1."""
    order: type[Record]
    summary: type[Record]
    engine: Engine
    ways: Table
    """`scripts` and `traits`, each a table of weights by name."""


class RosterSystem(LoadedSystem[Any, Any]):
    default_rules = "as-written"
    baseline = "tactician"
    scenario_keys = ("rules", "round_limit", "red", "blue", "map")

    parts: ClassVar[Parts]
    steps: ClassVar[dict[str, int]]
    """As for `Design`."""
    disabling_values: ClassVar[dict[tuple[str, ...], Any]] = {}

    cell_planes: ClassVar[dict[str, int]]
    table_width: ClassVar[int]

    board: tuple[int, int]
    """The grid's height and width."""
    rosters: Rosters
    origins: dict[int, str]
    """The id in the rules of each kind of unit."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if not (parts := getattr(cls, "parts", None)):
            return
        cls.scenario_schema, cls.rules_schema = parts.scenario, parts.rules
        # Stable-Baselines3 takes a grid whose every plane reaches 255 for a picture, which must be 36 squares a side.
        cls.cell_planes = dict.fromkeys(field_names(parts.cell), 255) | dict.fromkeys(
            ["acting", *parts.flags.split()], 1
        )
        cls.table_width = list(cls.cell_planes).index("acting")
        cls.order_features, cls.summary_features = field_names(parts.order), field_names(parts.summary)
        cls.scripts, cls.traits = tuple(parts.ways["scripts"]), parts.ways["traits"]
        cls.novice = parts.ways["scripts"]["greedy"]

    def __init__(self, scenario: Any, rules: Any, base_rules: Any, names: tuple[str, str], keep_log: bool) -> None:
        super().__init__(scenario, rules, base_rules, names, keep_log)
        self.round_limit, self.factions = scenario.round_limit, tuple(rules.factions)
        self.setup = np.zeros((1, ctypes.sizeof(self.parts.setup)), np.uint8)
        setup = self.setup_record()
        setup.round_limit, setup.event_limit = self.round_limit, MAX_EVENTS * keep_log
        self.battle_bytes = dtype_of(self.parts.battle).fields["events"][1] + setup.event_limit * ctypes.sizeof(Event)
        with blame(self.scenario_name):
            self.encode(setup)
        self.agents = tuple(f"{SIDES[side]}_{self.sides[:seat].count(side)}" for seat, side in enumerate(self.sides))
        self._widen(overflowing(self.spans(setup)))

    def _widen(self, wide: list[str]) -> None:
        """Give these planes two more each, for their exact values."""
        self._wide = wide
        self.planes = self.cell_planes | {name + suffix: 255 for name in wide for suffix in SUFFIXES.values()}
        self.grid_shape = (*self.board, len(self.planes))

    @abstractmethod
    def spans(self, setup: Any) -> Spans:
        """The least and the most that this scenario can put in the planes that might overflow."""

    def abilities_of(self, table: Any) -> dict[str, tuple[str, Any, tuple[int, ...]]]:
        """A unit's, by key: the name, the value that takes it away, and the slots of `uses` that count it."""
        return {}

    @abstractmethod
    def as_drawn(self, side: Any) -> Table:
        """The keys that make a side's table draw its army from the seed."""

    @abstractmethod
    def encode(self, setup: Any) -> None:
        """Fill the setup, and set `sides`, `rosters`, `origins`, `turn_length`, `board` and `unit_table_shape`."""

    @abstractmethod
    def drawn_scenario(self, generator: Generator) -> Table:
        """As a file would give it."""

    @abstractmethod
    def event_text(self, battle: Any, event: Event) -> str:
        """`battle` is a record here."""

    def setup_record(self) -> Any:
        return self.parts.setup.from_buffer(self.setup.data)

    def record_of(self, battle: Bytes) -> Any:
        return self.parts.battle.from_address(battle.ctypes.data)

    def heads(self, memory: Bytes) -> NDArray[Any]:
        """The battles as structured elements, without their logs."""
        layout = _without_events(self.parts.battle)
        heads: NDArray[Any] = memory[:, : layout.itemsize].view(layout)[:, 0]
        return heads

    def faction_name(self, battle: Any, side: int) -> str:
        key = self.factions[battle.factions[side]]
        return name_of(key, self.rules.factions[key].name)

    @cached_property
    def design(self) -> RosterDesign:
        return RosterDesign(self)

    def varied(self, scenario: Any = None, rules: Any = None, keep_log: bool = False, draws: Any = None) -> Self:
        names, keep_log = (self.scenario_name, self.rules_name), keep_log or self.keep_log
        system = type(self)(scenario or self.scenario, rules or self.rules, self.base_rules, names, keep_log)
        system._widen(self._wide)
        for side in range(2):
            system.setup_record().sides[side].draw = draws[side] if draws else self.setup_record().sides[side].draw
        return system

    def with_sides(self, red: Table, blue: Table) -> Any:
        """The scenario, with these keys of its sides changed."""
        tables = (table.model_copy(update=keys) for table, keys in zip(self.scenario.sides, (red, blue), strict=True))
        return self.scenario.model_copy(update=dict(zip(SIDES, tables, strict=True)))

    def with_factions(self, first: str, second: str, swapped: bool) -> Self:
        names = [resolve("faction", name, self.factions) for name in ((second, first) if swapped else (first, second))]
        sides = zip(names, self.scenario.sides, strict=True)
        scenario = self.with_sides(*(self.as_drawn(table) | {"faction": name} for name, table in sides))
        return self.varied(scenario, draws=(int(swapped), 1 - swapped))

    def with_moved_stats(self, generator: Generator, spread: float) -> Self:
        system = self.varied(rules=move_stats(self.rules, self.steps, generator, spread))
        system.rules_name += ", moved"
        return system

    def with_drawn_scenario(self, generator: Generator) -> Self:
        scenario = validate(self.parts.scenario, self.drawn_scenario(generator))
        system = self.varied(scenario, flip_options(self.rules, generator))
        system.scenario_name = "drawn"
        return system

    def start(self, memory: Bytes, rows: Ints) -> None:
        self.parts.engine.start_battles(memory, rows, self.setup)

    def apply(self, memory: Bytes, rows: Ints, actions: Ints, new_log: bool = True) -> None:
        self.parts.engine.give_orders(memory, rows, actions, new_log)

    def observe(self, memory: Bytes, rows: Ints, agent: int, grids: Bytes) -> None:
        height, width, planes = self.grid_shape
        self.parts.engine.draw_cells(memory, rows, agent, grids.reshape(-1, planes), height * width, False, CLIPPED)
        if self._wide:
            cells, names = grids.reshape(-1, height * width, planes), list(self.cell_planes)
            for first, part in enumerate(SUFFIXES, len(names)):
                drawn = self._cells(memory[rows], agent, height * width, False, part)
                cells[rows, :, first::2] = drawn[:, :, [names.index(name) for name in self._wide]]

    def tabulate_units(self, memory: Bytes, rows: Ints, agent: int, tables: Bytes) -> None:
        count, width = self.unit_table_shape
        tables[rows] = self._cells(memory[rows], agent, count, True, CLIPPED)[:, :, :width]

    def _cells(self, memory: Bytes, agent: int, count: int, as_table: bool, part: int) -> Bytes:
        """A new array, with the cells of every battle in `memory`."""
        cells = np.empty((len(memory) * count, len(self.cell_planes)), np.uint8)
        self.parts.engine.draw_cells(
            memory, np.arange(len(memory), dtype=np.int64), agent, cells, count, as_table, part
        )
        return cells.reshape(len(memory), count, len(self.cell_planes))

    def describe(self, memory: Bytes, rows: Ints, orders: Floats, summaries: Floats) -> None:
        orders.fill(0)
        summaries.fill(0)
        self.parts.engine.describe_orders(memory, rows, orders, summaries)
        for features in (orders, summaries):
            features.clip(-FEATURE_LIMIT, FEATURE_LIMIT, features)

    @cached_property
    def _styles(self) -> dict[str, Floats]:
        return {name: self.leaning(weights)[0] for name, weights in self.parts.ways["scripts"].items()}

    def _scores(self, general: str | PackedWeights, memory: Bytes, rows: Ints, counts: Ints) -> Floats:
        orders = np.empty((counts.sum(), len(self.order_features)), np.float32)
        summaries = np.empty((len(rows), len(self.summary_features)), np.float32)
        self.describe(memory, rows, orders, summaries)
        if isinstance(general, str):
            weighed: Floats = np.einsum("ij,j", orders, self._styles[general])
            return weighed
        return general.scores(orders, summaries, counts)

    def follow(self, general: str | PackedWeights, memory: Bytes, rows: Ints, actions: Ints | None = None) -> None:
        heads, margin = self.heads(memory), np.inf if isinstance(general, str) else PLAUSIBLE
        sides, counts = heads["side"], heads["playable_count"]
        own, best = sides.copy(), np.empty((len(memory), 1), np.int64) if actions is None else actions
        while len(rows := rows[(sides[rows] == own[rows]) & (counts[rows] > 0)]):
            rank_orders(memory, rows, self._scores(general, memory, rows, counts[rows].astype(np.int64)), margin, best)
            if actions is not None:
                return
            self.apply(memory, rows, best.ravel(), new_log=False)

    def imagine(self, memory: Bytes, rows: Ints, trial: int, steady: bool = True) -> None:
        imagine_dice(memory, rows, trial)

    def refusal_text(self, battle: Bytes, action: int) -> str:
        record = self.record_of(battle)
        if record.result:
            return "the battle is over"
        legal = [f"{self.card(battle, one).deed} ({one})" for one in record.orders[: record.order_count]]
        return f"it can only {', '.join(legal[:_MOST_TOLD])}{', ...' * (len(legal) > _MOST_TOLD)}"

    def events_text(self, battle: Bytes) -> list[str]:
        record = self.record_of(battle)
        return [self.event_text(record, event) for event in record.events[: record.event_count]]

    def documents(self) -> tuple[Table, Table]:
        return self.scenario.model_dump(mode="json"), self.rules.model_dump(mode="json")


@cache
def _without_events(battle: type[Record]) -> Any:
    fields = {name: field for name, field in dtype_of(battle).fields.items() if name != "events"}
    formats, offsets = zip(*fields.values(), strict=True)
    return np.dtype({"names": list(fields), "formats": formats, "offsets": offsets})
