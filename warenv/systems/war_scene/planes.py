"""The planes of the grid and of the unit table, and what a unit puts in them: a byte a plane."""

from warenv.core.dice import mean_roll
from warenv.core.jit import inner_rule, kernel, rule
from warenv.core.records import U8, Bytes, Ints, Record, clear, field_types, record, viewer
from warenv.core.status import OMNISCIENT, TO_ACT
from warenv.systems.war_scene.actions import BLOCK_SIDE, first_battalion, slot_of
from warenv.systems.war_scene.play.board import as_seen
from warenv.systems.war_scene.play.conditions import armour_class, attack_bonus
from warenv.systems.war_scene.rulebook import MAX_TRAP_TYPES, MELEE, NOBODY, RANGED, Effect
from warenv.systems.war_scene.state import Battle, Phase, Place, Role, TrapState, Unit, battle_at

BONUS_ZERO = 20
"""What the planes of attack bonuses show for +0."""


@record
class Cell(Record):
    """One square of the grid. docs/environment.md describes each plane."""

    difficult: U8
    impassable: U8
    objective: U8
    choice: U8
    trap: U8
    trap_state: U8
    trap_left: U8
    duel: U8

    own: U8
    enemy: U8
    blockade: U8
    slot: U8
    battalion: U8
    acting: U8
    hp: U8
    health: U8
    ac: U8
    speed: U8
    traits: U8
    melee_bonus: U8
    melee_damage: U8
    ranged_bonus: U8
    ranged_damage: U8
    range: U8
    long_range: U8
    special: U8
    feature: U8
    feature_uses: U8
    turns_to_wait: U8
    ready: U8
    moves_left: U8
    actions_left: U8

    stunned: U8
    caught: U8
    afraid: U8
    hidden: U8
    focused: U8
    raging: U8
    blessed: U8
    bonded: U8
    routing: U8

    commander: U8
    commander_hp: U8
    commander_ac: U8
    commander_bonus: U8
    commander_damage: U8
    commander_special: U8

    defending: U8
    rounds_left: U8
    prep_left: U8
    phase: U8
    subject: U8


@record
class UnitRow(Cell):
    x: U8
    y: U8


_FLAGS = "difficult impassable objective duel own enemy blockade caught routing defending"
PLANES = dict.fromkeys(field_types(Cell), 255) | dict.fromkeys(_FLAGS.split(), 1)
PLANES |= {"choice": BLOCK_SIDE**2, "trap": MAX_TRAP_TYPES, "trap_state": len(TrapState) - 1, "phase": len(Phase)}
PLANES |= dict.fromkeys(("special", "feature", "commander_special"), int(max(Effect)))

FIRST_MARK, FIRST_UNIT_PLANE, PLANE_COUNT = list(PLANES).index("choice"), list(PLANES).index("own"), len(PLANES)

cell_at = viewer(Cell)
unit_row_at = viewer(UnitRow)


@rule
def _byte(value: int) -> int:
    return min(max(value, 0), 255)


@rule
def turns_left(battle: Battle, until: int) -> int:
    return _byte(until - battle.clock)


@rule
def is_informed(battle: Battle, agent: int, side: int) -> bool:
    """Whether a side may know what is being asked: the mere question could betray a trap."""
    return battle.order_count > 0 and (agent == OMNISCIENT or battle.side == side)


@rule
def _draw_commanders_turn(battle: Battle, commander: Unit, cell: Cell, informed: bool) -> None:
    cell.ready |= 2 * commander.ready
    cell.acting |= 2 * (informed and battle.actor == commander.index)


@inner_rule
def draw_turn(battle: Battle, unit: Unit, cell: Cell, informed: bool) -> None:
    """All that changes when a unit walks in the open, dashes, waits or finishes."""
    cell.acting, cell.ready = informed and battle.actor == unit.index, unit.ready
    cell.moves_left = _byte(unit.moves_left + unit.free_step)
    cell.actions_left = unit.action_left + 2 * unit.bonus_left + 4 * (unit.rallied_in_round != battle.round)
    cell.speed = _byte(
        unit.stats.speed + unit.stats.momentum * (unit.moved_at >= battle.clock - battle.battalion_count)
    )
    if unit.role == Role.COMMANDER or unit.commander != NOBODY:
        commander = unit if unit.role == Role.COMMANDER else battle.units[unit.commander]
        _draw_commanders_turn(battle, commander, cell, informed)


@rule
def draw_commander(battle: Battle, commander: Unit, cell: Cell, informed: bool) -> None:
    weapons = commander.stats.weapons
    weapon = weapons[MELEE if weapons[MELEE].long_reach > 0 else RANGED]
    cell.commander = 1 + commander.place
    cell.commander_hp, cell.commander_ac = _byte(commander.hp), _byte(armour_class(battle, commander))
    cell.commander_bonus = _byte(weapon.bonus + BONUS_ZERO)
    cell.commander_damage = _byte(int(mean_roll(weapon.damage) + 0.5))
    cell.commander_special = commander.stats.special.effect
    _draw_commanders_turn(battle, commander, cell, informed)
    if commander.place == Place.DUELLING and battle.options.stamina_duels:
        cell.moves_left, cell.speed = commander.wind.dice, commander.wind.most


@inner_rule
def _draw_arms(battle: Battle, unit: Unit, cell: Cell) -> None:
    stats, bonus = unit.stats, attack_bonus(battle, unit)
    melee, ranged = stats.weapons[MELEE], stats.weapons[RANGED]
    if melee.long_reach > 0:
        cell.melee_bonus = _byte(melee.bonus + bonus + BONUS_ZERO)
        cell.melee_damage = _byte(int(mean_roll(melee.damage) + 0.5) + bonus)
    if ranged.long_reach > 0:
        cell.ranged_bonus = _byte(ranged.bonus + bonus + BONUS_ZERO)
        cell.ranged_damage = _byte(int(mean_roll(ranged.damage) + 0.5) + bonus)
        cell.range, cell.long_range = _byte(ranged.reach), _byte(ranged.long_reach)
    magical = (melee.long_reach > 0 and not melee.physical) or (ranged.long_reach > 0 and not ranged.physical)
    cell.traits = (
        stats.flying
        + 2 * melee.charge
        + 4 * melee.push
        + 8 * (stats.momentum > 0)
        + 16 * stats.can_hide
        + 32 * stats.darkvision
        + 64 * magical
    )
    cell.special = 0 if 0 < stats.special.uses <= unit.specials_used else stats.special.effect


@rule
def draw_unit(battle: Battle, unit: Unit, cell: Cell, agent: int, side: int) -> None:
    cell.slot = (slot_of(battle, unit, side) + 1) & 255
    cell.hp, cell.health = _byte(unit.hp), 255 * unit.hp // unit.stats.hp
    cell.ac = _byte(armour_class(battle, unit))
    if unit.role == Role.BLOCKADE:
        cell.blockade = 1
        return
    battalion = battle.battalions[unit.battalion]
    informed = is_informed(battle, agent, side)
    cell.own, cell.enemy = unit.side == side, unit.side != side
    cell.battalion = 1 + unit.battalion - first_battalion(battle, unit.side)
    draw_turn(battle, unit, cell, informed)
    _draw_arms(battle, unit, cell)
    cell.feature, cell.feature_uses = battalion.feature.effect, battalion.feature_uses
    if battle.round > 0:
        wait = battalion.turn_place - battle.battalions[battle.turn].turn_place
        cell.turns_to_wait = wait + battle.battalion_count * (wait < 0)

    cell.stunned, cell.afraid = turns_left(battle, unit.stunned_until), turns_left(battle, unit.afraid_until)
    cell.hidden, cell.focused = turns_left(battle, unit.hidden_until), turns_left(battle, unit.focused_until)
    cell.raging, cell.blessed = turns_left(battle, unit.raging_until), turns_left(battle, unit.blessed_until)
    cell.bonded, cell.caught, cell.routing = turns_left(battle, unit.bonded_until), unit.caught, unit.routing
    cell.defending = unit.side == battle.defender
    if unit.role == Role.COMMANDER:
        draw_commander(battle, unit, cell, informed)
    elif unit.commander != NOBODY:
        draw_commander(battle, battle.units[unit.commander], cell, informed)

    # What concerns the whole battle goes on the side's own units: filling planes would cost more than all the rest.
    if unit.side == side:
        cell.rounds_left = _byte(battle.round_limit - battle.round)
        cell.prep_left = battle.prep_left if side == battle.defender or agent == OMNISCIENT else 0
        if informed and (unit.battalion == battle.agent or agent == OMNISCIENT):
            cell.phase = 1 + battle.phase
            cell.subject = 2 + battle.subject if battle.phase == Phase.SITE else 0


@rule
def side_of(battle: Battle, agent: int) -> int:
    return battle.side if agent == TO_ACT else 0 if agent == OMNISCIENT else battle.battalions[agent].side


@kernel
def draw_unit_tables(memory: Bytes, rows: Ints, agent: int, tables: Bytes, length: int) -> None:
    """`tables` has `length` rows for each battle: the side's own slots, then as many for the enemy's."""
    for row in rows:
        battle = battle_at(memory, row)
        side = side_of(battle, agent)
        clear(tables, row * length, length)
        for index in range(battle.unit_count):
            unit = battle.units[index]
            if unit.place <= Place.DUELLING:
                line = row * length + slot_of(battle, unit, side) + length // 2 * (unit.side != side)
                draw_unit(battle, unit, cell_at(tables, line), agent, side)
                unit_row_at(tables, line).x, unit_row_at(tables, line).y = as_seen(battle, unit.x, unit.y, side)
