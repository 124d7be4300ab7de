"""Squares of a rectangular map: directions, distances, and blue's view, which is the map turned half round."""

from typing import Protocol

import numpy as np

from warenv.engine.jit import rule
from warenv.engine.records import Record, record

# The eight directions, clockwise from straight ahead. Even ones are along an edge.
_DX = np.array([1, 1, 0, -1, -1, -1, 0, 1], np.int64)
_DY = np.array([0, 1, 1, 1, 0, -1, -1, -1], np.int64)


class Map(Protocol):
    width: int
    height: int


class Placed(Protocol):
    x: int
    y: int


@record
class Point(Record):
    x: int
    y: int


@rule
def facing(side: int) -> int:
    """The factor, 1 or -1, that turns an offset in a side's view into one on the map."""
    return 1 - 2 * side


@rule
def neighbour(x: int, y: int, direction: int, side: int) -> tuple[int, int]:
    return x + int(_DX[direction]) * facing(side), y + int(_DY[direction]) * facing(side)


@rule
def as_seen(field: Map, x: int, y: int, side: int) -> tuple[int, int]:
    """Convert a square of the map to a side's view, or back again."""
    return (field.width - 1 - x, field.height - 1 - y) if side else (x, y)


@rule
def on_map(field: Map, x: int, y: int) -> bool:
    return 0 <= x < field.width and 0 <= y < field.height


@rule
def distance(unit: Placed, x: int, y: int) -> int:
    """The Chebyshev distance, in which a diagonal step counts as one."""
    return max(abs(unit.x - x), abs(unit.y - y))


@rule
def apart(unit: Placed, other: Placed) -> int:
    return distance(unit, other.x, other.y)


@rule
def zigzag(place: int) -> int:
    """The offset of a place in a line that grows from its middle: 0, -1, 1, -2, 2 and so on."""
    return (place + 1) // 2 * (-1 if place % 2 else 1)
