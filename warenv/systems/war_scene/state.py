"""A battle as one record. It carries its own dice and its own copy of every number that play depends on."""

from enum import IntEnum
from typing import Annotated

from warenv.core.limits import MAX_BATTALIONS, MAX_DIE_SIDES, MAX_MAP_SIDE, MAX_STAT, MAX_UNITS
from warenv.engine.fields import DERIVED, FIXED, STATIC, Amount, Below, Counter, Length, Named, OnlyIf, OrNull, Within
from warenv.engine.records import I16, I64, OVERLAID, U8, Array, Record, record, viewer
from warenv.game.status import SIDES, Round, Status
from warenv.systems.stamina.wind import Wind
from warenv.systems.war_scene.rulebook import Ability, Fieldworks, Options, Stats

MAX_PREP_TIME = 250
MAX_OBJECTIVES = 32
MAX_PIECES = MAX_BATTALIONS * (MAX_UNITS + 1) + MAX_PREP_TIME

STRIDE = 3
"""How far one move order goes. The map has an impassable border as wide, so that looking around needs no bounds."""

MAX_COST = 2 * STRIDE
MAX_SQUARES = (MAX_MAP_SIDE + STRIDE) * (MAX_MAP_SIDE + 2 * STRIDE) + STRIDE


class Terrain(IntEnum):
    IMPASSABLE = 0
    BLOCKADE = 1
    OPEN = 2
    DIFFICULT = 3


class Role(IntEnum):
    TROOPS = 0
    COMMANDER = 1
    BLOCKADE = 2


class Place(IntEnum):
    FIELD = 0
    HOSTED = 1
    DUELLING = 2
    FLED = 3
    DESTROYED = 4


class TrapState(IntEnum):
    SECRET = 0
    SEEN = 1
    ACTIVE = 2
    SPENT = 3


class Phase(IntEnum):
    """The question that the agent to act is being asked."""

    UNIT = 0  # what does the active unit do?
    RALLY = 1  # whom does this rallied unit attack?
    PLEDGE = 2  # does this host join the challenge?
    DUEL = 3  # what does this duellist do?
    TRAP = 4  # is this trap set off now?
    PREPARE = 5  # what is built next?
    HOST = 6  # which unit does the commander start in?
    SITE = 7  # on which square is it built?
    DEPLOY = 8  # on which square does this unit start?
    TELEPORT = 9  # on which square does this unit land?
    PASSENGER = 10  # on which side of it does its passenger land?
    REACT = 11  # what does this duellist do about a poor blow?


class TrapWindow(IntEnum):
    TURN = 0
    BETWEEN_UNITS = 1
    ACTION = 2


_FIGHTER = Below(lambda battle: battle.side_start[2])
Fighter = Annotated[I16, _FIGHTER]
"""The index of troops or a commander."""
FighterOrNobody = Annotated[int, OrNull(_FIGHTER)]
COLUMN, ROW = Below(lambda battle: battle.width), Below(lambda battle: battle.height)
Short = Annotated[I16, Within(-(2**15), 2**15 - 1)]
_TURNS = Length(lambda battle: battle.battalion_count * (battle.round > 0))


@record
class DuelWind(Wind):
    extra: Annotated[int, STATIC]


@record
class Area(Record):
    """A rectangle of squares. The right and bottom edges are outside it."""

    left: int
    top: int
    right: int
    bottom: int


@record
class Point(Record):
    x: Annotated[I16, COLUMN]
    y: Annotated[I16, ROW]


@record
class Square(Record):
    terrain: U8
    trap: U8  # 0 for none
    occupant: I16


@record
class Unit(Record):
    """Anything with hit points: troops, a commander or a blockade.

    Fields that end in `_at` or `_until` are readings of the battle's clock.
    """

    index: Annotated[I16, Within(0, MAX_PIECES), FIXED]
    # Of troops: their unit type. Of a blockade: the terrain under it.
    kind: Annotated[I16, Named("unit"), OnlyIf(lambda unit: unit.role == Role.TROOPS)]
    role: Annotated[I16, Named("role", Role), FIXED]
    place: Annotated[I16, Named("place", Place)]
    side: Annotated[I16, STATIC]
    battalion: Annotated[I16, Named("battalion"), FIXED]
    x: Annotated[I16, COLUMN]
    y: Annotated[I16, ROW]
    commander: Annotated[I16, DERIVED]  # of troops: the commander now with them
    # Of a commander: the unit that he is with, or left for a duel.
    host: Annotated[Fighter, OnlyIf(lambda unit: unit.role == Role.COMMANDER)]
    hp: Counter

    moves_left: Annotated[I16, Within(0, 2**14)]
    ready: bool
    action_left: bool
    bonus_left: bool
    has_moved: bool
    rolling: bool  # it moved in its previous turn
    free_step: bool
    may_strike: bool
    caught: bool
    routing: bool
    fixed: Annotated[bool, STATIC]  # the scenario chose its square, or this commander's host
    pledged: bool

    stunned_until: Amount
    afraid_until: Amount
    hidden_until: Amount
    focused_until: Amount
    raging_until: Amount
    blessed_until: Amount
    bonded_until: Amount
    roaring_until: Amount
    blessing: Annotated[I16, Within(-100, 100)]
    bond: Annotated[I16, Within(-100, 100)]
    power: Annotated[float, STATIC]  # its attack's mean damage, in typical attacks
    stats: Annotated[Stats, STATIC]

    specials_used: Counter
    moved_at: Amount
    attacked_at: Amount
    entered_fire_at: Amount
    crossed_fire_at: Amount
    rallied_in_round: Annotated[I16, Below(lambda battle: battle.round_limit + 1)]
    fire: Annotated[I16, Below(lambda battle: battle.trap_count + 1)]  # the burning trap that it last entered
    snare_dc: Annotated[I16, Within(0, MAX_STAT)]
    cowed_count: Annotated[I16, DERIVED]
    cowed: Annotated[Array[Fighter], 8, Length("cowed_count")]  # the units that its roar frightened

    duel: Short
    duel_rounds: Annotated[I16, Below(lambda battle: battle.options.duel_round_limit + 1)]
    duel_initiative: Counter
    wind: DuelWind


@record
class Battalion(Record):
    side: Annotated[int, STATIC]
    faction: Annotated[int, Named("faction")]
    first: Annotated[int, STATIC]  # its troops are units[first:end], and its commander, if any, is units[end]
    end: Annotated[int, STATIC]
    commander: Annotated[int, STATIC]
    buff: Annotated[int, STATIC]
    buffed_unit: Annotated[int, _FIGHTER]
    buffed_at: Amount
    hp: Annotated[int, DERIVED]
    starting_hp: Annotated[int, STATIC]
    initiative_bonus: Annotated[int, STATIC]
    initiative: Annotated[int, Within(-100, 100 + MAX_DIE_SIDES)]  # 0 until it is rolled
    turn_place: Annotated[int, DERIVED]
    feature_uses: Annotated[int, Within(0, MAX_UNITS)]
    traps: Annotated[int, STATIC]
    feature: Annotated[Ability, STATIC]


@record
class Trap(Record):
    x: Annotated[U8, COLUMN]
    y: Annotated[U8, ROW]
    kind: Annotated[U8, Named("trap")]
    owner: Annotated[U8, Named("defending battalion")]
    state: Annotated[U8, Named("state", TrapState)]
    charges: Annotated[U8, Within(0, 255)]
    until: Short  # on the battle's clock


@record
class Reach(Record):
    """Sets of squares around a unit."""

    budget: I64
    ground: I64
    empty: I64
    easy: I64  # cost 1 to enter
    hard: I64  # cost 2
    burning: I64
    hazards: I64
    within: Annotated[Array[I64], MAX_COST + 1]  # reached for each cost or less


@record
class Battle(Status):
    """A battle. The clock counts fallen battalions' turns too. The actor is the active unit, or one that interrupts."""

    actor: FighterOrNobody
    first_side: Annotated[int, DERIVED]

    phase: Annotated[int, Named("phase", Phase)]
    turn: Annotated[int, Named("battalion")]  # the battalion whose turn it is
    active: FighterOrNobody  # the unit whose turn it is
    subject: int  # the trap, or the thing to build, that the next order is about
    target: FighterOrNobody  # the challenged host, the passenger of a teleport, or the striker of a poor blow
    trap_window: Annotated[int, Named("trap window", TrapWindow)]
    averaged: Annotated[bool, STATIC]  # a determinized copy, in which attacks do about their mean damage
    may_switch: bool
    turn_is_fresh: bool
    duel_rounds_left: Amount
    duels_opened: Counter
    blow_grade: Annotated[int, Within(-1, 1)]  # of the blow that waits for a reaction
    duellists: Annotated[int, DERIVED]
    last_blood_round: Round
    typical_damage: Annotated[float, STATIC]  # of an attack in this battle, misses included
    typical_hp: Annotated[float, STATIC]

    # Choosing a far square: the corner of the block still in question, as the chooser sees it, and its cells' size.
    corner: Point
    cell_side: Counter
    landing: Point

    width: Annotated[int, STATIC]
    height: Annotated[int, STATIC]
    origin: Annotated[int, STATIC]  # the index in `squares` of [0, 0]
    side_start: Annotated[Array[int], 3, STATIC]  # where red's units, blue's units and the blockades begin
    unit_count: Annotated[int, DERIVED]
    battalion_count: Annotated[int, STATIC]
    trap_count: Annotated[int, DERIVED]  # traps are numbered from 1
    first_round: Annotated[int, STATIC]
    first_turn: Annotated[int, STATIC]  # a battalion, or NOBODY to leave it to initiative
    defender: Annotated[int, STATIC]
    prep_left: Annotated[int, Within(0, MAX_PREP_TIME)]
    deploys_first: Annotated[int, OrNull(Named("side", SIDES))]  # a side, or NOBODY when there are no deployment orders
    reach: Annotated[Reach, DERIVED]  # the active unit's, as surveyed when its moves were last listed
    options: Annotated[Options, STATIC]
    objective_count: Annotated[int, STATIC]
    turn_order: Annotated[Array[Annotated[U8, Named("battalion")]], MAX_BATTALIONS, _TURNS]
    battalions: Annotated[Array[Battalion], MAX_BATTALIONS, Length(lambda battle: battle.battalion_count)]
    zones: Annotated[Array[Area], 2, STATIC]
    defended_half: Annotated[Area, STATIC]
    objectives: Annotated[Array[Point], MAX_OBJECTIVES, STATIC]
    works: Annotated[Fieldworks, STATIC]
    traps: Annotated[Array[Trap], MAX_PREP_TIME + 1]

    # These two share their start. A battle's memory holds just the units that it needs, and then its squares from
    # `origin`, so one compiled layout serves every size of battle.
    units: Annotated[Array[Unit], MAX_PIECES, OVERLAID, Length(lambda battle: battle.side_start[2])]
    squares: Annotated[Array[Square], 2**16, OVERLAID, DERIVED]


battle_at = viewer(Battle)
