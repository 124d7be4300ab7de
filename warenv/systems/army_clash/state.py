"""A campaign as one record, and the scenario that it starts from."""

from enum import IntEnum
from typing import Annotated

from warenv.core.schema import Whole, between
from warenv.engine.fields import STATIC, Below, Named, Within
from warenv.engine.records import I64, U8, Array, Record, record, viewer
from warenv.game.geometry import Point
from warenv.game.rosters.records import MAX_FIELD, MAX_KINDS, MAX_MEMBERS, MUSTERED, Member, RosterBattle, RosterSetup

MAX_SIZE, MAX_LEVEL, MAX_TACTICS, MAX_OBJECTIVES, MAX_EXPLOSIONS = 30, 60, 24, 16, 3

FIXED_ONE, D4, D12, FIXED_TWELVE = 0, 1, 5, 6
"""The steps of an army's quality, from a fixed 1 through the dice to a fixed 12."""


class Terrain(IntEnum):
    LAND = 0
    SEA = 1
    SHORE = 2
    PEAKS = 3


class Order(IntEnum):
    """Each kind of order, by its first action."""

    PASS = 0  # hold and rest; refuse a duel; commit one die; use no more tactics
    SURRENDER = 1
    SETTLE = 2
    PURSUE = 3
    DUEL = 4
    MOVE = 5  # + direction, clockwise from the east
    MARCH = MOVE + 6  # + the hex two away, clockwise from the east
    TACTIC = MARCH + 12  # + the tactic's place in the rules
    COMMIT = TACTIC + MAX_TACTICS  # + the dice, less 2


class Phase(IntEnum):
    """What every army that is concerned is asked, in secret."""

    ORDERS = 0
    DUEL = 1
    COMMIT = 2
    TACTICS = 3


class Timing(IntEnum):
    """When a tactic is used. Only those of a clash are bought with wins."""

    CLASH = 0
    DUEL = 1
    SETTLE = 2
    MARCH = 3


class EventKind(IntEnum):
    """Each kind of event, with what its numbers mean."""

    MOVE = 0  # x, y, the order
    REST = 1  # ready dice, whether it settled
    CLASH = 2  # x, y
    DUEL = 3  # d20, level, the target's d20, its level
    COMMIT = 4  # dice, quality, whether it is a stand-in, the step on its first die
    PAIR = 5  # red's result, blue's, the winning side or -1, whether red's and blue's are explosions
    TACTIC = 6  # tactic
    LOSS = 7  # dice lost, size, quality
    MUTINY = 8  # size, quality
    DEFEAT = 9
    SURRENDER = 10


@record
class Options(Record):
    literal_morale: bool
    explosion_limit: Annotated[Whole, between(0, MAX_EXPLOSIONS)]
    pursuit: bool


@record
class Tactic(Record):
    timing: int
    inflicts: int
    saves: int
    pays: int
    grants: int
    withdraws: bool


@record
class Stats(Record):
    level: int
    size: int
    quality: int
    terrains: int  # a bit for each that it can enter
    wants: I64  # these three are sets of tags
    weakness: I64
    tags: I64
    sure_tactics: int  # the basic ones and the Ace's, which come first and are never forgotten
    tactic_count: int
    tactics: Annotated[Array[U8], MAX_TACTICS]
    at: Point


@record
class Army(Member):
    x: Annotated[int, Below(lambda battle: battle.field.width)]
    y: Annotated[int, Below(lambda battle: battle.field.height)]

    stats: Annotated[Stats, STATIC]
    home: Annotated[Point, STATIC]
    size: Annotated[int, Within(0, MAX_SIZE)]
    quality: Annotated[int, Within(0, D12)]
    ready: Annotated[int, Within(0, MAX_SIZE)]
    fatigued: bool
    settled: bool  # it spent its last turn settling
    moved: bool  # this and the next two are for the current turn
    settling: bool
    fought: bool
    in_clash: bool
    edge: Annotated[int, Within(-2, 2)]  # steps of quality on its first die
    wins: Annotated[int, Within(0, 10_000)]
    losses: Annotated[int, Within(0, 10_000)]

    # Secrets, until everyone has answered.
    asked: bool
    answered: bool
    plan: Annotated[int, Within(0, Order.TACTIC - 1)]
    duels: bool
    commit: Annotated[int, Within(0, MAX_SIZE)]
    picks: Annotated[int, Within(0, 2**MAX_TACTICS - 1)]  # a bit for each tactic
    granted: Annotated[int, Within(0, 10_000)]


@record
class Cause(Record):
    fights_for: I64  # 0 for whatever each army wants
    exploits: I64


@record
class Field(Record):
    options: Options
    tactics: Annotated[Array[Tactic], MAX_TACTICS]
    causes: Annotated[Array[Cause], 2]
    width: int
    height: int
    objective_count: int
    objectives: Annotated[Array[Point], MAX_OBJECTIVES]
    terrain: Annotated[Array[U8], MAX_FIELD * MAX_FIELD]


@record
class Battle(RosterBattle):
    """A round is a turn of the map. The clock counts rounds of secret answers."""

    phase: Annotated[int, Named("phase", Phase)]

    field: Annotated[Field, STATIC]
    units: Annotated[Array[Army], MAX_MEMBERS, MUSTERED]


@record
class Setup(RosterSetup):
    field: Field
    kinds: Annotated[Array[Stats], MAX_KINDS + MAX_MEMBERS]


battle_at = viewer(Battle)
