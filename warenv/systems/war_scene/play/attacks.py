"""Weapon attacks: who may be attacked, the roll, the damage, the cavalry's charge and the juicer's push."""

from warenv.engine.dice import below, mean_roll, roll_d20, roll_dice
from warenv.engine.jit import inner_rule, rule
from warenv.game.d20 import is_hit
from warenv.game.events import note
from warenv.game.geometry import apart, distance, neighbour
from warenv.game.status import NOBODY
from warenv.systems.war_scene.events import EventKind
from warenv.systems.war_scene.play.casualties import wound
from warenv.systems.war_scene.play.conditions import armour_class, attack_bonus, body_of, is_able, is_hidden
from warenv.systems.war_scene.play.movement import can_step, enter, is_mobile, must_disengage, spend_action
from warenv.systems.war_scene.play.odds import count_luck, edge_of, forecast, gap_between, is_sure_critical
from warenv.systems.war_scene.play.traps import is_known_hazard
from warenv.systems.war_scene.refusals import Refusal
from warenv.systems.war_scene.rulebook import MELEE, RANGED
from warenv.systems.war_scene.state import Battle, Place, Role, Unit


@rule
def longest_reach(unit: Unit) -> int:
    return max(unit.stats.weapons[MELEE].long_reach, unit.stats.weapons[RANGED].long_reach)


@rule
def target_refusal(battle: Battle, unit: Unit, target: Unit) -> int:
    """Why an enemy cannot be targeted, range apart."""
    if unit.place == Place.DUELLING:
        return Refusal.NONE if target.place == Place.DUELLING and target.duel == unit.duel else Refusal.NOT_IN_THIS_DUEL
    if target.place != Place.FIELD:
        return Refusal.TARGET_NOT_ON_FIELD
    return Refusal.TARGET_HIDDEN if is_hidden(battle, target) else Refusal.NONE


@rule
def charge_direction(battle: Battle, unit: Unit, target: Unit) -> int:
    """The extra square that brings a charge into contact: a safe one if possible, then the straightest. Or NOBODY."""
    best, best_rank = NOBODY, 1000
    melee = unit.stats.weapons[MELEE]
    if melee.charge and apart(unit, target) == 2 and is_mobile(battle, unit) and not must_disengage(battle, unit):
        for direction in range(8):
            x, y = neighbour(unit.x, unit.y, direction, unit.side)
            if distance(target, x, y) == 1 and can_step(battle, unit, x, y):
                rank = abs(target.x - x) + abs(target.y - y) + 10 * is_known_hazard(battle, x, y, unit.side)
                if rank < best_rank:
                    best, best_rank = direction, rank
    return best


@inner_rule
def attack_refusal(battle: Battle, unit: Unit, target: Unit, own_turn: bool) -> int:
    gap = gap_between(unit, target)
    if gap > longest_reach(unit) and not (gap == 2 and own_turn and charge_direction(battle, unit, target) != NOBODY):
        return Refusal.OUT_OF_RANGE
    return target_refusal(battle, unit, target)


@rule
def weapon_for(battle: Battle, unit: Unit, target: Unit, own_turn: bool) -> int:
    """The weapon of a legal attack. A unit that could use either uses the one with the higher mean damage."""
    gap = gap_between(unit, target)
    if gap > unit.stats.weapons[RANGED].long_reach:
        return MELEE
    in_reach = gap <= unit.stats.weapons[MELEE].long_reach
    if not in_reach and not (own_turn and charge_direction(battle, unit, target) != NOBODY):
        return RANGED
    return MELEE if forecast(battle, unit, MELEE, target)[1] >= forecast(battle, unit, RANGED, target)[1] else RANGED


@rule
def roll_to_hit(battle: Battle, unit: Unit, target: Unit, bonus: int, edge: int) -> int:
    """Make an attack roll, which gives away a hidden unit. Returns the die if it hits, and 0 if not."""
    bonus += attack_bonus(battle, unit)
    battalion = battle.battalions[unit.battalion]
    if unit.commander != NOBODY and battalion.buffed_at != battle.clock:
        battalion.buffed_at, battalion.buffed_unit = battle.clock, unit.index
    body = body_of(battle, unit)
    body.hidden_until, body.attacked_at = 0, battle.clock
    ac = armour_class(battle, target)
    face = roll_d20(battle.dice, edge)
    hit = is_hit(face, bonus, ac)
    note(battle, EventKind.HIT if hit else EventKind.MISS, unit.index, target.index, face, bonus, ac)
    return face if hit else 0


@rule
def roll_with_weapon(battle: Battle, unit: Unit, which: int, target: Unit) -> int:
    weapon = unit.stats.weapons[which]
    return roll_to_hit(battle, unit, target, weapon.bonus, edge_of(battle, unit, target, which == RANGED, weapon.reach))


@rule
def _draw_blood(battle: Battle, target: Unit, damage: int, physical: bool) -> None:
    if damage > 0 and target.role != Role.BLOCKADE:
        battle.last_blood_round = battle.round
    wound(battle, target, damage, physical)


@rule
def _average_swing(battle: Battle, unit: Unit, which: int, target: Unit) -> bool:
    """Deal the mean damage, give or take half. Real dice would drown the difference between two orders."""
    damage = forecast(battle, unit, which, target)[1] * (0.5 + 0.01 * below(battle.dice, 101))
    hit = roll_with_weapon(battle, unit, which, target) > 0
    _draw_blood(battle, target, int(damage + 0.5), False)
    return hit


@rule
def swing(battle: Battle, unit: Unit, which: int, target: Unit) -> bool:
    """Make one weapon attack, with no movement, and return whether it hit."""
    if battle.averaged:
        return _average_swing(battle, unit, which, target)
    weapon, face = unit.stats.weapons[which], roll_with_weapon(battle, unit, which, target)
    if face == 0:
        count_luck(battle, unit, which, target, face, 0.0)
        return False
    critical = (face == 20 or is_sure_critical(battle, unit, target)) and target.role != Role.BLOCKADE
    times = 2 if critical else 1
    damage = roll_dice(battle.dice, times * weapon.damage.count, weapon.damage.sides)
    count_luck(battle, unit, which, target, face, damage - times * (mean_roll(weapon.damage) - weapon.damage.plus))
    damage += weapon.damage.plus + attack_bonus(battle, unit)
    if unit.raging_until > battle.clock:
        extra = unit.stats.special.amount
        damage += roll_dice(battle.dice, times * extra.count, extra.sides) + extra.plus
    if battle.options.damage_decay and unit.role == Role.TROOPS:
        damage = -(-damage * unit.hp // unit.stats.hp)
    _draw_blood(battle, target, damage, weapon.physical)
    return True


@rule
def push(battle: Battle, unit: Unit, target: Unit) -> None:
    x, y = target.x, target.y
    back_x, back_y = 2 * x - unit.x, 2 * y - unit.y
    if target.place != Place.FIELD or target.role == Role.BLOCKADE or not is_mobile(battle, unit):
        return
    if can_step(battle, target, back_x, back_y):
        enter(battle, target, back_x, back_y)
        if can_step(battle, unit, x, y):
            unit.moved_at = battle.clock
            enter(battle, unit, x, y)


@rule
def attack(battle: Battle, unit: Unit, target: Unit) -> bool:
    """Take the attack action, with the movement that comes with the weapon. Returns whether it hit."""
    spend_action(battle, unit)
    which = weapon_for(battle, unit, target, True)
    weapon = unit.stats.weapons[which]
    if gap_between(unit, target) > weapon.long_reach:
        x, y = neighbour(unit.x, unit.y, charge_direction(battle, unit, target), unit.side)
        unit.has_moved, unit.moved_at = True, battle.clock
        enter(battle, unit, x, y)
        if not is_able(battle, unit):
            return False
    else:
        unit.free_step = weapon.charge
    unit.may_strike = True
    hit = swing(battle, unit, which, target)
    if hit and weapon.push:
        push(battle, unit, target)
    return hit
