import copy

import gymnasium
import numpy as np
import pytest
from gymnasium.wrappers.vector import RecordEpisodeStatistics

import warenv
from tests.playing import same
from warenv.agents import load_general

GREEDY = load_general("greedy")


def row_of(arrays, row):
    return {key: array[row] for key, array in arrays.items()}


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
def test_a_row_is_what_the_single_environment_gives(mode):
    settings = {"opponent": "tactician", "side": "both", "shaping": 0.5, "discount": 0.99}
    vector, env = (
        warenv.vector_env("defence", 3, autoreset_mode=mode, **settings),
        warenv.gym_env("defence", **settings),
    )
    arrays, _ = vector.reset(seed=4)
    for number in (1, 4, 7):
        assert same(row_of(arrays, 1), env.reset(seed=4, options={"battle": number})[0])
        terminated = False
        while not terminated:
            actions = GREEDY.act(vector)
            arrays, rewards, ended, _, infos = vector.step(actions)
            observation, reward, terminated, _, info = env.step(actions[1])
            assert vector.observation_space.contains(arrays)
            assert same(infos["final_obs"][1] if terminated and mode == "SameStep" else row_of(arrays, 1), observation)
            assert (rewards[1], ended[1]) == (pytest.approx(reward, abs=1e-6), terminated)
            assert infos["shaping"][1] == pytest.approx(info["shaping"])
            assert (infos["winner"][1], infos["ending"][1]) == (info["winner"], info["ending"])
        if mode == "SameStep":
            assert infos["_final_info"][1]
            assert all(infos["final_info"][key][1] == pytest.approx(value) for key, value in info.items())
        if mode == "NextStep":
            actions = GREEDY.act(vector)
            actions[1] = 9999  # ignored
            arrays, rewards, ended, _, infos = vector.step(actions)
            assert (rewards[1], ended[1], infos["shaping"][1].any()) == (0, False, False)


def test_plain_samples_are_legal():
    env, given = gymnasium.make_vec("warenv/skirmish-v0", 8, render_mode=None, autoreset_mode="same step"), set()
    env.reset(seed=0)
    for _ in range(400):
        given |= set(actions := env.action_space.sample())
        env.step(actions)
    assert len(given) > 50
    assert given.isdisjoint(env.battles.system.surrenders)


def test_gymnasiums_wrapper_counts_its_episodes():
    env = RecordEpisodeStatistics(warenv.vector_env("skirmish", 8, opponent="random"))
    env.reset(seed=0)
    while len(env.return_queue) < 16:
        env.step(GREEDY.act(env))
    assert set(env.return_queue) <= {-1, 0, 1}
    assert np.mean(env.return_queue) > 0.8


def test_observations_are_the_callers_to_keep_and_each_reset_brings_new_battles():
    env = warenv.vector_env("skirmish", 2)
    first, _ = env.reset(seed=0)
    kept = copy.deepcopy(first)
    env.step(GREEDY.act(env))
    assert not same(env.reset()[0], first)
    assert same(first, kept)
    assert same(env.reset(seed=0)[0], first)
