"""Why a battle has ended, read from its last position."""

from warenv.engine.jit import rule
from warenv.game.endings import Ending
from warenv.game.status import Result
from warenv.systems.army_clash.play import objective_lead
from warenv.systems.army_clash.state import Battle, Phase


@rule
def ending_of(battle: Battle) -> Ending:
    if min(battle.strength[0], battle.strength[1]) <= 0:
        # Between clashes, an army can only leave the field by surrendering.
        return Ending.CONCESSION if battle.phase == Phase.ORDERS else Ending.DEFEAT
    if battle.result == Result.DRAW:
        return Ending.TIME
    return Ending.OBJECTIVES if objective_lead(battle) != 0 else Ending.FEWER_LOSSES
