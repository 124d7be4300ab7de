"""Legal orders in the words of the table."""

from dataclasses import replace

from warenv.core.squares import square_name
from warenv.game.cards import Card, Kind
from warenv.game.d20 import hit_chance
from warenv.game.geometry import as_seen, neighbour
from warenv.game.status import NOBODY
from warenv.systems.war_scene.actions import Order, attack_target, kind_of, move_square, special_target, strike_target
from warenv.systems.war_scene.play.attacks import weapon_for
from warenv.systems.war_scene.play.board import occupant_beside
from warenv.systems.war_scene.play.conditions import armour_class, attack_bonus
from warenv.systems.war_scene.play.far_squares import find_cell
from warenv.systems.war_scene.play.odds import edge_of, gap_between
from warenv.systems.war_scene.play.preparation import BLOCKADE, cost_of_work
from warenv.systems.war_scene.rulebook import RANGED, Effect
from warenv.systems.war_scene.state import Area, Phase, Place, Role, Unit
from warenv.systems.war_scene.words import QUESTIONS, Words

_COMPASS = ("east", "south-east", "south", "south-west", "west", "north-west", "north", "north-east")
_EDGES = {1: " with advantage", 0: "", -1: " with disadvantage"}
_PLACINGS = {Phase.SITE: "put it at", Phase.DEPLOY: "deploy at", Phase.TELEPORT: "land at"}
_PLAIN = {Order.JOIN: "join the Battle of Heroes", Order.SET_OFF: "release a pile of rocks"}


def card_of(words: Words, action: int) -> Card:
    battle, kind = words.battle, Order(kind_of(action))
    if kind == Order.CONCEDE:
        return Card("concede", "", "flee the field")
    if kind == Order.PASS:
        card = Card("pass", "", QUESTIONS[Phase(battle.phase)].passing)
    elif kind == Order.PLACE:
        card = _cell(words, action - kind)
    elif battle.phase == Phase.REACT:
        card = Card("other", "", "deflect" if kind == Order.FEATURE else "counter")
    elif battle.actor == NOBODY:
        card = _work(words, kind, action - kind)
    else:
        card = _deed(words, battle.units[battle.actor], kind, action)
    if battle.actor == NOBODY:
        return card
    actor = battle.units[battle.actor]
    return replace(card, subject=_placed(words, actor), is_one=actor.role == Role.COMMANDER)


def _placed(words: Words, unit: Unit) -> str:
    return f"{words.unit_type(unit)} at {square_name(unit.x, unit.y)}"


def _work(words: Words, kind: Order, number: int) -> Card:
    battle = words.battle
    if battle.phase == Phase.PREPARE:
        work, deed = (BLOCKADE, "build a blockade") if kind == Order.BLOCKADE else (number, f"lay {words.trap(number)}")
        return Card("other", "", deed, odds=f"costs {cost_of_work(battle, work)}")
    trap = battle.traps[battle.subject]
    way = f" to the {_COMPASS[(number + 4 * battle.side) % 8]}" if kind == Order.DIRECTION else ""
    return Card("other", "", f"set off {words.trap(trap.kind)} at {square_name(trap.x, trap.y)}{way}")


def _cell(words: Words, cell: int) -> Card:
    battle, area = words.battle, Area()
    find_cell(battle, cell, area)
    corners = (area.left, area.top), (area.right - 1, area.bottom - 1)
    first, last = sorted(as_seen(battle, *corner, battle.side) for corner in corners)
    if battle.cell_side == 1:
        return Card("place", "", f"{_PLACINGS[Phase(battle.phase)]} {square_name(*first)}", first)
    return Card("narrow", "", f"choose a square within {square_name(*first)}-{square_name(*last)}")


def _aimed(words: Words, kind: Kind, verb: str, target: Unit) -> Card:
    square = None if target.place == Place.DUELLING else (target.x, target.y)
    return Card(kind, "", f"{verb} the {_placed(words, target)}", square)


def _with_odds(words: Words, card: Card, unit: Unit, target: Unit, bonus: int, edge: int) -> Card:
    bonus, ac = bonus + attack_bonus(words.battle, unit), armour_class(words.battle, target)
    sure = card.kind == "attack" and unit.place == Place.DUELLING and words.battle.options.stamina_duels
    chance = hit_chance(bonus, ac, 0 if sure else edge)
    percent = min(max(round(100 * chance), 1), 99)
    odds = f"{bonus:+} against AC {ac}{_EDGES[edge]}, {percent}% to {'be clean' if sure else 'hit'}"
    return replace(card, odds=odds, chance=chance)


def _attack(words: Words, verb: str, unit: Unit, index: int, own_turn: bool) -> Card:
    battle, target = words.battle, words.battle.units[index]
    which = weapon_for(battle, unit, target, own_turn)
    weapon = unit.stats.weapons[which]
    verb = verb or ("shoot" if which == RANGED else "charge" if gap_between(unit, target) > 1 else "attack")
    edge = edge_of(battle, unit, target, which == RANGED, weapon.reach)
    return _with_odds(words, _aimed(words, "attack", verb, target), unit, target, weapon.bonus, edge)


def _special(words: Words, unit: Unit, target: Unit) -> Card:
    special = unit.stats.special
    verb = f"use {words.ability(unit, special.effect)}"
    if target.index == unit.index:
        return Card("ability", "", verb)
    card = _aimed(words, "ability", f"{verb} on", target)
    if special.effect != Effect.STUN:
        return card
    edge = edge_of(words.battle, unit, target, True, special.reach)
    return _with_odds(words, card, unit, target, special.bonus, edge)


def _deed(words: Words, unit: Unit, kind: Order, action: int) -> Card:
    battle = words.battle
    member = battle.battalions[unit.battalion].first + action - kind
    match kind:
        case Order.MOVE:
            return Card("move", "", f"move to {square_name(*move_square(unit, action))}", move_square(unit, action))
        case Order.DASH:
            return Card("dash", "", "dash")
        case Order.ATTACK:
            return _attack(words, "", unit, attack_target(battle, unit.side, action), battle.phase == Phase.UNIT)
        case Order.STRIKE:
            verb = f"use {words.ability(unit, Effect.STRIKE)} on"
            return _attack(words, verb, unit, strike_target(battle, unit.side, action), False)
        case Order.CHALLENGE:
            rival = occupant_beside(battle, unit.x, unit.y, action - kind, unit.side)
            return _attack(words, "challenge the commander of", unit, rival, False)
        case Order.SPECIAL:
            return _special(words, unit, battle.units[special_target(battle, unit, action)])
        case Order.FEATURE:
            return Card("ability", "", f"use {words.ability(unit, battle.battalions[unit.battalion].feature.effect)}")
        case Order.SELECT:
            return _aimed(words, "select", "wait for", battle.units[member])
        case Order.TRANSFER:
            return _aimed(words, "other", "join", battle.units[member])
        case Order.DIRECTION:
            square = neighbour(battle.landing.x, battle.landing.y, action - kind, unit.side)
            passenger = words.unit_type(battle.units[battle.target])
            return Card("place", "", f"land the {passenger} at {square_name(*square)}", square)
    return Card("other", "", _PLAIN.get(kind, kind.name.lower().replace("_", " ")))
