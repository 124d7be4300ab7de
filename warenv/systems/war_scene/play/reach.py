"""Where a unit can get with one move order, and by which path.

The 7 x 7 squares around the unit, as its side sees them, are the bits of one integer, eight to a row, so that a whole
set of squares takes a step at once. Only what that side knows goes in, so neither reach nor path betrays a trap.
"""

from warenv.engine.bits import lowest_bit, reverse_bits
from warenv.engine.jit import rule
from warenv.game.geometry import distance, facing
from warenv.game.status import NOBODY
from warenv.systems.war_scene.play.board import square_at
from warenv.systems.war_scene.play.conditions import is_under
from warenv.systems.war_scene.play.traps import is_known_hazard
from warenv.systems.war_scene.rulebook import TrapEffect
from warenv.systems.war_scene.state import MAX_COST, STRIDE, Battle, Reach, Unit

CENTRE = STRIDE * 8 + STRIDE
_WINDOW = sum(0x7F << (8 * row) for row in range(7))


@rule
def bit_of(dx: int, dy: int) -> int:
    return CENTRE + dy * 8 + dx


@rule
def offset_of(bit: int) -> tuple[int, int]:
    return (bit & 7) - STRIDE, (bit >> 3) - STRIDE


@rule
def _as_seen(squares: int, unit: Unit) -> int:
    """Turning the window half round reverses its bits."""
    return reverse_bits(squares << 1) >> (62 - 2 * CENTRE) & _WINDOW if unit.side else squares


@rule
def survey(battle: Battle, unit: Unit, reach: Reach) -> None:
    """Read the squares around a unit. Of a terrain's two bits, the higher says that it is ground."""
    reach.budget = min(unit.moves_left, MAX_COST)
    turn, first_enemy, end_enemy = facing(unit.side), battle.side_start[1 - unit.side], battle.side_start[2 - unit.side]
    ground = difficult = occupied = enemies = burning = hazards = 0
    for dy in range(-STRIDE, STRIDE + 1):
        for dx in range(-STRIDE, STRIDE + 1):
            # Always the whole window, and no branches: they would be mispredicted too often.
            square, bit = square_at(battle, unit.x + dx, unit.y + dy), bit_of(dx, dy)
            ground |= (square.terrain >> 1) << bit
            difficult |= (square.terrain & 1) << bit
            occupied |= (square.occupant != NOBODY) << bit
    ground, difficult, occupied = _as_seen(ground, unit), _as_seen(difficult & ground, unit), _as_seen(occupied, unit)
    others = occupied & ~(1 << CENTRE)
    while others:
        dx, dy = offset_of(lowest_bit(others))
        index = square_at(battle, unit.x + dx * turn, unit.y + dy * turn).occupant
        enemies |= ((index >= first_enemy) & (index < end_enemy)) << lowest_bit(others)
        others &= others - 1
    for number in range(1, battle.trap_count + 1):
        x, y = battle.traps[number].x, battle.traps[number].y
        if distance(unit, x, y) <= STRIDE:
            bit = bit_of((x - unit.x) * turn, (y - unit.y) * turn)
            burning |= is_under(battle, x, y, TrapEffect.FIRE) << bit
            hazards |= is_known_hazard(battle, x, y, unit.side) << bit
    reach.empty = ground & ~occupied
    if unit.stats.flying:
        reach.ground, reach.easy, reach.hard, reach.burning, reach.hazards = _WINDOW, _WINDOW, 0, 0, 0
    else:
        reach.ground, reach.burning, reach.hazards = ground, burning, hazards & ~(1 << CENTRE)
        reach.easy = reach.empty & ~difficult
        reach.hard = ground & ~enemies & ~reach.easy


@rule
def _shift(squares: int, by: int) -> int:
    return (squares << by if by > 0 else squares >> -by) & _WINDOW


@rule
def one_step(reach: Reach, squares: int) -> int:
    """The squares next to any of `squares`. A diagonal cannot cut a wall's corner or slip between two fires."""
    near = 0
    for across in (-1, 1):
        for down in (-8, 8):
            beside, below = _shift(squares, across), _shift(squares, down)
            clear = _shift(beside & reach.ground, down) & _shift(below & reach.ground, across)
            slips = _shift(beside & reach.burning, down) & _shift(below & reach.burning, across)
            near |= beside | below | (clear & ~slips)
    return near


@rule
def spread(reach: Reach, unit: Unit, avoided: int) -> int:
    """The squares where the unit can stop without passing through `avoided`."""
    first_step = one_step(reach, 1 << CENTRE) & (reach.easy | reach.hard)
    reached = (1 << CENTRE) | (first_step if unit.free_step else 0)
    reach.within[0] = reached
    near = 0
    for cost in range(1, reach.budget + 1):
        reached |= near & reach.hard
        near = one_step(reach, reach.within[cost - 1] & ~avoided)
        reached |= near & reach.easy
        if cost == reach.budget and not unit.has_moved:
            reached |= first_step
        reach.within[cost] = reached
    return reached & reach.empty


@rule
def cost_of(reach: Reach, bit: int) -> int:
    cost = 0
    while cost < reach.budget and not (reach.within[cost] >> bit) & 1:
        cost += 1
    return cost


@rule
def spread_to(reach: Reach, unit: Unit, bit: int) -> int:
    """Work out the way to one square: round known hazards if movement allows. Returns the squares to avoid."""
    if (spread(reach, unit, reach.hazards) >> bit) & 1:
        return reach.hazards
    spread(reach, unit, 0)
    return 0


@rule
def step_before(reach: Reach, bit: int, avoided: int) -> int:
    """The square before `bit` on the cheapest path to it; of several, a safe one, and then the straightest."""
    earlier = max(cost_of(reach, bit) - 1 - ((reach.hard >> bit) & 1), 0)
    choices = one_step(reach, 1 << bit) & reach.within[earlier] & ~avoided
    best, best_rank = CENTRE, 1000
    for dy in range(-8, 9, 8):
        for before in range(max(bit + dy - 1, 0), bit + dy + 2):
            if (choices >> before) & 1:
                across, down = offset_of(before)
                rank = across * across + down * down + 100 * ((reach.hazards >> before) & 1)
                if rank < best_rank:
                    best, best_rank = before, rank
    return best
