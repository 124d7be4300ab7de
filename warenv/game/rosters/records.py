"""The records that a system's own begin with, and the rules that work on those parts alone."""

from typing import TYPE_CHECKING, Annotated, Any

from warenv.engine.dice import Dice, below, new_dice, seed_dice
from warenv.engine.jit import kernel, rule
from warenv.engine.records import I16, Array, Bytes, Floats, Ints, Record, clear, record
from warenv.game.status import OMNISCIENT, TO_ACT, Status, list_best, seed_stream, status_at

MAX_SIDE, MAX_MEMBERS = 8, 16
MAX_KINDS, MAX_FACTIONS = 112, 32
MAX_EVENTS = 512
NOBODY = DRAWN = -1
ABSENT = -2
"""The kind of a seat that nobody fills."""

USE_SLOTS = 28
ATTACKS, ATTACKS_WHILE_LEAVING, TURNS, TURNS_LOST = range(USE_SLOTS, USE_SLOTS + 4)
"""The slots of `Member.uses` that count habits. A system numbers its abilities in those before."""

# A battle's streams of dice. Keeping them apart lets two battles share a field or an army and differ in the rest.
_PLAY, FIELD, _ARMIES = range(3)
_IMAGINED = 2**30


@record
class Event(Record):
    kind: I16
    actor: I16
    target: I16
    numbers: Annotated[Array[I16], 5]


@record
class Member(Record):
    """A unit. In most systems its index is also its agent's."""

    index: int
    kind: int
    side: int
    x: int
    y: int
    out: bool
    share: float  # of its side's starting strength, still left to it
    uses: Annotated[Array[I16], USE_SLOTS + 4]

    if TYPE_CHECKING:
        stats: Any


@record
class Head(Status):
    phase: int
    round_limit: int
    side_start: Annotated[Array[int], 3]
    factions: Annotated[Array[int], 2]
    event_count: int
    event_limit: int

    if TYPE_CHECKING:
        # A system's own record has these. The events come last, and a battle without a log has no room for them.
        units: Array[Any]
        events: Array[Event]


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
class Levy(Record):
    """The start of a system's setup. Its `kinds` are the rules' units, and then one for each seat."""

    round_limit: int
    event_limit: int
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
def open_battle(memory: Bytes, row: int, battle: Head, levy: Levy) -> None:
    """Clear the battle in this row, but for its seed."""
    seed, number, family = battle.seed, battle.number, battle.family
    clear(memory, row, 1)
    battle.seed, battle.number, battle.family = seed, number, family
    battle.round_limit, battle.event_limit = levy.round_limit, levy.event_limit
    seed_stream(battle.dice, battle, _PLAY)


@rule
def draw_faction(battle: Head, levy: Levy, side: int, dice: Dice) -> Roster:
    """This also seeds `dice` for drawing the side's units."""
    contingent = levy.sides[side]
    seed_stream(dice, battle, _ARMIES + contingent.draw)
    drawn = below(dice, levy.faction_count)
    battle.factions[side] = drawn if contingent.faction == DRAWN else contingent.faction
    return levy.rosters[battle.factions[side]]


@rule
def muster(memory: Bytes, row: int, battle: Head, levy: Levy) -> None:
    """Open a battle whose units are its agents, and raise them with their stats."""
    open_battle(memory, row, battle, levy)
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
def open_step(battle: Head, action: int, new_log: bool) -> None:
    battle.steps, battle.last_action = battle.steps + 1, action
    battle.event_count = 0 if new_log else battle.event_count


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
def note(battle: Head, kind: int, actor: int, target: int, first: int, second: int, third: int) -> None:
    note_more(battle, kind, actor, target, first, second, third, 0, 0)


@rule
def note_more(
    battle: Head, kind: int, actor: int, target: int, first: int, second: int, third: int, fourth: int, fifth: int
) -> None:
    if battle.event_count < battle.event_limit:
        event = battle.events[battle.event_count]
        battle.event_count += 1
        event.kind, event.actor, event.target, numbers = kind, actor, target, event.numbers
        numbers[0], numbers[1], numbers[2], numbers[3], numbers[4] = first, second, third, fourth, fifth


@rule
def count_use(unit: Member, slot: int) -> None:
    unit.uses[slot] = min(unit.uses[slot] + 1, 30_000)


@rule
def viewpoint(battle: Head, agent: int) -> int:
    """The side from which an observation is drawn."""
    return battle.side if agent == TO_ACT else 0 if agent == OMNISCIENT else int(battle.units[agent].side)


@kernel
def rank_orders(memory: Bytes, rows: Ints, scores: Floats, margin: float, actions: Ints) -> None:
    """From the scores of the rows' playable orders, one battle after another."""
    first = 0
    for row in rows:
        status, best = status_at(memory, row), 0
        for place in range(status.playable_count):
            best = place if scores[first + place] > scores[first + best] else best
        list_best(status, best, scores[first:], margin, actions[row])
        first += status.playable_count


@kernel
def imagine_dice(memory: Bytes, rows: Ints, trial: int) -> None:
    for row in rows:
        status = status_at(memory, row)
        seed_dice(status.dice, status.seed ^ (status.clock << 32), status.number, _IMAGINED + trial)
