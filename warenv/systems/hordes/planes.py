"""The grid, as the agent's side sees it: blue's is turned round. Nothing in this system is secret."""

from typing import Annotated

from warenv.engine.jit import inner_rule, kernel, rule
from warenv.engine.records import I16, U8, Array, Bytes, Ints, Record, clear, record, viewer
from warenv.game.geometry import as_seen
from warenv.game.kernels import View
from warenv.game.planes import CLIPPED, Bit, byte
from warenv.game.status import NOBODY
from warenv.systems.hordes.measures import MAX_ELEMENTS
from warenv.systems.hordes.play.champions import has_champion, may_be_valiant
from warenv.systems.hordes.play.fights import ENSLAVES
from warenv.systems.hordes.play.sequence import champion_to_ask
from warenv.systems.hordes.play.troops import is_general, slot_of, type_of
from warenv.systems.hordes.state import Arrival, Artefact, Battle, Element, Phase, Place, battle_at


@record
class Cell(Record):
    terrain: U8
    x: U8
    y: U8
    own: U8  # its slot, from 1
    enemy: U8
    kind: U8  # its type's place in the rules, from 1
    command: U8
    facing: U8  # from 1, clockwise from straight ahead
    cost: U8
    against_foot: U8
    against_others: U8
    speed: U8
    general: Bit
    champion: U8  # the level, doubled, and 1 if it may still be valiant this bound
    done: Bit
    ones: U8
    die: U8  # of the fight that waits for a champion
    total: U8
    asked: U8  # the phase, from 1, on the element that it is about, or else on the command's general
    moves_left: U8  # in twelfths

    # On a command's general, or without one on its first element.
    pips: U8
    artefacts: U8
    waiting: U8  # a bit for each way of arriving that some element of the command could use
    losses: U8  # this and the next are the side's, in points
    army: U8
    rounds_left: U8

    acting: Bit  # on what is asked about: an element, or a square of the feature that the Horn moves
    aim: U8  # the slot of the target of its spell this bound, from 1
    bound: U8  # bits, for this bound: it has moved 1, charged 2, shot 4, fought 8
    allied: Bit


@record
class GridCache(Record):
    """What a batch's grid shows."""

    side: int  # from 1, or 0 if its terrain is not to be trusted
    count: int
    cells: Annotated[Array[I16], MAX_ELEMENTS]  # the cells that show elements


cell_at, grid_cache_at = viewer(Cell), viewer(GridCache)


@inner_rule
def _shows_command(battle: Battle, one: Element) -> bool:
    general = battle.units[battle.commands[one.command].general]
    if is_general(battle, general) and not general.out:
        return general.index == one.index
    for index in range(one.index):
        if battle.units[index].command == one.command and not battle.units[index].out:
            return False
    return True


@rule
def _draw_command(battle: Battle, one: Element, cell: Cell, part: int) -> None:
    command = battle.commands[one.command]
    cell.general, cell.pips, cell.artefacts = is_general(battle, one), command.pips, command.artefacts
    cell.losses, cell.army = byte(battle.losses[one.side] // 2, part), byte(battle.totals[one.side] // 2, part)
    cell.rounds_left = byte(battle.round_limit - battle.round, part)
    cell.asked |= (battle.phase + 1) * (battle.actor < 0 and battle.agent == one.command and not battle.result)
    for other in battle.units[battle.side_start[one.side] : battle.side_start[one.side + 1]]:
        if other.out and other.command == one.command and other.place != Place.CUT_OFF:
            arrival = type_of(battle, other).arrival
            returns = other.place == Place.WAITING or arrival == Arrival.HORDE
            cell.waiting |= 32 if other.place == Place.ENSORCELLED else returns << arrival


@inner_rule
def _draw_element(battle: Battle, one: Element, side: int, cell: Cell, part: int) -> None:
    kind, slot = type_of(battle, one), slot_of(battle, one, side) + 1
    cell.terrain = battle.terrain[one.y * battle.width + one.x]
    cell.x, cell.y = as_seen(battle, one.x, one.y, side)
    cell.own, cell.enemy, cell.kind = slot * (one.side == side), slot * (one.side != side), one.kind + 1
    cell.command, cell.facing, cell.cost = one.command + 1, 1 + ((one.facing + 2 * side) & 3), kind.cost
    cell.against_foot, cell.against_others, cell.speed = kind.factors[0], kind.factors[1], kind.speeds[0]
    cell.done, cell.ones, cell.allied = one.done, one.ones, one.allied
    cell.bound = one.moved + 2 * one.charged + 4 * one.has_shot + 8 * one.has_fought
    if one.aim != NOBODY:
        cell.aim = slot_of(battle, battle.units[one.aim % ENSLAVES], side) + 1
    if has_champion(battle, one):
        cell.champion = byte(2 * battle.characters[one.character].level + may_be_valiant(battle, one), part)
    for which in range(2 if battle.phase == Phase.VALIANT and not battle.result else 0):
        if battle.fight.elements[which] == one.index:
            cell.die = battle.fight.dice[which]
            cell.total = byte(battle.fight.dice[which] + battle.fight.factors[which], part)
            cell.asked = (battle.phase + 1) * (which == champion_to_ask(battle))
    if battle.phase == Phase.ELEMENT and battle.subject == one.index:
        cell.asked, cell.moves_left = battle.phase + 1, battle.moves_left // 100
    if _shows_command(battle, one):
        _draw_command(battle, one, cell, part)
    cell.acting |= 0 < cell.asked != Phase.HORN + 1


@rule
def _cell_of(battle: Battle, side: int, square: int) -> int:
    return battle.width * battle.height - 1 - square if side else square


@rule
def _draw_terrain(battle: Battle, side: int, cells: Bytes, first: int) -> None:
    count = battle.width * battle.height
    for block in range((count + 7) >> 3):
        any_terrain = 0
        for offset in range(8):
            any_terrain |= battle.terrain[8 * block + offset]
        for square in range(8 * block, min(8 * block + 8, count) if any_terrain else 0):
            cell_at(cells, first + _cell_of(battle, side, square)).terrain = battle.terrain[square]
    if battle.phase == Phase.HORN:
        cell_at(cells, first + _cell_of(battle, side, battle.subject)).acting = 1


@rule
def draw(battle: Battle, view: View, cells: Bytes, first: int) -> None:
    side, as_table, part = view.side, view.as_table, view.part
    if not as_table:
        _draw_terrain(battle, side, cells, first)
    for one in battle.units[: battle.side_start[2]]:
        if not one.out:
            place = slot_of(battle, one, side) if as_table else _cell_of(battle, side, one.y * battle.width + one.x)
            _draw_element(battle, one, side, cell_at(cells, first + place), part)


@rule
def _terrain_stays(battle: Battle) -> bool:
    held = 0
    for number in range(battle.command_count):
        held |= battle.commands[number].artefacts
    return held & (1 << Artefact.HORN | 1 << Artefact.HAMMER) == 0


@rule
def _update_grid(battle: Battle, cells: Bytes, first: int, cache: GridCache) -> None:
    """Redraw only the elements, if the grid has the right terrain."""
    side = battle.side
    if cache.side == side + 1:
        for place in range(cache.count):
            cell = cell_at(cells, first + cache.cells[place])
            terrain = cell.terrain
            clear(cells, first + cache.cells[place], 1)
            cell.terrain = terrain
    else:
        clear(cells, first, battle.width * battle.height)
        _draw_terrain(battle, side, cells, first)
    cache.side, count = (side + 1) * _terrain_stays(battle), 0
    for one in battle.units[: battle.side_start[2]]:
        if not one.out:
            cache.cells[count] = _cell_of(battle, side, one.y * battle.width + one.x)
            _draw_element(battle, one, side, cell_at(cells, first + cache.cells[count]), CLIPPED)
            count += 1
    cache.count = count


@kernel
def update_grids(memory: Bytes, rows: Ints, cells: Bytes, count: int, caches: Bytes) -> None:
    for row in rows:
        _update_grid(battle_at(memory, row), cells, row * count, grid_cache_at(caches, row))
