"""The core interface of a rule system: all that it takes to make a game an environment."""

import ctypes
import hashlib
from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, ClassVar, Generic, Self

import numpy as np
from pydantic import Field
from typing_extensions import TypeVar

from warenv.core.files import Table, blame
from warenv.core.limits import MAX_ROUNDS
from warenv.core.schema import Section, Whole, at_most, validate
from warenv.core.tables import overlay
from warenv.engine.records import Bytes, Floats, Ints, Masks, records_in
from warenv.game.batch_rows import fill_masks_and_draw, ongoing_first
from warenv.game.cards import Card
from warenv.game.endings import ending_text
from warenv.game.events import EVENT_BYTES, MAX_EVENTS, Event, events_of
from warenv.game.kernels import Kernels
from warenv.game.planes import CLIPPED, planes_of
from warenv.game.status import OMNISCIENT, SIDES, TO_ACT, Status, status_at

_MOST_TOLD = 8

Rounds = Annotated[Whole, Field(ge=1), at_most(MAX_ROUNDS, "rounds")]


class BaseScenario(Section):
    """The top-level table of a scenario file. A system's schema adds its own keys."""

    read_first = ("system", "rules")

    round_limit: Rounds = 40


class BaseRules(Section):
    """The top-level table of a rules file, laid over those that it is based on."""

    read_first = ("system", "base")


Scenario = TypeVar("Scenario", bound=BaseScenario, default=Any)
Rules = TypeVar("Rules", bound=BaseRules, default=Any)


@dataclass(frozen=True)
class Document:
    """A scenario or rules file that has been read, less the keys that say which system and rules it uses."""

    name: str
    path: Path
    table: Table


@dataclass(frozen=True)
class Shape:
    """The sizes that a scenario gives its environments."""

    sides: tuple[int, ...]
    """Each agent's side, red's agents first."""
    action_count: int
    board: tuple[int, int]
    """The grid's height and width."""
    state_bytes: int | None = None
    """How much of the battle record is in use, if not all."""


@dataclass(frozen=True)
class BatchBuffers:
    """What a batch keeps up to date for the agent to act in each battle."""

    grids: Bytes
    caches: Bytes
    masks: Masks
    random_actions: Ints


class System(ABC, Generic[Scenario, Rules]):
    """A rule system, set up with one scenario and one set of rules. A game writes the three abstract methods.

    A battle is a row of bytes that starts with a `Status` and holds all of its state, dice included. Methods that
    take `memory` and `rows` work on those rows of an array of battles, and on the same rows of their other arrays;
    they release the GIL, and threads may share a system. A `battle` is an array of one. `apply` reads nothing but the
    battle, so it also works on one that was started with another scenario or other rules.
    """

    name: ClassVar[str]
    scenario_schema: ClassVar[type[BaseScenario]]
    rules_schema: ClassVar[type[BaseRules]]
    kernels: ClassVar[Kernels]
    parts: ClassVar[tuple[Any, ...]] = ()
    """The optional parts that it has: subclasses of those that derive from `SystemPart`."""
    surrenders: ClassVar[tuple[int, ...]] = ()
    """The actions that give a battle up."""
    grid_cache_bytes: ClassVar[int] = 0
    """Room for `update_grids` to note what a grid shows."""

    has_own_rewards = False
    """Whether agents of one side can end with different rewards."""

    def __init__(
        self, scenario: Scenario, rules: Rules, base_rules: Rules, names: tuple[str, str], keep_log: bool
    ) -> None:
        self.scenario, self.rules, self.base_rules, self.keep_log = scenario, rules, base_rules, keep_log
        self.scenario_name, self.rules_name = names
        self.rules_hash = hashlib.sha256(rules.model_dump_json().encode()).hexdigest()[:16]
        self.built_parts: dict[type, Any] = {}
        self.setup = np.zeros((1, ctypes.sizeof(self.kernels.setup)), np.uint8)
        setup = self.setup_record()
        self.round_limit = setup.round_limit = scenario.round_limit
        with blame(self.scenario_name):
            shape = self.set_up(setup)
        self.sides, self.action_count, self.board = shape.sides, shape.action_count, shape.board
        self.agents = tuple(f"{SIDES[side]}_{self.sides[:seat].count(side)}" for seat, side in enumerate(self.sides))
        self.viewpoints = dict(enumerate(self.sides)) | {TO_ACT: TO_ACT, OMNISCIENT: 0}
        """The side from which each agent's grid is drawn."""
        setup.log_start = shape.state_bytes or ctypes.sizeof(self.kernels.battle)
        setup.event_limit = MAX_EVENTS * keep_log
        self.battle_bytes: int = setup.log_start + setup.event_limit * EVENT_BYTES
        self._set_planes(planes_of(self.kernels.cell))

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        for part in cls.parts:
            part.attach_to(cls)

    def __getstate__(self) -> dict[str, Any]:
        """A copy builds its own parts."""
        return vars(self) | {"built_parts": {}}

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A copy has its own setup, which can be written to even where Ray has handed over a read-only one."""
        vars(self).update(state, setup=state["setup"].copy())

    def _set_planes(self, planes: dict[str, int]) -> None:
        self.planes, self.grid_shape = planes, (*self.board, len(planes))

    @abstractmethod
    def set_up(self, setup: Any) -> Shape:
        """Fill the setup record from `self.scenario` and `self.rules`, or raise `InputError` if they do not suit."""

    @abstractmethod
    def card(self, battle: Bytes, action: int) -> Card:
        """A legal order in the words of the table."""

    @abstractmethod
    def event_text(self, battle: Bytes, event: Event) -> str:
        """One line of the log."""

    @classmethod
    def load(cls, scenario: Document, rules: list[Document], keep_log: bool) -> Self:
        """Check the files and set up. `rules` starts with a preset, and each later one changes the one before."""
        layers = cls.check_rules(rules)
        with blame(scenario.name):
            checked: Any = validate(cls.scenario_schema, scenario.table)
        return cls(checked, layers[-1], layers[-2:][0], (scenario.name, rules[-1].name), keep_log)

    @classmethod
    def check_rules(cls, rules: list[Document]) -> list[Rules]:
        """The rules as they stand after each file."""
        table: Table = {}
        checked: list[Any] = []
        for layer in rules:
            with blame(layer.name):
                checked.append(validate(cls.rules_schema, table := cls.change_rules(table, layer.table)))
        return checked

    @staticmethod
    def change_rules(base: Table, changes: Table) -> Table:
        return overlay(base, changes)

    @staticmethod
    def as_table(section: Section) -> Table:
        """A checked table as JSON data again, with its defaults written in."""
        return section.model_dump(mode="json")

    def documents(self) -> tuple[Table, Table]:
        """The whole scenario and the whole rules, as `load` accepts them."""
        return self.as_table(self.scenario), self.as_table(self.rules)

    def varied(self, scenario: Scenario | None = None, rules: Rules | None = None, keep_log: bool = False) -> Self:
        """The same system with another scenario, other rules or a log."""
        names, keep_log = (self.scenario_name, self.rules_name), keep_log or self.keep_log
        return type(self)(scenario or self.scenario, rules or self.rules, self.base_rules, names, keep_log)

    def setup_record(self) -> Any:
        return self.kernels.setup.from_buffer(self.setup.data)

    def record_of(self, battle: Bytes) -> Any:
        return self.kernels.battle.from_address(battle.ctypes.data)

    def start(self, memory: Bytes, rows: Ints) -> None:
        """Begin the battles that their status's seed, number and family stand for. None is over at its start."""
        self.kernels.start_battles(memory, rows, self.setup)

    def apply(self, memory: Bytes, rows: Ints, actions: Ints, new_log: bool = True) -> None:
        """Give legal orders, and play on to the next choice. Nothing here checks that they are legal."""
        self.kernels.give_orders(memory, rows, actions, new_log)

    def observe(self, memory: Bytes, rows: Ints, agent: int, grids: Bytes) -> None:
        """Overwrite `grids` with what the agent's side may know. All of a side's agents get the same grid."""
        height, width, planes = self.grid_shape
        cells, side = grids.reshape(-1, planes), self.viewpoints[agent]
        self.kernels.draw_cells(memory, rows, cells, height * width, side, agent == OMNISCIENT, False, CLIPPED)

    def update_grids(self, memory: Bytes, rows: Ints, grids: Bytes, caches: Bytes) -> None:
        """Bring grids for the agent to act up to date. `caches` start as zeros, and again for each new battle."""
        self.observe(memory, rows, TO_ACT, grids)

    def refresh(self, memory: Bytes, rows: Ints, buffers: BatchBuffers) -> None:
        self.update_grids(memory, rows, buffers.grids, buffers.caches)
        fill_masks_and_draw(memory, rows, buffers.masks, buffers.random_actions)

    def apply_and_refresh(self, memory: Bytes, rows: Ints, actions: Ints, buffers: BatchBuffers) -> Ints:
        """Step a batch, and return the rows whose battles have ended, which the caller has yet to refresh."""
        self.apply(memory, rows, actions)
        ongoing = ongoing_first(memory, rows, parted := np.empty_like(rows))
        self.refresh(memory, parted[:ongoing], buffers)
        return parted[ongoing:]

    def shares(self, memory: Bytes, rows: Ints) -> Floats:
        """A row for each of `rows`: the part of its side's starting strength that each agent still has."""
        allies = np.array([self.sides.count(side) for side in self.sides], np.float32)
        shares: Floats = records_in(memory, Status)["strength"][rows][:, self.sides] / allies
        return shares

    def own_rewards(self, memory: Bytes, rows: Ints) -> Floats:
        """A row for each of `rows`: what each agent is paid beyond its side's result, if the battle is over."""
        return np.zeros((len(rows), len(self.agents)), np.float32)

    def endings(self, memory: Bytes, rows: Ints) -> Ints:
        """Why each of these finished battles ended."""
        self.kernels.find_endings(memory, rows, endings := np.empty(len(rows), np.int64))
        return endings

    def refusal_text(self, battle: Bytes, action: int) -> str:
        """Why an action is not legal now."""
        status = status_at(battle, 0)
        if status.result:
            return "the battle is over"
        legal = [f"{self.card(battle, one).deed} ({one})" for one in status.orders[: status.order_count]]
        return f"it can only {', '.join(legal[:_MOST_TOLD])}{', ...' * (len(legal) > _MOST_TOLD)}"

    def log_text(self, battle: Bytes) -> list[str]:
        """What has happened since `apply` last began a new log, and once the battle is over, who won and why."""
        status = status_at(battle, 0)
        lines = [self.event_text(battle, event) for event in events_of(status)]
        if status.result:
            lines.append(ending_text(status.result, self.endings(battle, np.zeros(1, np.int64))[0]))
        return lines
