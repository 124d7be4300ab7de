"""All that adapters, generals, the learner and the balance tools know of a rule system."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import ClassVar, Self

import numpy as np
from numpy.random import Generator

from warenv.core.errors import InputError
from warenv.core.files import Table
from warenv.engine.records import Bytes, Floats, Ints, Masks
from warenv.game.cards import Card
from warenv.game.design import Design
from warenv.game.drawing import Scene
from warenv.game.endings import ending_text
from warenv.game.network import PackedWeights
from warenv.game.status import TO_ACT, draw_random_orders, fill_masks, status_at


@dataclass(frozen=True)
class Document:
    """A scenario or rules file that has been read, less the keys that say which system and rules it uses."""

    name: str
    path: Path
    table: Table


@dataclass(frozen=True)
class BatchBuffers:
    """What a batch keeps up to date for the agent to act in each battle."""

    grids: Bytes
    caches: Bytes
    masks: Masks
    random_actions: Ints


class System(ABC):
    """A rule system, set up with one scenario and one set of rules.

    A battle is a row of bytes that starts with a `Status` and holds all of its state, dice included. Methods that
    take `memory` and `rows` work on those rows of an array of battles, and on the same rows of their other arrays.
    They release the GIL, and threads may share a system. `apply`, `describe` and `follow` read nothing but the battle,
    so they also work on battles that were started with another scenario or other rules.
    """

    name: ClassVar[str]
    default_rules: ClassVar[str]
    scenario_keys: ClassVar[tuple[str, ...]]
    """The top-level keys by which a scenario file is told from a rules file."""
    scripts: ClassVar[tuple[str, ...]]
    baseline: ClassVar[str]
    """The strongest script."""
    surrenders: ClassVar[tuple[int, ...]] = ()
    """The actions that give a battle up."""
    held_out: ClassVar[str | None] = None
    """A script that training leaves out, to show how a general does against play that it has never met."""
    grid_cache_bytes: ClassVar[int] = 0
    """Room for `mend` to note what a grid shows."""
    order_features: ClassVar[tuple[str, ...]]
    summary_features: ClassVar[tuple[str, ...]]
    feature_version: ClassVar[int]
    """Changes whenever the features do, since a network trained on the old ones would misread them."""
    priors: ClassVar[dict[str, float]] = {}
    """What features of an order add to its score in a network that has learnt nothing yet."""
    traits: ClassVar[dict[str, dict[str, float]]] = {}
    """Ways of playing, each as what features of an order add to a trained network's score."""
    novice: ClassVar[dict[str, float]] = {}
    """The same for a beginner's rules of thumb, which the easier difficulties follow."""

    scenario_name: str
    rules_name: str
    rules_hash: str
    agents: tuple[str, ...]
    sides: tuple[int, ...]
    """Each agent's side."""
    factions: tuple[str, ...]
    round_limit: int
    turn_length: int
    """About how many orders a side gives before the other acts."""
    battle_bytes: int
    action_count: int
    planes: dict[str, int]
    """The grid's planes, with the highest value of each. Its variants keep them, so one policy plays them all."""
    grid_shape: tuple[int, int, int]
    unit_table_shape: tuple[int, int]

    is_crowded = False
    """Whether there are so many units that a play-out cannot tell one order from another."""
    has_own_rewards = False
    """Whether agents of one side can end with different rewards."""

    @classmethod
    @abstractmethod
    def load(cls, scenario: Document, rules: list[Document], keep_log: bool) -> Self:
        """Check the files and set up. `rules` starts with a preset, and each later one changes the one before."""

    @classmethod
    @abstractmethod
    def check_rules(cls, rules: list[Document]) -> object:
        """Raise `InputError` if the rules are not valid."""

    @classmethod
    def leaning(cls, weights: dict[str, float]) -> Floats:
        """Weights of the features of an order, as a layer with one output."""
        return np.array([[weights.get(name, 0.0) for name in cls.order_features]], np.float32)

    @property
    @abstractmethod
    def design(self) -> Design:
        """What the balance tools need."""

    @abstractmethod
    def mirrored(self) -> Self:
        """The scenario with blue given the same factions and armies as red."""

    @abstractmethod
    def with_factions(self, first: str, second: str, swapped: bool) -> Self:
        """The scenario with drawn armies, `first` as red, or as blue if `swapped`. A seed draws the same either way."""

    @abstractmethod
    def with_moved_stats(self, generator: Generator, spread: float) -> Self:
        """The scenario under rules in which each stat is moved by a drawn share, up to `spread` either way."""

    @abstractmethod
    def with_drawn_scenario(self, generator: Generator) -> Self:
        """Another scenario, with its size, armies, aims and optional rules drawn. Both sides have as many units."""

    @abstractmethod
    def start(self, memory: Bytes, rows: Ints) -> None:
        """Begin the battles that their status's seed, number and family stand for. None is over at its start."""

    @abstractmethod
    def apply(self, memory: Bytes, rows: Ints, actions: Ints, new_log: bool = True) -> None:
        """Give legal orders, and play on to the next choice. Nothing here checks that they are legal."""

    @abstractmethod
    def observe(self, memory: Bytes, rows: Ints, agent: int, grids: Bytes) -> None:
        """Overwrite `grids` with what the agent's side may know."""

    def mend(self, memory: Bytes, rows: Ints, grids: Bytes, caches: Bytes) -> None:
        """Bring grids for the agent to act up to date. `caches` start as zeros, and again for each new battle."""
        self.observe(memory, rows, TO_ACT, grids)

    def refresh(self, memory: Bytes, rows: Ints, shown: BatchBuffers) -> None:
        self.mend(memory, rows, shown.grids, shown.caches)
        fill_masks(memory, rows, shown.masks)
        draw_random_orders(memory, rows, shown.random_actions)

    def apply_and_refresh(self, memory: Bytes, rows: Ints, actions: Ints, shown: BatchBuffers) -> Ints:
        """A system may do both in one pass over its battles. Returns the rows whose battles may have ended."""
        self.apply(memory, rows, actions)
        self.refresh(memory, rows, shown)
        return rows

    @abstractmethod
    def shares(self, memory: Bytes, rows: Ints) -> Floats:
        """A row for each of `rows`: the part of its side's starting strength that each agent still has."""

    @staticmethod
    @abstractmethod
    def find_endings(memory: Bytes, rows: Ints, endings: Ints) -> None:
        """Fill `endings` with the `Ending` of each of `rows`, all of them battles that are over."""

    def endings(self, memory: Bytes, rows: Ints) -> Ints:
        """Why each of these finished battles ended."""
        self.find_endings(memory, rows, endings := np.empty(len(rows), np.int64))
        return endings

    def own_rewards(self, memory: Bytes, rows: Ints) -> Floats:
        """Likewise: what each agent is paid beyond its side's result, if the battle is over."""
        return np.zeros((len(rows), len(self.agents)), np.float32)

    def exact_odds(self, battle: Bytes) -> dict[str, dict[str, Fraction]]:
        """Tables of outcomes, by title."""
        raise InputError(f"{self.name} is too large for exact odds; 'warenv match' estimates them")

    @abstractmethod
    def tabulate_units(self, memory: Bytes, rows: Ints, agent: int, tables: Bytes) -> None:
        """Overwrite `tables` with a row for each unit, as the agent's side knows them."""

    @abstractmethod
    def describe(self, memory: Bytes, rows: Ints, orders: Floats, summaries: Floats) -> None:
        """Fill a row of `orders` for each playable order and one of `summaries` for each battle, packed in order."""

    @abstractmethod
    def follow(self, general: str | PackedWeights, memory: Bytes, rows: Ints, actions: Ints | None = None) -> None:
        """Let a script or a network give orders until the other side is to act.

        With `actions`, give none, and fill each row of it with the best orders: the one chosen first, and -1 for none.
        """

    @abstractmethod
    def imagine(self, memory: Bytes, rows: Ints, trial: int, steady: bool = True) -> None:
        """Turn copies into battles as the side to act may imagine them: with this trial's dice, and no secrets.

        In a `steady` copy a system may put results near the mean in place of rolls.
        """

    @abstractmethod
    def card(self, battle: Bytes, action: int) -> Card:
        """A legal order in the words of the table. `battle`, here and below, is an array of one battle."""

    @abstractmethod
    def refusal_text(self, battle: Bytes, action: int) -> str:
        """Why an action is not legal now."""

    @abstractmethod
    def events_text(self, battle: Bytes) -> list[str]:
        """What has happened since `apply` last began a new log, if the system was loaded to keep one."""

    def log_text(self, battle: Bytes) -> list[str]:
        """The latest events, and once the battle is over, who won and why."""
        lines = self.events_text(battle)
        if result := status_at(battle, 0).result:
            lines.append(ending_text(result, self.endings(battle, np.zeros(1, np.int64))[0]))
        return lines

    @abstractmethod
    def scene(self, battle: Bytes, side: int | None = None) -> Scene:
        """What to draw for a side, or for a spectator who knows no secrets."""

    @abstractmethod
    def documents(self) -> tuple[Table, Table]:
        """The whole scenario and the whole rules, as JSON data that `load` accepts."""

    @abstractmethod
    def save_position(self, battle: Bytes) -> Table:
        """A battle as JSON data, less its seed, number, family and dice."""

    @abstractmethod
    def load_position(self, battle: Bytes, position: object) -> None:
        """Undo `save_position`, into zeros. Any data gives either a battle that is safe to play or an `InputError`."""
