"""A battle as one record, and the scenario that it starts from. Distances are in squares of 100 paces."""

from enum import IntEnum
from typing import Annotated

from warenv.core.schema import Whole, between
from warenv.engine.fields import DERIVED, STATIC, Below, Length, Named, OrNull, Within
from warenv.engine.records import I16, I64, U8, Array, Record, record, viewer
from warenv.game.rosters.records import MAX_FIELD, MUSTERED, Member, MemberIndex, RosterBattle, RosterSetup
from warenv.game.status import NOBODY, SIDES, Round
from warenv.systems.hordes import measures

Pips = Annotated[Whole, between(1, 6)]


class Terrain(IntEnum):
    OPEN = 0
    ROAD = 1
    HILL = 2
    IMPASSABLE = 3
    ROUGH = 4  # this and the rest are bad going
    WOODS = 5
    WATER = 6


class Arm(IntEnum):
    FOOT = 0
    MOUNTED = 1
    AERIAL = 2
    STRONGHOLD = 3


class Arrival(IntEnum):
    """How a type comes on, if it does not start on the field; or for a horde, comes back."""

    NONE = 0
    HORDE = 1
    GOD = 2
    DRAGON = 3
    LURKER = 4


class Place(IntEnum):
    FIELD = 0
    WAITING = 1
    CUT_OFF = 2
    ENSORCELLED = 3  # this and the rest count as lost
    QUIT = 4
    DESTROYED = 5


class Outcome(IntEnum):
    NOTHING = 0
    RECOIL = 1
    FLEE = 2
    ENSORCELLED = 3
    QUIT = 4
    DESTROYED = 5


class Contest(IntEnum):
    SPELL = 0
    SHOT = 1
    MELEE = 2


class Artefact(IntEnum):
    RING = 0
    SWORD = 1
    HORN = 2
    GEM = 3
    TALISMAN = 4
    HAMMER = 5


class Fate(IntEnum):
    UNHARMED = 0
    UNCONSCIOUS = 1
    CAPTURED = 2
    SLAIN = 3


class Phase(IntEnum):
    COMMAND = 0  # what are the next pips spent on?
    ELEMENT = 1  # what does the picked element do?
    LURKER = 2  # whom does it ambush?
    TALISMAN = 3
    HAMMER = 4
    FEATURE = 5  # which feature does the Horn move?
    HORN = 6  # which way?
    VALIANT = 7


class Order(IntEnum):
    """Each kind of order, by its first action. Directions and squares are as the side sees them."""

    PASS = 0
    GOD = 1
    DRAGONS = 2
    LURKER = 3
    HORDE = 4
    UNSPELL = 5
    TALISMAN = 6
    HAMMER = 7
    HORN = 8
    FACE = 9  # + direction, clockwise from straight ahead; for the Horn, the way that a feature goes
    OVERRUN = FACE + 4  # + direction
    ADVANCE = OVERRUN + 4  # + the squares that its group goes, less 1
    MOVE = ADVANCE + measures.MAX_ADVANCE  # + the square in the window around the element, row by row
    VALIANT = MOVE + measures.WINDOW * measures.WINDOW  # + the modifier + 20
    PICK = VALIANT + 2 * measures.MAX_VALIANT + 1  # + an element, counted from the side's own first; or a feature


class EventKind(IntEnum):
    """Each kind of event, with what its numbers mean."""

    GENERALSHIP = 0  # d20, skill
    CUT_OFF = 1  # whether by the Gem
    PIPS = 2  # command, d6
    MOVE = 3  # x, y, facing
    ARRIVAL = 4  # x, y
    ROLL = 5  # contest, d6, factor, the target's d6, its factor
    VALIANT = 6  # character, d20, modifier, the new d6 or 0
    OUTCOME = 7  # outcome
    FATE = 8  # character, d20, modifier, fate
    ENSLAVED = 9
    HAMMER = 10
    HORN = 11  # terrain, direction
    AFTERMATH = 12  # character


@record
class Options(Record):
    """A rules file gives the distances in paces, and they are held here in squares."""

    valiant_least: Annotated[Whole, between(-measures.MAX_VALIANT, 0)]
    valiant_most: Annotated[Whole, between(0, measures.MAX_VALIANT)]
    generalship: bool
    hammer_spares_generals: bool
    wards_hinder_caster: bool
    command_range: measures.Paces
    blind_range: measures.Paces
    flee: measures.Paces
    spell_pips: Pips
    arrival_pips: Pips
    hammer_pips: Pips
    hammer_range: measures.Paces
    horn_shift: Annotated[Whole, between(100, 1200)]
    ally_roll: Pips


@record
class ElementType(Record):
    """A type of element. Its sets of foes have a bit for each type."""

    cost: int
    arm: int
    factors: Annotated[Array[int], 2]  # against foot and strongholds, and against others
    speeds: Annotated[Array[U8], len(Terrain)]
    extra_pips: int
    arrival: int
    shoots: int
    spells: int
    wards: int
    must_stand: bool
    rough: bool
    pursues: bool
    ranks: bool
    sneaks: bool
    passes_friends: bool
    may_lead: bool
    dies_in_bad_going: bool
    beaten: int
    doubled: int
    killed_by: I64
    killed_in_contact_by: I64
    killed_in_good_going_by: I64
    killed_charging: I64
    ensorcelled_by: I64
    flees_from: I64
    quits_before: I64
    doubled_killed_by: I64
    doubled_ensorcelled_by: I64
    ties_with: I64


@record
class Element(Member):
    """An element, which is `out` when it is not on the field. Its side is the one that it fights for now."""

    index: Annotated[int, DERIVED]
    kind: Annotated[int, Named("element")]
    side: Annotated[int, Named("side", SIDES)]
    out: Annotated[bool, DERIVED]

    label: Annotated[I16, Within(NOBODY, 2**15 - 1)]  # which of the scenario's names it has, or -1
    command: Annotated[I16, Named("command")]
    owner: Annotated[I16, DERIVED]  # the side that raised it
    character: Annotated[I16, Below(lambda battle: battle.character_count, NOBODY)]
    place: Annotated[I16, Named("place", Place)]
    facing: Annotated[I16, Named("facing", measures.FACINGS)]  # clockwise from the east
    aim: Annotated[I16, Within(NOBODY, 2**15 - 1)]  # the target of its spell this bound, or -1
    ones: Annotated[I16, Within(0, 1)]  # the ones that it has rolled in bespelling
    appearances: Annotated[I16, Within(0, 30_000)]
    allied: bool  # whether it was raised in an ally's command
    done: bool  # this and the next four are for the current bound
    moved: bool
    charged: bool
    has_shot: bool
    has_fought: bool


@record
class Character(Record):
    level: Annotated[int, STATIC]
    is_element: Annotated[bool, STATIC]
    element: Annotated[int, OrNull(Below(lambda battle: battle.side_start[2]))]
    fate: Annotated[int, Named("fate", Fate)]
    tried_at: Annotated[int, Within(0, 2**20)]  # the bound of its last Valiant Action
    boldness: Annotated[int, Within(-(2**20), 2**20)]  # the sum of its modifiers
    # After the battle: a d20 for recognition, and d6, d6, d4, d4.
    rolls: Annotated[Array[Annotated[I16, Within(0, 20)]], 5]
    # For each element, the sum of 1 if the character fought it, 2 if it destroyed it, and 4 if it fell to it.
    met: Annotated[Array[Annotated[U8, Within(0, 7)]], measures.MAX_ELEMENTS, MUSTERED]


@record
class Command(Record):
    side: Annotated[int, STATIC]
    is_ally: Annotated[bool, STATIC]
    skill: Annotated[int, STATIC]
    general: MemberIndex
    artefacts: Annotated[int, Within(0, 63)]  # a bit for each that it has and has not used up
    present: bool
    horn_sounded: bool  # this bound
    pips: Annotated[int, Within(0, 6)]
    share: Annotated[float, STATIC]


@record
class Fight(Record):
    """One pair of rolls, which may wait for champions. The first of each pair is the attacker's."""

    contest: Annotated[int, Named("contest", Contest)]
    enslaves: bool
    elements: Annotated[Array[MemberIndex], 2]
    factors: Annotated[Array[Annotated[int, Within(-50, 50)]], 2]
    dice: Annotated[Array[Annotated[int, Within(0, 6)]], 2]
    at_risk: bool  # whether the attacker can suffer
    asked: Annotated[int, Within(0, 2)]  # how many of the two have had their chance
    tried: Annotated[Array[Annotated[U8, Within(0, 1)]], 2]
    modifiers: Annotated[Array[Annotated[int, Within(-measures.MAX_VALIANT, measures.MAX_VALIANT)]], 2]


@record
class Battle(RosterBattle):
    """The clock counts bounds, and a round is one for each side."""

    phase: Annotated[int, Named("phase", Phase)]
    side_start: Annotated[Array[Annotated[int, Within(0, measures.MAX_ELEMENTS)]], 3]

    options: Annotated[Options, STATIC]
    width: Annotated[int, STATIC]
    height: Annotated[int, STATIC]
    active: Annotated[int, Named("side", SIDES)]  # side
    commanding: Annotated[int, Named("command")]
    # The picked element, or a square of the feature that the Horn moves.
    subject: Annotated[int, Below(lambda battle: max(battle.width * battle.height, battle.side_start[2]))]
    moves_left: Annotated[int, Within(0, measures.BOUND)]
    last_blood: Round
    totals: Annotated[Array[int], 2, DERIVED]  # this and the next are in half points
    losses: Annotated[Array[int], 2, DERIVED]
    fight: Fight
    command_count: Annotated[int, STATIC]
    character_count: Annotated[int, STATIC]
    commands: Annotated[Array[Command], measures.MAX_COMMANDS, Length(lambda battle: battle.command_count)]
    occupants: Annotated[Array[U8], MAX_FIELD * MAX_FIELD, DERIVED]  # from 1
    terrain: Annotated[Array[U8], MAX_FIELD * MAX_FIELD]
    units: Annotated[Array[Element], measures.MAX_ELEMENTS, MUSTERED]
    types: Annotated[Array[ElementType], measures.MAX_TYPES, STATIC]
    characters: Annotated[Array[Character], measures.MAX_CHARACTERS, Length(lambda battle: battle.character_count)]


@record
class Listed(Record):
    kind: int
    label: int
    x: int
    y: int
    facing: int


@record
class Muster(Record):
    """One command. Its listed elements come first, and those drawn for its points after them."""

    command: Command
    points: int
    count: int
    elements: Annotated[Array[Listed], measures.MAX_ARMY]


@record
class Enlisted(Record):
    """A character, and where it serves."""

    level: int
    command: int
    is_element: bool
    is_general: bool
    skill: int  # if its own element leads
    place: int  # among the command's elements, or -1 for the first that has no champion


@record
class Setup(RosterSetup):
    options: Options
    types: Annotated[Array[ElementType], measures.MAX_TYPES]
    stronghold: int  # its type
    defender: int
    width: int
    height: int
    features: int
    terrain: Annotated[Array[U8], MAX_FIELD * MAX_FIELD]
    command_count: int
    musters: Annotated[Array[Muster], measures.MAX_COMMANDS]
    character_count: int
    characters: Annotated[Array[Enlisted], measures.MAX_CHARACTERS]


battle_at = viewer(Battle)
