import collections

import numpy as np
import pytest

import warenv
from warenv.agents import load_general

GREEDY = load_general("greedy")


def test_shaping_adds_up_to_nothing_over_a_battle():
    env, returns, paid = warenv.env("war", shaping=2.0), collections.Counter(), 0
    env.reset(seed=0)
    for agent in env.agent_iter():
        _, reward, terminated, _, _ = env.last()
        returns[agent] += reward
        env.step(GREEDY.act(env))
        if not terminated and not env.terminations[agent]:
            paid += env.rewards[agent] != 0
            assert all(env.infos[one]["shaping"].sum() == pytest.approx(env.rewards[one]) for one in env.agents)
    result = env.battles.red_rewards(env.battles.rows)[0]
    assert paid > 50
    assert returns == pytest.approx({agent: result * (1 if "red" in agent else -1) for agent in returns}, abs=1e-4)


def test_a_wound_is_charged_to_the_battalion_that_took_it():
    env = warenv.env("war", shaping=1.0)
    env.reset(seed=0)
    while not any("lose" in line for line in env.log()):
        env.step(GREEDY.act(env))
    victim = next(line for line in env.log() if "lose" in line).split()[0]
    parts = env.infos[victim]["shaping"]
    assert np.flatnonzero(parts).tolist() == [env.possible_agents.index(victim)]
    assert parts.sum() < 0
