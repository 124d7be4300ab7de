"""Squares, distances and who stands where."""

from typing import Annotated

from warenv.engine.jit import rule
from warenv.engine.records import I16, Array, Record, record, scratch
from warenv.game.geometry import facing, neighbour
from warenv.game.status import NOBODY
from warenv.systems.war_scene.state import MAX_SQUARES, STRIDE, Area, Battle, Place, Square, Terrain, Unit

UNREACHED = 30_000


@record
class Flood(Record):
    """Walking distances over the map, by `flood_index`."""

    count: int
    steps: Annotated[Array[I16], MAX_SQUARES]
    queue: Annotated[Array[I16], MAX_SQUARES]


new_flood = scratch(Flood)


@rule
def square_at(battle: Battle, x: int, y: int) -> Square:
    return battle.squares[battle.origin + y * (battle.width + STRIDE) + x]


@rule
def occupant_beside(battle: Battle, x: int, y: int, direction: int, side: int) -> int:
    next_x, next_y = neighbour(x, y, direction, side)
    return square_at(battle, next_x, next_y).occupant


@rule
def inside(area: Area, x: int, y: int) -> bool:
    return area.left <= x < area.right and area.top <= y < area.bottom


@rule
def is_ground(battle: Battle, x: int, y: int) -> bool:
    return square_at(battle, x, y).terrain >= Terrain.OPEN


@rule
def is_free(battle: Battle, x: int, y: int) -> bool:
    return is_ground(battle, x, y) and square_at(battle, x, y).occupant == NOBODY


@rule
def is_objective(battle: Battle, x: int, y: int) -> bool:
    found = False
    for place in range(battle.objective_count):
        found |= battle.objectives[place].x == x and battle.objectives[place].y == y
    return found


@rule
def has_cover(battle: Battle, x: int, y: int) -> bool:
    if battle.unit_count > battle.side_start[2]:
        for direction in range(8):
            next_x, next_y = neighbour(x, y, direction, 0)
            if square_at(battle, next_x, next_y).terrain == Terrain.BLOCKADE:
                return True
    return False


@rule
def count_earthworks(battle: Battle) -> int:
    """A count that grows whenever the ground may have changed: a trap is sprung, or a blockade rises or falls."""
    count = 0
    for number in range(1, battle.trap_count + 1):
        count += battle.traps[number].state
    for index in range(battle.side_start[2], battle.unit_count):
        count += 1 + battle.units[index].place
    return count


@rule
def put(battle: Battle, unit: Unit, x: int, y: int) -> None:
    """Stand a unit on a square. Its commander goes with it."""
    unit.x, unit.y, unit.place = x, y, Place.FIELD
    square_at(battle, x, y).occupant = unit.index
    if unit.commander != NOBODY:
        commander = battle.units[unit.commander]
        commander.x, commander.y = x, y


@rule
def lift(battle: Battle, unit: Unit) -> None:
    if unit.place == Place.FIELD:
        square_at(battle, unit.x, unit.y).occupant = NOBODY


@rule
def put_near(battle: Battle, unit: Unit, x: int, y: int, area: Area) -> bool:
    """Stand a unit on the free square of `area` that is nearest to [x, y], if there is one."""
    turn = facing(unit.side)
    for radius in range(max(battle.width, battle.height)):
        for dx in range(-radius, radius + 1):
            # Only the ring's own squares: all of its first and last columns, and the two ends of the others.
            for dy in range(-radius, radius + 1, 1 if abs(dx) == radius else 2 * radius):
                near_x, near_y = x + dx * turn, y + dy * turn
                if inside(area, near_x, near_y) and is_free(battle, near_x, near_y):
                    put(battle, unit, near_x, near_y)
                    return True
    return False


new_area = scratch(Area)


@rule
def put_anywhere_near(battle: Battle, unit: Unit, x: int, y: int) -> bool:
    whole = new_area()
    whole.left, whole.top, whole.right, whole.bottom = 0, 0, battle.width, battle.height
    return put_near(battle, unit, x, y, whole)


@rule
def flood_index(battle: Battle, x: int, y: int) -> int:
    return (y + STRIDE) * (battle.width + STRIDE) + x + STRIDE


@rule
def start_flood(battle: Battle, flood: Flood) -> None:
    flood.count = 0
    for index in range(flood_index(battle, battle.width, battle.height + STRIDE - 1) + STRIDE):
        flood.steps[index] = UNREACHED


@rule
def enqueue(flood: Flood, index: int, steps: int) -> None:
    if flood.steps[index] == UNREACHED:
        flood.steps[index] = steps
        flood.queue[flood.count] = index
        flood.count += 1


@rule
def cuts_ground(battle: Battle, x: int, y: int) -> bool:
    """Whether blocking [x, y] would part squares that a walker can now go between.

    Walkers cannot cut corners, so two squares are joined exactly when a path along edges joins them.
    """
    gaps = 0
    for direction in range(0, 8, 2):
        edge_x, edge_y = neighbour(x, y, direction, 0)
        corner_x, corner_y = neighbour(x, y, direction + 1, 0)
        next_x, next_y = neighbour(x, y, (direction + 2) % 8, 0)
        joined = is_ground(battle, corner_x, corner_y) and is_ground(battle, next_x, next_y)
        gaps += is_ground(battle, edge_x, edge_y) and not joined
    if gaps <= 1:
        return False

    flood = new_flood()
    start_flood(battle, flood)
    row = battle.width + STRIDE
    offset = battle.origin - flood_index(battle, 0, 0)
    blocked = flood_index(battle, x, y)
    flood.steps[blocked] = 0
    exits = 0
    for index in (blocked - 1, blocked + 1, blocked - row, blocked + row):
        if battle.squares[offset + index].terrain >= Terrain.OPEN:
            exits += 1
            if exits == 1:
                enqueue(flood, index, 0)
    done = 0
    while done < flood.count and exits > 0:
        here = flood.queue[done]
        done += 1
        for index in (here - 1, here + 1, here - row, here + row):
            exits -= index == blocked
            if battle.squares[offset + index].terrain >= Terrain.OPEN:
                enqueue(flood, index, 0)
    return exits > 0
