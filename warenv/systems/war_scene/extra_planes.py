"""Drawing the planes after the first 52, which only some scenarios have. `layout.py` decides which those are.

A piece and its commander are drawn into drafts, one for each part of their numbers, and planes are picked from those.
"""

from warenv.engine.bits import lowest_bit
from warenv.engine.jit import inner_rule, kernel, rule
from warenv.engine.records import U8, Bytes, Ints, Record, clear, record, viewer
from warenv.game.planes import CLIPPED, LOW, byte
from warenv.game.status import NOBODY
from warenv.systems.war_scene import planes
from warenv.systems.war_scene.grid import EVERYTHING, GridCache, grid_cache_at, seen_square, shows_trap
from warenv.systems.war_scene.planes import PLANE_COUNT, Cell, cell_at
from warenv.systems.war_scene.play.conditions import body_of
from warenv.systems.war_scene.state import Battle, Phase, Role, Trap, Unit, battle_at

PARTS = LOW + 1
"""A piece has this many drafts, and its commander the next as many."""


@record
class Draft(Cell):
    kind: U8
    faction: U8
    special_uses: U8
    special_range: U8
    hit_dice: U8
    most_dice: U8
    allowance: U8
    deflects: U8
    blow: U8


@record
class Source(Record):
    """Where an extra plane's value comes from."""

    draft: U8
    field: U8
    plane: U8  # the one that shows the same number as far as it fits
    signed: bool  # the number can be negative


_draft_at, _source_at = viewer(Draft), viewer(Source)


@rule
def _draft(battle: Battle, unit: Unit, drafts: Bytes, number: int, agent: int, side: int) -> None:
    draft, part, special = _draft_at(drafts, number), number % PARTS, unit.stats.special
    planes.draw_unit_part(battle, unit, cell_at(drafts, number), agent, side, part)
    if unit.role != Role.BLOCKADE:
        draft.kind = byte((1 + unit.kind) * (unit.role == Role.TROOPS), part)
        draft.faction = 1 + battle.battalions[unit.battalion].faction
        draft.special_uses = byte(max(special.uses - unit.specials_used, 0), part)
        draft.special_range = byte(special.long_reach, part)
        draft.hit_dice, draft.most_dice, draft.deflects = unit.wind.dice, unit.wind.most, unit.stats.deflects
        draft.allowance = byte(max(unit.stats.initiative_score, 1) - unit.wind.spent, part)
        draft.blow = (2 + battle.blow_grade) * (battle.phase == Phase.REACT and battle.target == unit.index)


@rule
def _draft_piece(battle: Battle, unit: Unit, drafts: Bytes, number: int, agent: int, side: int) -> None:
    clear(drafts, number, 1)
    commander = NOBODY if unit.role == Role.BLOCKADE else battle.battalions[unit.battalion].commander
    away = commander != NOBODY and planes.is_duelling_from(battle.units[commander], unit)
    if number < PARTS:
        _draft(battle, unit, drafts, number, agent, side)
        if away:
            planes.draw_duellist(battle, battle.units[commander], cell_at(drafts, number), agent, side, number)
    elif away or (commander != NOBODY and commander in (unit.index + 0, unit.commander + 0)):
        _draft(battle, battle.units[commander], drafts, number, agent, side)


@inner_rule
def _draw_piece(battle: Battle, unit: Unit, cell: Bytes, sources: Bytes, drafts: Bytes, agent: int, side: int) -> None:
    """Draw a piece's extra planes. A number that fits its own plane gives its two bytes without a draft."""
    drafted = 0
    for extra in range(len(sources)):
        source = _source_at(sources, extra)
        part, shown = source.draft % PARTS, cell[source.plane]
        if part == CLIPPED or shown == 255 or (shown == 0 and source.signed):
            if not (drafted >> source.draft) & 1:
                _draft_piece(battle, unit, drafts, source.draft, agent, side)
                drafted |= 1 << source.draft
            cell[PLANE_COUNT + extra] = drafts[source.draft, source.field]
        else:
            cell[PLANE_COUNT + extra] = byte(shown, part)


@rule
def _draw_trap(battle: Battle, trap: Trap, cell: Bytes, sources: Bytes, drafts: Bytes) -> None:
    clear(drafts, 0, 2 * PARTS)
    for part in range(PARTS):
        planes.draw_trap(battle, trap, cell_at(drafts, part), part)
    for extra in range(len(sources)):
        cell[PLANE_COUNT + extra] |= drafts[_source_at(sources, extra).draft, _source_at(sources, extra).field]


@rule
def _changed_pieces(battle: Battle, cache: GridCache, pieces: Ints) -> int:
    """List the pieces that the last drawing of the first planes touched, and return their count."""
    count, first, changed = 0, battle.battalions[battle.agent].first, cache.changed
    if changed == EVERYTHING:
        for index in range(battle.unit_count):
            pieces[index] = index
        return battle.unit_count
    while changed:
        pieces[count] = body_of(battle, battle.units[first + lowest_bit(changed)]).index
        count, changed = count + 1, changed & (changed - 1)
    return count


@kernel
def draw_extra_planes(
    memory: Bytes, rows: Ints, agent: int, cells: Bytes, caches: Bytes, sources: Bytes, drafts: Bytes, pieces: Ints
) -> None:
    """Add to the grids that `caches` describe. `sources` has a row a plane; `drafts` and `pieces` are scratch."""
    for row in rows:
        battle, cache = battle_at(memory, row), grid_cache_at(caches, row)
        first, side = row * battle.width * battle.height, cache.side
        for index in pieces[: _changed_pieces(battle, cache, pieces)]:
            square = cache.pieces[index]
            if square != NOBODY:
                _draw_piece(battle, battle.units[index], cells[first + square], sources, drafts, agent, side)
        for number in range(1, battle.trap_count + 1):
            trap = battle.traps[number]
            if shows_trap(battle, trap, agent, side):
                _draw_trap(battle, trap, cells[first + seen_square(battle, trap.x, trap.y, side)], sources, drafts)
