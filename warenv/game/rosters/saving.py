"""A position as a table of named fields, and back again. Compiled code checks no bounds, so every field has a range."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from warenv.core.files import Table, complaint
from warenv.core.names import shown
from warenv.engine.records import Bytes, field_types
from warenv.game.forms import Form, Listed, Named, Omitted, Within, as_list, entry, omitted, read_key
from warenv.game.rosters.records import ABSENT, MAX_EVENTS, USE_SLOTS, Event
from warenv.game.saved_battles import HEAD
from warenv.game.status import Result

if TYPE_CHECKING:
    from warenv.game.rosters.seated import SeatedSystem
    from warenv.game.rosters.system import RosterSystem

POSITION = ("position",)
_COUNT = Within(0, 2**30 - 1)


@dataclass(frozen=True)
class Saving:
    battle: dict[str, Any]
    unit: dict[str, Any]
    """How each of the system's own fields is saved, or why it is not."""
    events: Named
    settle: Callable[[Any], None]
    """Checks the conditions between a battle's fields with `need`, and rebuilds what is derived."""
    terrain: str = ""
    """The sign of each kind of terrain, if battles have a `terrain` that the seed draws."""


def need(holds: bool, cause: str, *where: str | int) -> None:
    if not holds:
        raise complaint((*POSITION, *where), cause)


def head_fields(system: "RosterSystem") -> dict[str, Any]:
    """How the fields that every battle has are saved."""
    return {
        "result": Named.members("result", Result),
        "agent": Named("agent", system.agents),
        "round": Within(0, system.round_limit),
        "first_side": Within(0, 1),
        "last_action": Within(0, system.action_count - 1),
        "factions": Listed(Named("faction", system.factions), 2),
        **dict.fromkeys(("clock", "steps"), _COUNT),
        **omitted(Omitted.APART, f"units events {' '.join(HEAD)}"),
        **omitted(Omitted.STATIC, "round_limit side_start event_limit"),
        **omitted(Omitted.DERIVED, "side actor strength order_count playable_count orders event_count"),
    }


def event_form(kinds: Named, units: int) -> Form:
    unit = Within(-1, units - 1)
    return Form(
        Event, {"kind": kinds, "actor": unit, "target": unit, "numbers": Listed(Within(-(2**15), 2**15 - 1), 5)}
    )


def read_events(system: "RosterSystem", battle: Any, position: Any, event: Form) -> None:
    battle.event_count = 0
    for place, table in enumerate(as_list(entry(position, "events", POSITION), (*POSITION, "events"), 0, MAX_EVENTS)):
        event.read(read := Event(), table, (*POSITION, "events", place))
        try:
            system.event_text(battle, read)
        except (LookupError, ValueError):
            need(False, "its numbers do not suit its kind", "events", place)
        if place < battle.event_limit:
            battle.events[place], battle.event_count = read, place + 1


def terrain_grid(field: Any, names: Sequence[str]) -> list[list[str]]:
    starts = range(0, field.width * field.height, field.width)
    return [[names[square] for square in field.terrain[start : start + field.width]] for start in starts]


def terrain_rows(field: Any, signs: str) -> list[str]:
    return ["".join(row) for row in terrain_grid(field, signs)]


def forms_of(system: "SeatedSystem") -> tuple[Form, Form, Form]:
    """Of a battle, a unit and an event."""
    saving, battle = system.saving(), head_fields(system)
    unit: dict[str, Any] = {
        "kind": Named("unit", {number: kind.label for number, kind in system.kinds.items()} | {ABSENT: "(nobody)"}),
        "uses": Listed(Within(0, 30_000), USE_SLOTS + 4),
        **omitted(Omitted.STATIC, "index side stats"),
        "share": Omitted.DERIVED,
    }
    unit_type = field_types(system.parts.battle)["units"]._type_
    return (
        Form(system.parts.battle, battle | saving.battle),
        Form(unit_type, unit | saving.unit),
        event_form(saving.events, len(system.agents)),
    )


def write_position(system: "SeatedSystem", battle: Any) -> Table:
    (whole, unit, event), signs = forms_of(system), system.saving().terrain
    table = whole.write(battle)
    if signs:
        table["terrain"] = terrain_rows(battle, signs)
    return table | {
        "units": [unit.write(one) for one in battle.units[: len(system.agents)]],
        "events": [event.write(one) for one in battle.events[: battle.event_count]],
    }


def read_terrain(battle: Any, position: Any, signs: str) -> None:
    rows = as_list(entry(position, "terrain", POSITION), (*POSITION, "terrain"), battle.height, battle.height)
    for y, row in enumerate(rows):
        fits = isinstance(row, str) and len(row) == battle.width and set(row) <= set(signs)
        need(fits, f"should be {battle.width} of the signs {' '.join(signs)}, not {shown(row)}", "terrain", y)
        battle.terrain[y * battle.width : (y + 1) * battle.width] = [signs.index(sign) for sign in row]


def read_position(system: "SeatedSystem", memory: Bytes, position: Any) -> None:
    """The file's factions and units are mustered first, which sets all that never changes in a battle."""
    (whole, unit, event), saving, count = forms_of(system), system.saving(), len(system.agents)
    units = as_list(entry(position, "units", POSITION), (*POSITION, "units"), count, count)
    factions = as_list(entry(position, "factions", POSITION), (*POSITION, "factions"), 2, 2)
    setup = system.parts.setup.from_buffer((chosen := system.setup.copy()).data)
    for seat, (side, table) in enumerate(zip(system.sides, units, strict=True)):
        contingent, where = setup.sides[side], (*POSITION, "units", seat)
        contingent.faction = Named("faction", system.factions).read(factions[side], (*POSITION, "factions", side))
        kind = contingent.kinds[seat - system.sides.index(side)] = read_key(unit.saved["kind"], table, "kind", where)  # type: ignore[arg-type]
        need(kind != ABSENT or table.get("out") is True, "a seat that nobody fills is out", "units", seat)
    system.parts.engine.start_battles(memory, np.zeros(1, np.int64), chosen)

    battle = system.record_of(memory)
    whole.read(battle, position, POSITION, ["units", "events", *["terrain"] * bool(saving.terrain)])
    if saving.terrain:
        read_terrain(battle, position, saving.terrain)
    for seat, table in enumerate(units):
        unit.read(battle.units[seat], table, (*POSITION, "units", seat))
    battle.actor, battle.side = battle.agent, system.sides[battle.agent]
    battle.order_count = battle.playable_count = 0
    saving.settle(battle)
    read_events(system, battle, position, event)
