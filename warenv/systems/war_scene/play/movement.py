"""Moving, dashing, being moved, and running for the edge of the map."""

from warenv.engine.bits import lowest_bit
from warenv.engine.jit import rule
from warenv.game.events import note
from warenv.game.geometry import facing, neighbour
from warenv.game.status import NOBODY
from warenv.systems.war_scene.actions import MOVE_SIDE, Order
from warenv.systems.war_scene.events import EventKind
from warenv.systems.war_scene.play import reach
from warenv.systems.war_scene.play.board import is_free, is_ground, lift, put
from warenv.systems.war_scene.play.casualties import detach, remove
from warenv.systems.war_scene.play.conditions import is_able, is_engaged, is_helpless, is_under, speed_of
from warenv.systems.war_scene.play.traps import meet_traps
from warenv.systems.war_scene.rulebook import TrapEffect
from warenv.systems.war_scene.state import STRIDE, Battle, Place, Unit


@rule
def is_mobile(battle: Battle, unit: Unit) -> bool:
    return unit.place == Place.FIELD and unit.afraid_until <= battle.clock and is_able(battle, unit)


@rule
def must_disengage(battle: Battle, unit: Unit) -> bool:
    """Under the `engagement` option, leaving an enemy's side takes the unit's action."""
    return battle.options.engagement and is_engaged(battle, unit.side, unit.x, unit.y)


@rule
def may_move(battle: Battle, unit: Unit) -> bool:
    if not (unit.moves_left > 0 or unit.free_step) or not is_mobile(battle, unit):
        return False
    return unit.action_left or not must_disengage(battle, unit)


@rule
def offer_moves(battle: Battle, unit: Unit) -> None:
    reach.survey(battle, unit, battle.reach)
    stops, count = reach.spread(battle.reach, unit, 0), battle.order_count
    while stops:
        dx, dy = reach.offset_of(lowest_bit(stops))
        battle.orders[count] = Order.MOVE + (dy + STRIDE) * MOVE_SIDE + dx + STRIDE
        stops, count = stops & (stops - 1), count + 1
    battle.order_count = count


@rule
def enter(battle: Battle, unit: Unit, x: int, y: int) -> None:
    """Bring a unit into a square, by any means. While it crosses a friend, it keeps the last square that was free."""
    from_fire = is_under(battle, unit.x, unit.y, TrapEffect.FIRE)
    if is_free(battle, x, y):
        lift(battle, unit)
        put(battle, unit, x, y)
    note(battle, EventKind.MOVE, unit.index, NOBODY, x, y, 0)
    if battle.trap_count > 0:
        meet_traps(battle, unit, x, y, from_fire)


@rule
def move(battle: Battle, unit: Unit, x: int, y: int) -> None:
    """Take a unit to a square within its reach, meeting each trap on the way."""
    turn, start_x, start_y = facing(unit.side), unit.x, unit.y
    goal = reach.bit_of((x - start_x) * turn, (y - start_y) * turn)
    avoided = reach.spread_to(battle.reach, unit, goal) if battle.reach.hazards else 0
    if must_disengage(battle, unit):
        unit.action_left = False
    unit.moves_left -= reach.cost_of(battle.reach, goal)
    unit.has_moved, unit.free_step, unit.moved_at = True, False, battle.clock

    # The path, first step in the lowest six bits. Flyers touch only the last square, and only it matters on a field
    # that nobody has prepared. Asking whether there are traps instead would give that secret away in the log.
    direct = unit.stats.flying or battle.defender == NOBODY
    path, steps, bit = 0, 0, goal
    while bit != reach.CENTRE:
        path, steps = (path << 6) | bit, steps + 1
        bit = reach.CENTRE if direct else reach.step_before(battle.reach, bit, avoided)
    for step in range(steps):
        if is_able(battle, unit):
            dx, dy = reach.offset_of((path >> (6 * step)) & 63)
            enter(battle, unit, start_x + dx * turn, start_y + dy * turn)


@rule
def can_step(battle: Battle, unit: Unit, x: int, y: int) -> bool:
    """Whether a unit can go to a neighbouring square, whatever that would cost."""
    if not is_free(battle, x, y):
        return False
    if unit.stats.flying or x == unit.x or y == unit.y:
        return True
    slips = is_under(battle, x, unit.y, TrapEffect.FIRE) and is_under(battle, unit.x, y, TrapEffect.FIRE)
    return is_ground(battle, x, unit.y) and is_ground(battle, unit.x, y) and not slips


@rule
def spend_action(battle: Battle, unit: Unit) -> None:
    unit.action_left = False
    if unit.has_moved and not battle.options.split_moves:
        unit.moves_left = 0


@rule
def dash(battle: Battle, unit: Unit) -> None:
    unit.action_left = False
    unit.moves_left += speed_of(battle, unit)


@rule
def _from_edge(battle: Battle, x: int, y: int) -> int:
    return min(x, y, battle.width - 1 - x, battle.height - 1 - y)


@rule
def run_for_edge(battle: Battle, unit: Unit) -> None:
    """Move a broken unit under `run_to_edge`. It is gone at the edge, or when it can get no nearer."""
    if is_helpless(battle, unit) and not unit.caught:
        return
    for _ in range(max(unit.stats.speed, 1)):
        from_x, from_y, rider = unit.x, unit.y, unit.commander
        way = NOBODY
        for direction in range(8):
            x, y = neighbour(from_x, from_y, direction, unit.side)
            if _from_edge(battle, x, y) < _from_edge(battle, from_x, from_y) and can_step(battle, unit, x, y):
                way = direction
        if way == NOBODY or unit.caught:
            remove(battle, unit, Place.FLED)
            return
        x, y = neighbour(from_x, from_y, way, unit.side)
        if rider != NOBODY:
            detach(battle, battle.units[rider])
            lift(battle, unit)
            put(battle, unit, x, y)
            put(battle, battle.units[rider], from_x, from_y)
        enter(battle, unit, x, y)
        if unit.place != Place.FIELD:
            return
    if _from_edge(battle, unit.x, unit.y) == 0:
        remove(battle, unit, Place.FLED)
