"""The rough worth of orders that do something other than damage, in typical attacks."""

from warenv.engine.dice import d20_chance, mean_roll
from warenv.engine.jit import rule
from warenv.game.d20 import hit_chance
from warenv.game.geometry import apart
from warenv.game.status import NOBODY
from warenv.systems.war_scene.play.conditions import ability_edge, armour_class, attack_bonus, is_able, is_standing
from warenv.systems.war_scene.play.features import affected_beside, feature_of, hide_dc, roar_bonus
from warenv.systems.war_scene.play.odds import edge_of
from warenv.systems.war_scene.play.specials import next_rallied, teleport_dc
from warenv.systems.war_scene.rulebook import Effect
from warenv.systems.war_scene.state import Battle, Place, Role, Unit
from warenv.systems.war_scene.tactics.outlook import describe_unit
from warenv.systems.war_scene.tactics.ratings import full_reach, hp_to_break, shoots, striking_distance
from warenv.systems.war_scene.tactics.rows import OrderFeatures, Summary
from warenv.systems.war_scene.tactics.summary import is_anyone_within

_ADVANTAGE = 0.45  # the share that advantage adds to a typical attack
_PLUS_ONE = 0.25  # what +1 to AC, attack and damage is worth for a round, as a share of the unit's power


@rule
def _has_enemy_within(battle: Battle, unit: Unit, reach: int) -> bool:
    return is_anyone_within(battle, unit, reach, battle.side_start[1 - unit.side], battle.side_start[2 - unit.side])


@rule
def _has_enemy_in_reach(battle: Battle, unit: Unit) -> bool:
    return _has_enemy_within(battle, unit, striking_distance(battle, unit))


@rule
def _activity(battle: Battle, unit: Unit) -> float:
    return 1.0 if unit.place == Place.DUELLING or _has_enemy_in_reach(battle, unit) else 0.3


@rule
def _describe_stun(battle: Battle, unit: Unit, target: Unit, row: OrderFeatures) -> None:
    special = unit.stats.special
    edge = edge_of(battle, unit, target, True, special.reach)
    row.chance = hit_chance(special.bonus + attack_bonus(battle, unit), armour_class(battle, target), edge)
    if is_able(battle, target):
        followers = 0.0
        battalion = battle.battalions[unit.battalion]
        for index in range(battalion.first, battalion.end):
            ally = battle.units[index]
            if index != unit.index and is_standing(ally) and ally.action_left:
                followers += ally.power * (apart(ally, target) <= ally.moves_left + full_reach(ally))
        row.benefit = row.chance * (target.power + _ADVANTAGE * followers)


@rule
def describe_special(battle: Battle, unit: Unit, target: Unit, summary: Summary, row: OrderFeatures) -> None:
    special = unit.stats.special
    amount, rounds = mean_roll(special.amount) / battle.typical_damage, min(mean_roll(special.rounds), 4.0)
    describe_unit(battle, target, row)
    row.chance = 1.0
    if special.effect == Effect.STUN:
        _describe_stun(battle, unit, target, row)
    elif special.effect == Effect.RAGE:
        turns_away = max(summary.gap / special.speed_factor - 1.0, 0.0)
        shield = 0.5 * special.resistance * min(summary.threat + 0.3, 2.0)
        row.benefit = 0.4 * (max(rounds - turns_away, 0.0) * 0.6 * amount + rounds * shield * (summary.threat > 0))
        row.benefit += 0.1 * (special.speed_factor - 1) * min(summary.gap, 2.0)
    elif special.effect == Effect.HEAL:
        row.benefit = min(amount, (target.stats.hp - target.hp) / battle.typical_damage)
    elif special.effect == Effect.RALLY:
        ally = next_rallied(battle, unit, NOBODY)
        while ally != NOBODY:
            row.benefit += battle.units[ally].power
            ally = next_rallied(battle, unit, ally)
    elif special.effect == Effect.BLESS:
        if target.blessed_until <= battle.clock + battle.battalion_count:
            row.benefit = rounds * special.bonus * _PLUS_ONE * target.power * _activity(battle, target)
    else:
        passenger = NOBODY if target.index == unit.index else target.index
        row.chance = d20_chance(teleport_dc(battle, unit, passenger) - special.bonus, ability_edge(battle, unit))
        row.backfire = (1.0 - row.chance) * amount * (1 + (passenger != NOBODY))
        row.benefit = row.chance * (summary.melee_threat + 0.2 * min(summary.gap, 5.0))


@rule
def describe_feature(battle: Battle, unit: Unit, summary: Summary, row: OrderFeatures) -> None:
    feature = feature_of(battle, unit)
    row.chance = 1.0
    if feature.effect == Effect.HIDE:
        row.chance = d20_chance(hide_dc(feature, unit) - feature.bonus, ability_edge(battle, unit))
        row.benefit = row.chance * min(summary.threat, 2.0) * (summary.best_attack == 0)
    elif feature.effect == Effect.FOCUS:
        row.benefit = _ADVANTAGE * summary.best_attack
    else:
        if feature.effect == Effect.BOND:
            row.benefit = feature.bonus * _PLUS_ONE * unit.power * _activity(battle, unit)
        for direction in range(8):
            index = affected_beside(battle, unit, unit.x, unit.y, direction)
            if index == NOBODY:
                continue
            other = battle.units[index]
            if feature.effect == Effect.BOND:
                row.benefit += feature.bonus * _PLUS_ONE * other.power * _activity(battle, other)
            else:
                needed = armour_class(battle, other) - roar_bonus(feature, unit)
                row.chance = d20_chance(needed, ability_edge(battle, unit))
                row.benefit += row.chance * other.power * _ADVANTAGE * (1 + shoots(other))


@rule
def _worth_as_host(battle: Battle, unit: Unit) -> float:
    safety = min(hp_to_break(battle, unit) / (4.0 * battle.typical_damage), 1.0)
    # A commander who cannot shoot has an attack of his own only where his host is in close combat.
    return (_PLUS_ONE * unit.power + 0.5 * (not shoots(unit))) * _activity(battle, unit) * safety + 0.3 * safety


@rule
def describe_transfer(battle: Battle, commander: Unit, unit: Unit, row: OrderFeatures) -> None:
    describe_unit(battle, unit, row)
    row.benefit = _worth_as_host(battle, unit)
    if commander.place == Place.HOSTED:
        row.benefit -= _worth_as_host(battle, battle.units[commander.host])
    row.chance = _has_enemy_within(battle, unit, full_reach(commander))


@rule
def duel_edge(commander: Unit, rival: Unit) -> float:
    """A commander's odds against a rival, from -1 for a duel surely lost to 1 for one surely won."""
    ours = commander.power * commander.hp * max(commander.stats.ac - 4, 1)
    theirs = rival.power * rival.hp * max(rival.stats.ac - 4, 1)
    return (ours - theirs) / (ours + theirs + 0.001)


@rule
def _urgency(battle: Battle, unit: Unit) -> float:
    """How much it matters that a unit acts before the rest of its battalion."""
    if not _has_enemy_in_reach(battle, unit):
        return 0.0
    effect = unit.stats.special.effect
    if effect == Effect.STUN or effect == Effect.BLESS:
        return 3.0
    if unit.role == Role.COMMANDER or effect == Effect.RALLY:
        return 0.0
    return min(unit.power, 2.0) * (feature_of(battle, unit).effect == Effect.FOCUS)


@rule
def describe_selection(battle: Battle, unit: Unit, other: Unit, row: OrderFeatures) -> None:
    describe_unit(battle, other, row)
    row.chance = _has_enemy_in_reach(battle, other)
    row.target_support = other.power * _has_enemy_within(battle, other, full_reach(other))
    row.benefit = _urgency(battle, other) - _urgency(battle, unit)
