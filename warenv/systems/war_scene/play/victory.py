"""How a battle ends."""

from warenv.engine.jit import rule
from warenv.game.status import NOBODY, Result
from warenv.systems.war_scene.play.board import square_at
from warenv.systems.war_scene.play.casualties import side_hp
from warenv.systems.war_scene.play.conditions import is_standing
from warenv.systems.war_scene.state import Battle, Point


@rule
def declare_winner(battle: Battle, side: int) -> None:
    battle.result = Result.DRAW if side == NOBODY else Result.RED_WINS + side


@rule
def check_survivors(battle: Battle) -> None:
    red, blue = battle.strength[0] > 0, battle.strength[1] > 0
    if not (red and blue):
        declare_winner(battle, 0 if red else 1 if blue else NOBODY)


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
    """The side that holds more objectives; failing that, the defender, if there is one."""
    red_lead = objective_lead(battle)
    return 0 if red_lead > 0 else 1 if red_lead < 0 else battle.defender


@rule
def may_concede(battle: Battle) -> bool:
    if not (battle.options.concede and battle.turn_is_fresh):
        return False
    hp, starting_hp = side_hp(battle, battle.side)
    return 100 * (starting_hp - hp) >= battle.options.concede_percent * starting_hp
