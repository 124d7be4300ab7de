"""How a battle ends."""

from warenv.engine.jit import rule
from warenv.game.endings import Ending
from warenv.game.status import NOBODY
from warenv.systems.war_scene.actions import Order
from warenv.systems.war_scene.play.board import square_at
from warenv.systems.war_scene.play.casualties import side_hp
from warenv.systems.war_scene.play.conditions import is_standing
from warenv.systems.war_scene.state import Battle, Point


@rule
def holder_of(battle: Battle, objective: Point) -> int:
    index = square_at(battle, objective.x, objective.y).occupant
    return battle.units[index].side if index != NOBODY and is_standing(battle.units[index]) else NOBODY


@rule
def objective_lead(battle: Battle) -> int:
    """How many more objectives red holds than blue."""
    red_lead = 0
    for place in range(battle.objective_count):
        holder = holder_of(battle, battle.objectives[place])
        red_lead += (holder == 0) - (holder == 1)
    return red_lead


@rule
def winner_on_time(battle: Battle) -> int:
    """The winner at the round limit: the side with more objectives, or else the defender, or NOBODY."""
    red_lead = objective_lead(battle)
    return 0 if red_lead > 0 else 1 if red_lead < 0 else battle.defender


@rule
def may_concede(battle: Battle) -> bool:
    if not (battle.options.concede and battle.turn_is_fresh):
        return False
    hp, starting_hp = side_hp(battle, battle.side)
    return 100 * (starting_hp - hp) >= battle.options.concede_percent * starting_hp


@rule
def ending_of(battle: Battle) -> Ending:
    if min(battle.strength[0], battle.strength[1]) <= 0:
        return Ending.DEFEAT
    if battle.last_action == Order.CONCEDE:
        return Ending.CONCESSION
    if objective_lead(battle) != 0:
        return Ending.OBJECTIVES
    return Ending.TIME if battle.defender == NOBODY else Ending.HELD_OUT
