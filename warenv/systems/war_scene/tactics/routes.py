"""Walking distance to the enemy, round whatever is in the way."""

from warenv.core.jit import rule
from warenv.core.records import Record, record
from warenv.systems.war_scene.play.board import (
    UNREACHED,
    Flood,
    apart,
    distance,
    flood_index,
    is_ground,
    start_flood,
    wet,
)
from warenv.systems.war_scene.play.conditions import is_standing
from warenv.systems.war_scene.state import STRIDE, Battle, Terrain, Unit


@record
class Route(Record):
    winding: bool  # if not, the way is clear and `flood` is not filled
    horizon: int
    flood: Flood


@rule
def _is_open(battle: Battle, x: int, y: int, dx: int, dy: int) -> bool:
    return is_ground(battle, x + dx, y + dy) and is_ground(battle, x, y + dy) and is_ground(battle, x + dx, y)


@rule
def _is_clear(battle: Battle, unit: Unit, target: Unit) -> bool:
    """Whether the way is straight for one move, and after that needs only sidesteps that lose no ground."""
    x, y, away = unit.x, unit.y, apart(unit, target)
    for step in range(away):
        dx, dy = min(max(target.x - x, -1), 1), min(max(target.y - y, -1), 1)
        if not _is_open(battle, x, y, dx, dy):
            across, found = abs(target.x - x) >= abs(target.y - y), False
            for aside in range(-1, 2 if step >= STRIDE else -1):
                if not found:
                    dx, dy = (dx, aside) if across else (aside, dy)
                    found = _is_open(battle, x, y, dx, dy) and distance(target, x + dx, y + dy) < away - step
            if not found:
                return False
        x, y = x + dx, y + dy
    return True


@rule
def plan_route(battle: Battle, unit: Unit, nearest: Unit, reach: int, route: Route) -> None:
    """Measure from every enemy out to a little past the unit, unless it can go straight at the nearest."""
    route.winding = False
    if unit.stats.flying or unit.moves_left == 0 or apart(unit, nearest) <= reach or _is_clear(battle, unit, nearest):
        return
    flood = route.flood
    start_flood(battle, flood)
    for index in range(battle.side_start[nearest.side], battle.side_start[nearest.side + 1]):
        if is_standing(battle.units[index]):
            wet(flood, flood_index(battle, battle.units[index].x, battle.units[index].y), 0)
    row, offset = battle.width + STRIDE, battle.origin - flood_index(battle, 0, 0)
    start, done = flood_index(battle, unit.x, unit.y), 0
    while done < flood.count and flood.steps[flood.queue[done]] <= flood.steps[start]:
        here = flood.queue[done]
        done += 1
        steps = flood.steps[here] + 1
        for across in (-1, 1):
            beside = battle.squares[offset + here + across].terrain >= Terrain.OPEN
            if beside:
                wet(flood, here + across, steps)
            for down in (-row, row):
                if battle.squares[offset + here + down].terrain >= Terrain.OPEN:
                    wet(flood, here + down, steps)
                    if beside and battle.squares[offset + here + across + down].terrain >= Terrain.OPEN:
                        wet(flood, here + across + down, steps)
    route.winding, route.horizon = flood.steps[start] != UNREACHED, flood.steps[start] + 2


@rule
def walking_distance(battle: Battle, route: Route, x: int, y: int, straight: int) -> int:
    if not route.winding:
        return straight
    return max(min(route.flood.steps[flood_index(battle, x, y)], route.horizon), straight)
