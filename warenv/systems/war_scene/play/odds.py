"""Advantage and disadvantage on an attack, what it can be expected to do, and how lucky it was."""

from warenv.engine.dice import d20_chance, mean_roll
from warenv.engine.jit import inner_rule, rule
from warenv.game.d20 import hit_chance
from warenv.game.geometry import apart
from warenv.systems.war_scene.play.casualties import breaking_point, side_hp
from warenv.systems.war_scene.play.conditions import (
    armour_class,
    attack_bonus,
    is_able,
    is_blinded,
    is_engaged,
    is_helpless,
    resists,
)
from warenv.systems.war_scene.rulebook import RANGED, Weapon
from warenv.systems.war_scene.state import Battle, Place, Role, Unit


@rule
def gap_between(unit: Unit, target: Unit) -> int:
    """The distance that an attack has to cross. Duellists are always face to face."""
    return 1 if unit.place == Place.DUELLING else apart(unit, target)


@rule
def has_advantage(battle: Battle, unit: Unit, target: Unit) -> bool:
    return unit.focused_until > battle.clock or is_helpless(battle, target)


@rule
def is_cowed(battle: Battle, unit: Unit, target: Unit) -> bool:
    cowed = False
    if target.roaring_until > battle.clock:
        for place in range(target.cowed_count):
            cowed |= target.cowed[place] == unit.index
    return cowed


@rule
def edge_of(battle: Battle, unit: Unit, target: Unit, ranged: bool, reach: int) -> int:
    """1 for advantage, -1 for disadvantage, 0 for neither or both."""
    hampered = is_cowed(battle, unit, target) or is_blinded(battle, unit, unit.x, unit.y)
    if ranged and not hampered:
        pressed = (
            is_able(battle, target) if unit.place == Place.DUELLING else is_engaged(battle, unit.side, unit.x, unit.y)
        )
        hampered = pressed or gap_between(unit, target) > reach
    return has_advantage(battle, unit, target) - hampered


@rule
def is_sure_critical(battle: Battle, unit: Unit, target: Unit) -> bool:
    return battle.options.stun_crits and target.stunned_until > battle.clock and gap_between(unit, target) <= 1


@inner_rule
def damage_on_hit(battle: Battle, unit: Unit, weapon: Weapon, target: Unit) -> tuple[float, float]:
    """The mean damage of an ordinary hit, and what a critical one adds, rounding apart."""
    total = mean_roll(weapon.damage) + attack_bonus(battle, unit)
    dice = mean_roll(weapon.damage) - weapon.damage.plus
    if unit.raging_until > battle.clock:
        total += mean_roll(unit.stats.special.amount)
        dice += mean_roll(unit.stats.special.amount) - unit.stats.special.amount.plus
    share = 0.5 if resists(battle, target, weapon.physical) else 1.0
    if battle.options.damage_decay and unit.role == Role.TROOPS:
        share *= unit.hp / unit.stats.hp
    return max(total, 0.0) * share, 0.0 if target.role == Role.BLOCKADE else dice * share


@rule
def forecast(battle: Battle, unit: Unit, which: int, target: Unit) -> tuple[float, float]:
    """The chance to hit with a weapon from where the unit stands, and the attack's mean damage."""
    weapon = unit.stats.weapons[which]
    edge = edge_of(battle, unit, target, which == RANGED, weapon.reach)
    chance = hit_chance(weapon.bonus + attack_bonus(battle, unit), armour_class(battle, target), edge)
    critical = chance if is_sure_critical(battle, unit, target) else d20_chance(20, edge)
    ordinary, extra = damage_on_hit(battle, unit, weapon, target)
    return chance, chance * ordinary + critical * extra


@rule
def count_luck(battle: Battle, unit: Unit, which: int, target: Unit, face: int, surplus: float) -> None:
    """Note what an attack's dice gave beyond their mean. `surplus` is that of the damage dice, and `face` 0 for a miss.

    Each term averages zero whatever its weight, so the weights need only be roughly right.
    """
    if target.role == Role.BLOCKADE:
        return
    weapon, left = unit.stats.weapons[which], target.hp - breaking_point(battle, target)
    edge = edge_of(battle, unit, target, which == RANGED, weapon.reach)
    chance = hit_chance(weapon.bonus + attack_bonus(battle, unit), armour_class(battle, target), edge)
    usual, extra = damage_on_hit(battle, unit, weapon, target)
    # A blow that breaks a unit also takes the hit points with which it flees.
    luck = ((face > 0) - chance) * (usual if usual < left else target.hp)
    if face > 0:
        surplus += ((face == 20) - d20_chance(20, edge) / chance) * extra
        luck += surplus * (1.0 if 1.5 * usual < left else 0.5 if 0.5 * usual < left else 0.0)
    battle.luck += (2 * target.side - 1) * luck / side_hp(battle, target.side)[1]
