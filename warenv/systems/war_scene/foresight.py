"""Fetching the next battles' memory while one is worked on, since a batch is larger than the cache."""

import ctypes

from warenv.core.jit import inner_rule
from warenv.core.records import Bytes, Ints, prefetch
from warenv.systems.war_scene.play.board import square_at
from warenv.systems.war_scene.state import Battle, Unit, battle_at

_LINE, _MOST_UNITS = 64, 16
_ORDERS, _PHASE, _BATTALIONS = (getattr(Battle, name).offset for name in ("orders", "phase", "battalions"))
_UNIT_BYTES = ctypes.sizeof(Unit)


@inner_rule
def fetch_ahead(memory: Bytes, rows: Ints, place: int) -> Battle:
    """Fetch the head of the battle after next, and by the next one's head its units. Returns the next one."""
    later = battle_at(memory, rows[min(place + 2, len(rows) - 1)])
    for offset in range(0, _ORDERS + _LINE, _LINE):
        prefetch(later, offset)
    for offset in range(_PHASE, _BATTALIONS + 4 * _LINE, _LINE):
        prefetch(later, offset)
    battle = battle_at(memory, rows[min(place + 1, len(rows) - 1)])
    for index in range(min(battle.unit_count, _MOST_UNITS)):
        prefetch(battle.units[index], 0)
        prefetch(battle.units[index], _LINE // 2)
    for offset in range(_LINE, _UNIT_BYTES + _LINE, _LINE):
        prefetch(battle.units[max(battle.actor, 0)], offset)
    return battle


@inner_rule
def fetch_surroundings(battle: Battle) -> None:
    """Of the acting unit, whose place has been fetched."""
    unit = battle.units[max(battle.actor, 0)]
    for dy in range(-3, 4):
        prefetch(square_at(battle, unit.x - 2, unit.y + dy), 0)
        prefetch(square_at(battle, unit.x + 2, unit.y + dy), 0)
