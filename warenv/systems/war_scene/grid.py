"""Drawing the grid: all that a side may know.

Most of a grid is zeros, and most orders change two of its squares. So a grid that is kept from step to step is not
drawn again but updated, with the help of a cache of what it shows.
"""

from typing import Annotated

from warenv.engine.bits import lowest_bit
from warenv.engine.jit import inner_rule, kernel, rule
from warenv.engine.records import I16, U8, Array, Bytes, Ints, Record, clear, record, scratch, viewer
from warenv.game.geometry import as_seen
from warenv.game.planes import CLIPPED
from warenv.game.status import NOBODY, OMNISCIENT, TO_ACT
from warenv.systems.war_scene import planes, state
from warenv.systems.war_scene.actions import BLOCK_SIDE, Order
from warenv.systems.war_scene.planes import FIRST_MARK, FIRST_UNIT_PLANE, PLANE_COUNT, Cell, cell_at
from warenv.systems.war_scene.play.board import count_earthworks, square_at
from warenv.systems.war_scene.play.conditions import body_of, members_end
from warenv.systems.war_scene.play.traps import is_known
from warenv.systems.war_scene.state import Battle, Phase, Place, Terrain, Trap, Unit, battle_at

EVERYTHING = -1


@record
class GridCache(Record):
    """What a grid shows. Squares are counted along the rows of the side's view."""

    updatable: bool
    asymmetric: bool  # the two sides see different ground
    side: int
    steps: int
    clock: int
    actor: int  # NOBODY unless it was a unit's own turn
    ready: int  # a bit for each member of the acting battalion
    changed: int  # a bit for each member that the last drawing touched; or EVERYTHING
    earthworks: int
    mark_count: int
    pieces: Annotated[Array[I16], state.MAX_PIECES]  # the square of each, or NOBODY
    marks: Annotated[Array[I16], state.MAX_PREP_TIME + state.MAX_PIECES]  # the other squares that show more than ground


@record
class _Occupant(Record):
    planes: Annotated[Array[U8], PLANE_COUNT - FIRST_UNIT_PLANE]


@record
class _Parts(Record):
    """A cell, with a unit's planes as one field that can be copied."""

    square: Annotated[Array[U8], FIRST_UNIT_PLANE]
    occupant: _Occupant


grid_cache_at = viewer(GridCache)
_parts_at = viewer(_Parts)
_new_cache = scratch(GridCache)


@rule
def seen_square(battle: Battle, x: int, y: int, side: int) -> int:
    seen_x, seen_y = as_seen(battle, x, y, side)
    return seen_y * battle.width + seen_x


@rule
def _mark(battle: Battle, cells: Bytes, first: int, x: int, y: int, cache: GridCache) -> Cell:
    square = cache.marks[cache.mark_count] = seen_square(battle, x, y, cache.side)
    cache.mark_count += 1
    return cell_at(cells, first + square)


@inner_rule
def _erase(cells: Bytes, index: int, marks_too: bool) -> None:
    parts = _parts_at(cells, index)
    for plane in range(FIRST_MARK, FIRST_UNIT_PLANE if marks_too else FIRST_MARK):
        parts.square[plane] = 0
    for plane in range(PLANE_COUNT - FIRST_UNIT_PLANE):
        parts.occupant.planes[plane] = 0
    for plane in range(PLANE_COUNT, cells.shape[1]):
        cells[index, plane] = 0


@rule
def _draw_ground(battle: Battle, cells: Bytes, first: int, cache: GridCache) -> None:
    for y in range(battle.height):
        for x in range(battle.width):
            terrain = square_at(battle, x, y).terrain
            if terrain != Terrain.OPEN:
                cell = cell_at(cells, first + seen_square(battle, x, y, cache.side))
                cell.difficult, cell.impassable = terrain == Terrain.DIFFICULT, terrain != Terrain.DIFFICULT
                twin_x, twin_y = as_seen(battle, x, y, 1)
                cache.asymmetric |= square_at(battle, twin_x, twin_y).terrain != terrain
    for place in range(battle.objective_count):
        objective = battle.objectives[place]
        cell_at(cells, first + seen_square(battle, objective.x, objective.y, cache.side)).objective = 1
    for place in range(battle.objective_count):
        objective = battle.objectives[place]
        twin = cell_at(cells, first + seen_square(battle, objective.x, objective.y, 1 - cache.side))
        cache.asymmetric |= twin.objective == 0


@rule
def shows_trap(battle: Battle, trap: Trap, agent: int, side: int) -> bool:
    return is_known(battle, trap, battle.defender if agent == OMNISCIENT else side)


@rule
def _draw_traps(battle: Battle, cells: Bytes, first: int, agent: int, cache: GridCache) -> None:
    for number in range(1, battle.trap_count + 1):
        trap = battle.traps[number]
        if shows_trap(battle, trap, agent, cache.side):
            planes.draw_trap(battle, trap, _mark(battle, cells, first, trap.x, trap.y, cache), CLIPPED)


@rule
def _draw_question(battle: Battle, cells: Bytes, first: int, cache: GridCache) -> None:
    """Mark what the agent to act is being asked about."""
    if battle.phase == Phase.TRAP:
        trap = battle.traps[battle.subject]
        _mark(battle, cells, first, trap.x, trap.y, cache).choice = 1
    elif battle.phase == Phase.PLEDGE:
        target = battle.units[battle.target]
        _mark(battle, cells, first, target.x, target.y, cache).choice = 1
    elif battle.phase == Phase.PASSENGER:
        _mark(battle, cells, first, battle.landing.x, battle.landing.y, cache).choice = 1
    elif battle.phase >= Phase.SITE:
        cache.updatable = False
        left, top, side = battle.corner.x, battle.corner.y, battle.cell_side
        for y in range(top, min(top + BLOCK_SIDE * side, battle.height)):
            for column in range(BLOCK_SIDE):
                choice = 1 + (y - top) // side * BLOCK_SIDE + column
                for x in range(left + column * side, min(left + (column + 1) * side, battle.width)):
                    cell_at(cells, first + y * battle.width + x).choice = choice
    if battle.phase >= Phase.TELEPORT and battle.target != NOBODY:
        passenger = battle.units[battle.target]
        _mark(battle, cells, first, passenger.x, passenger.y, cache).subject = 1


@inner_rule
def _draw_piece(battle: Battle, index: int, cells: Bytes, first: int, agent: int, cache: GridCache) -> None:
    unit = battle.units[index]
    cache.pieces[index] = seen_square(battle, unit.x, unit.y, cache.side) if unit.place == Place.FIELD else NOBODY
    if unit.place == Place.FIELD:
        planes.draw_unit(battle, unit, cell_at(cells, first + cache.pieces[index]), agent, cache.side)


@rule
def _nearest_empty_square(battle: Battle, cells: Bytes, first: int, square: int) -> int:
    """The nearest square that shows no piece, which may be `square` itself, or NOBODY if the map is full."""
    x, y = square % battle.width, square // battle.width
    for away in range(max(battle.width, battle.height)):
        for near_y in range(max(y - away, 0), min(y + away + 1, battle.height)):
            for near_x in range(max(x - away, 0), min(x + away + 1, battle.width)):
                if cell_at(cells, first + near_y * battle.width + near_x).slot == 0:
                    return near_y * battle.width + near_x
    return NOBODY


@rule
def _draw_duel(battle: Battle, commander: Unit, cells: Bytes, first: int, agent: int, cache: GridCache) -> None:
    """A duellist takes up no square, so without a unit to be shown with he may be shown beside his duel."""
    _mark(battle, cells, first, commander.x, commander.y, cache).duel = 1
    if planes.is_duelling_from(commander, battle.units[commander.host]):
        cell = cell_at(cells, first + cache.pieces[commander.host])
        planes.draw_duellist(battle, commander, cell, agent, cache.side, CLIPPED)
        return
    square = _nearest_empty_square(battle, cells, first, seen_square(battle, commander.x, commander.y, cache.side))
    cache.pieces[commander.index] = square
    if square != NOBODY:
        planes.draw_unit(battle, commander, cell_at(cells, first + square), agent, cache.side)


@rule
def _draw_all_but_ground(battle: Battle, cells: Bytes, first: int, agent: int, cache: GridCache) -> None:
    cache.mark_count, cache.changed = 0, EVERYTHING
    _draw_traps(battle, cells, first, agent, cache)
    for index in range(battle.unit_count):
        _draw_piece(battle, index, cells, first, agent, cache)
    for index in range(battle.unit_count if battle.duellists else 0):
        if battle.units[index].place == Place.DUELLING:
            _draw_duel(battle, battle.units[index], cells, first, agent, cache)
    if battle.side == cache.side and battle.order_count > 0:
        _draw_question(battle, cells, first, cache)


@rule
def _draw_grid(battle: Battle, cells: Bytes, first: int, agent: int, cache: GridCache) -> None:
    clear(cells, first, battle.width * battle.height)
    cache.updatable, cache.asymmetric, cache.side = True, False, planes.side_of(battle, agent)
    _draw_ground(battle, cells, first, cache)
    _draw_all_but_ground(battle, cells, first, agent, cache)


@rule
def _ready_members(battle: Battle) -> int:
    battalion, ready = battle.battalions[battle.agent], 0
    for index in range(battalion.first, members_end(battalion)):
        ready |= battle.units[index].ready << (index - battalion.first)
    return ready


@rule
def _was_calm(battle: Battle, cache: GridCache) -> bool:
    """Whether all that has happened since the cache is that a unit moved unhindered, dashed, waited or finished."""
    if battle.steps != cache.steps + 1 or battle.clock != cache.clock or cache.actor == NOBODY:
        return False
    if battle.phase != Phase.UNIT or battle.duellists > 0 or battle.order_count == 0:
        return False
    if Order.MOVE <= battle.last_action < Order.SELECT:
        return battle.defender == NOBODY
    selected = Order.SELECT <= battle.last_action < Order.TRANSFER
    return selected or battle.last_action in (Order.PASS.value, Order.DASH.value)


@inner_rule
def _update_body(battle: Battle, index: int, cells: Bytes, first: int, cache: GridCache) -> None:
    body = body_of(battle, battle.units[index])
    was = cache.pieces[body.index]
    if was != NOBODY:
        now = cache.pieces[body.index] = seen_square(battle, body.x, body.y, cache.side)
        if now != was:
            _parts_at(cells, first + now).occupant = _parts_at(cells, first + was).occupant
            _erase(cells, first + was, False)
        planes.draw_turn(battle, body, cell_at(cells, first + now), True, CLIPPED)


@inner_rule
def update_grid(battle: Battle, cells: Bytes, first: int, cache: GridCache) -> None:
    ready = _ready_members(battle)
    if cache.updatable and _was_calm(battle, cache):
        index = battle.battalions[battle.agent].first
        changed = (ready ^ cache.ready) | 1 << (cache.actor - index) | 1 << (battle.actor - index)
        cache.changed = changed
        while changed:
            _update_body(battle, index + lowest_bit(changed), cells, first, cache)
            changed &= changed - 1
    else:
        earthworks = count_earthworks(battle)
        same_ground = earthworks == cache.earthworks and not (cache.asymmetric and cache.side != battle.side)
        if cache.updatable and same_ground:
            for place in range(cache.mark_count):
                _erase(cells, first + cache.marks[place], True)
            for index in range(battle.unit_count):
                if cache.pieces[index] != NOBODY:
                    _erase(cells, first + cache.pieces[index], False)
            cache.side = battle.side
            _draw_all_but_ground(battle, cells, first, TO_ACT, cache)
        else:
            _draw_grid(battle, cells, first, TO_ACT, cache)
        cache.earthworks = earthworks
    cache.steps, cache.clock, cache.ready = battle.steps, battle.clock, ready
    cache.actor = battle.actor if battle.phase == Phase.UNIT else NOBODY


@kernel
def draw_grids(memory: Bytes, rows: Ints, agent: int, cells: Bytes, caches: Bytes, incremental: bool) -> None:
    """Draw into `cells`, a row for each square. Only grids for the agent to act can be `incremental`."""
    for row in rows:
        battle = battle_at(memory, row)
        first = row * battle.width * battle.height
        if incremental:
            update_grid(battle, cells, first, grid_cache_at(caches, row))
        else:
            _draw_grid(battle, cells, first, agent, grid_cache_at(caches, row) if len(caches) else _new_cache())
