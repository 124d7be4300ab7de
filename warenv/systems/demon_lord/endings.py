"""Why a battle has ended, read from its last position."""

from warenv.engine.jit import kernel, rule
from warenv.engine.records import Bytes, Ints
from warenv.game.endings import Ending
from warenv.game.status import Result
from warenv.systems.demon_lord.state import Battle, battle_at
from warenv.systems.demon_lord.tables import is_broken


@rule
def _ending_of(battle: Battle) -> Ending:
    if is_broken(min(battle.armies[0].status, battle.armies[1].status)):
        return Ending.ROUT
    return Ending.TIME if battle.result == Result.DRAW else Ending.HIGHER_ROLL


@kernel
def find_endings(memory: Bytes, rows: Ints, endings: Ints) -> None:
    for place in range(len(rows)):
        endings[place] = _ending_of(battle_at(memory, rows[place])).value
