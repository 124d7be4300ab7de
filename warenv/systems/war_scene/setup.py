"""A scenario with its rules, as the engine reads it to start a battle."""

from typing import Annotated

from warenv.core.limits import MAX_BATTALIONS, MAX_MAP_SIDE, MAX_UNITS
from warenv.engine.records import U8, Array, Record, record, viewer
from warenv.game.status import BaseSetup
from warenv.systems.war_scene.rulebook import Army, Rulebook, Stats
from warenv.systems.war_scene.state import MAX_OBJECTIVES, MAX_PREP_TIME, Area, Point

DRAWN = -1
"""Stands for whatever the seed, or the default deployment, is to choose."""

CONDITION_COUNT = 8


@record
class Work(Record):
    kind: int
    owner: int
    at: Point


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
    initiative: int
    hp: Annotated[Array[int], MAX_UNITS]
    conditions: Annotated[Array[U8], MAX_UNITS * CONDITION_COUNT]  # the rounds that each lasts, unit by unit


@record
class Setup(BaseSetup):
    width: int
    height: int
    first_square: int
    end_square: int
    origin: int
    defender: int
    first_round: int
    first_turn: int
    prep_time: int  # with what the listed works cost
    prep_left: int
    work_count: int
    works: Annotated[Array[Work], MAX_PREP_TIME]
    condition_amounts: Annotated[Array[int], CONDITION_COUNT]
    has_wounds: bool  # or conditions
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
