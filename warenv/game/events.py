"""The event log: what has happened since the last order, in battles that keep one. It lies at the end of the row."""

import ctypes
from typing import Annotated

from warenv.engine.fields import Amount, Named, Within
from warenv.engine.jit import inner_rule, rule
from warenv.engine.records import I16, Array, Record, offset_viewer, record
from warenv.game.status import NOBODY, Status

MAX_EVENTS = 1024


@record
class Event(Record):
    """Each system lists its kinds of event in an enum, and gives the numbers their meaning."""

    kind: Annotated[I16, Named("event")]
    actor: Annotated[I16, Within(NOBODY, 2**15 - 1)]
    target: Annotated[I16, Within(NOBODY, 2**15 - 1)]
    numbers: Annotated[Array[Amount], 5]


EVENT_BYTES = ctypes.sizeof(Event)
_event_past = offset_viewer(Event)


@inner_rule
def event_at(battle: Status, place: int) -> Event:
    return _event_past(battle, battle.log_start + place * EVENT_BYTES)


@rule
def note(battle: Status, kind: int, actor: int, target: int, first: int, second: int, third: int) -> None:
    """Log an event, if the battle keeps a log."""
    note_more(battle, kind, actor, target, first, second, third, 0, 0)


@inner_rule
def note_more(
    battle: Status, kind: int, actor: int, target: int, first: int, second: int, third: int, fourth: int, fifth: int
) -> None:
    if battle.event_count < battle.event_limit:
        event = event_at(battle, battle.event_count)
        battle.event_count += 1
        event.kind, event.actor, event.target, numbers = kind, actor, target, event.numbers
        numbers[0], numbers[1], numbers[2], numbers[3], numbers[4] = first, second, third, fourth, fifth


def events_of(battle: Status) -> list[Event]:
    return [event_at(battle, place) for place in range(battle.event_count)]
