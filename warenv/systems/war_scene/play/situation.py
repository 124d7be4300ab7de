"""A battle that a scenario takes up part-way: with wounds, conditions, and works that already stand."""

from enum import IntEnum

from warenv.engine.jit import rule
from warenv.game.status import NOBODY
from warenv.systems.war_scene.play.board import occupant_beside
from warenv.systems.war_scene.play.casualties import breaking_point, count_heads, lose_hp
from warenv.systems.war_scene.play.preparation import build
from warenv.systems.war_scene.rulebook import Effect
from warenv.systems.war_scene.setup import CONDITION_COUNT, DRAWN, Muster, Setup
from warenv.systems.war_scene.state import Battalion, Battle, Unit


class Condition(IntEnum):
    STUNNED = 0
    CAUGHT = 1
    AFRAID = 2
    HIDDEN = 3
    FOCUSED = 4
    RAGING = 5
    BLESSED = 6
    BONDED = 7


@rule
def _frighten(battle: Battle, unit: Unit, until: int) -> None:
    """Make a unit afraid of each enemy beside it that could have roared."""
    unit.afraid_until = until
    for direction in range(8 if until > battle.clock else 0):
        index = occupant_beside(battle, unit.x, unit.y, direction, 0)
        if index != NOBODY and battle.units[index].side == 1 - unit.side:
            enemy = battle.units[index]
            if battle.battalions[enemy.battalion].feature.effect == Effect.ROAR:
                enemy.cowed_count = min(enemy.cowed_count, 7) if enemy.roaring_until > battle.clock else 0
                enemy.roaring_until, enemy.cowed[enemy.cowed_count] = until, unit.index
                enemy.cowed_count += 1


@rule
def set_condition(battle: Battle, setup: Setup, unit: Unit, condition: int, until: int) -> None:
    """Give a unit a condition, or end it with an `until` of 0. A bonus or a DC is the greatest in the rules."""
    amount = setup.condition_amounts[condition]
    if condition == Condition.STUNNED:
        unit.stunned_until = until
    elif condition == Condition.CAUGHT:
        unit.caught, unit.snare_dc = until > 0, amount
    elif condition == Condition.AFRAID:
        _frighten(battle, unit, until)
    elif condition == Condition.HIDDEN:
        unit.hidden_until = until
    elif condition == Condition.FOCUSED:
        unit.focused_until = until
    elif condition == Condition.RAGING:
        unit.raging_until = until if unit.stats.special.effect == Effect.RAGE else 0
    elif condition == Condition.BLESSED:
        unit.blessed_until, unit.blessing = until, amount
    else:
        unit.bonded_until, unit.bond = until, amount


@rule
def would_stand(battle: Battle, battalion: Battalion, muster: Muster) -> bool:
    """Whether the listed hit points keep a battalion on the field."""
    left = 0
    for place in range(battalion.end - battalion.first):
        unit = battle.units[battalion.first + place]
        hp = unit.hp if muster.hp[place] == DRAWN else min(muster.hp[place], unit.hp)
        left += hp if hp > breaking_point(battle, unit) else 0
    return 100 * left > battalion.starting_hp * battle.options.battalion_flee_percent


@rule
def stand_works(battle: Battle, setup: Setup) -> None:
    for place in range(setup.work_count):
        work = setup.works[place]
        build(battle, work.owner, work.kind, work.at.x, work.at.y)


@rule
def take_up(battle: Battle, setup: Setup, number: int) -> None:
    """Apply a battalion's listed wounds and conditions. Wounds that no longer fit a changed army are left out."""
    muster, battalion = setup.battalions[number], battle.battalions[number]
    stands = would_stand(battle, battalion, muster)
    for place in range(battalion.end - battalion.first):
        unit = battle.units[battalion.first + place]
        for condition in range(CONDITION_COUNT):
            rounds = muster.conditions[place * CONDITION_COUNT + condition]
            if rounds > 0:
                set_condition(battle, setup, unit, condition, (battle.first_round + rounds) * battle.battalion_count)
        if stands and DRAWN < muster.hp[place] < unit.hp:
            lose_hp(battle, unit, unit.hp - muster.hp[place])
    count_heads(battle, battalion)
