"""The records that a system's own begin with, and the rules that work on those parts alone."""

from typing import TYPE_CHECKING, Annotated, Any

from warenv.engine.dice import Dice, below, new_dice
from warenv.engine.fields import DERIVED, STATIC, Below, Length, Named, Within
from warenv.engine.jit import rule
from warenv.engine.records import I16, Array, Record, record
from warenv.game.status import BaseSetup, Status, seed_stream

MAX_SIDE, MAX_MEMBERS = 8, 16
MAX_KINDS, MAX_FACTIONS = 112, 32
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
    share: Annotated[float, DERIVED]  # of its side's starting strength, still left to it
    uses: Annotated[Array[Annotated[I16, Within(0, 30_000)]], USE_SLOTS + 4]

    if TYPE_CHECKING:
        stats: Any


@record
class Head(Status):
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
class Levy(BaseSetup):
    """The start of a system's setup. Its `kinds` are the rules' units, and then one for each seat."""

    sides: Annotated[Array[Contingent], 2]
    faction_count: int
    rosters: Annotated[Array[Roster], MAX_FACTIONS]
    caps: Annotated[Array[I16], MAX_KINDS]

    if TYPE_CHECKING:
        kinds: Array[Any]


@rule
def _has_room(battle: Head, levy: Levy, first: int, end: int, kind: int) -> bool:
    alike = 0
    for index in range(first, end):
        alike += battle.units[index].kind == kind
    return alike < levy.caps[kind]


@rule
def draw_faction(battle: Head, levy: Levy, side: int, dice: Dice) -> Roster:
    """This also seeds `dice` for drawing the side's units."""
    contingent = levy.sides[side]
    seed_stream(dice, battle, _ARMIES + contingent.draw)
    drawn = below(dice, levy.faction_count)
    battle.factions[side] = drawn if contingent.faction == DRAWN else contingent.faction
    return levy.rosters[battle.factions[side]]


@rule
def muster(battle: Head, levy: Levy) -> None:
    """Raise the units of a battle in which each is an agent, with their stats."""
    dice = new_dice()
    for side in range(2):
        contingent, first, roster = levy.sides[side], battle.side_start[side], draw_faction(battle, levy, side, dice)
        battle.side_start[side + 1] = first + contingent.count
        for place in range(contingent.count):
            unit, kind = battle.units[first + place], contingent.kinds[place]
            while kind == DRAWN:
                kind = roster.kinds[below(dice, roster.count)]
                kind = kind if _has_room(battle, levy, first, first + place, kind) else DRAWN
            unit.index, unit.kind, unit.side, unit.out = first + place, kind, side, kind == ABSENT
            if kind != ABSENT:
                unit.stats = levy.kinds[kind]


@rule
def ask(battle: Head, phase: int, index: int) -> None:
    battle.phase, battle.agent, battle.actor, battle.side = phase, index, index, battle.units[index].side


@rule
def waits(battle: Head) -> bool:
    """With the orders listed: whether play stops here. The first question is put even if it has one answer."""
    if battle.result:
        battle.order_count = battle.playable_count = 0
    return battle.order_count != 1 or battle.steps == 0


@rule
def count_use(unit: Member, slot: int) -> None:
    unit.uses[slot] = min(unit.uses[slot] + 1, 30_000)
