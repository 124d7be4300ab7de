"""A battalion's special feature, used as a bonus action: hide, bond, focus, strike or roar."""

from warenv.engine.dice import roll_d20
from warenv.engine.jit import rule
from warenv.game.events import note
from warenv.game.geometry import apart
from warenv.game.status import NOBODY
from warenv.systems.war_scene.events import EventKind
from warenv.systems.war_scene.play.attacks import longest_reach, swing, weapon_for
from warenv.systems.war_scene.play.board import occupant_beside
from warenv.systems.war_scene.play.conditions import (
    ability_edge,
    armour_class,
    check,
    is_hidden,
    is_standing,
    roll_duration,
)
from warenv.systems.war_scene.refusals import Refusal
from warenv.systems.war_scene.rulebook import Ability, Effect
from warenv.systems.war_scene.state import Battle, Place, Role, Unit


@rule
def feature_of(battle: Battle, unit: Unit) -> Ability:
    return battle.battalions[unit.battalion].feature


@rule
def has_feature_left(battle: Battle, unit: Unit) -> bool:
    return unit.bonus_left and unit.role == Role.TROOPS and battle.battalions[unit.battalion].feature_uses > 0


@rule
def affected_beside(battle: Battle, unit: Unit, x: int, y: int, direction: int) -> int:
    """The neighbour of [x, y] that the unit's bond or roar would reach from there, or NOBODY."""
    index = occupant_beside(battle, x, y, direction, unit.side)
    if index == NOBODY or index == unit.index:
        return NOBODY
    other = battle.units[index]
    if feature_of(battle, unit).effect == Effect.BOND:
        return index if other.side == unit.side and is_standing(other) else NOBODY
    return index if other.side == 1 - unit.side and not is_hidden(battle, other) else NOBODY


@rule
def count_affected(battle: Battle, unit: Unit, x: int, y: int) -> int:
    count = 0
    for direction in range(8):
        count += affected_beside(battle, unit, x, y, direction) != NOBODY
    return count


@rule
def feature_refusal(battle: Battle, unit: Unit) -> int:
    effect = feature_of(battle, unit).effect
    if effect in (Effect.NONE, Effect.STRIKE) or (effect == Effect.HIDE and not unit.stats.can_hide):
        return Refusal.NO_SUCH_ABILITY
    if not has_feature_left(battle, unit):
        return Refusal.NO_USES_LEFT
    if effect == Effect.HIDE and unit.attacked_at == battle.clock and not battle.options.hide_after_attack:
        return Refusal.ALREADY_ATTACKED
    if effect in (Effect.BOND, Effect.ROAR) and count_affected(battle, unit, unit.x, unit.y) == 0:
        return Refusal.NO_EFFECT
    return Refusal.NONE


@rule
def strike_refusal(battle: Battle, unit: Unit, commander: int) -> int:
    if feature_of(battle, unit).effect != Effect.STRIKE:
        return Refusal.NO_SUCH_ABILITY
    if not has_feature_left(battle, unit):
        return Refusal.NO_USES_LEFT
    if not unit.may_strike:
        return Refusal.MUST_ATTACK_FIRST
    if commander == NOBODY or battle.units[commander].place > Place.HOSTED:
        return Refusal.NO_COMMANDER
    if apart(unit, battle.units[commander]) > longest_reach(unit):
        return Refusal.OUT_OF_RANGE
    return Refusal.TARGET_HIDDEN if is_hidden(battle, battle.units[commander]) else Refusal.NONE


@rule
def _spend_feature(battle: Battle, unit: Unit, target: int) -> None:
    unit.bonus_left = False
    battle.battalions[unit.battalion].feature_uses -= 1
    note(battle, EventKind.ABILITY, unit.index, target, feature_of(battle, unit).effect, 0, 0)


@rule
def hide_dc(feature: Ability, unit: Unit) -> int:
    return feature.dc + unit.hp // feature.hp_step


@rule
def roar_bonus(feature: Ability, unit: Unit) -> int:
    return feature.bonus + unit.hp // feature.hp_step


@rule
def _bind(battle: Battle, unit: Unit, bonus: int, until: int) -> None:
    unit.bond = max(unit.bond, bonus) if unit.bonded_until > battle.clock else bonus
    unit.bonded_until = max(unit.bonded_until, until)


@rule
def _roar(battle: Battle, unit: Unit, until: int) -> None:
    face = roll_d20(battle.dice, ability_edge(battle, unit))
    bonus = roar_bonus(feature_of(battle, unit), unit)
    unit.roaring_until, unit.cowed_count = until, 0
    for direction in range(8):
        index = affected_beside(battle, unit, unit.x, unit.y, direction)
        if index != NOBODY:
            enemy = battle.units[index]
            ac = armour_class(battle, enemy)
            passed = face + bonus >= ac
            note(battle, EventKind.PASSED if passed else EventKind.FAILED, unit.index, index, face, bonus, ac)
            if passed:
                enemy.afraid_until = max(enemy.afraid_until, until)
                unit.cowed[unit.cowed_count] = index
                unit.cowed_count += 1


@rule
def use_feature(battle: Battle, unit: Unit) -> None:
    feature = feature_of(battle, unit)
    _spend_feature(battle, unit, unit.index)
    until = roll_duration(battle, unit, feature.rounds)
    if feature.effect == Effect.HIDE:
        if check(battle, unit, feature.bonus, hide_dc(feature, unit), ability_edge(battle, unit)):
            unit.hidden_until = until
    elif feature.effect == Effect.FOCUS:
        unit.focused_until = until
    elif feature.effect == Effect.ROAR:
        _roar(battle, unit, until)
    else:
        _bind(battle, unit, feature.bonus, until)
        for direction in range(8):
            index = affected_beside(battle, unit, unit.x, unit.y, direction)
            if index != NOBODY:
                _bind(battle, battle.units[index], feature.bonus, until)


@rule
def strike(battle: Battle, unit: Unit, commander: Unit) -> None:
    """Make a further attack on a commander himself, even inside his host."""
    _spend_feature(battle, unit, commander.index)
    swing(battle, unit, weapon_for(battle, unit, commander, False), commander)
