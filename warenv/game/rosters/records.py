"""The base records of a system of rosters, and the rules that need nothing else."""

from typing import TYPE_CHECKING, Annotated, Any

from warenv.engine.dice import Dice, below, new_dice
from warenv.engine.fields import DERIVED, STATIC, Below, Length, Named, Within
from warenv.engine.jit import rule
from warenv.engine.records import I16, Array, Record, record, scratch
from warenv.game.status import BaseSetup, Status, seed_stream

MAX_SIDE, MAX_MEMBERS = 8, 16
MAX_KINDS, MAX_FACTIONS = 112, 32
MAX_FIELD = 48
DRAWN = -1
"""Stands for whatever the seed is to choose."""
ABSENT = -2
"""The kind of a seat that nobody fills."""

USE_SLOTS = 28
ATTACKS, ATTACKS_WHILE_LEAVING, TURNS, TURNS_LOST = range(USE_SLOTS, USE_SLOTS + 4)
"""The slots of `Member.uses` that count habits. A system numbers its abilities in those before."""

# A battle's streams of dice. Keeping them apart lets two battles share a field or an army and differ in the rest.
FIELD, _ARMIES = 1, 2

MemberIndex = Annotated[int, Below(lambda battle: battle.side_start[2])]
MUSTERED = Length(lambda battle: battle.side_start[2])
"""Marks an array that has an item for each unit."""


@record
class Member(Record):
    """A unit. In most systems its index is also its agent's."""

    index: Annotated[int, STATIC]
    kind: Annotated[int, Named("unit")]
    side: Annotated[int, STATIC]
    x: Annotated[int, Below(lambda battle: battle.width)]
    y: Annotated[int, Below(lambda battle: battle.height)]
    out: bool
    share: Annotated[float, DERIVED]  # the part of its side's starting strength that it still has
    uses: Annotated[Array[Annotated[I16, Within(0, 30_000)]], USE_SLOTS + 4]

    if TYPE_CHECKING:
        stats: Any


@record
class RosterBattle(Status):
    phase: Annotated[int, STATIC]
    side_start: Annotated[Array[int], 3, STATIC]
    factions: Annotated[Array[Annotated[int, Named("faction")]], 2]

    if TYPE_CHECKING:
        # A system's own record has these.
        units: Array[Any]


@record
class Roster(Record):
    count: int
    kinds: Annotated[Array[I16], MAX_KINDS]


@record
class Contingent(Record):
    faction: int
    draw: int  # sides with the same number draw the same faction and units
    count: int
    kinds: Annotated[Array[int], MAX_SIDE]


@record
class RosterSetup(BaseSetup):
    """The base of a system's setup. Its `kinds` are the rules' units, and then one for each seat."""

    sides: Annotated[Array[Contingent], 2]
    faction_count: int
    rosters: Annotated[Array[Roster], MAX_FACTIONS]
    caps: Annotated[Array[I16], MAX_KINDS]

    if TYPE_CHECKING:
        kinds: Array[Any]


@record
class Routes(Record):
    """Room for a breadth-first search of the map."""

    steps: Annotated[Array[I16], MAX_FIELD * MAX_FIELD]
    queue: Annotated[Array[I16], MAX_FIELD * MAX_FIELD]
    count: int


new_routes = scratch(Routes)


@rule
def _has_room(battle: RosterBattle, setup: RosterSetup, first: int, end: int, kind: int) -> bool:
    alike = 0
    for index in range(first, end):
        alike += battle.units[index].kind == kind
    return alike < setup.caps[kind]


@rule
def draw_faction(battle: RosterBattle, setup: RosterSetup, side: int, dice: Dice) -> Roster:
    """Draw a side's faction and return its roster, leaving `dice` seeded for drawing its units."""
    contingent = setup.sides[side]
    seed_stream(dice, battle, _ARMIES + contingent.draw)
    drawn = below(dice, setup.faction_count)
    battle.factions[side] = drawn if contingent.faction == DRAWN else contingent.faction
    return setup.rosters[battle.factions[side]]


@rule
def muster(battle: RosterBattle, setup: RosterSetup) -> None:
    """Raise the units of a battle in which each is an agent, with their stats."""
    dice = new_dice()
    for side in range(2):
        contingent, first, roster = setup.sides[side], battle.side_start[side], draw_faction(battle, setup, side, dice)
        battle.side_start[side + 1] = first + contingent.count
        for place in range(contingent.count):
            unit, kind = battle.units[first + place], contingent.kinds[place]
            while kind == DRAWN:
                kind = roster.kinds[below(dice, roster.count)]
                kind = kind if _has_room(battle, setup, first, first + place, kind) else DRAWN
            unit.index, unit.kind, unit.side, unit.out = first + place, kind, side, kind == ABSENT
            if kind != ABSENT:
                unit.stats = setup.kinds[kind]


@rule
def ask(battle: RosterBattle, phase: int, index: int) -> None:
    battle.phase, battle.agent, battle.actor, battle.side = phase, index, index, battle.units[index].side


@rule
def waits(battle: RosterBattle) -> bool:
    """Whether play stops for the orders just listed. The first question is put even if it has one answer."""
    if battle.result:
        battle.order_count = battle.playable_count = 0
    return battle.order_count != 1 or battle.steps == 0


@rule
def count_use(unit: Member, slot: int) -> None:
    unit.uses[slot] = min(unit.uses[slot] + 1, 30_000)
