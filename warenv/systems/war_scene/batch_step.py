"""A batch's whole step in one pass. A batch is larger than the cache, so much of a step is waiting for memory."""

import ctypes

from warenv.engine.jit import inner_rule, kernel
from warenv.engine.records import Bytes, Ints, Masks, prefetch
from warenv.game.status import fill_mask, random_order, status_at
from warenv.systems.war_scene.actions import Order, move_square
from warenv.systems.war_scene.grid import grid_cache_at, seen_square, update_grid
from warenv.systems.war_scene.kernels import take_step
from warenv.systems.war_scene.planes import PLANE_COUNT, cell_at
from warenv.systems.war_scene.play.board import square_at
from warenv.systems.war_scene.state import STRIDE, Battle, Unit, battle_at

_LINE, _MOST_UNITS = 64, 16
_ORDERS, _PHASE, _BATTALIONS = (getattr(Battle, name).offset for name in ("orders", "phase", "battalions"))
_UNIT_BYTES = ctypes.sizeof(Unit)


@inner_rule
def _fetch_head(battle: Battle) -> None:
    for offset in range(0, _ORDERS + _LINE, _LINE):
        prefetch(battle, offset)
    for offset in range(_PHASE, _BATTALIONS + 4 * _LINE, _LINE):
        prefetch(battle, offset)


@inner_rule
def _fetch_units(battle: Battle) -> None:
    for index in range(min(battle.unit_count, _MOST_UNITS)):
        prefetch(battle.units[index], 0)
        prefetch(battle.units[index], _LINE // 2)
    for offset in range(_LINE, _UNIT_BYTES + _LINE, _LINE):
        prefetch(battle.units[max(battle.actor, 0)], offset)


@inner_rule
def _fetch_surroundings(battle: Battle, action: int, cells: Bytes, row: int) -> None:
    """Prefetch the squares and cells where the acting unit is, and where it may be going."""
    unit = battle.units[max(battle.actor, 0)]
    x, y = move_square(unit, action) if Order.MOVE <= action < Order.SELECT else (unit.x, unit.y)
    for dy in range(-STRIDE, STRIDE + 1):
        prefetch(square_at(battle, x - STRIDE, y + dy), 0)
        prefetch(square_at(battle, x + STRIDE, y + dy), 0)
    for square in (seen_square(battle, unit.x, unit.y, battle.side), seen_square(battle, x, y, battle.side)):
        cell = cell_at(cells, row * battle.width * battle.height + square)
        prefetch(cell, 0)
        prefetch(cell, PLANE_COUNT - 1)


@kernel
def step_batch(
    memory: Bytes, rows: Ints, actions: Ints, cells: Bytes, caches: Bytes, masks: Masks, draws: Ints, ended: Ints
) -> int:
    """Step the battles, list the rows of those that end, and return their count.

    Prefetching runs in three stages, each of which finds its addresses in what the one before has fetched.
    """
    last, count = len(rows) - 1, 0
    for place in range(len(rows)):
        row, following = rows[place], rows[min(place + 1, last)]
        _fetch_head(battle_at(memory, rows[min(place + 3, last)]))
        _fetch_units(battle_at(memory, rows[min(place + 2, last)]))
        _fetch_surroundings(battle_at(memory, following), actions[following], cells, following)
        prefetch(grid_cache_at(caches, following), 0)
        battle = battle_at(memory, row)
        take_step(battle, actions[row])
        update_grid(battle, cells, row * battle.width * battle.height, grid_cache_at(caches, row))
        fill_mask(status_at(memory, row), masks, row)
        draws[row] = random_order(status_at(memory, row))
        ended[count] = row
        count += battle.result != 0
    return count
