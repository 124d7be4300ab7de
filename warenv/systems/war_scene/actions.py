"""How orders are numbered as actions. Directions and squares are as the side sees them: blue's view is turned round."""

from enum import IntEnum

import numpy as np

from warenv.core.limits import MAX_BATTALIONS, MAX_UNITS
from warenv.engine.jit import rule
from warenv.game.geometry import facing
from warenv.systems.war_scene.rulebook import MAX_TRAP_TYPES, Effect
from warenv.systems.war_scene.state import STRIDE, Battle, Role, Unit

MOVE_SIDE = 2 * STRIDE + 1
BLOCK_SIDE = 6
MIN_SLOTS = 24


class Order(IntEnum):
    """Each kind of order, by its first action."""

    PASS = 0
    CONCEDE = 1
    DASH = 2
    FEATURE = 3
    BREAK_FREE = 4
    JOIN = 5
    SET_OFF = 6
    BLOCKADE = 7
    MOVE = 8  # + the square in the window around the unit, row by row
    SELECT = MOVE + MOVE_SIDE * MOVE_SIDE  # + the unit's place in its battalion
    TRANSFER = SELECT + MAX_UNITS + 1  # + the unit's place in its battalion
    STRIKE = TRANSFER + MAX_UNITS  # + the enemy battalion's number on its side
    CHALLENGE = STRIKE + MAX_BATTALIONS  # + direction
    DIRECTION = CHALLENGE + 8  # + direction
    TRAP = DIRECTION + 8  # + trap type
    PLACE = TRAP + MAX_TRAP_TYPES  # + the cell of the block, row by row
    # The last two alternate, two actions a slot, so that a larger army only adds actions at the end.
    ATTACK = PLACE + BLOCK_SIDE * BLOCK_SIDE
    SPECIAL = ATTACK + 1


_KINDS = np.array([max(kind for kind in Order if kind <= action) for action in range(Order.ATTACK)], np.int64)


@rule
def kind_of(action: int) -> int:
    if action < Order.ATTACK:
        return int(_KINDS[action])
    return Order.ATTACK + (action - Order.ATTACK) % 2


@rule
def move_square(unit: Unit, action: int) -> tuple[int, int]:
    row, column = (action - Order.MOVE) // MOVE_SIDE, (action - Order.MOVE) % MOVE_SIDE
    return unit.x + (column - STRIDE) * facing(unit.side), unit.y + (row - STRIDE) * facing(unit.side)


@rule
def slot_of(battle: Battle, unit: Unit, side: int) -> int:
    """A unit's number within its own side. To `side`, the blockades are numbered after the enemy."""
    if unit.role == Role.BLOCKADE:
        enemies = battle.side_start[2 - side] - battle.side_start[1 - side]
        return enemies + unit.index - battle.side_start[2]
    return unit.index - battle.side_start[unit.side]


@rule
def attack_target(battle: Battle, side: int, action: int) -> int:
    index = battle.side_start[1 - side] + (action - Order.ATTACK) // 2
    past_enemy = index - battle.side_start[2 - side]
    return index if past_enemy < 0 else battle.side_start[2] + past_enemy


@rule
def special_side(unit: Unit) -> int:
    """The side whose units this unit's special action is aimed at."""
    return 1 - unit.side if unit.stats.special.effect == Effect.STUN else unit.side


@rule
def special_target(battle: Battle, unit: Unit, action: int) -> int:
    return battle.side_start[special_side(unit)] + (action - Order.SPECIAL) // 2


@rule
def first_battalion(battle: Battle, side: int) -> int:
    return battle.units[battle.side_start[side]].battalion


@rule
def strike_target(battle: Battle, side: int, action: int) -> int:
    return battle.battalions[first_battalion(battle, 1 - side) + action - Order.STRIKE].commander
