"""Orders and events in the words of the table."""

from dataclasses import replace

from warenv.core.squares import square_name
from warenv.game.cards import Card, Kind
from warenv.game.d20 import hit_chance, is_hit
from warenv.game.events import Event
from warenv.game.geometry import neighbour
from warenv.game.rosters.records import MAX_SIDE
from warenv.game.rosters.seated import SeatedSystem
from warenv.systems.stamina.blows import edge_of, side_aimed_at, weapon_for
from warenv.systems.stamina.state import ABILITIES, RANGED, Battle, EventKind, Fighter, Order, Phase, Rest
from warenv.systems.stamina.wind import Grade, fixed_damage

_PASSES = {Phase.TURN: "hold", Phase.REACT: "take the blow", Phase.OPPORTUNITY: "let it go", Phase.REST: "rest"}
_PLAIN = {Order.DEFLECT: "deflect", Order.COUNTER: "counter", Order.SPEND: "spend a hit die"}


def ability_name(table: object, slot: int) -> str:
    ability = getattr(table, ABILITIES[slot])
    return str(ability.name) if ability and ability.name else f"its {ABILITIES[slot]}"


def _aimed(system: SeatedSystem, kind: Kind, verb: str, target: Fighter) -> Card:
    return Card(kind, "", f"{verb} the {system.placed(target)}", (target.x, target.y))


def _attack(system: SeatedSystem, battle: Battle, one: Fighter, target: Fighter) -> Card:
    weapon = one.stats.weapons[which := weapon_for(one, target.x, target.y)]
    damage = fixed_damage(weapon.damage, edge_of(battle, one, which, target))
    chance = hit_chance(weapon.bonus, target.stats.ac, 0)
    odds = f"{damage} damage, {weapon.bonus:+} against AC {target.stats.ac}, {chance:.0%} to be clean"
    return replace(_aimed(system, "attack", "shoot" if which == RANGED else "attack", target), odds=odds, chance=chance)


def _deed(system: SeatedSystem, battle: Battle, one: Fighter, action: int) -> Card:
    table, starts = system.kind_of(one).table, battle.side_start
    if battle.phase == Phase.CHOOSE:
        friend = battle.units[starts[one.side] + action - Order.SELECT] if action else None
        return _aimed(system, "select", "wait for", friend) if friend else Card("select", "", "act next")
    if action < Order.STEP:
        return Card("other", "", _PLAIN[Order(action)]) if action else Card("pass", "", _PASSES[Phase(battle.phase)])
    if action < Order.SELECT:
        square = neighbour(one.x, one.y, action - Order.STEP, one.side)
        verb = "move" if battle.phase == Phase.TURN else "dodge"
        return Card("move", "", f"{verb} to {square_name(*square)}", square)
    if action < Order.PREPARE:
        return _attack(system, battle, one, battle.units[starts[1 - one.side] + action - Order.ATTACK])
    if action < Order.USE:
        return Card("ability", "", f"prepare {ability_name(table, action - Order.PREPARE)}")
    slot, place = divmod(action - Order.USE, MAX_SIDE)
    target = battle.units[starts[side_aimed_at(one, one.stats.abilities[slot])] + place]
    return _aimed(system, "ability", f"use {ability_name(table, slot)} on", target)


def card_of(system: SeatedSystem, battle: Battle, action: int) -> Card:
    one = battle.units[battle.actor]
    return replace(_deed(system, battle, one, action), subject=system.placed(one), is_one=True)


def event_text(system: SeatedSystem, battle: Battle, event: Event) -> str:
    first, second, third, fourth, _ = event.numbers[:]
    match kind := EventKind(event.kind):
        case EventKind.ROUND:
            return f"Round {first}" + f", with the escalation die at {second}" * bool(second)
        case EventKind.REST:
            return f"The fight is over. Rest: {Rest(first).name.lower()}"
        case EventKind.STEP:
            what = f"{'dodges ' * third}to {square_name(first, second)}"
        case EventKind.BLOW:
            blow = f"{'clean' if is_hit(first, second, third) else 'poor'} blow of {Grade(fourth).name.lower()} damage"
            what = f"{blow} on {system.name_of(battle, event.target)} ({first}{second:+} against {third})"
        case EventKind.DAMAGE:
            what = f"loses {first} HP, now {second}"
        case EventKind.HEALED:
            what = f"regains {first} HP, now {second}, with {third} hit dice"
        case EventKind.STRAIN:
            what = f"strains, now at most {first} hit dice"
        case EventKind.SAVE:
            what = f"{'saves' if first + second >= third else 'fails to save'} ({first}{second:+} against {third})"
        case EventKind.PREPARE | EventKind.USE:
            on = f" on {system.name_of(battle, event.target)}" * (kind == EventKind.USE)
            what = f"{kind.name.lower()}s {ability_name(system.kind_of(battle.units[event.actor]).table, first)}{on}"
        case _:
            what = f"{kind.name.lower()}s"
    return f"{system.name_of(battle, event.actor)}: {what}"
