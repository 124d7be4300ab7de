"""The features of each order and of the position. Damage is counted in typical blows of the battle."""

from warenv.engine.dice import d20_chance
from warenv.engine.jit import rule
from warenv.engine.records import Floats, Record, record, viewer
from warenv.game.d20 import hit_chance
from warenv.game.geometry import apart, distance, neighbour
from warenv.game.rosters.records import MAX_SIDE, Routes, new_routes
from warenv.game.status import NOBODY
from warenv.systems.stamina.blows import blow_damage, edge_of, escapes, is_left, side_aimed_at, weapon_for
from warenv.systems.stamina.board import can_afford, escalation, is_ground, is_up, threatens
from warenv.systems.stamina.play import step_cost
from warenv.systems.stamina.state import MELEE, RANGED, Ability, Battle, Fighter, Order, Phase
from warenv.systems.stamina.wind import Grade, fixed_damage, strain_of

_FAR = 999


@record
class OrderFeatures(Record):
    is_pass: float
    is_step: float
    is_attack: float
    is_select: float
    is_prepare: float
    is_ability: float
    is_dodge: float
    is_deflect: float
    is_counter: float

    cost: float  # in hit dice
    strain: float  # the part of the cost that comes out of its maximum
    faints: float
    last_die: float  # it leaves none for a reaction

    # These describe where it would stand.
    closer: float  # squares gained towards attacking at full effect
    impatience: float  # `closer`, once nobody has been hurt for two rounds, if that takes no strain
    arrives: float  # it could then attack this turn
    nearer: float  # squares gained on the nearest enemy
    shooter_nearer: float  # `nearer`, for one that would rather shoot
    threat: float  # change in the blows that enemies could move up and strike
    provokes: float

    damage: float
    kill: float
    focus: float  # damage as a share of what its target has left, by the target's power
    answered: float  # the chance that the target can react
    drains: float  # the chance that the target can react, if that would strain it
    target_prepared: float
    healing: float
    revives: float  # hit dice given back
    saved: float
    saves_life: float
    readiness: float  # of a friend to be sent first: the blows that it could strike now


@record
class Forces(Record):
    strength: float
    count: float
    hp: float
    dice: float
    most: float
    power: float
    shooting: float
    to_act: float
    punch: float  # the damage that its hit dice could buy, strain included


@record
class Summary(Record):
    in_choice: float
    in_turn: float
    in_reaction: float
    in_opportunity: float
    in_rest: float
    time_left: float
    idle: float
    fights_left: float
    escalation: float
    gritty: float
    turns_left: float  # its own, this round
    health: float
    hp: float
    dice: float
    most: float
    allowance: float
    moves_left: float
    power: float
    shoots: float
    gap: float
    threat: float
    engaged: float
    own: Forces
    enemy: Forces


order_at = viewer(OrderFeatures)


@rule
def _blow(battle: Battle, one: Fighter, weapon: int) -> float:
    return fixed_damage(one.stats.weapons[weapon].damage, Grade.AVERAGE) / battle.typical_damage


@rule
def _power(battle: Battle, one: Fighter) -> float:
    return max(_blow(battle, one, MELEE), _blow(battle, one, RANGED))


@rule
def _shoots(battle: Battle, one: Fighter) -> bool:
    return _blow(battle, one, RANGED) >= _blow(battle, one, MELEE) and one.stats.weapons[RANGED].reach > 0


@rule
def _threat(battle: Battle, side: int, x: int, y: int) -> float:
    total = 0.0
    for enemy in battle.units[battle.side_start[1 - side] : battle.side_start[2 - side]]:
        if is_up(enemy):
            dice, gap = min(max(enemy.stats.initiative, 1), enemy.wind.dice + 1), distance(enemy, x, y)
            moves = -((enemy.stats.weapons[MELEE].reach - gap) // max(enemy.stats.speed, 1))
            shots = dice * _blow(battle, enemy, RANGED) * (gap <= enemy.stats.weapons[RANGED].reach)
            total += max(max(dice - max(moves, 0), 0) * _blow(battle, enemy, MELEE), shots)
    return total / 4


@rule
def _flood(battle: Battle, one: Fighter, routes: Routes) -> None:
    """Search out walking distances to the nearest enemy, round walls and friends, as far as this fighter."""
    count = done = 0
    for square in range(battle.width * battle.height):
        routes.steps[square] = _FAR
    for other in battle.units[: battle.side_start[2]]:
        square = other.y * battle.width + other.x
        if is_up(other) and other.side != one.side:
            routes.steps[square], routes.queue[count], count = 0, square, count + 1
        elif is_up(other) and other.index != one.index:
            routes.steps[square] = _FAR - 1
    while done < count and routes.steps[routes.queue[done]] <= routes.steps[one.y * battle.width + one.x]:
        square, done = routes.queue[done], done + 1
        for direction in range(8):
            x, y = neighbour(square % battle.width, square // battle.width, direction, 0)
            if is_ground(battle, x, y) and routes.steps[y * battle.width + x] == _FAR:
                routes.steps[y * battle.width + x] = routes.steps[square] + 1
                routes.queue[count], count = y * battle.width + x, count + 1


@rule
def _price(battle: Battle, one: Fighter, cost: int, row: OrderFeatures) -> None:
    count = cost + escalation(battle) if cost else 0
    row.cost, row.strain = count, strain_of(one.wind, count)
    row.faints, row.last_die = row.strain >= one.wind.most, 0 < one.wind.dice + one.wind.extra <= count


@rule
def _hurt(battle: Battle, target: Fighter, damage: float, row: OrderFeatures) -> None:
    row.damage, row.kill = min(damage, target.hp) / battle.typical_damage, damage >= target.hp
    row.focus = min(damage / max(target.hp, 1), 1.0) * _power(battle, target)
    row.target_prepared = target.prepared != NOBODY


@rule
def _describe_square(
    battle: Battle, one: Fighter, direction: int, routes: Routes, summary: Summary, row: OrderFeatures
) -> None:
    x, y = neighbour(one.x, one.y, direction, one.side)
    here, there = routes.steps[one.y * battle.width + one.x], routes.steps[y * battle.width + x]
    reach = one.stats.weapons[RANGED if summary.shoots else MELEE].reach
    row.nearer = min(max(here - there, -1), 1)
    row.closer, row.shooter_nearer = min(max(max(here, reach) - max(there, reach), -1), 1), row.nearer * summary.shoots
    row.threat = _threat(battle, one.side, x, y) - summary.threat
    if battle.phase == Phase.TURN:
        cost = step_cost(battle, one)
        left = (one.stats.speed * (not summary.engaged) if cost else one.moves_left) - 1
        more = max(-((max(left, 0) + reach - there) // max(one.stats.speed, 1)), 0)
        spare = min(max(one.stats.initiative, 1) - one.wind.spent, one.wind.dice + one.wind.extra) - cost - more
        row.arrives = row.closer > 0 and spare > 0
        _price(battle, one, cost, row)
        row.impatience = row.closer * (summary.idle >= 1 and row.strain == 0)
        for enemy in battle.units[battle.side_start[1 - one.side] : battle.side_start[2 - one.side]]:
            if threatens(enemy, one.x, one.y) and not threatens(enemy, x, y) and can_afford(battle, enemy, 1):
                row.provokes += _blow(battle, enemy, MELEE)


@rule
def _describe_attack(battle: Battle, one: Fighter, target: Fighter, row: OrderFeatures) -> None:
    which = weapon_for(one, target.x, target.y)
    weapon, row.is_attack = one.stats.weapons[which], 1.0
    _hurt(battle, target, fixed_damage(weapon.damage, edge_of(battle, one, which, target)), row)
    _price(battle, one, 1, row)
    if can_afford(battle, target, 1):
        row.answered = 1 - hit_chance(weapon.bonus, target.stats.ac, 0)
        row.drains = row.answered * (strain_of(target.wind, 1 + escalation(battle)) > 0)


@rule
def _describe_ability(battle: Battle, ability: Ability, target: Fighter, row: OrderFeatures) -> None:
    amount = fixed_damage(ability.amount, Grade.AVERAGE)
    if ability.heals:
        row.healing = min(amount, target.stats.hp - target.hp) / battle.typical_damage
        row.revives = min(ability.amount.count, target.wind.most - target.wind.dice)
    else:
        _hurt(battle, target, amount * (1 - 0.5 * d20_chance(ability.dc - target.stats.save, 0)), row)


@rule
def _describe_preparing(battle: Battle, one: Fighter, slot: int, row: OrderFeatures) -> None:
    """Describe preparing an ability by the best that it could do if it were released now, from a move away."""
    ability, best, found = one.stats.abilities[slot], 0.0, NOBODY
    side, row.is_prepare = side_aimed_at(one, ability), 1.0
    for target in battle.units[battle.side_start[side] : battle.side_start[side + 1]]:
        if is_up(target) and apart(one, target) <= ability.reach + 2:
            _describe_ability(battle, ability, target, row)
            worth = row.damage + row.healing + row.revives
            best, found = (worth, target.index) if worth > best else (best, found)
    if found != NOBODY:
        _describe_ability(battle, ability, battle.units[found], row)
    _price(battle, one, ability.time, row)


@rule
def _describe_reaction(battle: Battle, one: Fighter, action: int, row: OrderFeatures) -> None:
    left = full = blow_damage(battle, battle.blow.grade)
    row.is_dodge = action >= Order.STEP
    row.is_deflect = action == Order.DEFLECT
    row.is_counter = action == Order.COUNTER
    _price(battle, one, 1, row)
    if action == Order.COUNTER:
        damage = fixed_damage(one.stats.weapons[battle.blow.weapon].damage, Grade.MINIMUM)
        _hurt(battle, battle.units[battle.blow.attacker], damage, row)
    elif action == Order.DEFLECT:
        left = blow_damage(battle, Grade.MINIMUM)
    else:
        x, y = neighbour(one.x, one.y, action - Order.STEP, one.side)
        left = 0 if escapes(battle, x, y) else full
    row.saved, row.saves_life = (min(full, one.hp) - min(left, one.hp)) / battle.typical_damage, left < one.hp <= full


@rule
def _readiness(battle: Battle, one: Fighter) -> float:
    best = 0.0
    for enemy in battle.units[battle.side_start[1 - one.side] : battle.side_start[2 - one.side]]:
        weapon = weapon_for(one, enemy.x, enemy.y)
        if is_up(enemy) and weapon != NOBODY:
            best = max(best, _blow(battle, one, weapon) * min(max(one.stats.initiative, 1), one.wind.dice))
    return (best + (one.prepared != NOBODY)) / 2 + 1 - one.hp / one.stats.hp


@rule
def _pool(battle: Battle, side: int, forces: Forces) -> None:
    forces.strength = battle.strength[side]
    for one in battle.units[battle.side_start[side] : battle.side_start[side + 1]]:
        if is_up(one):
            power = _power(battle, one)
            forces.count, forces.hp = forces.count + 0.25, forces.hp + one.hp / battle.typical_damage / 16
            forces.dice, forces.most = forces.dice + one.wind.dice / 20, forces.most + one.wind.most / 20
            forces.power, forces.shooting = forces.power + power / 4, forces.shooting + power * _shoots(battle, one) / 4
            forces.to_act += 0.25 * (one.group <= battle.reached and (one.group > battle.group or not one.acted))
            forces.punch += power * (one.wind.dice + one.wind.most) / 40
            for slot in range(2):
                forces.power += 0.1 * is_left(one, slot)


@rule
def _summarise(battle: Battle, one: Fighter, summary: Summary) -> None:
    phase, wind = battle.phase, one.wind
    summary.in_choice = phase == Phase.CHOOSE
    summary.in_turn = phase == Phase.TURN
    summary.in_rest = phase == Phase.REST
    summary.in_reaction, summary.in_opportunity = phase == Phase.REACT, phase == Phase.OPPORTUNITY
    summary.time_left = min(battle.round_limit - battle.round, 30) / 15
    summary.idle = min(battle.round - 1 - max(battle.last_blood, battle.fight_start), 4) / 2
    summary.fights_left = min(battle.series.rest_count - battle.fight, 2)
    summary.escalation, summary.gritty = escalation(battle) / 3, battle.series.options.gritty
    summary.turns_left = max(battle.group_count - 1 - max(battle.reached, one.group - 1), 0) / 2
    summary.health, summary.hp = one.hp / max(one.stats.hp, 1), one.hp / battle.typical_damage / 4
    summary.dice, summary.most = (wind.dice + wind.extra) / 4, wind.most / 4
    summary.allowance, summary.moves_left = (max(one.stats.initiative, 1) - wind.spent) / 3, one.moves_left / 6
    summary.power, summary.shoots = _power(battle, one), _shoots(battle, one)
    summary.threat, summary.gap = _threat(battle, one.side, one.x, one.y), 4.0
    for enemy in battle.units[battle.side_start[1 - one.side] : battle.side_start[2 - one.side]]:
        summary.gap = min(summary.gap, apart(enemy, one) / 6) if is_up(enemy) else summary.gap
        summary.engaged += threatens(enemy, one.x, one.y)
    _pool(battle, one.side, summary.own)
    _pool(battle, 1 - one.side, summary.enemy)


@rule
def describe(battle: Battle, orders: Floats, summary: Summary) -> None:
    one, routes = battle.units[battle.actor], new_routes()
    _summarise(battle, one, summary)
    order_at(orders, 0).is_pass = 1.0
    if battle.phase == Phase.CHOOSE:
        order_at(orders, 0).readiness = _readiness(battle, one)
    elif battle.phase <= Phase.REACT:
        _flood(battle, one, routes)
    for line in range(1, battle.playable_count):
        action, row = battle.orders[line], order_at(orders, line)
        if Order.STEP <= action < Order.SELECT:
            row.is_step = battle.phase == Phase.TURN
            _describe_square(battle, one, action - Order.STEP, routes, summary, row)
        if battle.phase == Phase.REACT:
            _describe_reaction(battle, one, action, row)
        elif action == Order.SPEND:
            row.cost = 1.0
            row.healing = min(one.hit_die + one.stats.constitution, one.stats.hp - one.hp) / battle.typical_damage
        elif action >= Order.USE:
            ability, row.is_ability = one.stats.abilities[(action - Order.USE) // MAX_SIDE], 1.0
            target = battle.side_start[side_aimed_at(one, ability)] + (action - Order.USE) % MAX_SIDE
            _describe_ability(battle, ability, battle.units[target], row)
        elif action >= Order.PREPARE:
            _describe_preparing(battle, one, action - Order.PREPARE, row)
        elif action >= Order.ATTACK:
            _describe_attack(battle, one, battle.units[battle.side_start[1 - one.side] + action - Order.ATTACK], row)
        elif action >= Order.SELECT:
            row.is_select = 1.0
            row.readiness = _readiness(battle, battle.units[battle.side_start[one.side] + action - Order.SELECT])
