"""Drawing the planes after the first 52, which only some scenarios have. `layout.py` decides which those are.

A piece and its commander are drawn into drafts, one for each part of their numbers, and planes are picked from those.
"""

from warenv.core.bits import lowest_bit
from warenv.core.jit import kernel, rule
from warenv.core.planes import LOW, byte
from warenv.core.records import U8, Bytes, Ints, clear, record, viewer
from warenv.systems.war_scene.grid import EVERYTHING, Sketch, seen_square, shows_trap, sketch_at
from warenv.systems.war_scene.planes import (
    PLANE_COUNT,
    Cell,
    cell_at,
    draw_duellist,
    draw_trap,
    draw_unit_part,
    is_duelling_from,
)
from warenv.systems.war_scene.play.conditions import body_of
from warenv.systems.war_scene.rulebook import NOBODY
from warenv.systems.war_scene.state import Battle, Phase, Role, Unit, battle_at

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


_draft_at = viewer(Draft)


@rule
def _draft(battle: Battle, unit: Unit, drafts: Bytes, number: int, agent: int, side: int) -> None:
    draft, part, special = _draft_at(drafts, number), number % PARTS, unit.stats.special
    draw_unit_part(battle, unit, cell_at(drafts, number), agent, side, part)
    if unit.role != Role.BLOCKADE:
        draft.kind = byte((1 + unit.kind) * (unit.role == Role.TROOPS), part)
        draft.faction = 1 + battle.battalions[unit.battalion].faction
        draft.special_uses = byte(max(special.uses - unit.specials_used, 0), part)
        draft.special_range = byte(special.long_reach, part)
        draft.hit_dice, draft.most_dice, draft.deflects = unit.wind.dice, unit.wind.most, unit.stats.deflects
        draft.allowance = byte(max(unit.stats.initiative_score, 1) - unit.wind.spent, part)
        draft.blow = (2 + battle.blow_grade) * (battle.phase == Phase.REACT and battle.target == unit.index)


@rule
def _draft_piece(battle: Battle, unit: Unit, drafts: Bytes, parts: int, agent: int, side: int) -> None:
    clear(drafts, 0, 2 * PARTS)
    commander = NOBODY if unit.role == Role.BLOCKADE else battle.battalions[unit.battalion].commander
    away = commander != NOBODY and is_duelling_from(battle.units[commander], unit)
    for part in range(parts):
        _draft(battle, unit, drafts, part, agent, side)
        if away:
            draw_duellist(battle, battle.units[commander], cell_at(drafts, part), agent, side, part)
        if away or (commander != NOBODY and commander in (unit.index + 0, unit.commander + 0)):
            _draft(battle, battle.units[commander], drafts, PARTS + part, agent, side)


@rule
def _changed_pieces(battle: Battle, sketch: Sketch, pieces: Ints) -> int:
    """List those that the last drawing of the first planes touched, and count them."""
    count, first, changed = 0, battle.battalions[battle.agent].first, sketch.changed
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
    memory: Bytes, rows: Ints, agent: int, cells: Bytes, sketches: Bytes, sources: Ints, drafts: Bytes, pieces: Ints
) -> None:
    """Follow a drawing that left `sketches`. `sources` has each plane's draft and field. The last two are for work."""
    parts = 1
    for plane in range(len(sources)):
        parts = max(parts, sources[plane, 0] % PARTS + 1)
    for row in rows:
        battle, sketch = battle_at(memory, row), sketch_at(sketches, row)
        first = row * battle.width * battle.height
        for index in pieces[: _changed_pieces(battle, sketch, pieces)]:
            if sketch.pieces[index] != NOBODY:
                _draft_piece(battle, battle.units[index], drafts, parts, agent, sketch.side)
                for plane in range(len(sources)):
                    drafted = drafts[sources[plane, 0], sources[plane, 1]]
                    cells[first + sketch.pieces[index], PLANE_COUNT + plane] = drafted
        for number in range(1, battle.trap_count + 1):
            trap = battle.traps[number]
            if shows_trap(battle, trap, agent, sketch.side):
                clear(drafts, 0, 2 * PARTS)
                for part in range(parts):
                    draw_trap(battle, trap, cell_at(drafts, part), part)
                square = first + seen_square(battle, trap.x, trap.y, sketch.side)
                for plane in range(len(sources)):
                    cells[square, PLANE_COUNT + plane] |= drafts[sources[plane, 0], sources[plane, 1]]
