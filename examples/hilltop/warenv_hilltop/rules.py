"""The state of a battle, and the rules that change it."""

from enum import IntEnum
from typing import Annotated

import warenv.plugin as wp

MAX_SIDE, MAX_BANDS = 16, 16
OPEN, HILL, ROCK = range(3)

# Action 0, PASS, is to brace. Each of the others is a step or a charge to one of the eight squares around.
DX = (0, 0, 1, 1, 1, 0, -1, -1, -1)
DY = (0, -1, -1, 0, 1, 1, 1, 0, -1)


class EventKind(IntEnum):
    BRACE = 0
    MOVE = 1
    CHARGE = 2


@wp.record
class Band(wp.Record):
    side: Annotated[int, wp.STATIC]
    x: Annotated[int, wp.Below(lambda battle: battle.field.width)]
    y: Annotated[int, wp.Below(lambda battle: battle.field.height)]
    figures: Annotated[int, wp.Below(lambda battle: battle.field.figures + 1)]
    braced: bool


@wp.record
class Field(wp.Record):
    """All that stays the same throughout a battle."""

    width: int
    height: int
    ground: Annotated[wp.Array[wp.U8], MAX_SIDE * MAX_SIDE]
    reds: int  # the number of red's bands, which come before blue's
    count: int
    figures: int
    hit_on: int
    brace: int
    flank: int


@wp.record
class Setup(wp.BaseSetup):
    field: Field
    bands: Annotated[wp.Array[Band], MAX_BANDS]


@wp.record
class Battle(wp.Status):
    field: Annotated[Field, wp.STATIC]
    bands: Annotated[wp.Array[Band], MAX_BANDS, wp.Length(lambda battle: battle.field.count)]
    active: Annotated[int, wp.Below(lambda battle: battle.field.count)]


@wp.record
class Cell(wp.Record):
    """The planes of the observation, for one square."""

    hill: wp.Bit
    rock: wp.Bit
    own_figures: wp.U8
    enemy_figures: wp.U8
    braced: wp.Bit
    active: wp.Bit
    rounds_left: wp.U8


cell_at = wp.viewer(Cell)


@wp.rule
def ground_at(battle: Battle, x: int, y: int) -> int:
    field = battle.field
    return field.ground[y * field.width + x] if 0 <= x < field.width and 0 <= y < field.height else ROCK


@wp.rule
def band_at(battle: Battle, x: int, y: int) -> int:
    for index in range(battle.field.count):
        band = battle.bands[index]
        if band.figures and band.x == x and band.y == y:
            return index
    return wp.NOBODY


@wp.rule
def figures_beside(battle: Battle, side: int, x: int, y: int) -> int:
    total = 0
    for index in range(battle.field.count):
        band = battle.bands[index]
        if band.side == side and max(abs(band.x - x), abs(band.y - y)) == 1:
            total += band.figures
    return total


@wp.rule
def roll_needed(battle: Battle, band: Band, target: Band) -> int:
    """A 1 always misses, and a 6 always hits."""
    field, flanked = battle.field, figures_beside(battle, band.side, target.x, target.y) > band.figures
    return min(max(field.hit_on + field.brace * target.braced - field.flank * flanked, 2), 6)


@wp.rule
def hill_lead(battle: Battle) -> int:
    """How many more hills red holds than blue."""
    lead = 0
    for index in range(battle.field.count):
        band = battle.bands[index]
        if band.figures and ground_at(battle, band.x, band.y) == HILL:
            lead += 1 - 2 * band.side
    return lead


@wp.rule
def count_strength(battle: Battle) -> None:
    field = battle.field
    for side in range(2):
        figures, bands = 0, field.count - field.reds if side else field.reds
        for index in range(side * field.reds, side * field.reds + bands):
            figures += battle.bands[index].figures
        battle.strength[side] = figures / (bands * field.figures)


@wp.rule
def list_orders(battle: Battle) -> None:
    band = battle.bands[battle.active]
    wp.ask(battle, band.side, band.side, battle.active)
    for action in range(1, len(DX)):
        x, y = band.x + DX[action], band.y + DY[action]
        other = band_at(battle, x, y)
        if ground_at(battle, x, y) != ROCK and (other == wp.NOBODY or battle.bands[other].side != band.side):
            wp.allow(battle, action)


@wp.rule
def begin(battle: Battle, setup: Setup) -> None:
    battle.field = setup.field
    for index in range(setup.field.count):
        battle.bands[index] = setup.bands[index]
    battle.round, battle.first_side = 1, wp.below(battle.dice, 2)
    battle.active = battle.first_side * battle.field.reds
    count_strength(battle)
    list_orders(battle)


@wp.rule
def charge(battle: Battle, index: int) -> None:
    band, target = battle.bands[battle.active], battle.bands[index]
    needed, hits = roll_needed(battle, band, target), 0
    for _ in range(band.figures):
        hits += wp.roll_die(battle.dice, 6) >= needed
    target.figures = max(target.figures - hits, 0)
    wp.note(battle, EventKind.CHARGE, battle.active, index, hits, band.figures, needed)
    count_strength(battle)


@wp.rule
def ending(battle: Battle) -> wp.Ending:
    if min(battle.strength[0], battle.strength[1]) == 0:
        return wp.Ending.DEFEAT
    if hill_lead(battle):
        return wp.Ending.OBJECTIVES
    return wp.Ending.TIME if battle.strength[0] == battle.strength[1] else wp.Ending.FEWER_LOSSES


@wp.rule
def judge(battle: Battle) -> None:
    lead = hill_lead(battle) if ending(battle) == wp.Ending.OBJECTIVES else battle.strength[0] - battle.strength[1]
    wp.finish(battle, wp.NO_WINNER if lead == 0 else 0 if lead > 0 else 1)


@wp.rule
def play_on(battle: Battle) -> None:
    """Ask for the order of the next band that has figures left, or end the battle."""
    while min(battle.strength[0], battle.strength[1]) > 0:
        battle.active = (battle.active + 1) % battle.field.count
        if battle.active == battle.first_side * battle.field.reds:
            if battle.round == battle.round_limit:
                break
            battle.round += 1
        if battle.bands[battle.active].figures:
            battle.clock += battle.bands[battle.active].side != battle.side
            list_orders(battle)
            return
    judge(battle)


@wp.rule
def give_order(battle: Battle, action: int) -> None:
    band = battle.bands[battle.active]
    band.braced = action == wp.PASS
    x, y = band.x + DX[action], band.y + DY[action]
    if band.braced:
        wp.note(battle, EventKind.BRACE, battle.active, wp.NOBODY, 0, 0, 0)
    elif band_at(battle, x, y) != wp.NOBODY:
        charge(battle, band_at(battle, x, y))
    if band_at(battle, x, y) == wp.NOBODY:
        band.x, band.y = x, y
        wp.note(battle, EventKind.MOVE, battle.active, wp.NOBODY, x, y, 0)
    play_on(battle)


@wp.rule
def draw(battle: Battle, view: wp.View, cells: wp.Bytes, first: int) -> None:
    field = battle.field
    for square in range(field.width * field.height):
        cell = cell_at(cells, first + square)
        cell.hill, cell.rock = field.ground[square] == HILL, field.ground[square] == ROCK
        cell.rounds_left = min(battle.round_limit - battle.round, 255)
    for index in range(field.count):
        band = battle.bands[index]
        if band.figures:
            cell = cell_at(cells, first + band.y * field.width + band.x)
            cell.own_figures = band.figures * (band.side == view.side)
            cell.enemy_figures = band.figures * (band.side != view.side)
            cell.braced, cell.active = band.braced, index == battle.active


KERNELS = wp.Kernels(Battle, Setup, Cell, begin, give_order, draw, ending)
