"""Why a battle has ended, read from its last position."""

from warenv.engine.jit import kernel, rule
from warenv.engine.records import Bytes, Ints
from warenv.game.endings import Ending
from warenv.systems.stamina.state import Battle, battle_at


@rule
def _ending_of(battle: Battle) -> Ending:
    return Ending.DEFEAT if min(battle.strength[0], battle.strength[1]) <= 0 else Ending.TIME


@kernel
def find_endings(memory: Bytes, rows: Ints, endings: Ints) -> None:
    for place in range(len(rows)):
        endings[place] = _ending_of(battle_at(memory, rows[place])).value
