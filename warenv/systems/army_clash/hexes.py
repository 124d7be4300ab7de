"""The map. Odd rows lie half a hex to the right."""

import numpy as np

from warenv.engine.jit import rule
from warenv.game.geometry import on_map
from warenv.game.status import NOBODY
from warenv.systems.army_clash.state import Army, Battle

# In axial coordinates: the six neighbours, and then the twelve hexes two away.
_ACROSS = np.array([1, 0, -1, -1, 0, 1, 2, 1, 0, -1, -2, -2, -2, -1, 0, 1, 2, 2], np.int64)
_DOWN = np.array([0, 1, 1, 0, -1, -1, 0, 1, 2, 2, 2, 1, 0, -1, -2, -2, -2, -1], np.int64)


@rule
def hex_beside(x: int, y: int, way: int) -> tuple[int, int]:
    row = y + int(_DOWN[way])
    return x - (y >> 1) + int(_ACROSS[way]) + (row >> 1), row


@rule
def hex_distance(x: int, y: int, other_x: int, other_y: int) -> int:
    across, down = other_x - (other_y >> 1) - x + (y >> 1), other_y - y
    return max(across, -across, down, -down, across + down, -across - down)


@rule
def can_enter(battle: Battle, army: Army, x: int, y: int) -> bool:
    field = battle.field
    return on_map(field, x, y) and (army.stats.terrains >> field.terrain[y * field.width + x]) & 1 == 1


@rule
def largest_at(battle: Battle, side: int, x: int, y: int) -> int:
    """The largest of a side's armies in a hex, or NOBODY."""
    found = NOBODY
    for army in battle.units[battle.side_start[side] : battle.side_start[side + 1]]:
        if not army.out and army.x == x and army.y == y and (found == NOBODY or army.size > battle.units[found].size):
            found = army.index
    return found


@rule
def is_contested(battle: Battle, army: Army) -> bool:
    return largest_at(battle, 1 - army.side, army.x, army.y) != NOBODY
