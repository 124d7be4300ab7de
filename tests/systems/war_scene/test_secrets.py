"""What the attacker is shown, offered and advised does not depend on traps that are still secret."""

import copy

import numpy as np
import pytest

import warenv
from tests.playing import positions, same
from warenv.agents import load_general
from warenv.systems.war_scene.actions import Order
from warenv.systems.war_scene.play.board import inside, is_free, square_at
from warenv.systems.war_scene.play.legal import list_orders
from warenv.systems.war_scene.play.preparation import build
from warenv.systems.war_scene.rulebook import TrapEffect
from warenv.systems.war_scene.state import Phase, TrapState, battle_at

TACTICIAN = load_general("tactician")


def lay_other_secrets(env, generator):
    """Move each secret trap next to the acting unit, where it would matter most, and add some more there."""
    battle = battle_at(env.battles.memory, 0)
    actor = battle.units[max(battle.actor, 0)]
    near = [(actor.x + dx, actor.y + dy) for dx in range(-3, 4) for dy in range(-3, 4)]
    free = [square for square in near if is_free(battle, *square) and not square_at(battle, *square).trap]
    free = [square for square in free if not inside(battle.zones[0], *square)]
    generator.shuffle(free)
    for number in range(1, battle.trap_count + 1):
        trap = battle.traps[number]
        if trap.state == TrapState.SECRET and free:
            square_at(battle, trap.x, trap.y).trap = 0
            trap.x, trap.y = free.pop()
            square_at(battle, trap.x, trap.y).trap = number
    secret_kinds = [
        kind for kind in range(len(env.system.rules.traps)) if battle.works.trap_types[kind].effect != TrapEffect.ROCKS
    ]
    for square in free[:8]:
        build(battle, env.possible_agents.index("blue_0"), int(generator.choice(secret_kinds)), *square)
    if battle.side == 0:
        list_orders(battle)


@pytest.mark.parametrize("seed", range(6))
def test_states_that_differ_only_in_the_enemys_secrets_look_the_same(seed):
    env, generator = warenv.env("defence", observation="tactical", render_mode="ansi"), np.random.default_rng(seed)
    compared = 0
    for step, _ in enumerate(positions(env, seed, TACTICIAN)):
        if step % 3:
            continue
        twin = copy.deepcopy(env, {id(env.system): env.system})
        lay_other_secrets(twin, generator)
        assert same(env.observe("red_0"), twin.observe("red_0"))
        assert env.render() == twin.render()
        if env.agent_selection == "red_0":
            assert TACTICIAN.act(env) == TACTICIAN.act(twin)
            compared += not np.array_equal(env.observe("blue_0")["observation"], twin.observe("blue_0")["observation"])
    assert compared > 10


def test_the_attacker_does_not_see_the_defender_prepare():
    env, seen = warenv.env("defence"), set()
    env.reset(seed=0)
    battle = battle_at(env.battles.memory, 0)
    spikes = Order.TRAP + list(env.system.rules.traps).index("spikes")
    while battle.phase in (Phase.PREPARE, Phase.SITE):
        seen.add(env.observe("red_0")["observation"].tobytes())
        env.step(spikes if battle.phase == Phase.PREPARE else TACTICIAN.act(env))
    assert battle.trap_count == 10
    assert len(seen) == 1
