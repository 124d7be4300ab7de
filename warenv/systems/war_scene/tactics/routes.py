"""Walking distance to the enemy or an objective, round whatever is in the way."""

from warenv.engine.jit import rule
from warenv.engine.records import Record, record
from warenv.game.geometry import distance
from warenv.systems.war_scene.play.board import (
    UNREACHED,
    Flood,
    count_earthworks,
    enqueue,
    flood_index,
    is_ground,
    start_flood,
)
from warenv.systems.war_scene.play.conditions import is_standing
from warenv.systems.war_scene.state import STRIDE, Battle, Point, Terrain, Unit


@record
class Route(Record):
    """A breadth-first search from the goals. They seldom move within a turn, so it is kept, and resumed at need."""

    winding: bool  # if not, the way is clear and `flood` is not read
    horizon: int
    goal_count: int  # the flood's queue begins with its goals; 0 if there is no flood to keep
    earthworks: int
    done: int  # the squares of the queue that it has spread from
    flood: Flood


@rule
def _is_open(battle: Battle, x: int, y: int, dx: int, dy: int) -> bool:
    return is_ground(battle, x + dx, y + dy) and is_ground(battle, x, y + dy) and is_ground(battle, x + dx, y)


@rule
def _is_clear(battle: Battle, unit: Unit, goal_x: int, goal_y: int) -> bool:
    """Whether the way is straight for one move, and after that needs only sidesteps that lose no ground."""
    x, y, away = unit.x, unit.y, distance(unit, goal_x, goal_y)
    for step in range(away):
        dx, dy = min(max(goal_x - x, -1), 1), min(max(goal_y - y, -1), 1)
        if not _is_open(battle, x, y, dx, dy):
            across, found = abs(goal_x - x) >= abs(goal_y - y), False
            for aside in range(-1, 2 if step >= STRIDE else -1):
                if not found:
                    dx, dy = (dx, aside) if across else (aside, dy)
                    left = max(abs(goal_x - x - dx), abs(goal_y - y - dy))
                    found = _is_open(battle, x, y, dx, dy) and left < away - step
            if not found:
                return False
        x, y = x + dx, y + dy
    return True


@rule
def _needs_route(battle: Battle, unit: Unit, x: int, y: int, reach: int) -> bool:
    """Whether a unit cannot go straight to within `reach` of [x, y]."""
    if unit.stats.flying or unit.moves_left == 0 or distance(unit, x, y) <= reach:
        return False
    return not _is_clear(battle, unit, x, y)


@rule
def _set_goal(route: Route, place: int, index: int) -> None:
    route.goal_count *= route.flood.queue[place] == index
    route.flood.queue[place] = index


@rule
def plan_route(battle: Battle, unit: Unit, nearest: Unit, reach: int, route: Route) -> None:
    """Plan the route to whichever enemy is nearest on foot."""
    route.winding, goals = False, 0
    if _needs_route(battle, unit, nearest.x, nearest.y, reach):
        for index in range(battle.side_start[nearest.side], battle.side_start[nearest.side + 1]):
            if is_standing(battle.units[index]):
                _set_goal(route, goals, flood_index(battle, battle.units[index].x, battle.units[index].y))
                goals += 1
        _measure(battle, unit, goals, route)


@rule
def plan_route_to(battle: Battle, unit: Unit, goal: Point, route: Route) -> None:
    route.winding = False
    if _needs_route(battle, unit, goal.x, goal.y, 0):
        _set_goal(route, 0, flood_index(battle, goal.x, goal.y))
        _measure(battle, unit, 1, route)


@rule
def _measure(battle: Battle, unit: Unit, goals: int, route: Route) -> None:
    """Run the search from the goals until it is a little past the unit."""
    flood, earthworks = route.flood, count_earthworks(battle)
    if route.goal_count == 0 or goals != route.goal_count or earthworks != route.earthworks:
        start_flood(battle, flood)
        for place in range(goals):
            enqueue(flood, flood.queue[place], 0)
        route.goal_count, route.earthworks, route.done = goals, earthworks, 0
    row, offset = battle.width + STRIDE, battle.origin - flood_index(battle, 0, 0)
    start, done = flood_index(battle, unit.x, unit.y), route.done
    while done < flood.count and flood.steps[flood.queue[done]] <= flood.steps[start]:
        here = flood.queue[done]
        done += 1
        steps = flood.steps[here] + 1
        for across in (-1, 1):
            beside = battle.squares[offset + here + across].terrain >= Terrain.OPEN
            if beside:
                enqueue(flood, here + across, steps)
            for down in (-row, row):
                if battle.squares[offset + here + down].terrain >= Terrain.OPEN:
                    enqueue(flood, here + down, steps)
                    if beside and battle.squares[offset + here + across + down].terrain >= Terrain.OPEN:
                        enqueue(flood, here + across + down, steps)
    route.winding, route.horizon, route.done = flood.steps[start] != UNREACHED, flood.steps[start] + 2, done


@rule
def walking_distance(battle: Battle, route: Route, x: int, y: int, straight: int) -> int:
    if not route.winding:
        return straight
    return max(min(route.flood.steps[flood_index(battle, x, y)], route.horizon), straight)
