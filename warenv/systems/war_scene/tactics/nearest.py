"""The few units nearest to one."""

from typing import Annotated

from warenv.engine.jit import inner_rule
from warenv.engine.records import Array, Record, record, scratch
from warenv.game.geometry import apart
from warenv.systems.war_scene.state import Unit

MAX_NEAR = 24
"""Only this many enemies and friends count, the nearest, so that a step costs no more than the army is large."""


@record
class Nearest(Record):
    count: int
    furthest: int  # its place, once the list is full
    indices: Annotated[Array[int], MAX_NEAR]
    distances: Annotated[Array[int], MAX_NEAR]


new_nearest = scratch(Nearest)


@inner_rule
def keep_if_near(kept: Nearest, unit: Unit, other: Unit) -> None:
    """Add `other` to the list, dropping the furthest once it is full."""
    away = apart(unit, other)
    if kept.count < MAX_NEAR:
        place = kept.count
        kept.count += 1
    elif away < kept.distances[kept.furthest]:
        place = kept.furthest
    else:
        return
    kept.indices[place], kept.distances[place] = other.index, away
    if kept.count == MAX_NEAR:
        most = furthest = 0
        for place in range(MAX_NEAR):
            furthest, most = place if kept.distances[place] > most else furthest, max(kept.distances[place], most)
        kept.furthest = furthest
