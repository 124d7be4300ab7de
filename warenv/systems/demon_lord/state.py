"""An engagement as one record, and the scenario that it starts from."""

from enum import IntEnum
from typing import Annotated

from warenv.core.schema import Whole, between
from warenv.engine.fields import STATIC, Named, Within
from warenv.engine.records import Array, Record, record
from warenv.game.rosters import records

AXES = ("quality", "mobility", "defence", "health", "arms", "sorcery")
"""The ratings that the order of battle compares, besides the size of the armies."""


class Choice(IntEnum):
    """A character's part in a day's fighting, by its action."""

    DUTY = 0
    COMMAND = 1
    HEROICS = 2
    MAGIC_HEROICS = 3
    COWARDICE = 4
    MAGIC_COWARDICE = 5


class ArmyStatus(IntEnum):
    MASSACRE = 0
    ROUTED = 1
    SHAKEN = 2
    COMBAT_READY = 3
    UNSCATHED = 4
    UNSTOPPABLE = 5


class Fate(IntEnum):
    REALLY_DEAD = 0
    DEAD = 1
    DYING = 2
    BLOODY_WOUNDS = 3
    MORE_SCARS = 4
    SCARS = 5
    TRAUMA = 6
    SURVIVED = 7
    VETERAN = 8
    LEGEND = 9


class EventKind(IntEnum):
    """Each kind of event, with what its numbers mean."""

    ORDER_OF_BATTLE = 0  # day, red's advantages, blue's, red's carry-over, blue's
    POST = 1  # choice, whether it commands, boons gained
    ANTIC = 2  # choice, d20, modifier, army's boons, own boons
    BATTLE_ROLL = 3  # side, d20, boons, what they gave
    STATUS = 4  # side, status, whether it lost
    FATE = 5  # d20, modifier, boons, what they gave, fate
    WOUND = 6  # damage, all its damage, health
    INSANITY = 7  # d20, modifier, whether it gains a point


class Use(IntEnum):
    PROFESSION = 0
    MAGIC = 1


@record
class Options(Record):
    significant_ratio: Annotated[Whole, between(2, 100)]
    overwhelming_ratio: Annotated[Whole, between(2, 100)]
    profession_boons: Annotated[Whole, between(0, 5)]
    magic_factor: Annotated[Whole, between(1, 5)]
    loser_drops: bool


@record
class Stats(Record):
    attack: int
    magic: int
    will: int
    health: int
    soak: int
    castings: int
    military: bool
    declared: int  # a choice that the scenario makes for it, or -1


@record
class Character(records.Member):
    x: Annotated[int, STATIC]
    y: Annotated[int, STATIC]

    stats: Annotated[Stats, STATIC]
    castings_used: Annotated[int, Within(0, 1000)]
    damage: Annotated[int, Within(0, 1000)]
    insanity: Annotated[int, Within(0, 1000)]
    fate: Annotated[int, Named("fate", Fate)]  # its latest
    has_chosen: bool
    choice: Annotated[int, Named("choice", Choice)]
    boons: Annotated[int, Within(-10, 10)]  # on its fate today; banes are negative, here and everywhere


@record
class Ratings(Record):
    """An army's size and ratings. In those that a scenario gives, -1 stands for the faction's own."""

    soldiers: int
    axes: Annotated[Array[int], len(AXES)]


@record
class Army(Record):
    ratings: Annotated[Ratings, STATIC]
    boons: Annotated[int, Within(-200, 200)]
    carried: Annotated[int, Within(-1, 1)]  # to the next engagement
    status: Annotated[int, Named("status", ArmyStatus)]
    has_commander: bool


@record
class Battle(records.RosterBattle):
    """A round is a day's engagement."""

    options: Annotated[Options, STATIC]
    armies: Annotated[Array[Army], 2]
    units: Annotated[Array[Character], records.MAX_MEMBERS, records.MUSTERED]


@record
class Setup(records.RosterSetup):
    options: Options
    factions: Annotated[Array[Ratings], records.MAX_FACTIONS]
    armies: Annotated[Array[Ratings], 2]
    kinds: Annotated[Array[Stats], records.MAX_KINDS + records.MAX_MEMBERS]
