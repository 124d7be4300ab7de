"""What an agent sees: the grid, which has a row of characters for each side, and the features of its choices."""

from warenv.engine.jit import rule
from warenv.engine.records import U8, Bytes, Floats, Record, record, viewer
from warenv.game.kernels import View
from warenv.game.planes import Bit, byte
from warenv.game.rosters.records import ABSENT, MAX_SIDE
from warenv.systems.demon_lord.play import can_cast, choice_meant
from warenv.systems.demon_lord.state import Battle, Character, Choice
from warenv.systems.demon_lord.tables import advantages, antic_boons, command_boons, modifier_for, uses_magic

ZERO = 100
"""What a plane that can be negative shows for 0."""


@record
class Cell(Record):
    present: Bit
    to_act: Bit
    has_chosen: Bit
    choice: U8
    attack: U8
    magic: U8
    will: U8
    health_left: U8
    soak: U8
    castings_left: U8
    military: Bit
    insanity: U8
    own_boons: U8
    army_boons: U8
    army_commanded: Bit
    days_left: U8

    acting: Bit
    declared: U8  # the choice that the scenario makes for it, from 1
    fate: U8  # its latest, from 1, even if it is out
    advantages: U8  # its army's, in each day's order of battle
    army_status: U8  # from 1


@record
class OrderFeatures(Record):
    is_duty: float
    is_command: float
    is_heroics: float
    is_cowardice: float
    is_magic: float
    army_boons: float  # on average
    helps: float  # the chance of a boon for the army
    hurts: float
    own_boons: float
    fate_modifier: float
    peril: float  # mean banes on its fate, by the days that are left
    spends: float  # a casting that a later day could use
    preempts: float  # boons that a later friend could have had by commanding


@record
class Forces(Record):
    boons: float
    has_boon: float
    has_bane: float
    commanded: float
    to_choose: float
    officers_to_choose: float
    casters_to_choose: float
    characters: float


@record
class Summary(Record):
    days_left: float
    health: float
    castings: float
    own: Forces
    enemy: Forces


cell_at, order_at = viewer(Cell), viewer(OrderFeatures)


@rule
def draw(battle: Battle, view: View, cells: Bytes, first: int) -> None:
    side, part = view.side, view.part
    red, blue = battle.armies[0].ratings, battle.armies[1].ratings
    edges = advantages(battle.options, red, blue), advantages(battle.options, blue, red)
    for one in battle.units[: battle.side_start[2]]:
        cell = cell_at(cells, first + MAX_SIDE * (one.side != side) + one.index - battle.side_start[one.side])
        army, stats = battle.armies[one.side], one.stats
        cell.army_boons, cell.army_commanded = byte(ZERO + army.boons, part), army.has_commander
        cell.days_left = byte(battle.round_limit - battle.round, part)
        cell.advantages = edges[one.side]
        cell.army_status, cell.fate = 1 + army.status, (1 + one.fate) * (one.kind != ABSENT)
        cell.acting = one.index == battle.actor and not battle.result
        if not one.out:
            cell.declared = 1 + stats.declared
            cell.present, cell.to_act = 1, cell.acting
            cell.has_chosen, cell.choice, cell.own_boons = one.has_chosen, one.choice * one.has_chosen, ZERO + one.boons
            cell.attack, cell.magic, cell.will = ZERO + stats.attack, ZERO + stats.magic, ZERO + stats.will
            cell.health_left = byte(stats.health - one.damage, part)
            cell.soak = stats.soak
            cell.insanity = byte(one.insanity, part)
            cell.castings_left, cell.military = stats.castings - one.castings_used, stats.military


@rule
def _summarise(battle: Battle, side: int, forces: Forces) -> None:
    army = battle.armies[side]
    forces.boons, forces.has_boon, forces.has_bane = army.boons / 3, army.boons > 0, army.boons < 0
    forces.commanded = army.has_commander
    for one in battle.units[battle.side_start[side] : battle.side_start[side + 1]]:
        forces.characters += 0.3 * (not one.out)
        if not (one.out or one.has_chosen or one.index == battle.actor):
            forces.to_choose += 0.5
            forces.officers_to_choose += one.stats.military and not army.has_commander
            forces.casters_to_choose += can_cast(one)


@rule
def _describe(battle: Battle, character: Character, choice: int, summary: Summary, row: OrderFeatures) -> None:
    stats, has_commander = character.stats, battle.armies[character.side].has_commander
    row.is_duty, row.is_command, row.is_magic = choice == Choice.DUTY, choice == Choice.COMMAND, uses_magic(choice)
    row.is_cowardice, row.is_heroics = choice >= Choice.COWARDICE, Choice.HEROICS <= choice < Choice.COWARDICE
    row.fate_modifier = 0.25 * modifier_for(stats, choice)
    if choice == Choice.COMMAND:
        row.army_boons = command_boons(battle.options, stats, has_commander)
        row.helps, row.preempts = row.army_boons > 0, summary.own.officers_to_choose > 0
    for face in range(1, 21 if choice >= Choice.HEROICS else 0):
        army, own = antic_boons(battle.options, choice, face + modifier_for(stats, choice))
        row.army_boons, row.own_boons = row.army_boons + army / 20, row.own_boons + own / 20
        row.helps, row.hurts = row.helps + (army > 0) / 20, row.hurts + (army < 0) / 20
    days_left = min(battle.round_limit - battle.round, 3)
    row.peril = max(-row.own_boons, 0.0) * days_left / 3
    row.spends = uses_magic(choice) and stats.castings - character.castings_used <= days_left


@rule
def describe(battle: Battle, orders: Floats, summary: Summary) -> None:
    character = battle.units[battle.actor]
    summary.days_left = min(battle.round_limit - battle.round, 6) / 3
    summary.health = 1 - character.damage / max(character.stats.health, 1)
    summary.castings = min(character.stats.castings - character.castings_used, 6) / 3
    _summarise(battle, battle.side, summary.own)
    _summarise(battle, 1 - battle.side, summary.enemy)
    for line in range(battle.playable_count):
        _describe(battle, character, choice_meant(character, battle.orders[line]), summary, order_at(orders, line))
