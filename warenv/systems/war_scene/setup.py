"""A scenario with its rules, as the engine reads it to start a battle."""

from typing import Annotated

from warenv.core.limits import MAX_BATTALIONS, MAX_MAP_SIDE, MAX_UNITS
from warenv.core.records import U8, Array, Record, record, viewer
from warenv.systems.war_scene.rulebook import Army, Rulebook, Stats
from warenv.systems.war_scene.state import MAX_OBJECTIVES, Area, Point

DRAWN = -1
"""Stands for whatever the seed, or the default deployment, is to choose."""


@record
class Muster(Record):
    """One battalion of the scenario."""

    side: int
    faction: int
    draw: int  # battalions with the same number draw the same faction and army
    army: Army
    at: Annotated[Array[Point], MAX_UNITS]
    has_commander: bool
    host: int
    buff: int
    commander: Stats


@record
class Setup(Record):
    width: int
    height: int
    first_square: int
    end_square: int
    origin: int
    first_event: int
    event_limit: int
    round_limit: int
    defender: int
    prep_time: int
    deploy: bool
    extra_hp: int
    difficult_squares: int  # how many to scatter, on average
    impassable_squares: int
    zones: Annotated[Array[Area], 2]
    defended_half: Area
    objective_count: int
    objectives: Annotated[Array[Point], MAX_OBJECTIVES]
    battalion_count: int
    battalions: Annotated[Array[Muster], MAX_BATTALIONS]
    terrain: Annotated[Array[U8], MAX_MAP_SIDE * MAX_MAP_SIDE]
    rules: Rulebook


setup_at = viewer(Setup)
