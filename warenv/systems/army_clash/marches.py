"""A turn on the map: the armies' orders, which are all carried out together, and rest."""

from warenv.engine.jit import rule
from warenv.game.events import note
from warenv.game.rosters.records import count_use
from warenv.game.status import NOBODY, offer
from warenv.systems.army_clash.armies import tactic_timed
from warenv.systems.army_clash.hexes import can_enter, hex_beside, hex_distance, is_contested, largest_at
from warenv.systems.army_clash.state import Army, Battle, EventKind, Order, Timing


@rule
def _has_road(battle: Battle, army: Army, x: int, y: int) -> bool:
    """Whether a forced march to that hex has one to pass through, with no enemy in it."""
    for way in range(6):
        via_x, via_y = hex_beside(army.x, army.y, way)
        between = hex_distance(via_x, via_y, x, y) == 1 and can_enter(battle, army, via_x, via_y)
        if between and largest_at(battle, 1 - army.side, via_x, via_y) == NOBODY:
            return True
    return False


@rule
def is_allowed(battle: Battle, army: Army, order: int) -> bool:
    if order == Order.SETTLE:
        return tactic_timed(battle, army, Timing.SETTLE) != NOBODY
    if order == Order.PURSUE:
        return battle.field.options.pursuit and is_contested(battle, army)
    if not Order.MOVE <= order < Order.TACTIC:
        return False
    x, y = hex_beside(army.x, army.y, order - Order.MOVE)
    if order < Order.MARCH or not can_enter(battle, army, x, y):
        return can_enter(battle, army, x, y)
    return tactic_timed(battle, army, Timing.MARCH) != NOBODY and _has_road(battle, army, x, y)


@rule
def offer_marches(battle: Battle, army: Army) -> None:
    can_march = tactic_timed(battle, army, Timing.MARCH) != NOBODY
    for order in range(Order.SETTLE.value, Order.TACTIC.value if can_march else Order.MARCH.value):
        if is_allowed(battle, army, order):
            offer(battle, order)


@rule
def destination(army: Army, order: int) -> tuple[int, int]:
    return hex_beside(army.x, army.y, order - Order.MOVE) if order >= Order.MOVE else (army.x + 0, army.y + 0)


@rule
def _meet_head_on(battle: Battle) -> None:
    """Enemies that would exchange hexes meet in that of the lower morale; if equal, in red's on odd turns."""
    for red in battle.units[: battle.side_start[1]]:
        for blue in battle.units[battle.side_start[1] : battle.side_start[2]]:
            if not (red.out or blue.out) and min(red.plan, blue.plan) >= Order.MOVE:
                (red_x, red_y), (blue_x, blue_y) = destination(red, red.plan), destination(blue, blue.plan)
                if red_x == blue.x and red_y == blue.y and blue_x == red.x and blue_y == red.y:
                    held = red if 2 * red.stats.level - battle.round % 2 < 2 * blue.stats.level else blue
                    held.plan, held.moved = Order.PASS.value, True


@rule
def _pursuit_order(battle: Battle, army: Army) -> int:
    """A pursuer's move: after the largest enemy in its hex, if all of them leave and one move gets it there."""
    for enemy in battle.units[battle.side_start[1 - army.side] : battle.side_start[2 - army.side]]:
        if not enemy.out and enemy.x == army.x and enemy.y == army.y and enemy.plan < Order.MOVE:
            return Order.PURSUE.value
    order = battle.units[largest_at(battle, 1 - army.side, army.x, army.y)].plan
    return order if order < Order.MARCH and is_allowed(battle, army, order) else Order.PURSUE.value


@rule
def carry_out_plans(battle: Battle) -> None:
    for army in battle.units[: battle.side_start[2]]:
        if army.plan == Order.SURRENDER and not army.out:
            army.out = True
            note(battle, EventKind.SURRENDER, army.index, NOBODY, 0, 0, 0)
    for army in battle.units[: battle.side_start[2]]:
        army.plan = army.plan if not army.out and is_allowed(battle, army, army.plan) else Order.PASS.value
        army.moved, army.fought, army.settling = False, False, army.plan == Order.SETTLE
    _meet_head_on(battle)
    for army in battle.units[: battle.side_start[2]]:
        army.commit = _pursuit_order(battle, army) if army.plan == Order.PURSUE else army.plan
    for army in battle.units[: battle.side_start[2]]:
        if army.commit >= Order.MOVE:
            army.x, army.y = destination(army, army.commit)
            army.moved, army.fatigued = True, army.fatigued or army.plan >= Order.MARCH
            note(battle, EventKind.MOVE, army.index, NOBODY, army.x, army.y, army.plan)
        if army.settling or army.plan >= Order.MARCH:
            count_use(army, tactic_timed(battle, army, Timing.SETTLE.value if army.settling else Timing.MARCH.value))
        army.plan = army.commit = 0


@rule
def rest(battle: Battle) -> None:
    """At the end of the turn, rest each army that has neither moved nor fought."""
    for army in battle.units[: battle.side_start[2]]:
        rests = not (army.out or army.moved or army.fought)
        if rests and (army.ready < army.size or army.fatigued or army.settling):
            army.ready, army.fatigued = army.size, False
            note(battle, EventKind.REST, army.index, NOBODY, army.ready, int(army.settling), 0)
        army.settled, army.settling = rests and army.settling, False
