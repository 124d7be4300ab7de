"""Pips, and the moves that they buy: of one element, of a group, and a sneaker's through the enemy."""

from typing import Annotated

from warenv.engine.jit import rule
from warenv.engine.records import I16, U8, Array, Record, record, scratch
from warenv.game.events import note
from warenv.game.geometry import on_map
from warenv.game.status import NOBODY, offer
from warenv.systems.hordes.measures import BOUND, MAX_ADVANCE, MAX_ELEMENTS, STRIDE, WINDOW
from warenv.systems.hordes.play import board
from warenv.systems.hordes.play.troops import front_foe, is_engaged, neighbour, type_of
from warenv.systems.hordes.state import Arm, Arrival, Battle, Element, EventKind, Order, Terrain

_NEVER, _SCREENS = 30_000, 1 << Terrain.WOODS | 1 << Terrain.HILL | 1 << Terrain.IMPASSABLE


@record
class Costs(Record):
    """The cost of reaching each square around an element, as its side sees them."""

    costs: Annotated[Array[I16], WINDOW * WINDOW]


@record
class Group(Record):
    count: int
    pips: int
    reach: int
    members: Annotated[Array[I16], MAX_ELEMENTS]
    has: Annotated[Array[U8], MAX_ELEMENTS]


new_costs, new_group = scratch(Costs), scratch(Group)


@rule
def is_far(battle: Battle, one: Element) -> bool:
    """Whether an element is far from its general, or out of his sight and not near, or has lost him."""
    general, options = battle.units[battle.commands[one.command].general], battle.options
    if general.out or general.side != one.side or not board.is_within(one, general, options.command_range):
        return True
    is_near = board.is_within(one, general, options.blind_range)
    return not is_near and board.crosses(battle, one, general, _SCREENS, False)


@rule
def pips_for(battle: Battle, one: Element) -> int:
    return 1 + type_of(battle, one).extra_pips + is_far(battle, one)


@rule
def is_idle(battle: Battle, one: Element) -> bool:
    """Whether it could still be given an order by the command whose pips these are."""
    own = one.command == battle.commanding and not (one.out or one.done)
    return own and type_of(battle, one).arm != Arm.STRONGHOLD and not is_engaged(battle, one)


@rule
def step_cost(battle: Battle, one: Element, x: int, y: int) -> int:
    """The cost of entering a square. Sneakers and gods pass over anyone, and fliers over any troops on the ground."""
    kind, index = type_of(battle, one), board.occupant(battle, x, y)
    speed = kind.speeds[board.terrain_at(battle, x, y)] if on_map(battle, x, y) else 0
    if index != NOBODY and index != one.index and not (kind.sneaks or kind.arrival == Arrival.GOD):
        other = battle.units[index]
        over = kind.arm == Arm.AERIAL and type_of(battle, other).arm != Arm.AERIAL
        speed *= over or (kind.passes_friends and other.side == one.side)
    return BOUND // speed if speed else _NEVER


@rule
def square_of(one: Element, cell: int) -> tuple[int, int]:
    turn = 1 - 2 * one.side
    return one.x + (cell % WINDOW - STRIDE) * turn, one.y + (cell // WINDOW - STRIDE) * turn


@rule
def survey(battle: Battle, one: Element, budget: int, window: Costs) -> None:
    """Cost each square by the cheapest way that only leads outwards. A diagonal step needs an open square beside it."""
    costs, turn = window.costs, 1 - 2 * one.side
    for cell in range(WINDOW * WINDOW):
        costs[cell] = _NEVER
    costs[STRIDE * WINDOW + STRIDE] = 0
    for quarter in range(4):
        way_x, way_y = 1 - 2 * (quarter & 1), 1 - (quarter & 2)
        for down in range(STRIDE + 1):
            for across in range(down == 0, STRIDE + 1):
                cell = (STRIDE + down * way_y) * WINDOW + STRIDE + across * way_x
                beside = costs[cell - way_x] if across else _NEVER
                above = costs[cell - way_y * WINDOW] if down else _NEVER
                may_cut = across > 0 and down > 0 and min(beside, above) < _NEVER
                corner = costs[cell - way_x - way_y * WINDOW] if may_cut else _NEVER
                if min(beside, above, corner) < budget:
                    step = step_cost(battle, one, one.x + across * way_x * turn, one.y + down * way_y * turn)
                    costs[cell] = min(min(beside, above) + step, corner + step + step // 2, _NEVER)


@rule
def offer_moves(battle: Battle, one: Element) -> None:
    window = new_costs()
    survey(battle, one, battle.moves_left, window)
    for cell in range(WINDOW * WINDOW):
        if window.costs[cell] <= battle.moves_left:
            x, y = square_of(one, cell)
            if board.can_stand(battle, one, x, y):
                offer(battle, Order.MOVE + cell)


@rule
def move(battle: Battle, one: Element, cell: int) -> None:
    window = new_costs()
    survey(battle, one, battle.moves_left, window)
    x, y = square_of(one, cell)
    battle.moves_left, one.moved = battle.moves_left - window.costs[cell], True
    board.shift(battle, one, x, y)


@rule
def overrun_steps(battle: Battle, one: Element, direction: int) -> int:
    """How far a sneaker goes, through the element beside it and any behind that, to a free square. 0 if it cannot."""
    steps = 1
    x, y = board.ahead(one.x, one.y, direction, steps)
    while board.occupant(battle, x, y) != NOBODY:
        steps += 1
        x, y = board.ahead(one.x, one.y, direction, steps)
    return steps if type_of(battle, one).sneaks and steps > 1 and board.can_stand(battle, one, x, y) else 0


@rule
def finish_move(battle: Battle, one: Element) -> None:
    one.done, one.charged = True, one.moved and front_foe(battle, one) != NOBODY
    if one.moved:
        note(battle, EventKind.MOVE, one.index, NOBODY, one.x, one.y, one.facing)


@rule
def _free_run(battle: Battle, one: Element, group: Group) -> int:
    """The squares that it could go straight ahead with its group, on which ground troops keep to good going."""
    spent, flies = 0, type_of(battle, one).arm == Arm.AERIAL
    for steps in range(MAX_ADVANCE):
        x, y = board.ahead(one.x, one.y, one.facing, steps + 1)
        terrain, index = board.terrain_at(battle, x, y), board.occupant(battle, x, y)
        speed = type_of(battle, one).speeds[terrain]
        barred = terrain == Terrain.IMPASSABLE or (terrain >= Terrain.ROUGH and not flies) or speed == 0
        if barred or (index != NOBODY and not group.has[index]) or spent + BOUND // speed > BOUND:
            return steps
        spent += BOUND // speed
    return MAX_ADVANCE


@rule
def _gather(battle: Battle, first: Element, group: Group, blocked: Group) -> None:
    """Gather the elements joined to `first` edge to edge that face its way. Fliers and ground troops do not mix."""
    for index in range(battle.side_start[2]):
        group.has[index] = False
    group.count, group.members[0], group.has[first.index], done = 1, first.index, True, 0
    while done < group.count:
        one, done = battle.units[group.members[done]], done + 1
        for direction in range(4):
            index = neighbour(battle, one, direction)
            if index != NOBODY and not (group.has[index] or blocked.has[index]):
                other = battle.units[index]
                alike = (type_of(battle, other).arm == Arm.AERIAL) == (type_of(battle, first).arm == Arm.AERIAL)
                if alike and other.facing == first.facing and is_idle(battle, other):
                    group.members[group.count], group.has[index] = index, True
                    group.count += 1


@rule
def form_group(battle: Battle, first: Element, group: Group) -> None:
    """Form an element's group, leaving out any that cannot go ahead. It costs the pips of its dearest element."""
    blocked = new_group()
    for index in range(battle.side_start[2]):
        blocked.has[index] = False
    group.reach = 0
    while group.reach == 0 and not blocked.has[first.index]:
        _gather(battle, first, group, blocked)
        if group.count == 1:
            return
        group.reach, extra, far = MAX_ADVANCE, 0, True
        for place in range(group.count):
            one = battle.units[group.members[place]]
            run = _free_run(battle, one, group)
            group.reach, blocked.has[one.index] = min(group.reach, run), run == 0
            extra, far = max(extra, type_of(battle, one).extra_pips), far and is_far(battle, one)
        group.pips = 1 + extra + far


@rule
def shift_group(battle: Battle, group: Group, steps: int) -> None:
    for place in range(group.count):
        board.lift(battle, battle.units[group.members[place]])
    for place in range(group.count):
        one = battle.units[group.members[place]]
        x, y = board.ahead(one.x, one.y, one.facing, steps)
        board.put(battle, one, x, y)
