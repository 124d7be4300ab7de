"""Initiative, and what the start and end of a battalion's turn do."""

from warenv.engine.dice import below, roll_die
from warenv.engine.jit import rule
from warenv.game.events import note
from warenv.game.status import NOBODY
from warenv.systems.war_scene.events import EventKind
from warenv.systems.war_scene.play.conditions import members_end, speed_of
from warenv.systems.war_scene.play.movement import run_for_edge
from warenv.systems.war_scene.play.traps import burn_those_in_fire
from warenv.systems.war_scene.state import Battalion, Battle, Place, Unit


@rule
def roll_initiative(battle: Battle) -> None:
    """Roll a d20 and add the faction's bonus, once for the battle. Ties go to the higher bonus, and then to chance.

    A scenario may give the totals, and may say where in the order the round begins.
    """
    order = battle.turn_order
    for number in range(battle.battalion_count):
        battalion = battle.battalions[number]
        battalion.initiative = battalion.initiative or roll_die(battle.dice, 20) + battalion.initiative_bonus
        note(battle, EventKind.INITIATIVE, number, NOBODY, battalion.initiative, 0, 0)
        # Shuffled first, so that the sort below leaves full ties in a random order.
        place = below(battle.dice, number + 1)
        order[number] = order[place]
        order[place] = number
    for end in range(1, battle.battalion_count):
        place = end
        while place > 0 and _goes_before(battle.battalions[order[place]], battle.battalions[order[place - 1]]):
            order[place], order[place - 1] = order[place - 1], order[place]
            place -= 1
    while battle.first_turn != NOBODY and battle.first_turn != order[0]:
        for place in range(1, battle.battalion_count):
            order[place], order[place - 1] = order[place - 1], order[place]
    for place in range(battle.battalion_count):
        battle.battalions[order[place]].turn_place = place
    battle.first_side = battle.battalions[order[0]].side


@rule
def _goes_before(one: Battalion, other: Battalion) -> bool:
    return (one.initiative, one.initiative_bonus) > (other.initiative, other.initiative_bonus)


@rule
def open_turn(battle: Battle, battalion: Battalion) -> None:
    battalion.feature_uses = -((battalion.first - battalion.end) // battle.options.units_per_feature)
    battle.turn_is_fresh = True
    for index in range(battalion.first, members_end(battalion)):
        unit = battle.units[index]
        unit.rolling = unit.moved_at == battle.clock - battle.battalion_count
        unit.moves_left = speed_of(battle, unit)
        unit.ready = unit.action_left = unit.bonus_left = True
        unit.has_moved = unit.may_strike = False
    burn_those_in_fire(battle, battalion)
    if battle.options.run_to_edge:
        for index in range(battalion.first, battalion.end):
            if battle.units[index].routing and battle.units[index].place == Place.FIELD:
                run_for_edge(battle, battle.units[index])


@rule
def is_ready(battle: Battle, unit: Unit) -> bool:
    """Whether a unit is still to take orders this turn."""
    return unit.ready and unit.place <= Place.HOSTED and not unit.routing and unit.stunned_until <= battle.clock


@rule
def first_ready(battle: Battle, battalion: Battalion) -> int:
    for index in range(battalion.first, members_end(battalion)):
        if is_ready(battle, battle.units[index]):
            return index
    return NOBODY


@rule
def finish_unit(unit: Unit) -> None:
    unit.moves_left = 0
    unit.ready = unit.action_left = unit.bonus_left = unit.free_step = unit.may_strike = False


@rule
def close_turn(battle: Battle, battalion: Battalion) -> None:
    for index in range(battalion.first, members_end(battalion)):
        finish_unit(battle.units[index])
    burn_those_in_fire(battle, battalion)
