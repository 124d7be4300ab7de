import numpy as np
import pytest

import warenv
from warenv.agents import load_general

TACTICIAN = load_general("tactician")


@pytest.mark.parametrize("side", ["red", "blue"])
def test_the_caller_has_one_side_and_gets_its_result(side):
    env = warenv.gym_env("skirmish", opponent="random", side=side)
    observation, info = env.reset(seed=1)
    terminated, rewards = False, []
    while not terminated:
        assert env.system.agents[info["agent"]].startswith(side)
        assert np.array_equal(env.action_masks(), observation["action_mask"])
        observation, reward, terminated, _, info = env.step(TACTICIAN.act(env))
        rewards.append(reward)
    assert (rewards[-1], sum(rewards)) == (1, 1)
    with pytest.raises(warenv.InputError, match="the battle is over"):
        env.step(0)


@pytest.mark.parametrize("opponent", ["greedy", "random"])
def test_the_log_tells_of_every_wound_in_a_step_and_plain_samples_never_concede(opponent):
    env, wounds = warenv.gym_env("skirmish", opponent=opponent), 0
    env.action_space.seed(0)
    for seed in range(8):
        env.reset(seed=seed)
        while not env.battles.first.result:
            action, before = env.action_space.sample(), env.battles.first.strength[0]
            env.step(action)
            assert action not in env.system.surrenders
            if env.battles.first.strength[0] < before:
                wounds += 1
                assert any(line.startswith("red_0") and "lose" in line for line in env.log())
    assert wounds > 10


def test_both_seats_come_in_turn():
    env = warenv.gym_env("skirmish", side="both")
    assert [env.reset(seed=seed)[1]["side"] for seed in (0, None, None, 1, None)] == [0, 1, 0, 1, 0]


def test_an_opponent_that_wins_before_the_first_order_is_reported_by_the_first_step(rout):
    env = warenv.gym_env(rout)
    observation, _ = env.reset(seed=0)
    assert np.flatnonzero(observation["action_mask"]).tolist() == [0]
    assert env.step(0)[1:3] == (-1, True)


def test_a_batch_says_when_the_caller_never_gets_to_act(rout):
    rout.write_text(rout.read_text().replace('["archer"]', str(["archer"] * 20)))
    with pytest.raises(warenv.InputError, match="always wins before"):
        warenv.batch(rout, num_envs=1, seed=0, opponent="greedy").reset()


@pytest.fixture
def rout(tmp_path):
    (tmp_path / "rules.toml").write_text(
        "[factions.elf]\ninitiative = 50\n[units.archer.ranged]\nbonus = 50\ndamage = 500\nrange = [900, 900]\n"
    )
    path = tmp_path / "rout.toml"
    path.write_text(
        'rules = "rules.toml"\n[map]\nwidth = 12\nheight = 12\n'
        '[[battalions]]\nside = "red"\nfaction = "orc"\nunits = ["fighter"]\n'
        '[[battalions]]\nside = "blue"\nfaction = "elf"\nunits = ["archer"]\n'
    )
    return path
