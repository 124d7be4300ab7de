"""The grid: the map, and under it a row of each side's armies. The enemy's secret answers are not in it."""

from warenv.engine.jit import rule
from warenv.engine.records import U8, Bytes, Record, record, viewer
from warenv.game.kernels import View
from warenv.game.planes import Bit, byte
from warenv.game.rosters.records import MAX_SIDE
from warenv.systems.army_clash.armies import clash_quality, faces_of, known_count
from warenv.systems.army_clash.state import Army, Battle, Terrain


@record
class Cell(Record):
    # These are drawn on a hex.
    land: Bit
    sea: Bit
    peaks: Bit
    objective: Bit
    own_dice: U8  # the sizes of the armies there, and 1 for each
    enemy_dice: U8
    to_act: Bit  # in the army's place too

    # These are drawn in an army's place under the map.
    x: U8  # from 1
    y: U8
    level: U8
    size: U8
    ready: U8
    faces: U8
    clash_faces: U8  # after wants, weakness, fatigue and spent dice
    terrains: U8
    fatigued: Bit
    settled: Bit
    moved: Bit
    in_clash: Bit
    edge: U8  # from 2
    wins: U8
    losses: U8
    tactics_low: U8  # a bit for each that it knows
    tactics_middle: U8
    tactics_high: U8
    answer: U8  # own armies only: 1 more than its secret order, duel or dice
    picks_low: U8  # own armies only
    picks_middle: U8
    picks_high: U8
    granted: U8  # own armies only
    phase: U8  # on the army to act
    turns_left: U8

    acting: Bit  # on the hex of the army to act
    kind: U8  # from 1; this and the rest are in an army's place
    weak_to: U8  # a bit for each enemy army that has something it is weak to
    home_x: U8  # where it withdraws towards, from 1
    home_y: U8


cell_at = viewer(Cell)


@rule
def _draw_army(battle: Battle, army: Army, is_open: bool, cell: Cell, part: int) -> None:
    cell.x, cell.y, cell.level, cell.size, cell.ready = army.x + 1, army.y + 1, army.stats.level, army.size, army.ready
    cell.faces, cell.clash_faces = faces_of(army.quality), faces_of(clash_quality(battle, army, army.x, army.y))
    cell.terrains = army.stats.terrains
    cell.fatigued = army.fatigued
    cell.settled = army.settled
    cell.moved = army.moved
    cell.in_clash = army.in_clash
    cell.edge = 2 + army.edge
    cell.wins = byte(army.wins, part)
    cell.losses = byte(army.losses, part)
    known, cell.turns_left = 0, byte(battle.round_limit - battle.round, part)
    for place in range(known_count(army)):
        known |= 1 << int(army.stats.tactics[place])
    cell.tactics_low, cell.tactics_middle, cell.tactics_high = known & 255, (known >> 8) & 255, known >> 16
    cell.kind, cell.home_x, cell.home_y = army.kind + 1, army.home.x + 1, army.home.y + 1
    first = battle.side_start[1 - army.side]
    for index in range(first, battle.side_start[2 - army.side]):
        cell.weak_to |= int(battle.units[index].stats.tags & army.stats.weakness != 0) << (index - first)
    if is_open:
        cell.answer = (army.asked and army.answered) * (1 + army.plan + army.duels + army.commit)
        cell.picks_low, cell.picks_middle, cell.picks_high = army.picks & 255, (army.picks >> 8) & 255, army.picks >> 16
        cell.granted = byte(army.granted, part)
        if army.index == battle.actor and not battle.result:
            cell.to_act, cell.phase = 1, 1 + battle.phase


@rule
def draw(battle: Battle, view: View, cells: Bytes, first: int) -> None:
    field, side, sees_all, as_table, part = battle.field, view.side, view.sees_all, view.as_table, view.part
    width = MAX_SIDE if as_table else max(field.width, MAX_SIDE)
    for y in range(0 if as_table else field.height):
        for x in range(field.width):
            cell, terrain = cell_at(cells, first + y * width + x), field.terrain[y * field.width + x]
            cell.land, cell.sea = terrain % 2 == 0, terrain == Terrain.SEA or terrain == Terrain.SHORE
            cell.peaks = terrain == Terrain.PEAKS
    for place in range(0 if as_table else field.objective_count):
        cell_at(cells, first + field.objectives[place].y * width + field.objectives[place].x).objective = 1
    for army in battle.units[: battle.side_start[2]]:
        if not army.out:
            row = (army.side != side) + (0 if as_table else field.height)
            listed = cell_at(cells, first + row * width + army.index - battle.side_start[army.side])
            _draw_army(battle, army, sees_all or army.side == side, listed, part)
            if not as_table:
                cell = cell_at(cells, first + army.y * width + army.x)
                cell.own_dice += (army.side == side) * (army.size + 1)
                cell.enemy_dice += (army.side != side) * (army.size + 1)
                cell.to_act = cell.acting = cell.to_act | listed.to_act
