"""A fight as one record, and the scenario that it starts from."""

from enum import IntEnum
from typing import Annotated

from warenv.engine.dice import Roll
from warenv.engine.records import U8, Array, Record, record, viewer
from warenv.game.rosters.files import MAX_FIELD
from warenv.game.rosters.records import MAX_EVENTS, MAX_KINDS, MAX_MEMBERS, MAX_SIDE, Event, Head, Levy, Member
from warenv.systems.stamina.wind import Wind

FEET_PER_SQUARE, MAX_RESTS, SITS_OUT = 5, 8, 99
MELEE, RANGED = 0, 1
ABILITIES = ("spell", "knack")


class Order(IntEnum):
    """Each kind of order, by its first action. Directions are as the side sees them: blue's view is turned round."""

    PASS = 0
    DEFLECT = 1
    COUNTER = 2
    SPEND = 3  # a hit die, in a short rest
    STEP = 4  # + direction, clockwise from straight ahead; as a reaction it is a dodge
    SELECT = STEP + 8  # + the friend's place in its side
    ATTACK = SELECT + MAX_SIDE  # + the enemy's
    PREPARE = ATTACK + MAX_SIDE  # + ability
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
    """After those of the abilities."""

    DEFLECT = 2
    PACK = 3


@record
class Options(Record):
    step_initiative: bool
    max_groups: int
    escalation_die: bool
    escalation_start: int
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
class Point(Record):
    x: int
    y: int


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
class Fighter(Member):
    """It is `out` at 0 hit points."""

    stats: Stats
    home: Point
    hp: int
    wind: Wind
    hit_die: int
    fainted: bool
    owed: bool  # a hit die that it lacks for the first round
    group: int
    acted: bool  # in this pass; or, in a rest, has finished
    moves_left: int
    has_paid: bool  # this turn, as for the next
    bonus_used: bool
    prepared: int  # an ability, or -1
    due_round: int  # from which a turn of its own releases that
    provoked: bool
    used: Annotated[Array[int], len(ABILITIES)]


@record
class Blow(Record):
    """One that waits for its target's reaction."""

    attacker: int
    weapon: int
    grade: int


@record
class Series(Record):
    options: Options
    surprised: int  # a side, or -1
    fresh: Annotated[Array[U8], 2]  # whether the side starts each fight anew
    fight_rounds: int
    rest_count: int
    rests: Annotated[Array[U8], MAX_RESTS]


@record
class Battle(Head):
    """The clock counts characters' turns."""

    series: Series
    fight: int
    fight_start: int  # the round before its first
    last_blood: int  # the round
    group_count: int
    reached: int  # the last group that this pass includes
    group: int
    next_side: int
    active: int
    leaving: int  # the direction of the step that has provoked attacks, or -1
    blow: Blow
    typical_damage: float
    width: int
    height: int
    terrain: Annotated[Array[U8], MAX_FIELD * MAX_FIELD]  # 1 for a wall
    units: Annotated[Array[Fighter], MAX_MEMBERS]
    events: Annotated[Array[Event], MAX_EVENTS]


@record
class Setup(Levy):
    series: Series
    width: int
    height: int
    pillars: int
    terrain: Annotated[Array[U8], MAX_FIELD * MAX_FIELD]
    kinds: Annotated[Array[Stats], MAX_KINDS + MAX_MEMBERS]


battle_at, setup_at = viewer(Battle), viewer(Setup)
