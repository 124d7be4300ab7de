"""Why a battle has ended, read from its last position."""

from warenv.engine.jit import rule
from warenv.game.endings import Ending
from warenv.game.status import Result
from warenv.systems.demon_lord.state import Battle
from warenv.systems.demon_lord.tables import is_broken


@rule
def ending_of(battle: Battle) -> Ending:
    if is_broken(min(battle.armies[0].status, battle.armies[1].status)):
        return Ending.ROUT
    return Ending.TIME if battle.result == Result.DRAW else Ending.HIGHER_ROLL
