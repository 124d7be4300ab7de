"""Elements, orders and events in the words of the table."""

from dataclasses import replace
from typing import Protocol

from warenv.core.squares import square_name
from warenv.game.cards import Card, Kind
from warenv.game.entries import name_at
from warenv.game.events import Event
from warenv.game.status import NOBODY
from warenv.systems.hordes.conversion import aftermath_of
from warenv.systems.hordes.files import RulesFile
from warenv.systems.hordes.measures import FACINGS, MAX_VALIANT, PACES
from warenv.systems.hordes.play.artefacts import Features, find_features
from warenv.systems.hordes.play.board import ahead
from warenv.systems.hordes.play.movement import Group, form_group, overrun_steps, square_of
from warenv.systems.hordes.play.muster import generalship_for
from warenv.systems.hordes.play.troops import picked
from warenv.systems.hordes.state import Battle, Element, EventKind, Fate, Order, Phase, Terrain

_SUMMONS = (
    "call a god",
    "call the dragons",
    "spring a lurker",
    "raise a fresh horde",
    "undo an ensorcelment",
    "use the Talisman",
    "strike the Hammer",
    "wind the Horn",
)
_AIMS = {Phase.ELEMENT: "bespell", Phase.LURKER: "ambush", Phase.TALISMAN: "enslave", Phase.HAMMER: "open a pit under"}
_PASSES = {Phase.COMMAND: "spend no more pips", Phase.ELEMENT: "hold", Phase.VALIANT: "let the roll stand"}
_OUTCOMES = ("", "recoil", "flee", "ensorcelled", "quit the field", "destroyed")


class Names(Protocol):
    """What a system's rules and scenario call things."""

    rules: RulesFile
    agents: tuple[str, ...]
    labels: list[str]
    characters: list[str]


def element_name(names: Names, one: Element) -> str:
    return name_at(names.rules.units, one.kind) if one.label == NOBODY else names.labels[one.label]


def placed(names: Names, one: Element) -> str:
    return f"{element_name(names, one)} at {square_name(one.x, one.y)}"


def _pick(names: Names, battle: Battle, number: int) -> Card:
    if battle.phase == Phase.FEATURE:
        find_features(battle, found := Features())
        y, x = divmod(square := found.squares[found.starts[number]], battle.width)
        terrain = Terrain(battle.terrain[square]).name.lower()
        return Card("place", "", f"take the {terrain} at {square_name(x, y)}", (x, y))
    one = picked(battle, number)
    if battle.phase == Phase.COMMAND:
        return Card("select", "", f"give an order to the {placed(names, one)}", (one.x, one.y))
    kind: Kind = "ability" if battle.phase == Phase.ELEMENT else "place"
    return Card(kind, "", f"{_AIMS[Phase(battle.phase)]} the {placed(names, one)}", (one.x, one.y))


def _deed(names: Names, battle: Battle, action: int) -> Card:
    if action == Order.PASS:
        return Card("pass", "", _PASSES.get(Phase(battle.phase), "leave it"))
    if action < Order.FACE:
        return Card("other", "", _SUMMONS[action - 1])
    if action >= Order.PICK:
        return _pick(names, battle, action - Order.PICK)
    way = (action - Order.FACE + 2 * battle.side) & 3
    if battle.phase == Phase.HORN:
        return Card("place", "", f"move it {FACINGS[way]}")
    one = battle.units[battle.actor]
    if action >= Order.VALIANT:
        modifier, level = action - Order.VALIANT - MAX_VALIANT, battle.characters[one.character].level
        chance = min(max(level - modifier, 0), 20) / 20
        deed = f"have {names.characters[one.character]} try a Valiant Action at {modifier:+}"
        return Card("ability", "", deed, None, f"{chance:.0%} to roll again", chance)
    if action < Order.OVERRUN:
        return Card("other", "", f"face {FACINGS[way]}")
    if Order.ADVANCE <= action < Order.MOVE:
        form_group(battle, one, group := Group())
        steps = action - Order.ADVANCE + 1
        deed = f"advance {steps * PACES} paces in a group of {group.count}"
        return Card("other", "", deed, ahead(one.x, one.y, one.facing, steps))
    if action >= Order.MOVE:
        verb, square = "move", square_of(one, action - Order.MOVE)
    else:
        verb, square = "slip through", ahead(one.x, one.y, way, overrun_steps(battle, one, way))
    return Card("move", "", f"{verb} to {square_name(*square)}", square)


def card_of(names: Names, battle: Battle, action: int) -> Card:
    card = _deed(names, battle, action)
    return card if battle.actor == NOBODY else replace(card, subject=placed(names, battle.units[battle.actor]))


def event_text(names: Names, battle: Battle, event: Event) -> str:
    def named(index: int) -> str:
        return f"{names.agents[battle.units[index].command]} {element_name(names, battle.units[index])}"

    first, second, third, fourth, fifth = event.numbers[:]
    match EventKind(event.kind):
        case EventKind.PIPS:
            return f"{names.agents[first]} rolls {second} for pips"
        case EventKind.HORN:
            return f"The Horn moves the {Terrain(first).name.lower()} {FACINGS[second]}"
        case EventKind.AFTERMATH:
            return f"{names.characters[first]}: {aftermath_of(battle, first)}"
        case EventKind.VALIANT:
            result = f"the die is now {fourth}" if fourth else "it fails"
            return f"{names.characters[first]}: Valiant Action ({second}{third:+}); {result}"
        case EventKind.FATE:
            return f"{names.characters[first]}: fate ({second}{third:+}); {Fate(fourth).name.lower()}"
        case EventKind.GENERALSHIP:
            result = ("no effect", "a tactical advantage", "a tactical error")[generalship_for(first + second)]
            what = f"generalship ({first}{second:+}); {result}"
        case EventKind.CUT_OFF:
            what = "destroyed by the Gem before the battle" if first else "cut off before the battle"
        case EventKind.MOVE:
            what = f"to {square_name(first, second)}, facing {FACINGS[third]}"
        case EventKind.ARRIVAL:
            what = f"arrive at {square_name(first, second)}"
        case EventKind.ROLL:
            verb = ("bespell", "shoot at", "fight")[first]
            what = f"{verb} {named(event.target)} ({second}{third:+} against {fourth}{fifth:+})"
        case EventKind.OUTCOME:
            what = _OUTCOMES[first]
        case EventKind.ENSLAVED:
            what = "enslaved by the Talisman"
        case EventKind.HAMMER:
            what = "the Hammer opens a pit beneath it"
    return f"{named(event.actor)}: {what}"
