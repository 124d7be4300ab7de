"""Seeded orders that lead to a fight. They use whole numbers and no script, so that tuning one changes none of them."""

import random

from warenv.game.geometry import distance
from warenv.systems.war_scene.actions import Order, kind_of, move_square
from warenv.systems.war_scene.play.conditions import is_standing
from warenv.systems.war_scene.state import Phase, battle_at

_WEIGHTS = {Order.PASS: 1, Order.CONCEDE: 0, Order.SELECT: 0, Order.DASH: 0, Order.TRANSFER: 1, Order.ATTACK: 30}
_OTHER_WEIGHT = 20


def choose(battle, chance):
    """Mostly an attack or an ability; without an attack to make, a move towards the enemy."""
    legal = sorted(battle.orders[: battle.order_count])
    if battle.phase == Phase.UNIT and battle.units[battle.actor].action_left:
        unit = battle.units[battle.actor]
        moves = [action for action in legal if kind_of(action) == Order.MOVE]
        if moves and all(kind_of(action) != Order.ATTACK for action in legal):
            enemies = [one for one in battle.units[: battle.unit_count] if is_standing(one) and one.side != unit.side]
            return min(moves, key=lambda move: min(distance(enemy, *move_square(unit, move)) for enemy in enemies))
    deeds = [action for action in legal if kind_of(action) != Order.MOVE]
    urn = [action for action in deeds for _ in range(_WEIGHTS.get(kind_of(action), _OTHER_WEIGHT))]
    # Of Python's generator, only `random` is promised to stay the same.
    return urn[int(chance.random() * len(urn))]


def orders(env, seed):
    """Yield an order for each step of the battle at hand. The caller gives it."""
    battle, chance = battle_at(env.battles.memory, 0), random.Random(seed)
    while not battle.result:
        yield choose(battle, chance)
