"""A fight as one record, and the scenario that it starts from."""

from enum import IntEnum
from typing import Annotated

from warenv.core.limits import MAX_ROUNDS, MAX_STAT
from warenv.core.schema import Whole, between
from warenv.engine.dice import Roll
from warenv.engine.fields import STATIC, Below, Counter, Named, OrNull, Within
from warenv.engine.records import U8, Array, Record, record, viewer
from warenv.game.geometry import Point
from warenv.game.rosters import records
from warenv.game.status import Round, Side
from warenv.systems.stamina.wind import Wind

FEET_PER_SQUARE, MAX_RESTS, SITS_OUT = 5, 8, 99
MELEE, RANGED = 0, 1
ABILITIES = ("spell", "knack")

Group = Annotated[int, Below(lambda battle: battle.side_start[2] + 1)]


class Order(IntEnum):
    """Each kind of order, by its first action. Directions are as the side sees them: blue's view is turned round."""

    PASS = 0
    DEFLECT = 1
    COUNTER = 2
    SPEND = 3  # a hit die, in a short rest
    STEP = 4  # + direction, clockwise from straight ahead; as a reaction it is a dodge
    SELECT = STEP + 8  # + the friend's place in its side
    ATTACK = SELECT + records.MAX_SIDE  # + the enemy's
    PREPARE = ATTACK + records.MAX_SIDE  # + ability
    USE = PREPARE + len(ABILITIES)  # + 8 x ability + the target's place in its side


class Phase(IntEnum):
    CHOOSE = 0  # does this character act next, or a friend of its group?
    TURN = 1
    REACT = 2  # what does the target of a poor blow do?
    OPPORTUNITY = 3  # does this one attack an enemy that leaves its reach?
    REST = 4  # does it spend another hit die?


class Time(IntEnum):
    """What an ability takes, by its cost in hit dice."""

    BONUS = 0
    ACTION = 1
    ROUND = 2


class Rest(IntEnum):
    NONE = 0
    SHORT = 1
    LONG = 2
    GOOD = 3  # a short one, in very good conditions
    BAD = 4


class EventKind(IntEnum):
    """Each kind of event, with what its numbers mean."""

    ROUND = 0  # round, escalation
    STEP = 1  # x, y, whether it is a dodge
    BLOW = 2  # d20, bonus, AC, grade
    DEFLECT = 3
    COUNTER = 4
    DAMAGE = 5  # amount, hit points left
    HEALED = 6  # amount, hit points, hit dice
    STRAIN = 7  # the maximum that is left
    FAINT = 8
    PREPARE = 9  # ability
    USE = 10  # ability
    SAVE = 11  # d20, bonus, DC
    REST = 12  # rest


class Use(IntEnum):
    """The slots of `uses` that follow those of the abilities."""

    DEFLECT = 2
    PACK = 3


@record
class Options(Record):
    step_initiative: bool
    max_groups: Annotated[Whole, between(1, 16)]
    escalation_die: bool
    escalation_start: Annotated[Whole, between(0, 6)]
    gritty: bool
    dodge: bool
    counter: bool


@record
class Weapon(Record):
    bonus: int
    damage: Roll  # of all its attacks together
    reach: int
    long_reach: int  # 0 for no weapon


@record
class Ability(Record):
    heals: bool
    time: int
    amount: Roll
    dc: int
    reach: int  # 0 for no ability
    uses: int  # between long rests; 0 for any number


@record
class Stats(Record):
    level: int
    hit_die: int
    initiative: int
    initiative_edge: int
    constitution: int
    save: int
    hp: int
    ac: int
    speed: int
    deflects: bool
    pack_tactics: bool
    weapons: Annotated[Array[Weapon], 2]
    abilities: Annotated[Array[Ability], len(ABILITIES)]
    at: Point


@record
class Fighter(records.Member):
    """A character, who is `out` at 0 hit points."""

    stats: Annotated[Stats, STATIC]
    home: Annotated[Point, STATIC]
    hp: Annotated[int, Within(0, MAX_STAT)]
    wind: Wind
    hit_die: Annotated[int, Within(0, 12)]
    fainted: bool
    owed: bool  # a hit die that it lacks for the first round
    group: Annotated[int, Within(0, SITS_OUT)]
    acted: bool  # in this pass; or, in a rest, has finished
    moves_left: Annotated[int, Within(-1, 200)]
    has_paid: bool  # this and the next are for the current turn
    bonus_used: bool
    prepared: Annotated[int, OrNull(Named("ability", ABILITIES))]  # an ability, or -1
    due_round: Annotated[int, Within(0, MAX_ROUNDS + 1)]  # from which a turn of its own releases that
    provoked: bool
    used: Annotated[Array[Counter], len(ABILITIES)]


@record
class Blow(Record):
    """A blow that waits for its target's reaction."""

    attacker: records.MemberIndex
    weapon: Annotated[int, Named("weapon", ("melee", "ranged"))]
    grade: Annotated[int, Within(-1, 1)]


@record
class Series(Record):
    options: Options
    surprised: int  # a side, or -1
    fresh: Annotated[Array[U8], 2]  # whether the side starts each fight anew
    fight_rounds: int
    rest_count: int
    rests: Annotated[Array[U8], MAX_RESTS]


@record
class Battle(records.RosterBattle):
    """The clock counts characters' turns."""

    phase: Annotated[int, Named("phase", Phase)]

    series: Annotated[Series, STATIC]
    fight: Annotated[int, Below(lambda battle: battle.series.rest_count + 1)]
    fight_start: Round  # the round before this fight's first
    last_blood: Round  # the last round in which anyone was hurt
    group_count: Group
    reached: Group  # the last group that this pass includes
    group: Group
    next_side: Side
    active: records.MemberIndex
    leaving: Annotated[int, OrNull(Within(0, 7))]  # the direction of the step that has provoked attacks, or -1
    blow: Blow
    typical_damage: Annotated[float, STATIC]
    width: Annotated[int, STATIC]
    height: Annotated[int, STATIC]
    terrain: Annotated[Array[U8], records.MAX_FIELD * records.MAX_FIELD]  # 1 for a wall
    units: Annotated[Array[Fighter], records.MAX_MEMBERS, records.MUSTERED]


@record
class Setup(records.RosterSetup):
    series: Series
    width: int
    height: int
    pillars: int
    terrain: Annotated[Array[U8], records.MAX_FIELD * records.MAX_FIELD]
    kinds: Annotated[Array[Stats], records.MAX_KINDS + records.MAX_MEMBERS]


battle_at = viewer(Battle)
