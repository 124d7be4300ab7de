"""The features of each order and of the position, from what the side to act may know."""

import math

from warenv.engine.jit import rule
from warenv.engine.records import Floats, Record, record, viewer
from warenv.game.rosters.records import Routes, new_routes
from warenv.systems.army_clash.armies import clash_quality, faces_of
from warenv.systems.army_clash.clashes import leader_of
from warenv.systems.army_clash.hexes import can_enter, hex_beside, hex_distance, is_contested
from warenv.systems.army_clash.marches import destination
from warenv.systems.army_clash.play import objective_lead
from warenv.systems.army_clash.state import Army, Battle, Order, Phase
from warenv.systems.army_clash.tactics import picked

_FAR = 99


@record
class OrderFeatures(Record):
    is_pass: float
    is_move: float
    is_march: float
    is_settle: float
    is_pursue: float
    is_duel: float

    # These describe where the army would be. An edge is the logarithm of a ratio of might.
    to_objective: float  # the hexes gained towards one
    holds: float
    urgency: float  # hexes gained, when the time left is only just enough
    to_prey: float  # hexes gained towards an enemy that it outmatches
    meets: float  # an enemy is there now
    attack_edge: float  # against those, with the friends that will be there
    danger: float  # how far the enemies within a move outmatch it
    near_edge: float
    friends: float  # the share of its side's other might that will be there
    rests: float  # the share of its dice that a quiet turn would ready
    fatigue: float
    duel_edge: float

    # These describe the dice that it commits.
    dice: float
    share: float  # of those that are ready
    pairs_edge: float  # the pairs that they make, by how likely each is to be won
    surplus: float  # beyond the enemy's ready dice
    is_all: float

    # These describe a tactic.
    inflicts: float
    finishes: float  # what it inflicts would defeat an enemy
    saves: float
    saves_army: float
    pays: float
    escapes: float  # it withdraws, by how far it is outmatched
    withdraws: float
    grants: float


@record
class Summary(Record):
    in_orders: float
    in_duel: float
    in_commit: float
    in_tactics: float
    time_left: float
    last_turns: float
    objective_lead: float
    objective_gap: float
    enemy_gap: float
    contested: float
    size: float
    ready: float
    faces: float
    fatigued: float
    settled: float
    own_share: float  # of its side's might
    die_edge: float  # against the enemies in its hex
    clash_edge: float
    enemy_ready: float
    wins_left: float
    losses: float
    edge: float  # of the whole sides
    rested_edge: float
    strength: float
    enemy_strength: float
    armies: float
    enemy_armies: float


order_at = viewer(OrderFeatures)


@rule
def _punch(battle: Battle, army: Army, quality: int) -> float:
    """The weight of one die. Two dice win a pair about in the ratio of their weights."""
    morale = 0.5 if battle.field.options.literal_morale else 0.03
    return math.pow(faces_of(quality), 1.6) * math.exp(morale * army.stats.level)


@rule
def _might(battle: Battle, army: Army, x: int, y: int) -> float:
    dice = 0.6 * army.ready + 0.4 * army.size + 0.5 * army.quality + 0.2
    return 0.0 if army.out else dice * _punch(battle, army, clash_quality(battle, army, x, y))


@rule
def _edge(own: float, enemy: float) -> float:
    return min(max(math.log((own + 1e-3) / (enemy + 1e-3)), -3.0), 3.0) if enemy > 0 else 0.0


@rule
def _might_near(battle: Battle, side: int, x: int, y: int, reach: int) -> float:
    """A side's might within reach of [x, y]. The side to act counts where it is going, if that is decided."""
    total = 0.0
    for army in battle.units[battle.side_start[side] : battle.side_start[side + 1]]:
        at_x, at_y = destination(army, army.plan * (side == battle.side))
        slack = side == battle.side and battle.phase == Phase.ORDERS and not army.answered
        away = hex_distance(at_x, at_y, x, y)
        if army.index != battle.actor and away <= reach + slack and (away == 0 or can_enter(battle, army, x, y)):
            total += _might(battle, army, x, y) * (0.5 if slack else 1.0)
    return total


@rule
def _enqueue(battle: Battle, routes: Routes, x: int, y: int, steps: int) -> None:
    square = y * battle.field.width + x
    if routes.steps[square] == _FAR and steps < _FAR:
        routes.steps[square], routes.queue[routes.count] = steps, square
        routes.count += 1


@rule
def _flood(battle: Battle, army: Army, routes: Routes, to_prey: bool) -> None:
    """Search out the army's steps to the nearest objective, or to the nearest enemy that it outmatches."""
    field, routes.count = battle.field, 0
    for square in range(field.width * field.height):
        routes.steps[square] = _FAR
    for place in range(0 if to_prey else field.objective_count):
        _enqueue(battle, routes, field.objectives[place].x, field.objectives[place].y, 0)
    for enemy in battle.units[battle.side_start[1 - army.side] : battle.side_start[2 - army.side] * to_prey]:
        x, y = enemy.x, enemy.y
        own = _might(battle, army, x, y) + _might_near(battle, army.side, army.x, army.y, 1)
        if not enemy.out and own >= 0.9 * _might_near(battle, 1 - army.side, x, y, 0):
            _enqueue(battle, routes, x, y, 0)
    done = 0
    while done < routes.count:
        square, done = routes.queue[done], done + 1
        for way in range(6):
            x, y = hex_beside(square % field.width, square // field.width, way)
            if can_enter(battle, army, x, y):
                _enqueue(battle, routes, x, y, routes.steps[square] + 1)


@rule
def _describe_marches(battle: Battle, army: Army, orders: Floats, summary: Summary) -> None:
    goals, prey, width = new_routes(), new_routes(), battle.field.width
    _flood(battle, army, goals, False)
    _flood(battle, army, prey, True)
    here, others = army.y * width + army.x, _might_near(battle, army.side, 0, 0, _FAR)
    summary.objective_gap = min(goals.steps[here], 8) / 4
    for line in range(battle.playable_count):
        order, row = battle.orders[line], order_at(orders, line)
        x, y = destination(army, order)
        row.is_settle, row.is_pursue, row.is_march = order == Order.SETTLE, order == Order.PURSUE, order >= Order.MARCH
        row.is_move, row.fatigue = order >= Order.MOVE, order >= Order.MARCH and not army.fatigued
        there = y * width + x
        row.to_objective = min(max(goals.steps[here] - goals.steps[there], -2), 2)
        row.to_prey = min(max(prey.steps[here] - prey.steps[there], -2), 2)
        row.holds = goals.steps[there] == 0
        row.urgency = row.to_objective * (battle.round_limit - battle.round <= goals.steps[here] + 1)
        friends = _might_near(battle, army.side, x, y, 0)
        own = friends + _might(battle, army, x, y) * (0.65 if row.fatigue else 1.0)
        present, near = _might_near(battle, 1 - army.side, x, y, 0), _might_near(battle, 1 - army.side, x, y, 1)
        row.meets, row.attack_edge, row.near_edge = present > 0, _edge(own, present), _edge(own, near)
        row.danger, row.friends = max(-row.near_edge, 0.0), friends / (others + 1e-3)
        if order < Order.MOVE and present == 0:
            row.rests = (army.size - army.ready) / max(army.size, 1) + 0.4 * army.fatigued


@rule
def _describe_tactic(battle: Battle, army: Army, number: int, summary: Summary, row: OrderFeatures) -> None:
    tactic = battle.field.tactics[number]
    inflicts, saves, pays, withdraws = picked(battle, army)[2:]
    row.inflicts, row.pays, row.grants = tactic.inflicts, tactic.pays, tactic.grants
    row.saves = min(tactic.saves, max(army.losses + 0.5 - saves, 0.0))
    spare = max(army.size + army.quality, 1) - max(army.losses - saves, 0) - pays
    row.saves_army = spare <= 0 < spare + tactic.saves
    row.withdraws = tactic.withdraws and not withdraws
    row.escapes = row.withdraws * (spare > tactic.pays) * -summary.clash_edge
    for enemy in battle.units[battle.side_start[1 - army.side] : battle.side_start[2 - army.side]]:
        if enemy.in_clash and 0 < enemy.size + enemy.quality - enemy.losses - inflicts <= tactic.inflicts:
            row.finishes = 1.0


@rule
def _summarise(battle: Battle, army: Army, summary: Summary) -> None:
    side, left = army.side, battle.round_limit - battle.round
    summary.in_orders, summary.in_duel = battle.phase == Phase.ORDERS, battle.phase == Phase.DUEL
    summary.in_commit, summary.in_tactics = battle.phase == Phase.COMMIT, battle.phase == Phase.TACTICS
    summary.time_left, summary.last_turns = min(left, 40) / 20, max(1 - left / 4, 0.0)
    summary.objective_lead, summary.contested = objective_lead(battle) * (1 - 2 * side), is_contested(battle, army)
    summary.size, summary.ready, summary.faces = army.size / 8, army.ready / 8, faces_of(army.quality) / 8
    summary.fatigued, summary.settled, summary.losses = army.fatigued, army.settled, army.losses / 3
    summary.wins_left = min(army.wins + army.granted - picked(battle, army)[0], 6) / 3
    summary.strength, summary.enemy_strength = battle.strength[side], battle.strength[1 - side]
    own = _might(battle, army, army.x, army.y)
    whole = own + _might_near(battle, side, army.x, army.y, 0)
    summary.clash_edge = _edge(whole, _might_near(battle, 1 - side, army.x, army.y, 0))
    nearest, punch, ours, theirs, our_best, their_best = 12, 0.0, 0.0, 0.0, 0.0, 0.0
    for other in battle.units[: battle.side_start[2]]:
        if not other.out:
            might = _might(battle, other, other.x, other.y)
            best = (other.size + 0.5 * other.quality) * _punch(battle, other, other.quality)
            if other.side == side:
                ours, our_best, summary.armies = ours + might, our_best + best, summary.armies + 0.3
            else:
                theirs, their_best, summary.enemy_armies = theirs + might, their_best + best, summary.enemy_armies + 0.3
                nearest = min(nearest, hex_distance(army.x, army.y, other.x, other.y))
                if other.in_clash:
                    summary.enemy_ready += max(other.ready, 1) / 8
                    punch = max(punch, _punch(battle, other, clash_quality(battle, other, other.x, other.y)))
    summary.die_edge = _edge(_punch(battle, army, clash_quality(battle, army, army.x, army.y)), punch)
    summary.edge, summary.rested_edge = _edge(ours, theirs), _edge(our_best, their_best)
    summary.own_share, summary.enemy_gap = own / ours, nearest / 4


@rule
def describe(battle: Battle, orders: Floats, summary: Summary) -> None:
    army = battle.units[battle.actor]
    _summarise(battle, army, summary)
    order_at(orders, 0).is_pass = 1.0
    if battle.phase == Phase.ORDERS:
        _describe_marches(battle, army, orders, summary)
    for line in range(battle.playable_count):
        order, row = battle.orders[line], order_at(orders, line)
        if order == Order.DUEL:
            rival = battle.units[max(leader_of(battle, 1 - army.side), 0)]
            row.is_duel, row.duel_edge = 1.0, (army.stats.level - rival.stats.level) / 4
        elif battle.phase == Phase.COMMIT:
            count, opposed = line + 1, 8 * summary.enemy_ready
            row.dice, row.share, row.is_all = count / 8, count / max(army.ready, 1), count >= army.ready
            row.pairs_edge = min(count, opposed) * math.tanh(summary.die_edge / 2) / 2
            row.surplus = max(count - opposed, 0.0) / 4
        elif Order.TACTIC <= order < Order.COMMIT:
            _describe_tactic(battle, army, order - Order.TACTIC, summary, row)
