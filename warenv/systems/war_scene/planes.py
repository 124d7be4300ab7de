"""The planes of the grid and of the unit table, and what a unit puts in them: a byte a plane."""

from warenv.engine.dice import mean_roll
from warenv.engine.jit import inner_rule, kernel, rule
from warenv.engine.records import U8, Bytes, Ints, Record, clear, field_types, record, viewer
from warenv.game.geometry import as_seen
from warenv.game.planes import CLIPPED, byte
from warenv.game.status import NOBODY, OMNISCIENT, TO_ACT
from warenv.systems.war_scene.actions import BLOCK_SIDE, first_battalion, slot_of
from warenv.systems.war_scene.play.conditions import armour_class, attack_bonus
from warenv.systems.war_scene.rulebook import MAX_TRAP_TYPES, MELEE, RANGED, Effect, Weapon
from warenv.systems.war_scene.state import Battle, Phase, Place, Role, Trap, TrapState, Unit, battle_at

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


@inner_rule
def _turns_left(battle: Battle, until: int, part: int) -> int:
    return byte(max(until - battle.clock, 0), part)


@inner_rule
def shown_damage(weapon: Weapon) -> int:
    return int(mean_roll(weapon.damage) + 0.5)


@rule
def draw_trap(battle: Battle, trap: Trap, cell: Cell, part: int) -> None:
    cell.trap, cell.trap_state = 1 + trap.kind, 1 + trap.state
    is_active = trap.state == TrapState.ACTIVE
    cell.trap_left = _turns_left(battle, trap.until, part) if is_active else byte(trap.charges, part)


@rule
def is_informed(battle: Battle, agent: int, side: int) -> bool:
    """Whether a side may know what is being asked: the mere question could betray a trap."""
    return battle.order_count > 0 and (agent == OMNISCIENT or battle.side == side)


@inner_rule
def _special_left(unit: Unit) -> int:
    return 0 if 0 < unit.stats.special.uses <= unit.specials_used else unit.stats.special.effect


@rule
def _draw_commanders_turn(battle: Battle, commander: Unit, cell: Cell, informed: bool) -> None:
    cell.ready |= 2 * commander.ready
    cell.acting |= 2 * (informed and battle.actor == commander.index)


@inner_rule
def draw_turn(battle: Battle, unit: Unit, cell: Cell, informed: bool, part: int) -> None:
    """Draw the planes that change when a unit walks in the open, dashes, waits or finishes."""
    cell.acting, cell.ready = informed and battle.actor == unit.index, unit.ready
    cell.moves_left = byte(unit.moves_left + unit.free_step, part)
    cell.actions_left = unit.action_left + 2 * unit.bonus_left + 4 * (unit.rallied_in_round != battle.round)
    is_rolling = unit.moved_at >= battle.clock - battle.battalion_count
    cell.speed = byte(unit.stats.speed + unit.stats.momentum * is_rolling, part)
    if unit.role == Role.COMMANDER or unit.commander != NOBODY:
        commander = unit if unit.role == Role.COMMANDER else battle.units[unit.commander]
        _draw_commanders_turn(battle, commander, cell, informed)


@rule
def _draw_commander(battle: Battle, commander: Unit, cell: Cell, informed: bool, part: int) -> None:
    weapons, bonus = commander.stats.weapons, attack_bonus(battle, commander)
    weapon = weapons[MELEE if weapons[MELEE].long_reach > 0 else RANGED]
    cell.commander = 1 + commander.place
    cell.commander_hp, cell.commander_ac = byte(commander.hp, part), byte(armour_class(battle, commander), part)
    if weapon.long_reach > 0:
        cell.commander_bonus = byte(weapon.bonus + bonus + BONUS_ZERO, part)
        cell.commander_damage = byte(shown_damage(weapon) + bonus, part)
    cell.commander_special = _special_left(commander)
    _draw_commanders_turn(battle, commander, cell, informed)


@rule
def is_duelling_from(commander: Unit, unit: Unit) -> bool:
    """Whether a commander has left this unit for a duel, and so is shown on its square."""
    return commander.place == Place.DUELLING and commander.host == unit.index and unit.place == Place.FIELD


@rule
def draw_duellist(battle: Battle, commander: Unit, cell: Cell, agent: int, side: int, part: int) -> None:
    """Add a duellist to the cell of the unit that he left. While a duel asks for targets, `slot` is his."""
    _draw_commander(battle, commander, cell, is_informed(battle, agent, side), part)
    if battle.phase == Phase.DUEL or battle.phase == Phase.REACT:
        cell.subject, cell.slot = cell.slot, byte(slot_of(battle, commander, side) + 1, part)


@inner_rule
def _draw_arms(battle: Battle, unit: Unit, cell: Cell, part: int) -> None:
    stats, bonus = unit.stats, attack_bonus(battle, unit)
    melee, ranged = stats.weapons[MELEE], stats.weapons[RANGED]
    if melee.long_reach > 0:
        cell.melee_bonus = byte(melee.bonus + bonus + BONUS_ZERO, part)
        cell.melee_damage = byte(shown_damage(melee) + bonus, part)
    if ranged.long_reach > 0:
        cell.ranged_bonus = byte(ranged.bonus + bonus + BONUS_ZERO, part)
        cell.ranged_damage = byte(shown_damage(ranged) + bonus, part)
        cell.range, cell.long_range = byte(ranged.reach, part), byte(ranged.long_reach, part)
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
    cell.special = _special_left(unit)


@inner_rule
def _draw_conditions(battle: Battle, unit: Unit, cell: Cell, part: int) -> None:
    cell.stunned = _turns_left(battle, unit.stunned_until, part)
    cell.afraid = _turns_left(battle, unit.afraid_until, part)
    cell.hidden = _turns_left(battle, unit.hidden_until, part)
    cell.focused = _turns_left(battle, unit.focused_until, part)
    cell.raging = _turns_left(battle, unit.raging_until, part)
    cell.blessed = _turns_left(battle, unit.blessed_until, part)
    cell.bonded = _turns_left(battle, unit.bonded_until, part)
    cell.caught, cell.routing = unit.caught, unit.routing


@inner_rule
def draw_unit_part(battle: Battle, unit: Unit, cell: Cell, agent: int, side: int, part: int) -> None:
    """Draw a piece into a cell of zeros, with this part of each number that can overflow a byte."""
    cell.slot = byte(slot_of(battle, unit, side) + 1, part)
    cell.hp, cell.health = byte(unit.hp, part), 255 * unit.hp // unit.stats.hp
    cell.ac = byte(armour_class(battle, unit), part)
    if unit.role == Role.BLOCKADE:
        cell.blockade = 1
        return
    battalion = battle.battalions[unit.battalion]
    informed = is_informed(battle, agent, side)
    cell.own, cell.enemy = unit.side == side, unit.side != side
    cell.battalion = 1 + unit.battalion - first_battalion(battle, unit.side)
    draw_turn(battle, unit, cell, informed, part)
    _draw_arms(battle, unit, cell, part)
    cell.feature, cell.feature_uses = battalion.feature.effect, battalion.feature_uses
    if battle.round > 0:
        wait = battalion.turn_place - battle.battalions[battle.turn].turn_place
        cell.turns_to_wait = wait + battle.battalion_count * (wait < 0)

    _draw_conditions(battle, unit, cell, part)
    cell.defending = unit.side == battle.defender
    if unit.role == Role.COMMANDER:
        _draw_commander(battle, unit, cell, informed, part)
        if unit.place == Place.DUELLING and battle.options.stamina_duels:
            cell.moves_left, cell.speed = byte(unit.wind.dice, part), byte(unit.wind.most, part)
    elif unit.commander != NOBODY:
        _draw_commander(battle, battle.units[unit.commander], cell, informed, part)

    # What concerns the whole battle goes on the side's own units: filling planes would cost more than all the rest.
    if unit.side == side:
        cell.rounds_left = byte(battle.round_limit - battle.round, part)
        cell.prep_left = battle.prep_left if side == battle.defender or agent == OMNISCIENT else 0
        if informed and (unit.battalion == battle.agent or agent == OMNISCIENT):
            cell.phase = 1 + battle.phase
            cell.subject = byte(2 + battle.subject, part) if battle.phase == Phase.SITE else 0


@rule
def draw_unit(battle: Battle, unit: Unit, cell: Cell, agent: int, side: int) -> None:
    draw_unit_part(battle, unit, cell, agent, side, CLIPPED)


@rule
def side_of(battle: Battle, agent: int) -> int:
    return battle.side if agent == TO_ACT else 0 if agent == OMNISCIENT else battle.battalions[agent].side


@kernel
def draw_unit_tables(memory: Bytes, rows: Ints, agent: int, tables: Bytes, length: int) -> None:
    """Fill `length` rows of `tables` for each battle: the side's own slots, then as many for the enemy's."""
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
