import numpy as np
import pytest

import warenv
from warenv.agents import load_general

GREEDY = load_general("greedy")


def test_it_plays_the_battle_that_the_aec_environment_plays():
    env, aec = warenv.parallel_env("war"), warenv.env("war")
    observations, infos = env.reset(seed=3)
    aec.reset(seed=3)
    while env.agents:
        for agent, observation in observations.items():
            to_act = agent == aec.agent_selection
            assert np.array_equal(infos[agent]["action_mask"], observation["action_mask"])
            assert np.array_equal(observation["observation"], aec.observe(agent)["observation"])
            expected = np.flatnonzero(aec.infos[agent]["action_mask"]).tolist() if to_act else [0]
            assert np.flatnonzero(observation["action_mask"]).tolist() == expected
        aec.step(GREEDY.act(aec))
        observations, rewards, terminations, _, infos = env.step(GREEDY.act(env))
        assert (rewards, terminations) == (aec.rewards, aec.terminations)
    assert abs(rewards["red_0"]) == 1


def test_a_waiting_agent_can_only_pass_and_need_not():
    env = warenv.parallel_env("skirmish")
    _, infos = env.reset(seed=0)
    waiting, acting = sorted(infos, key=lambda agent: infos[agent]["action_mask"].sum())
    for actions, message in (
        ({acting: 0, waiting: 2}, "waits for"),
        ({waiting: 0}, "who is to act"),
        ({acting: 0, "x": 0}, "unknown agent"),
    ):
        with pytest.raises(warenv.IllegalOrderError, match=message):
            env.step(actions)
    env.step({acting: 0})
    assert env.battles.first.steps == 1
