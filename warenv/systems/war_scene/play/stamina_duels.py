"""The option `stamina_duels`: a Battle of Heroes in which blows cost hit dice and never miss."""

from warenv.engine.dice import roll_die
from warenv.engine.jit import rule
from warenv.game.d20 import is_hit
from warenv.game.events import note
from warenv.game.status import NOBODY
from warenv.systems.stamina.wind import Grade, can_pay, fixed_damage, grade_of, pay, pay_for_blow, recover, strain_of
from warenv.systems.war_scene.events import EventKind
from warenv.systems.war_scene.play.attacks import weapon_for
from warenv.systems.war_scene.play.casualties import remove, wound
from warenv.systems.war_scene.play.conditions import armour_class, attack_bonus
from warenv.systems.war_scene.play.odds import edge_of
from warenv.systems.war_scene.rulebook import RANGED
from warenv.systems.war_scene.state import Battle, Place, Unit


@rule
def has_wind(battle: Battle, unit: Unit) -> bool:
    """Whether a duellist can pay for a blow, a special action or a reaction."""
    return not battle.options.stamina_duels or can_pay(unit.wind, 1, 0, unit.stats.initiative_score)


@rule
def toll(unit: Unit) -> float:
    """What one more hit die would cost a duellist: nothing unless he strains, and most if he would faint."""
    return strain_of(unit.wind, 1) * (0.3 if unit.wind.most > 1 else 6.0)


@rule
def blow_damage(battle: Battle, unit: Unit, target: Unit, grade: int) -> int:
    weapon = unit.stats.weapons[weapon_for(battle, unit, target, False)]
    return fixed_damage(weapon.damage, grade) + attack_bonus(battle, unit)


@rule
def _land(battle: Battle, unit: Unit, target: Unit, grade: int) -> None:
    physical = unit.stats.weapons[weapon_for(battle, unit, target, False)].physical
    battle.last_blood_round = battle.round
    wound(battle, target, blow_damage(battle, unit, target, grade), physical)


@rule
def pay_die(battle: Battle, unit: Unit) -> None:
    pay(unit.wind, 1, 0)
    note(battle, EventKind.WINDED, unit.index, NOBODY, unit.wind.dice, unit.wind.most, 0)


@rule
def strike_blow(battle: Battle, unit: Unit, target: Unit) -> bool:
    """Roll and pay for a blow. Returns whether it is poor, and so waits for its target's reaction."""
    which = weapon_for(battle, unit, target, False)
    weapon, face, ac = unit.stats.weapons[which], roll_die(battle.dice, 20), armour_class(battle, target)
    bonus = weapon.bonus + attack_bonus(battle, unit)
    clean = is_hit(face, bonus, ac)
    note(battle, EventKind.HIT if clean else EventKind.POOR_BLOW, unit.index, target.index, face, bonus, ac)
    pay_for_blow(unit.wind, face, 0)
    note(battle, EventKind.WINDED, unit.index, NOBODY, unit.wind.dice, unit.wind.most, 0)
    battle.blow_grade = grade_of(face, edge_of(battle, unit, target, which == RANGED, weapon.reach))
    if clean:
        _land(battle, unit, target, battle.blow_grade)
    return not clean


@rule
def react(battle: Battle, unit: Unit, attacker: Unit, deflects: bool, counters: bool) -> None:
    """Resolve a poor blow, which its target may deflect or counter. A duel has no squares to dodge to."""
    if deflects or counters:
        note(battle, EventKind.REACTION, unit.index, NOBODY, int(counters), 0, 0)
        pay_die(battle, unit)
    physical = attacker.stats.weapons[weapon_for(battle, attacker, unit, False)].physical
    damage = blow_damage(battle, attacker, unit, Grade.MINIMUM.value if deflects else battle.blow_grade)
    if counters:
        _land(battle, unit, attacker, Grade.MINIMUM)
    wound(battle, unit, damage, physical)


@rule
def carry_off_the_spent(battle: Battle) -> None:
    for index in range(battle.side_start[2]):
        unit = battle.units[index]
        if unit.place == Place.DUELLING and unit.wind.most == 0:
            remove(battle, unit, Place.FLED)


@rule
def catch_breath(battle: Battle) -> None:
    """Give each duellist back a hit die, at the end of a duel round."""
    for index in range(battle.side_start[2] if battle.options.stamina_duels else 0):
        if battle.units[index].place == Place.DUELLING:
            recover(battle.units[index].wind, 1)
