"""The grid, as the agent's side sees it: blue's is turned round. Nothing in this system is secret."""

from warenv.core.jit import rule
from warenv.core.records import U8, Bytes, Record, record, viewer
from warenv.systems.kit.records import MAX_SIDE, byte
from warenv.systems.stamina.blows import blow_damage, is_left
from warenv.systems.stamina.board import escalation, is_up
from warenv.systems.stamina.state import MELEE, RANGED, Battle, Fighter, Phase
from warenv.systems.stamina.wind import Grade, fixed_damage


@record
class Cell(Record):
    wall: U8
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
    acted: U8
    melee_damage: U8
    melee_bonus: U8
    reach: U8
    ranged_damage: U8
    ranged_bonus: U8
    range: U8
    deflects: U8
    pack_tactics: U8
    harm: U8  # the most that an ability which it has left can do
    healing: U8
    prepared: U8
    active: U8
    attacker: U8  # the damage of its blow, while that waits for a reaction
    asked: U8  # the phase, from 1; this and the next two are on the character to act
    escalation: U8
    rounds_left: U8


cell_at = viewer(Cell)


@rule
def _draw_fighter(battle: Battle, one: Fighter, cell: Cell) -> None:
    stats, wind = one.stats, one.wind
    melee, ranged = stats.weapons[MELEE], stats.weapons[RANGED]
    cell.hp, cell.ac, cell.hit_dice, cell.most_dice = byte(one.hp), stats.ac, wind.dice + wind.extra, wind.most
    cell.allowance, cell.speed, cell.moves_left = (
        byte(max(stats.initiative, 1) - wind.spent),
        stats.speed,
        byte(one.moves_left),
    )
    cell.group, cell.acted, cell.deflects, cell.pack_tactics = one.group, one.acted, stats.deflects, stats.pack_tactics
    cell.melee_damage, cell.melee_bonus = byte(fixed_damage(melee.damage, Grade.AVERAGE)), byte(melee.bonus)
    cell.ranged_damage, cell.ranged_bonus = byte(fixed_damage(ranged.damage, Grade.AVERAGE)), byte(ranged.bonus)
    cell.reach, cell.range, cell.prepared = melee.reach, byte(ranged.reach), one.prepared + 1
    for slot in range(2):
        if is_left(one, slot):
            amount, heals = byte(fixed_damage(stats.abilities[slot].amount, Grade.AVERAGE)), stats.abilities[slot].heals
            cell.harm, cell.healing = max(cell.harm, amount * (not heals)), max(cell.healing, amount * heals)
    cell.active = one.index == battle.active and Phase.TURN <= battle.phase < Phase.REST
    if battle.phase == Phase.REACT and one.index == battle.blow.attacker:
        cell.attacker = byte(blow_damage(battle, battle.blow.grade))
    if one.index == battle.actor and not battle.result:
        cell.asked, cell.escalation = battle.phase + 1, escalation(battle)
        cell.rounds_left = byte(battle.round_limit - battle.round)


@rule
def draw(battle: Battle, side: int, cells: Bytes, first: int, as_table: bool) -> None:
    count = battle.width * battle.height
    for square in range(0 if as_table else count):
        if battle.terrain[square]:
            cell_at(cells, first + (count - 1 - square if side else square)).wall = 1
    for index in range(battle.side_start[2]):
        one = battle.units[index]
        if is_up(one):
            x, y = (battle.width - 1 - one.x, battle.height - 1 - one.y) if side else (one.x + 0, one.y + 0)
            place = index - battle.side_start[one.side]
            cell = cell_at(cells, first + (MAX_SIDE * (one.side != side) + place if as_table else y * battle.width + x))
            cell.own, cell.enemy, cell.x, cell.y = (
                (one.side == side) * (place + 1),
                (one.side != side) * (place + 1),
                x,
                y,
            )
            _draw_fighter(battle, one, cell)
