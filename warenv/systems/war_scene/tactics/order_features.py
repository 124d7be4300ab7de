"""A row of features for each playable order, and a summary of the position, from what the side to act may know."""

from warenv.engine.jit import inner_rule, rule
from warenv.engine.records import Floats, clear, field_names
from warenv.game.geometry import as_seen, facing, neighbour
from warenv.game.status import NOBODY
from warenv.systems.war_scene.actions import Order, attack_target, kind_of, move_square, special_target, strike_target
from warenv.systems.war_scene.play.attacks import weapon_for
from warenv.systems.war_scene.play.board import new_area, occupant_beside
from warenv.systems.war_scene.play.conditions import body_of, is_standing
from warenv.systems.war_scene.play.far_squares import find_cell, may_choose
from warenv.systems.war_scene.play.movement import may_move
from warenv.systems.war_scene.play.odds import forecast
from warenv.systems.war_scene.play.preparation import BLOCKADE
from warenv.systems.war_scene.play.reach import bit_of, cost_of, spread
from warenv.systems.war_scene.play.stamina_duels import blow_damage, toll
from warenv.systems.war_scene.state import Battle, Phase, Place, Role, Unit
from warenv.systems.war_scene.tactics import abilities, fieldworks
from warenv.systems.war_scene.tactics.footing import add_square, judge_squares, read_footing
from warenv.systems.war_scene.tactics.fronts import summarise_fronts
from warenv.systems.war_scene.tactics.outlook import Outlook, attack_merit, describe_damage, describe_foe, survey_enemy
from warenv.systems.war_scene.tactics.rows import Footing, OrderFeatures, Summary, footing_at, order_at, summary_at
from warenv.systems.war_scene.tactics.summary import summarise_sides, summarise_unit

_FOOTING_COLUMNS = len(field_names(Footing))


@rule
def _describe_attack(battle: Battle, unit: Unit, target: Unit, own_turn: bool, row: OrderFeatures) -> None:
    row.is_attack = 1.0
    row.chance, damage = forecast(battle, unit, weapon_for(battle, unit, target, own_turn), target)
    if target.role != Role.BLOCKADE:
        describe_damage(battle, target, damage, row)
        return
    # Breaking a blockade is worth something only for the cover that it takes from enemies.
    sheltered = 0
    for direction in range(8):
        index = occupant_beside(battle, target.x, target.y, direction, 0)
        if index != NOBODY and is_standing(battle.units[index]):
            sheltered += 1 if battle.units[index].side != unit.side else -1
    row.benefit = min(damage / target.hp, 1.0) * (sheltered - 0.1)


@inner_rule
def _describe_step(
    battle: Battle, unit: Unit, outlook: Outlook, place: int, here: Floats, orders: Floats, line: int
) -> None:
    """Describe the change of footing in going to a judged square, and the attack that would then be left."""
    squares, row = outlook.squares, order_at(orders, line)
    read_footing(battle, unit, outlook, place, footing_at(orders, line))
    for column in range(_FOOTING_COLUMNS):
        orders[line, column] -= here[0, column]
    if squares.merit[place] > 0 and (unit.action_left or battle.phase != Phase.UNIT):
        foe = outlook.foes[int(squares.target[place])]
        describe_damage(battle, battle.units[foe.index], squares.damage[place], row)
        describe_foe(battle, foe, row)


@rule
def _describe_far_square(
    battle: Battle, outlook: Outlook, x: int, y: int, here: Floats, orders: Floats, line: int
) -> float:
    """Fill the row, and return the merit by which one square stands for its cell."""
    clear(orders, line, 1)
    row = order_at(orders, line)
    if battle.phase == Phase.SITE:
        fieldworks.describe_site(battle, x, y, row)
    else:
        outlook.squares.count = 0
        add_square(battle, battle.units[battle.actor], outlook.squares, x, y)
        judge_squares(battle, outlook)
        _describe_step(battle, battle.units[battle.actor], outlook, 0, here, orders, line)
        safety = row.cover - row.hazard - 0.5 * row.melee_threat - 0.15 * row.threat
        row.benefit = attack_merit(row) + safety - 0.1 * row.gap - 0.5 * row.stray
    row.is_move = 1.0
    return row.benefit


@rule
def _describe_cell(battle: Battle, outlook: Outlook, cell: int, here: Floats, orders: Floats, line: int) -> None:
    area = new_area()
    find_cell(battle, cell, area)
    best, best_x, best_y = -1e9, 0, 0
    for seen_y in range(area.top, area.bottom):
        for seen_x in range(area.left, area.right):
            x, y = as_seen(battle, seen_x, seen_y, battle.side)
            if may_choose(battle, x, y):
                merit = _describe_far_square(battle, outlook, x, y, here, orders, line)
                if merit > best:
                    best, best_x, best_y = merit, x, y
    _describe_far_square(battle, outlook, best_x, best_y, here, orders, line)


@rule
def _describe_deed(battle: Battle, unit: Unit, action: int, summary: Summary, row: OrderFeatures) -> None:
    """Describe an order that does not name a square."""
    kind, first = kind_of(action), battle.battalions[unit.battalion].first
    if kind == Order.ATTACK:
        target = battle.units[attack_target(battle, unit.side, action)]
        _describe_attack(battle, unit, target, battle.phase == Phase.UNIT, row)
    elif kind == Order.SELECT:
        row.is_select = 1.0
        abilities.describe_selection(battle, unit, battle.units[first + action - Order.SELECT], row)
    elif kind == Order.DASH:
        row.is_dash = 1.0
    elif kind == Order.TRANSFER:
        row.is_transfer = 1.0
        abilities.describe_transfer(battle, unit, battle.units[first + action - Order.TRANSFER], row)
    elif kind == Order.FEATURE:
        row.is_feature = 1.0
        abilities.describe_feature(battle, unit, summary, row)
    elif kind == Order.SPECIAL:
        row.is_special = 1.0
        abilities.describe_special(battle, unit, battle.units[special_target(battle, unit, action)], summary, row)
    elif kind == Order.STRIKE:
        row.is_feature = 1.0
        _describe_attack(battle, unit, battle.units[strike_target(battle, unit.side, action)], False, row)
    elif kind == Order.CHALLENGE:
        target = battle.units[occupant_beside(battle, unit.x, unit.y, action - Order.CHALLENGE, unit.side)]
        _describe_attack(battle, unit, target, False, row)
        row.is_duel = 1.0
        row.benefit = abilities.duel_edge(battle.units[unit.commander], battle.units[target.commander])
    elif kind == Order.SET_OFF:
        fieldworks.describe_release(battle, unit, row)
    else:
        row.is_duel, row.is_special, row.benefit = kind == Order.JOIN, kind == Order.BREAK_FREE, 1.0


@rule
def _look_around(battle: Battle, unit: Unit, outlook: Outlook, here: Floats, summary: Summary) -> None:
    """Judge the unit's own square, and then those of its moves in their order."""
    squares = outlook.squares
    squares.count = 0
    add_square(battle, unit, squares, unit.x, unit.y)
    for place in range(1, battle.playable_count):
        if kind_of(battle.orders[place]) == Order.MOVE:
            x, y = move_square(unit, battle.orders[place])
            add_square(battle, unit, squares, x, y)
    judge_squares(battle, outlook)
    read_footing(battle, unit, outlook, 0, footing_at(here, 0))
    summary.best_attack = unit.action_left * squares.damage[0] / battle.typical_damage


@rule
def _describe_unit_orders(battle: Battle, outlook: Outlook, here: Floats, summary: Summary, orders: Floats) -> None:
    unit = battle.units[battle.actor]
    reach = outlook.steps
    summarise_unit(battle, unit, summary)
    moves = 0
    survey_enemy(battle, unit, body_of(battle, unit), outlook)
    if outlook.thorough:
        summarise_fronts(battle, body_of(battle, unit), outlook, summary)
    if unit.place != Place.DUELLING:
        _look_around(battle, unit, outlook, here, summary)
    if battle.phase == Phase.UNIT and may_move(battle, unit):
        outlook.steps = battle.reach
        spread(reach, unit, reach.hazards)

    for line in range(1, battle.playable_count):
        action = battle.orders[line]
        kind, row = kind_of(action), order_at(orders, line)
        if kind == Order.MOVE:
            moves += 1
            _describe_step(battle, unit, outlook, moves, here, orders, line)
            x, y = move_square(unit, action)
            bit = bit_of((x - unit.x) * facing(unit.side), (y - unit.y) * facing(unit.side))
            cost = cost_of(reach, bit)
            row.is_move, row.cost, row.moves_after = 1.0, cost * outlook.per_turn, 0.5 * (unit.moves_left - cost)
            row.backfire = not (reach.within[reach.budget] >> bit) & 1  # the only way there is through a hazard
        elif kind == Order.PLACE:
            _describe_cell(battle, outlook, action - Order.PLACE, here, orders, line)
        elif kind == Order.DIRECTION:
            x, y = neighbour(battle.landing.x, battle.landing.y, action - Order.DIRECTION, unit.side)
            _describe_far_square(battle, outlook, x, y, here, orders, line)
        elif battle.phase == Phase.REACT:
            striker = battle.units[battle.target]
            spared = blow_damage(battle, striker, unit, battle.blow_grade) - blow_damage(battle, striker, unit, -1)
            worth = spared if kind == Order.FEATURE else blow_damage(battle, unit, striker, -1)
            row.is_feature, row.benefit, row.backfire = 1.0, worth / battle.typical_damage, toll(unit)
        else:
            _describe_deed(battle, unit, action, summary, row)
            if unit.place == Place.DUELLING and battle.options.stamina_duels:
                row.backfire = toll(unit)
            for number in range(outlook.foe_count if kind == Order.ATTACK else 0):
                if outlook.foes[number].index == attack_target(battle, unit.side, action):
                    describe_foe(battle, outlook.foes[number], row)


@rule
def _describe_defence(battle: Battle, outlook: Outlook, here: Floats, orders: Floats) -> None:
    for line in range(1, battle.playable_count):
        action, row = battle.orders[line], order_at(orders, line)
        if battle.phase == Phase.SITE:
            _describe_cell(battle, outlook, action - Order.PLACE, here, orders, line)
        elif battle.phase == Phase.PREPARE:
            fieldworks.describe_work(battle, BLOCKADE if action == Order.BLOCKADE else action - Order.TRAP, row)
        else:
            fieldworks.describe_setting_off(battle, battle.traps[battle.subject], max(action - Order.DIRECTION, 0), row)


@rule
def describe(battle: Battle, outlook: Outlook, orders: Floats, here: Floats, thorough: bool) -> None:
    """Fill the first rows of `orders`, and the one row of `here` with the summary."""
    clear(orders, 0, battle.playable_count)
    clear(here, 0, 1)
    if battle.playable_count == 0:
        return
    summary = summary_at(here, 0)
    summarise_sides(battle, summary)
    order_at(orders, 0).is_pass = 1.0
    if battle.actor == NOBODY:
        _describe_defence(battle, outlook, here, orders)
    else:
        outlook.thorough = thorough
        _describe_unit_orders(battle, outlook, here, summary, orders)
