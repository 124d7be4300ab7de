"""A position as a table of named fields, and back again with every index checked."""

from typing import TYPE_CHECKING, Any

import numpy as np

from warenv.core.files import Table
from warenv.engine.records import Bytes
from warenv.game.forms import Form, Listed, Named, Omitted, OrNull, Within, as_list, entry, omitted
from warenv.game.rosters.records import NOBODY, USE_SLOTS
from warenv.game.rosters.saving import POSITION, event_form, head_fields, need, read_events, read_terrain, terrain_rows
from warenv.game.status import SIDES
from warenv.systems.hordes.files import FACINGS, TERRAIN_SIGNS
from warenv.systems.hordes.play.board import occupant, put, type_of
from warenv.systems.hordes.play.champions import may_be_valiant
from warenv.systems.hordes.play.fights import ENSLAVES
from warenv.systems.hordes.play.legal import list_orders
from warenv.systems.hordes.play.sequence import ask, champion_to_ask
from warenv.systems.hordes.play.victory import weigh
from warenv.systems.hordes.state import (
    BOUND,
    MAX_ARMY,
    MAX_ELEMENTS,
    MAX_VALIANT,
    Arm,
    Battle,
    Character,
    Command,
    Contest,
    Element,
    EventKind,
    Fate,
    Fight,
    Phase,
    Place,
)

if TYPE_CHECKING:
    from warenv.systems.hordes.system import Hordes

_SIGNS = "".join(TERRAIN_SIGNS)


def forms_of(system: "Hordes", count: int) -> tuple[Form, Form, Form]:
    """Of a battle with so many elements, of an element, and of an event."""
    setup, element, agent, side = (
        system.setup_record(),
        Within(0, count - 1),
        Named("command", system.agents),
        Named("side", SIDES),
    )
    command = Form(
        Command,
        {"general": element, "artefacts": Within(0, 63), "pips": Within(0, 6)}
        | omitted(Omitted.STATIC, "side is_ally skill share"),
    )
    character: dict[str, Any] = {
        "element": OrNull(element, NOBODY),
        "fate": Named.members("fate", Fate),
        "tried_at": Within(0, 2**20),
        "boldness": Within(-(2**20), 2**20),
        "rolls": Listed(Within(0, 20), 5),
        "met": Listed(Within(0, 7), count),
        **omitted(Omitted.STATIC, "level is_element"),
    }
    pairs = {
        "elements": element,
        "factors": Within(-50, 50),
        "dice": Within(0, 6),
        "tried": Within(0, 1),
        "modifiers": Within(-MAX_VALIANT, MAX_VALIANT),
    }
    fight: dict[str, Any] = {key: Listed(value, 2) for key, value in pairs.items()} | {
        "contest": Named.members("contest", Contest),
        "asked": Within(0, 2),
    }
    battle: dict[str, Any] = head_fields(system) | {
        "phase": Named.members("phase", Phase),
        "active": side,
        "commanding": agent,
        "fight": Form(Fight, fight),
        "subject": Within(0, max(setup.width * setup.height, count) - 1),
        "moves_left": Within(0, BOUND),
        "last_blood": Within(0, system.round_limit),
        "side_start": Listed(Within(0, count), 3),
        "commands": Listed(command, setup.command_count),
        "characters": Listed(Form(Character, character), setup.character_count),
        **omitted(Omitted.STATIC, "options width height command_count character_count types"),
        **omitted(Omitted.DERIVED, "totals losses occupants"),
        "terrain": Omitted.APART,
    }
    unit: dict[str, Any] = {
        "kind": Named("element", list(system.rules.units)),
        "side": side,
        "command": agent,
        "facing": Named("facing", FACINGS),
        "x": Within(0, setup.width - 1),
        "y": Within(0, setup.height - 1),
        "place": Named.members("place", Place),
        "label": Within(NOBODY, len(system.labels) - 1),
        "character": Within(NOBODY, setup.character_count - 1),
        "aim": Within(NOBODY, ENSLAVES + count - 1),
        "ones": Within(0, 1),
        "appearances": Within(0, 30_000),
        "uses": Listed(Within(0, 30_000), USE_SLOTS + 4),
        **omitted(Omitted.DERIVED, "index owner out share"),
    }
    return Form(Battle, battle), Form(Element, unit), event_form(Named.members("event", EventKind), count)


def write_position(system: "Hordes", battle: Battle) -> Table:
    whole, unit, event = forms_of(system, battle.side_start[2])
    return whole.write(battle) | {
        "terrain": terrain_rows(battle, _SIGNS),
        "units": [unit.write(one) for one in battle.units[: battle.side_start[2]]],
        "events": [event.write(one) for one in battle.events[: battle.event_count]],
    }


def read_position(system: "Hordes", memory: Bytes, position: Any) -> None:
    units = as_list(entry(position, "units", POSITION), (*POSITION, "units"), 4, MAX_ELEMENTS)
    (whole, unit, event), battle = forms_of(system, len(units)), system.record_of(memory)
    system.start(memory, np.zeros(1, np.int64))
    whole.read(battle, position, POSITION, ("units", "events", "terrain"))
    start, middle, end = battle.side_start[:]
    need(
        (start, end) == (0, len(units)) and 2 <= middle <= end - 2 and max(middle, end - middle) <= MAX_ARMY,
        "should part the elements into two sides",
        "side_start",
    )
    read_terrain(battle, position, _SIGNS)
    battle.occupants[:] = bytes(len(battle.occupants))
    for index, table in enumerate(units):
        unit.read(battle.units[index], table, (*POSITION, "units", index))
        _settle_element(battle, index)
    for number, command in enumerate(battle.commands[: battle.command_count]):
        need(
            battle.units[command.general].owner == command.side,
            "should be one of its side's elements",
            "commands",
            number,
            "general",
        )
    battle.order_count = battle.playable_count = 0
    weigh(battle)
    _settle_question(battle)
    read_events(system, battle, position, event)


def _settle_element(battle: Battle, index: int) -> None:
    one, where = battle.units[index], ("units", index)
    one.index, one.owner, one.out = index, index >= battle.side_start[1], one.place != Place.FIELD
    is_last = index + 1 in battle.side_start[1:]
    need(
        (type_of(battle, one).arm == Arm.STRONGHOLD) == is_last,
        "a side's last element, and no other, is its stronghold",
        *where,
    )
    need(battle.commands[one.command].side == one.side, "its command should be of its side", *where)
    need(one.aim % ENSLAVES < battle.side_start[2] or one.aim == NOBODY, "should be an element, or -1", *where, "aim")
    if not one.out:
        need(occupant(battle, one.x, one.y) == NOBODY, f"[{one.x}, {one.y}] is already taken", *where)
        put(battle, one, one.x, one.y)


def _settle_question(battle: Battle) -> None:
    command, actor = battle.agent, NOBODY
    if not battle.result:
        command = battle.commanding
        need(battle.commands[command].side == battle.active, "should be a command of the active side", "commanding")
        need(battle.round == (battle.clock + 1) // 2, "should be half of `clock`, rounded up", "round")
    if battle.phase == Phase.ELEMENT and not battle.result:
        need((actor := battle.subject) < battle.side_start[2], "should be an element", "subject")
        one = battle.units[actor]
        need(one.command == command and not one.out, "should be an element of the command, on the field", "subject")
    elif battle.phase == Phase.VALIANT and not battle.result:
        one = battle.units[actor := battle.fight.elements[champion_to_ask(battle)]]
        fighting = not any(battle.units[index].out for index in battle.fight.elements[:])
        need(fighting and battle.fight.asked < 2 and may_be_valiant(battle, one), "it has no champion to ask", "fight")
        command = one.command
    need(battle.phase != Phase.HORN or battle.subject < battle.width * battle.height, "should be a square", "subject")
    ask(battle, battle.phase, command, actor)
    if not battle.result:
        list_orders(battle)
