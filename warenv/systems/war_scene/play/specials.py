"""Special actions: stun, rage, heal, rally, teleport and bless."""

from warenv.engine.dice import roll
from warenv.engine.jit import rule
from warenv.game.events import note
from warenv.game.geometry import apart, distance, neighbour
from warenv.game.status import NOBODY
from warenv.systems.war_scene.events import EventKind
from warenv.systems.war_scene.play.attacks import attack_refusal, roll_to_hit, target_refusal
from warenv.systems.war_scene.play.board import is_free
from warenv.systems.war_scene.play.casualties import count_heads, wound
from warenv.systems.war_scene.play.conditions import (
    ability_edge,
    body_of,
    check,
    is_able,
    is_standing,
    roll_duration,
    speed_of,
)
from warenv.systems.war_scene.play.movement import enter, spend_action
from warenv.systems.war_scene.play.odds import edge_of, gap_between
from warenv.systems.war_scene.refusals import Refusal
from warenv.systems.war_scene.rulebook import Effect
from warenv.systems.war_scene.state import Battle, Place, Unit


@rule
def special_refusal(battle: Battle, unit: Unit, target: Unit) -> int:
    """Why a unit cannot aim its special action at `target`. Rage, rally and a lone teleport aim at the unit itself."""
    special = unit.stats.special
    duelling = unit.place == Place.DUELLING
    if special.effect == Effect.NONE or (duelling and Effect.HEAL <= special.effect <= Effect.TELEPORT):
        return Refusal.NO_SUCH_ABILITY
    if 0 < special.uses <= unit.specials_used:
        return Refusal.NO_USES_LEFT
    if special.effect == Effect.STUN:
        return _stun_refusal(battle, unit, target)
    if special.effect in (Effect.RAGE, Effect.RALLY):
        if target.index != unit.index:
            return Refusal.WRONG_TARGET
        raging = unit.raging_until > battle.clock
        useless = raging if special.effect == Effect.RAGE else next_rallied(battle, unit, NOBODY) == NOBODY
        return Refusal.NO_EFFECT if useless else Refusal.NONE
    if special.effect == Effect.TELEPORT:
        if target.index == unit.index:
            return Refusal.NONE
        if target.place != Place.FIELD or target.routing:
            return Refusal.TARGET_NOT_ON_FIELD
        return Refusal.NONE if apart(unit, target) == 1 else Refusal.OUT_OF_RANGE
    return _aid_refusal(battle, unit, target)


@rule
def _stun_refusal(battle: Battle, unit: Unit, target: Unit) -> int:
    if gap_between(unit, target) > unit.stats.special.long_reach:
        return Refusal.OUT_OF_RANGE
    recently = target.stunned_until > 0 and target.stunned_until + battle.battalion_count > battle.clock
    if battle.options.stun_immunity and recently:
        return Refusal.NO_EFFECT
    return target_refusal(battle, unit, target)


@rule
def _aid_refusal(battle: Battle, unit: Unit, target: Unit) -> int:
    special = unit.stats.special
    if special.effect == Effect.BLESS and target.index == unit.index:
        return Refusal.WRONG_TARGET
    if unit.place == Place.DUELLING:
        return target_refusal(battle, unit, target)
    if not is_standing(target):
        return Refusal.WRONG_TARGET
    if apart(unit, target) > special.long_reach:
        return Refusal.OUT_OF_RANGE
    return Refusal.NO_EFFECT if special.effect == Effect.HEAL and target.hp == target.stats.hp else Refusal.NONE


@rule
def use_special(battle: Battle, unit: Unit, target: Unit) -> None:
    """Pay for a special action and carry it out. A rally and a teleport then need further orders."""
    special = unit.stats.special
    spend_action(battle, unit)
    unit.specials_used += 1
    note(battle, EventKind.ABILITY, unit.index, target.index, special.effect, 0, 0)
    if special.effect == Effect.STUN:
        if roll_to_hit(battle, unit, target, special.bonus, edge_of(battle, unit, target, True, special.reach)):
            target.stunned_until = max(target.stunned_until, roll_duration(battle, unit, special.rounds))
    elif special.effect == Effect.RAGE:
        calm_speed = speed_of(battle, unit)
        # The rounds count the unit's following turns, so the rage outlasts the start of the last one.
        unit.raging_until = roll_duration(battle, unit, special.rounds) + 1
        if battle.options.split_moves or not unit.has_moved:
            unit.moves_left += speed_of(battle, unit) - calm_speed
    elif special.effect == Effect.HEAL:
        healed = min(max(roll(battle.dice, special.amount), 0), target.stats.hp - target.hp)
        target.hp += healed
        note(battle, EventKind.HEALED, target.index, NOBODY, 0, healed, target.hp)
        count_heads(battle, battle.battalions[target.battalion])
    elif special.effect == Effect.BLESS:
        target.blessing = max(target.blessing, special.bonus) if target.blessed_until > battle.clock else special.bonus
        target.blessed_until = max(target.blessed_until, roll_duration(battle, unit, special.rounds))


@rule
def next_rallied(battle: Battle, leader: Unit, after: int) -> int:
    """The next ally that a rally gives an attack, or NOBODY."""
    for index in range(max(after + 1, battle.side_start[leader.side]), battle.side_start[leader.side + 1]):
        ally = battle.units[index]
        near = index != leader.index and apart(leader, ally) <= leader.stats.special.long_reach
        if near and is_standing(ally) and is_able(battle, ally) and ally.rallied_in_round != battle.round:
            for enemy in range(battle.side_start[1 - leader.side], battle.side_start[2 - leader.side]):
                if attack_refusal(battle, ally, battle.units[enemy], False) == Refusal.NONE:
                    return index
    return NOBODY


@rule
def passenger_may_land(battle: Battle, unit: Unit, x: int, y: int, direction: int) -> bool:
    """Whether the passenger can land on this side of a unit that teleports to [x, y]."""
    land_x, land_y = neighbour(x, y, direction, unit.side)
    near = distance(battle.units[battle.target], land_x, land_y) <= unit.stats.special.long_reach
    return near and is_free(battle, land_x, land_y)


@rule
def may_land(battle: Battle, unit: Unit, x: int, y: int) -> bool:
    if distance(unit, x, y) > unit.stats.special.long_reach or not is_free(battle, x, y):
        return False
    if battle.target == NOBODY:
        return True
    room = False
    for direction in range(8):
        room = room or passenger_may_land(battle, unit, x, y, direction)
    return room


@rule
def teleport_dc(battle: Battle, unit: Unit, passenger: int) -> int:
    hp = body_of(battle, unit).hp + (0 if passenger == NOBODY else battle.units[passenger].hp)
    return unit.stats.special.dc + hp // unit.stats.special.hp_step


@rule
def teleport(battle: Battle, unit: Unit, passenger: int, direction: int) -> None:
    """Roll for the teleport to `battle.landing`. A commander who teleports takes his host along."""
    special, body = unit.stats.special, body_of(battle, unit)
    x, y = battle.landing.x, battle.landing.y
    if check(battle, unit, special.bonus, teleport_dc(battle, unit, passenger), ability_edge(battle, unit)):
        enter(battle, body, x, y)
        if passenger != NOBODY and battle.units[passenger].place == Place.FIELD:
            land_x, land_y = neighbour(x, y, direction, unit.side)
            enter(battle, battle.units[passenger], land_x, land_y)
    else:
        damage = roll(battle.dice, special.amount)
        wound(battle, body, damage, False)
        if passenger != NOBODY:
            wound(battle, battle.units[passenger], damage, False)
