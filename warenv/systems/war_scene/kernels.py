"""The entry points that start battles and give orders."""

from warenv.engine.jit import kernel, rule
from warenv.engine.records import Bytes, Ints, clear
from warenv.game.status import PASS
from warenv.systems.war_scene.play.muster import muster_battle
from warenv.systems.war_scene.play.orders import give_order
from warenv.systems.war_scene.setup import setup_at
from warenv.systems.war_scene.state import Battle, battle_at
from warenv.systems.war_scene.tactics.ratings import rate_units


@kernel
def raise_armies(memory: Bytes, rows: Ints, setup: Bytes) -> None:
    for row in rows:
        battle = battle_at(memory, row)
        seed, number, family = battle.seed, battle.number, battle.family
        clear(memory, row, 1)
        battle.seed, battle.number, battle.family, battle.steps = seed, number, family, -1
        muster_battle(battle, setup_at(setup, 0))
        rate_units(battle)


@rule
def take_step(battle: Battle, action: int) -> None:
    battle.steps += 1
    battle.last_action = action
    give_order(battle, action)


@kernel
def give_orders(memory: Bytes, rows: Ints, actions: Ints, new_log: bool) -> None:
    for row in rows:
        battle = battle_at(memory, row)
        battle.end_event = battle.first_event if new_log else battle.end_event
        # A battle that has just been raised has a step of -1, and is only led to its first question.
        take_step(battle, actions[row] if battle.steps >= 0 else PASS)
