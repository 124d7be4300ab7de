"""The part that writes a position as a table of named fields, and reads one back with every value checked."""

import functools
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from enum import IntEnum
from typing import Any, ClassVar

import numpy as np
from pydantic import create_model

from warenv.core.files import Table, complaint
from warenv.core.names import fold, shown
from warenv.core.schema import Section, validate
from warenv.engine.fields import Names
from warenv.engine.records import Bytes, Record
from warenv.game.events import MAX_EVENTS, Event, event_at, events_of
from warenv.game.forms import Form, Scope, form_of
from warenv.game.parts import Owner, SystemPart

HEAD = ("seed", "number", "family", "dice")
"""The fields of `Status` that a file has beside the position."""

POSITION = ("position",)


def need(holds: bool, cause: str, *where: str | int) -> None:
    """Refuse a position, at this place in it, unless the condition holds."""
    if not holds:
        raise complaint((*POSITION, *where), cause)


def terrain_in(rows: Sequence[str], width: int, height: int, signs: str) -> Iterator[tuple[int, int, str]]:
    """The x, y and sign of each square of a position's `terrain`."""
    need(len(rows) == height, f"should list {height}, not {len(rows)}", "terrain")
    for y, row in enumerate(rows):
        fits = len(row) == width and set(row) <= set(signs)
        need(fits, f"should be {width} of the signs {' '.join(signs)}, not {shown(row)}", "terrain", y)
        yield from ((x, y, sign) for x, sign in enumerate(row))


class Saving(SystemPart[Owner], ABC):
    """The marks on a battle's fields say how each is saved. A battle is read by starting one, and then filling it."""

    needed_for = "saving and loading battles"

    event_kinds: ClassVar[type[IntEnum]]
    extras: ClassVar[Mapping[str, Any]] = {}
    """The keys of a position that `write_extras` and `read_extras` deal with, each with its type for pydantic."""

    @abstractmethod
    def settle(self, battle: Any) -> None:
        """Check the conditions between fields with `need`, and rebuild what is derived, the legal orders included."""

    def names(self) -> dict[str, Names]:
        """The names for the fields that are `Named` without a list of their own."""
        return {"agent": self.system.agents, "event": {one.value: one.name.lower() for one in self.event_kinds}}

    def choose_armies(self, setup: Any, position: Any) -> None:
        """Put in a copy of the setup whatever the file has in place of what the seed would draw."""

    def write_extras(self, scope: Scope) -> Table:
        return {}

    def read_extras(self, position: Any, scope: Scope) -> None:
        """Read the `extras` of a checked position, before the battle's own fields are filled."""

    def event_record(self, kind: str) -> type[Record]:
        """`Event`, or a record of the same layout that names this kind's numbers."""
        return Event

    def save(self, memory: Bytes) -> Table:
        scope = Scope(battle := self.system.record_of(memory), self.names())
        events = [self._viewed(one, self.event_kinds(one.kind).name.lower()) for one in events_of(battle)]
        logged = {"events": [form_of(type(event)).write(event, scope) for event in events]}
        return self._form().write(battle, scope) | self.write_extras(scope) | logged

    def load(self, memory: Bytes, table: Any) -> None:
        """Undo `save`, into a row of zeros. Any data gives a battle that is safe to play, or an `InputError`."""
        system, scope = self.system, Scope(self.system.record_of(memory), self.names())
        position: Any = validate(_schema(self._form(), type(self)), table, POSITION, scope)
        chosen, battle = system.setup.copy(), scope.battle
        self.choose_armies(system.kernels.setup.from_buffer(chosen.data), position)
        system.kernels.start_battles(memory, np.zeros(1, np.int64), chosen)
        self.read_extras(position, scope)
        self._form().fill(battle, position, scope, POSITION)
        need(battle.last_action < system.action_count, f"should be below {system.action_count}", "last_action")
        battle.side, battle.order_count, battle.playable_count = system.sides[battle.agent], 0, 0
        self.settle(battle)
        self._read_events(memory, position.events, scope)

    def _form(self) -> Form:
        return form_of(self.system.kernels.battle, without=(*HEAD, *self.extras))

    def _viewed(self, event: Event, kind: str) -> Record:
        return self.event_record(kind).from_buffer(event)

    def _read_events(self, memory: Bytes, tables: list[Table], scope: Scope) -> None:
        need(len(tables) <= MAX_EVENTS, f"should list at most {MAX_EVENTS}", "events")
        scope.battle.event_count = min(len(tables), scope.battle.event_limit)
        for place, table in enumerate(tables):
            event = event_at(scope.battle, place) if place < scope.battle.event_count else Event()
            view = self._viewed(event, fold(str(table.get("kind"))))
            form_of(type(view)).read(view, table, scope, (*POSITION, "events", place))
            try:
                self.system.event_text(memory, event)
            except (LookupError, ValueError):
                need(False, "its numbers do not suit its kind", "events", place)


@functools.cache
def _schema(form: Form, saving: type[Saving]) -> type[Section]:
    extras: Any = {key: (kind, ...) for key, kind in saving.extras.items()}
    return create_model("Position", __base__=form.schema, events=(list[Table], ...), **extras)
