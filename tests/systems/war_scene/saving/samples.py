"""Positions to save, and comparing battles."""

import functools
from pathlib import Path

import warenv
from tests.systems.war_scene.chooser import orders
from warenv.game.events import EVENT_BYTES
from warenv.systems.war_scene.state import Phase, battle_at

MELEE = Path(__file__).with_name("melee.toml")
STORED = Path(__file__).with_name("version-1.json")


@functools.cache
def melee_positions():
    """The melee's system, and copies of its battles: a few for each kind of question, and each one's end."""
    env, kept = warenv.env(MELEE), {}
    battle = battle_at(env.battles.memory, 0)
    asked = set()
    # In the first, a second ally is asked to join a challenge after one has pledged.
    for seed in (61, *range(100)):
        env.reset(seed=seed)
        for action in orders(env, seed):
            pledges = any(unit.pledged for unit in battle.units[: battle.unit_count])
            kind = seed % 2, battle.phase, battle.trap_window, battle.duellists > 0, pledges
            kept[kind] = env.battles.memory.copy()
            asked.add(battle.phase)
            env.step(action)
        kept[seed] = env.battles.memory.copy()
        if len(asked) == len(Phase) and len(kept) >= 40:
            break
    return env.system, list(kept.values())


def live_bytes(memory):
    """A battle's memory, less what earlier steps have left past the ends of its lists, and in its last survey."""
    memory = memory.copy()
    battle = battle_at(memory, 0)
    battle.reach = type(battle.reach)()
    memory[0, battle.log_start + battle.event_count * EVENT_BYTES :] = 0
    lists = [(battle.orders, battle.order_count, len(battle.orders))]
    lists += [(unit.cowed, unit.cowed_count, len(unit.cowed)) for unit in battle.units[: battle.unit_count]]
    for array, used, end in lists:
        array[used:end] = [array._type_()] * (end - used)
    return memory.tobytes()
