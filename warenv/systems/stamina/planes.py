"""The grid, as the agent's side sees it: blue's is turned round. Nothing in this system is secret."""

from typing import Annotated

from warenv.engine.jit import inner_rule, kernel, rule
from warenv.engine.records import U8, Array, Bytes, Ints, Record, clear, record, scratch, viewer
from warenv.game.geometry import as_seen
from warenv.game.kernels import View
from warenv.game.planes import CLIPPED, Bit, Spans, byte
from warenv.game.rosters.records import MAX_MEMBERS, MAX_SIDE
from warenv.game.status import NOBODY
from warenv.systems.stamina.blows import blow_damage, is_left
from warenv.systems.stamina.board import escalation, is_up
from warenv.systems.stamina.state import MELEE, RANGED, Battle, Fighter, Phase, Setup, Stats, battle_at
from warenv.systems.stamina.wind import Grade, fixed_damage


@record
class Cell(Record):
    wall: Bit
    own: U8  # its place in its side, from 1
    enemy: U8
    x: U8
    y: U8
    hp: U8
    ac: U8
    hit_dice: U8
    most_dice: U8
    allowance: U8  # what it may still spend before its next turn
    speed: U8
    moves_left: U8
    group: U8
    acted: Bit
    melee_damage: U8
    melee_bonus: U8
    reach: U8
    ranged_damage: U8
    ranged_bonus: U8
    range: U8
    deflects: Bit
    pack_tactics: Bit
    harm: U8  # the most that an ability which it has left can do
    healing: U8
    prepared: U8
    active: Bit
    attacker: U8  # the damage of its blow, while that waits for a reaction
    asked: U8  # the phase, from 1; this and the next two are on the character to act
    escalation: U8
    rounds_left: U8

    acting: Bit
    kind: U8  # from 1
    long_range: U8
    hit_die: U8
    spell_uses: U8  # this and the next are the uses left; 0 too if there is no limit
    knack_uses: U8
    turn: U8  # bits: it has paid a hit die 1, it has used its bonus ability 2, what it prepared is due 4
    fainted: U8  # how many of its side have fainted
    groups_reached: U8  # by this pass; this and the next two are on the character to act
    fights_left: U8
    fight_rounds_left: U8  # until this fight is broken off, if another follows


@record
class GridCache(Record):
    """What a batch's grid shows."""

    side: int  # from 1, and 0 for a new battle
    count: int
    cells: Annotated[Array[int], MAX_MEMBERS]  # where the characters are drawn


cell_at, _cache_at, _new_cache, _new_view = viewer(Cell), viewer(GridCache), scratch(GridCache), scratch(View)


def spans_of(fielded: list[Stats], setup: Setup) -> Spans:
    """The least and the most that these characters can put in the planes that might overflow."""
    melee, ranged = ([stats.weapons[which] for stats in fielded] for which in (MELEE, RANGED))
    spells, knacks = ([stats.abilities[slot] for stats in fielded] for slot in range(2))
    return {
        "hp": [stats.hp for stats in fielded],
        "melee_damage": [fixed_damage(one.damage, Grade.AVERAGE) for one in melee],
        "melee_bonus": [one.bonus for one in melee],
        "ranged_damage": [fixed_damage(one.damage, Grade.AVERAGE) for one in ranged],
        "ranged_bonus": [one.bonus for one in ranged],
        "range": [one.reach for one in ranged],
        "harm": [fixed_damage(one.amount, Grade.AVERAGE) for one in spells + knacks if not one.heals],
        "healing": [fixed_damage(one.amount, Grade.AVERAGE) for one in spells + knacks if one.heals],
        "attacker": [fixed_damage(one.damage, Grade.MAXIMUM) for one in melee + ranged],
        "rounds_left": [setup.round_limit - 1],
        "long_range": [one.long_reach for one in ranged],
        "spell_uses": [one.uses for one in spells],
        "knack_uses": [one.uses for one in knacks],
        "fight_rounds_left": [setup.series.fight_rounds - 1] * setup.series.rest_count,
    }


@inner_rule
def _draw_fighter(battle: Battle, one: Fighter, cell: Cell, part: int) -> None:
    stats, wind = one.stats, one.wind
    melee, ranged = stats.weapons[MELEE], stats.weapons[RANGED]
    cell.hp, cell.ac, cell.hit_dice, cell.most_dice = byte(one.hp, part), stats.ac, wind.dice + wind.extra, wind.most
    cell.allowance = byte(max(stats.initiative, 1) - wind.spent, part)
    cell.speed = stats.speed
    cell.moves_left = byte(one.moves_left, part)
    cell.group, cell.acted, cell.deflects, cell.pack_tactics = one.group, one.acted, stats.deflects, stats.pack_tactics
    cell.melee_damage, cell.melee_bonus = byte(fixed_damage(melee.damage, Grade.AVERAGE), part), byte(melee.bonus, part)
    cell.ranged_damage = byte(fixed_damage(ranged.damage, Grade.AVERAGE), part)
    cell.ranged_bonus = byte(ranged.bonus, part)
    cell.reach, cell.range, cell.prepared = melee.reach, byte(ranged.reach, part), one.prepared + 1
    harm = healing = 0
    for slot in range(2):
        if is_left(one, slot):
            amount, heals = fixed_damage(stats.abilities[slot].amount, Grade.AVERAGE), stats.abilities[slot].heals
            harm, healing = max(harm, amount * (not heals)), max(healing, amount * heals)
    cell.harm, cell.healing = byte(harm, part), byte(healing, part)
    cell.active = one.index == battle.active and Phase.TURN <= battle.phase < Phase.REST
    if battle.phase == Phase.REACT and one.index == battle.blow.attacker:
        cell.attacker = byte(blow_damage(battle, battle.blow.grade), part)
    if one.index == battle.actor and not battle.result:
        _draw_question(battle, cell, part)


@rule
def _draw_question(battle: Battle, cell: Cell, part: int) -> None:
    cell.acting, cell.asked, cell.escalation = 1, battle.phase + 1, escalation(battle)
    cell.rounds_left, cell.groups_reached = byte(battle.round_limit - battle.round, part), battle.reached + 1
    cell.fights_left = battle.series.rest_count - battle.fight
    if cell.fights_left:
        cell.fight_rounds_left = byte(battle.series.fight_rounds - battle.round + battle.fight_start, part)


@inner_rule
def _draw_reserves(battle: Battle, one: Fighter, cell: Cell, part: int) -> None:
    abilities = one.stats.abilities
    cell.kind = one.kind + 1
    cell.hit_die = one.hit_die
    cell.long_range = byte(one.stats.weapons[RANGED].long_reach, part)
    cell.spell_uses = byte(max(abilities[0].uses - one.used[0], 0), part)
    cell.knack_uses = byte(max(abilities[1].uses - one.used[1], 0), part)
    cell.turn = one.has_paid + 2 * one.bonus_used + 4 * (one.prepared != NOBODY and battle.round >= one.due_round)


@inner_rule
def _count_fainted(battle: Battle, side: int) -> int:
    count = 0
    for one in battle.units[battle.side_start[side] : battle.side_start[side + 1]]:
        count += one.fainted and not one.out
    return count


@rule
def _draw_walls(battle: Battle, side: int, cells: Bytes, first: int, shown: bool) -> None:
    count = battle.width * battle.height
    for square in range(count):
        if battle.terrain[square]:
            cell_at(cells, first + (count - 1 - square if side else square)).wall = shown


@rule
def _draw_fighters(battle: Battle, view: View, cells: Bytes, first: int, cache: GridCache) -> None:
    side, fainted, count = view.side, (_count_fainted(battle, 0), _count_fainted(battle, 1)), 0
    for one in battle.units[: battle.side_start[2]]:
        if is_up(one):
            x, y = as_seen(battle, one.x, one.y, side)
            place = one.index - battle.side_start[one.side]
            cache.cells[count] = MAX_SIDE * (one.side != side) + place if view.as_table else y * battle.width + x
            cell, count = cell_at(cells, first + cache.cells[count]), count + 1
            cell.own, cell.enemy = (one.side == side) * (place + 1), (one.side != side) * (place + 1)
            cell.x, cell.y, cell.fainted = x, y, fainted[one.side]
            _draw_fighter(battle, one, cell, view.part)
            _draw_reserves(battle, one, cell, view.part)
    cache.side, cache.count = side + 1, count


@rule
def draw(battle: Battle, view: View, cells: Bytes, first: int) -> None:
    if not view.as_table:
        _draw_walls(battle, view.side, cells, first, True)
    _draw_fighters(battle, view, cells, first, _new_cache())


@kernel
def update_grids(memory: Bytes, rows: Ints, cells: Bytes, count: int, caches: Bytes) -> None:
    """Redraw only the characters, and the walls when the other side is to act."""
    view = _new_view()
    view.as_table, view.part = False, CLIPPED
    for row in rows:
        battle, cache, first = battle_at(memory, row), _cache_at(caches, row), row * count
        view.side = battle.side
        for place in range(cache.count):
            clear(cells, first + cache.cells[place], 1)
        if cache.side == 0:
            clear(cells, first, count)
        if cache.side != battle.side + 1:
            _draw_walls(battle, 1 - battle.side, cells, first, False)
            _draw_walls(battle, battle.side, cells, first, True)
        _draw_fighters(battle, view, cells, first, cache)
