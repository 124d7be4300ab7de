"""Squares, distances, and who stands where."""

from warenv.engine.jit import rule
from warenv.game.geometry import apart, on_map, zigzag
from warenv.game.status import NOBODY
from warenv.systems.hordes.state import Arm, Battle, Element, Place, Terrain


@rule
def ahead(x: int, y: int, facing: int, steps: int) -> tuple[int, int]:
    along, down = steps * (1 - (facing & 2)), facing & 1
    return x + along * (1 - down), y + along * down


@rule
def terrain_at(battle: Battle, x: int, y: int) -> int:
    return int(battle.terrain[y * battle.width + x]) if on_map(battle, x, y) else Terrain.IMPASSABLE.value


@rule
def occupant(battle: Battle, x: int, y: int) -> int:
    return int(battle.occupants[y * battle.width + x]) - 1 if on_map(battle, x, y) else NOBODY


@rule
def in_bad_going(battle: Battle, one: Element) -> bool:
    return terrain_at(battle, one.x, one.y) >= Terrain.ROUGH


@rule
def can_stand(battle: Battle, one: Element, x: int, y: int) -> bool:
    terrain, kind = terrain_at(battle, x, y), battle.types[one.kind]
    return terrain != Terrain.IMPASSABLE and kind.speeds[terrain] > 0 and occupant(battle, x, y) == NOBODY


@rule
def span(x: int, y: int, other_x: int, other_y: int) -> int:
    """The distance between two squares, in half squares. A diagonal step counts as one and a half."""
    across, down = max(x - other_x, other_x - x), max(y - other_y, other_y - y)
    return across + down + max(across, down)


@rule
def is_within(one: Element, other: Element, squares: int) -> bool:
    return span(one.x, one.y, other.x, other.y) <= 2 * squares


@rule
def crosses(battle: Battle, one: Element, other: Element, terrains: int, troops: bool) -> bool:
    """Whether the line between two elements has a square of some terrains, as bits, or if asked an element."""
    steps = apart(one, other)
    for step in range(1, steps):
        x = one.x + int((other.x - one.x) * step / steps * 1.001 + (0.5 if other.x > one.x else -0.5))
        y = one.y + int((other.y - one.y) * step / steps * 1.001 + (0.5 if other.y > one.y else -0.5))
        if (terrains >> terrain_at(battle, x, y)) & 1 or (troops and occupant(battle, x, y) != NOBODY):
            return True
    return False


@rule
def lift(battle: Battle, one: Element) -> None:
    if not one.out:
        battle.occupants[one.y * battle.width + one.x] = 0


@rule
def put(battle: Battle, one: Element, x: int, y: int) -> None:
    one.x, one.y, one.out, one.place = x, y, False, Place.FIELD.value
    battle.occupants[y * battle.width + x] = one.index + 1


@rule
def shift(battle: Battle, one: Element, x: int, y: int) -> None:
    lift(battle, one)
    put(battle, one, x, y)


@rule
def take_off(battle: Battle, one: Element, place: int) -> None:
    lift(battle, one)
    one.out, one.place, one.aim = True, place, NOBODY


@rule
def put_near(battle: Battle, one: Element, x: int, y: int) -> bool:
    """Put an element on the nearest square where it can stand: along its own rank first, and then behind it."""
    turn, is_fort = 1 - 2 * one.side, battle.types[one.kind].arm == Arm.STRONGHOLD
    for radius in range(max(battle.width, battle.height)):
        for step in range((2 * radius + 1) ** 2):
            across, down = step // (2 * radius + 1), step % (2 * radius + 1)
            near_x, near_y = x + turn * zigzag(across), y + turn * zigzag(down)
            is_ground = terrain_at(battle, near_x, near_y) != Terrain.IMPASSABLE
            bare = is_ground and occupant(battle, near_x, near_y) == NOBODY
            if bare and (is_fort or can_stand(battle, one, near_x, near_y)):
                put(battle, one, near_x, near_y)
                return True
    return False


@rule
def home_of(battle: Battle, side: int) -> tuple[int, int]:
    """The middle of a side's own edge."""
    return (battle.width - 1, (battle.height - 1) // 2) if side else (0, battle.height // 2)
