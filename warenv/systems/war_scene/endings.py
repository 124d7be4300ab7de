"""Why a battle has ended, read from its last position."""

from warenv.engine.jit import rule
from warenv.game.endings import Ending
from warenv.game.status import NOBODY
from warenv.systems.war_scene.actions import Order
from warenv.systems.war_scene.play.victory import objective_lead
from warenv.systems.war_scene.state import Battle


@rule
def ending_of(battle: Battle) -> Ending:
    if min(battle.strength[0], battle.strength[1]) <= 0:
        return Ending.DEFEAT
    if battle.last_action == Order.CONCEDE:
        return Ending.CONCESSION
    if objective_lead(battle) != 0:
        return Ending.OBJECTIVES
    return Ending.TIME if battle.defender == NOBODY else Ending.HELD_OUT
