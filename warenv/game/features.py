"""The parts that describe a position in numbers: for scripts, networks, training and the tactical observation."""

import functools
from abc import ABC, abstractmethod
from contextlib import suppress
from typing import Any, ClassVar, Self

import numpy as np
from pydantic import Field

from warenv.core.errors import InputError
from warenv.core.files import Table, blame
from warenv.core.names import resolve, shown
from warenv.core.schema import Section, read_section
from warenv.core.tables import leaves
from warenv.engine.records import Bytes, Floats, Ints, Record, field_names
from warenv.game.network import PackedWeights
from warenv.game.parts import Owner, SystemPart
from warenv.game.policy_loop import PolicyLoop
from warenv.game.registry import data_folder
from warenv.game.status import MAX_LEGAL_ORDERS
from warenv.game.system import System

_NO_NETWORK, _NO_ACTIONS = np.empty((0, 0), np.float32), np.empty((0, 0), np.int64)


class _ScriptsFile(Section):
    """A system's `data/scripts.toml`. Traits, `priors` and `novice` add to a network's score for an order."""

    scripts: dict[str, Table]
    baseline: str = "tactician"
    """The strongest script."""
    held_out: str | None = None
    """A script that training leaves out, to show how a general does against play that it has never met."""
    traits: dict[str, Table] = Field(default_factory=dict)
    priors: Table = Field(default_factory=dict)
    """The leaning of a network that has learnt nothing yet."""
    novice: Table | None = None
    """A beginner's rules of thumb, which the easier difficulties follow. By default they are the script `greedy`."""


class Columns(Section):
    """A system's `data/columns.toml`: the features of the tactical observation, which stay as others are added."""

    version: int = 1
    order_features: tuple[str, ...]
    summary_features: tuple[str, ...]


def _weights(table: Table, record: type[Record]) -> Floats:
    """A row of a record of floats, from a table of some of its fields."""
    names = field_names(record)
    row = np.zeros((1, len(names)), np.float32)
    for line, weight in leaves(table):
        if not isinstance(weight, int | float) or not abs(weight) < 1e30:
            raise InputError(f"{'.'.join(line)}: a weight should be a number, not {shown(weight)}")
        row[0, names.index(resolve("feature", ".".join(line), names))] = weight
    return row


def _places(some: tuple[str, ...], names: tuple[str, ...]) -> slice | list[int]:
    """Where some of the names stand; a slice where it can be, since that copies nothing."""
    places = [names.index(resolve("feature", name, names)) for name in some]
    return slice(len(some)) if names[: len(some)] == some else places


def script_names(system: str) -> list[str]:
    """Those of an installed system, without importing it. A file with a fault is reported when the system is used."""
    with suppress(InputError):
        return list(read_section(_ScriptsFile, data_folder(system) / "scripts.toml").scripts)
    return []


class Features(SystemPart):
    """A subclass only gives its `loop`. Nothing here depends on the scenario, so `of` also takes a system's class."""

    needed_for = "scripts, networks, training and the tactical observation"

    loop: ClassVar[PolicyLoop]

    def __init__(self, system: type[System]) -> None:
        order, folder = self.loop.order, data_folder(system.name)
        self.order_features, self.summary_features = field_names(order), field_names(self.loop.summary)
        self.columns = Columns(order_features=self.order_features, summary_features=self.summary_features)
        if (folder / "columns.toml").exists():
            self.columns = read_section(Columns, folder / "columns.toml")
        with blame(folder / "columns.toml"):
            self._places = (
                _places(self.columns.order_features, self.order_features),
                _places(self.columns.summary_features, self.summary_features),
            )
        file = read_section(_ScriptsFile, path := folder / "scripts.toml")
        with blame(path):
            self.scripts = {name: _weights(table, self.loop.script) for name, table in file.scripts.items()}
            self.baseline, self.held_out = resolve("script", file.baseline, self.scripts), file.held_out
            self.traits = {name: _weights(table, order) for name, table in file.traits.items()}
            self.priors = _weights(file.priors, order)
            self.novice = _weights(file.scripts.get("greedy", {}) if file.novice is None else file.novice, order)

    @classmethod
    def attach_to(cls, system: Any) -> None:
        """The system names the columns of its tactical observation."""
        system.order_features = property(lambda one: Features.of(one).columns.order_features)
        system.summary_features = property(lambda one: Features.of(one).columns.summary_features)

    @classmethod
    def of(cls, system: System | type[System]) -> Self:
        features: Self = _features_of(system if isinstance(system, type) else type(system))
        return features

    def describe(self, memory: Bytes, rows: Ints, counts: Ints) -> tuple[Floats, Floats]:
        """The features of each battle's `counts` playable orders, one battle after another, and its summary."""
        orders, summaries, scores = self._room(int(counts.sum()), len(rows))
        self.loop.describe_orders(memory, rows, self.scripts[self.baseline], orders, summaries, scores)
        return orders, summaries

    def tactical(self, orders: Floats, summaries: Floats) -> tuple[Floats, Floats]:
        """The columns of what `describe` gave that the tactical observation has."""
        return orders[:, self._places[0]], summaries[:, self._places[1]]

    def run_policy(self, policy: str | PackedWeights, memory: Bytes, rows: Ints, actions: Ints | None = None) -> None:
        """Let a script or a network give orders until the other side is to act.

        With `actions`, give none, and fill each row of it with the best orders: the one chosen first, and -1 for none.
        """
        if isinstance(policy, str):
            weights = self.scripts[policy], _NO_NETWORK, _NO_NETWORK
        else:
            weights = self.scripts[self.baseline], policy.layers, policy.new_work()
        room = self._room(MAX_LEGAL_ORDERS, 1)
        self.loop.run_policy(memory, rows, *weights, *room, _NO_ACTIONS if actions is None else actions)

    def _room(self, orders: int, summaries: int) -> tuple[Floats, Floats, Floats]:
        return (
            np.empty((orders, len(self.order_features)), np.float32),
            np.empty((summaries, len(self.summary_features)), np.float32),
            np.empty(MAX_LEGAL_ORDERS, np.float32),
        )


@functools.cache
def _features_of(system: type[System]) -> Any:
    return Features.class_in(system)(system)


class UnitTables(SystemPart[Owner], ABC):
    """Adds `units` to the tactical observation."""

    needed_for = "a table of units"

    shape: tuple[int, int]

    @abstractmethod
    def fill(self, memory: Bytes, rows: Ints, agent: int, tables: Bytes) -> None:
        """Overwrite `tables` with a row for each unit, as the agent's side knows them."""
