"""Why a battle has ended, read from its last position."""

from warenv.engine.jit import rule
from warenv.game.endings import Ending
from warenv.game.status import Result
from warenv.systems.hordes.play.victory import chief_of, has_lost_hold, is_beaten, is_lost
from warenv.systems.hordes.state import Battle


@rule
def ending_of(battle: Battle) -> Ending:
    loser = int(battle.result == Result.RED_WINS)
    if has_lost_hold(battle, loser):
        return Ending.STRONGHOLD
    if is_beaten(battle, loser):
        return Ending.GENERAL if is_lost(chief_of(battle, loser)) else Ending.ROUT
    return Ending.TIME if battle.result == Result.DRAW else Ending.FEWER_LOSSES
