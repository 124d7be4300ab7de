"""A battle as one record. It carries its own dice and its own copy of every number that play depends on."""

from enum import IntEnum
from typing import Annotated

from warenv.core.limits import MAX_BATTALIONS, MAX_MAP_SIDE, MAX_UNITS
from warenv.engine.records import I16, I64, OVERLAID, U8, Array, Record, record, viewer
from warenv.game.status import Status
from warenv.systems.stamina.wind import Wind
from warenv.systems.war_scene.rulebook import Ability, Fieldworks, Options, Stats

MAX_PREP_TIME = 250
MAX_OBJECTIVES = 32
MAX_PIECES = MAX_BATTALIONS * (MAX_UNITS + 1) + MAX_PREP_TIME
MAX_EVENTS = 1024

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


@record
class Area(Record):
    """A rectangle of squares. The right and bottom edges are outside it."""

    left: int
    top: int
    right: int
    bottom: int


@record
class Point(Record):
    x: I16
    y: I16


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

    index: I16
    kind: I16  # of troops: their unit type; of a blockade: the terrain under it
    role: I16
    place: I16
    side: I16
    battalion: I16
    x: I16
    y: I16
    commander: I16  # of troops: the commander now with them
    host: I16  # of a commander: the unit that he is with, or left for a duel
    hp: int

    moves_left: I16
    ready: bool
    action_left: bool
    bonus_left: bool
    has_moved: bool
    rolling: bool  # it moved in its previous turn
    free_step: bool
    may_strike: bool
    caught: bool
    routing: bool
    fixed: bool  # the scenario chose its square, or this commander's host
    pledged: bool

    stunned_until: int
    afraid_until: int
    hidden_until: int
    focused_until: int
    raging_until: int
    blessed_until: int
    bonded_until: int
    roaring_until: int
    blessing: I16
    bond: I16
    power: float  # its attack's mean damage, in typical attacks
    stats: Stats

    specials_used: int
    moved_at: int
    attacked_at: int
    entered_fire_at: int
    crossed_fire_at: int
    rallied_in_round: I16
    fire: I16  # the burning trap that it last entered
    snare_dc: I16
    cowed_count: I16
    cowed: Annotated[Array[I16], 8]  # the units that its roar frightened

    duel: I16
    duel_rounds: I16
    duel_initiative: int
    wind: Wind


@record
class Battalion(Record):
    side: int
    faction: int
    first: int  # its troops are units[first:end], and its commander, if any, is units[end]
    end: int
    commander: int
    buff: int
    buffed_unit: int
    buffed_at: int
    hp: int
    starting_hp: int
    initiative_bonus: int
    initiative: int  # 0 until it is rolled
    turn_place: int
    feature_uses: int
    traps: int
    feature: Ability


@record
class Trap(Record):
    x: U8
    y: U8
    kind: U8
    owner: U8
    state: U8
    charges: U8
    until: I16  # on the battle's clock


@record
class Event(Record):
    kind: I16
    actor: I16
    target: I16
    first: I16
    second: int
    third: int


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
    """Its clock counts the turns of fallen battalions too. Its actor is the active unit, or one that interrupts."""

    phase: int
    turn: int  # the battalion whose turn it is
    active: int  # the unit whose turn it is
    subject: int  # the trap, or the thing to build, that the next order is about
    target: int  # the challenged host, the passenger of a teleport, or the striker of a poor blow
    trap_window: int
    imagined: bool  # a copy for looking ahead, in which attacks do about their mean damage
    may_switch: bool
    turn_is_fresh: bool
    duel_rounds_left: int
    duels_opened: int
    blow_grade: int  # of the blow that waits for a reaction
    duellists: int
    last_blood_round: int
    typical_damage: float  # of an attack in this battle, misses included
    typical_hp: float

    # Choosing a far square: the corner of the block still in question, as the chooser sees it, and its cells' size.
    corner: Point
    cell_side: int
    landing: Point

    width: int
    height: int
    origin: int  # the index in `squares` of [0, 0]
    side_start: Annotated[Array[int], 3]  # where red's units, blue's units and the blockades begin
    unit_count: int
    battalion_count: int
    trap_count: int  # traps are numbered from 1
    first_event: int
    end_event: int
    event_limit: int
    round_limit: int
    first_round: int
    first_turn: int  # a battalion, or NOBODY to leave it to initiative
    defender: int
    prep_left: int
    deploys_first: int  # a side, or NOBODY when there are no deployment orders
    reach: Reach  # of the active unit, as surveyed when its moves were last listed
    options: Options
    objective_count: int
    turn_order: Annotated[Array[U8], MAX_BATTALIONS]
    battalions: Annotated[Array[Battalion], MAX_BATTALIONS]
    zones: Annotated[Array[Area], 2]
    defended_half: Area
    objectives: Annotated[Array[Point], MAX_OBJECTIVES]
    works: Fieldworks
    traps: Annotated[Array[Trap], MAX_PREP_TIME + 1]

    # These three share their start. A battle's memory holds just the units that it needs, then its squares from
    # `origin`, then its events from `first_event`, so one compiled layout serves every size of battle.
    units: Annotated[Array[Unit], MAX_PIECES, OVERLAID]
    squares: Annotated[Array[Square], 2**16, OVERLAID]
    events: Annotated[Array[Event], 2**14, OVERLAID]


battle_at = viewer(Battle)
