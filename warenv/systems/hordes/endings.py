"""Why a battle has ended, read from its last position."""

from warenv.engine.jit import kernel, rule
from warenv.engine.records import Bytes, Ints
from warenv.game.endings import Ending
from warenv.game.status import Result
from warenv.systems.hordes.play.victory import chief_of, has_lost_hold, is_beaten, is_lost
from warenv.systems.hordes.state import Battle, battle_at


@rule
def _ending_of(battle: Battle) -> Ending:
    loser = int(battle.result == Result.RED_WINS)
    if has_lost_hold(battle, loser):
        return Ending.STRONGHOLD
    if is_beaten(battle, loser):
        return Ending.GENERAL if is_lost(chief_of(battle, loser)) else Ending.ROUT
    return Ending.TIME if battle.result == Result.DRAW else Ending.FEWER_LOSSES


@kernel
def find_endings(memory: Bytes, rows: Ints, endings: Ints) -> None:
    for place in range(len(rows)):
        endings[place] = _ending_of(battle_at(memory, rows[place])).value
