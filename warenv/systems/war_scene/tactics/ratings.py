"""Rough measures of a unit, from the live rules."""

from warenv.engine.dice import mean_roll
from warenv.engine.jit import rule
from warenv.game.d20 import hit_chance
from warenv.systems.war_scene.play.casualties import breaking_point
from warenv.systems.war_scene.rulebook import MELEE, RANGED
from warenv.systems.war_scene.state import Battle, Role, Unit


@rule
def rate_units(battle: Battle) -> None:
    """Set the battle's typical attack and hit points, and each unit's power beside them."""
    troops = ac = hp = 0
    for index in range(battle.unit_count):
        unit = battle.units[index]
        if unit.role == Role.TROOPS:
            troops, ac, hp = troops + 1, ac + unit.stats.ac, hp + unit.stats.hp
    damage = 0.0
    for index in range(battle.unit_count):
        unit = battle.units[index]
        for which in range(2):
            weapon = unit.stats.weapons[which]
            if weapon.long_reach > 0:
                unit.power = max(unit.power, hit_chance(weapon.bonus, ac // troops, 0) * mean_roll(weapon.damage))
        damage += unit.power * (unit.role == Role.TROOPS)
    battle.typical_damage, battle.typical_hp = max(damage / troops, 0.5), hp / troops
    for index in range(battle.unit_count):
        battle.units[index].power /= battle.typical_damage


@rule
def hp_to_break(battle: Battle, unit: Unit) -> int:
    return max(unit.hp - breaking_point(battle, unit), 1)


@rule
def shoots(unit: Unit) -> bool:
    return unit.stats.weapons[RANGED].long_reach > 0


@rule
def full_reach(unit: Unit) -> int:
    """How far away a unit can attack without disadvantage."""
    melee = unit.stats.weapons[MELEE]
    return max(melee.reach + melee.charge, unit.stats.weapons[RANGED].reach, 1)


@rule
def pace(battle: Battle, unit: Unit) -> int:
    """The squares that a unit can expect to move on its next turn."""
    if unit.afraid_until > battle.clock or unit.caught:
        return 0
    speed = unit.stats.speed + unit.stats.momentum * (unit.moved_at >= battle.clock - battle.battalion_count)
    return speed * unit.stats.special.speed_factor if unit.raging_until > battle.clock else speed


@rule
def striking_distance(battle: Battle, unit: Unit) -> int:
    """How far away a unit could move and attack at full effect in one turn."""
    return pace(battle, unit) + full_reach(unit)
