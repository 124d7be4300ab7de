import copy
import gc
import pickle
import threading
from unittest.mock import Mock

import numpy as np
import pytest

import warenv
from tests.playing import SCENARIOS, same
from warenv.agents import load_general
from warenv.game.status import TO_ACT

GREEDY = load_general("greedy")


def mixed_actions(many, generator):
    return np.where(generator.random(many.num_envs) < 0.6, GREEDY.act(many), many.random_actions())


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_batch_and_aec_agree(scenario):
    many = warenv.batch(scenario, num_envs=2, seed=9, observation="tactical")
    env, generator, ended = warenv.env(scenario, observation="tactical"), np.random.default_rng(0), 0
    arrays = many.reset()
    env.reset(seed=9, options={"battle": 1})
    while ended < 2:
        assert env.agent_selection == env.possible_agents[many.agents[1]]
        assert same(env.observe(env.agent_selection), {key: array[1] for key, array in arrays.items()})
        actions = mixed_actions(many, generator)
        arrays, rewards, terminated = many.step(actions)
        env.step(actions[1])
        assert (list(rewards[1]), terminated[1]) == (list(env.rewards.values()), env.terminations["red_0"])
        if terminated[1]:
            ended += 1
            env.reset(options={"battle": 1 + 2 * ended})


@pytest.mark.parametrize("opponent", [None, "tactician"])
@pytest.mark.parametrize("scenario", [*SCENARIOS, "lopsided", "moving terrain"])
def test_a_mended_grid_is_the_one_drawn_afresh(scenario, opponent, tmp_path):
    if scenario == "lopsided":
        scenario = tmp_path / "lopsided.toml"
        battalions = [
            f'[[battalions]]\nside = "{side}"\nfaction = "random"\nsize = 3\n' for side in 2 * ("red", "blue")
        ]
        rows = ["..........", "..~~......", "....#.....", ".......~..", "..........", ".........."]
        scenario.write_text(
            f'defender = "red"\nprep_time = 6\nobjectives = [[3, 3]]\n[map]\nrows = {rows}\n' + "".join(battalions)
        )
    elif scenario == "moving terrain":
        scenario = tmp_path / "horn.toml"
        scenario.write_text('system = "hordes"\nred = { points = 12, artefacts = ["horn"] }\nblue = { points = 12 }')
    many, generator = (
        warenv.batch(scenario, num_envs=48, seed=0, opponent=opponent, side="both" if opponent else "red"),
        np.random.default_rng(0),
    )
    fresh = np.empty_like(many.reset()["observation"])
    for _ in range(1200):
        many.step(mixed_actions(many, generator))
        many.system.observe(many.battles.memory, many.battles.rows, TO_ACT, fresh)
        assert np.array_equal(many.observations, fresh)


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_every_random_battle_ends(scenario):
    many, ended = warenv.batch(scenario, num_envs=64, seed=0), np.zeros(64, bool)
    many.reset()
    for _ in range(20_000):
        _, rewards, terminated = many.step(many.random_actions())
        assert not rewards[~terminated].any()
        ended |= terminated
        if ended.all():
            break
    assert ended.all()


@pytest.mark.parametrize("opponent", [None, "greedy"])
@pytest.mark.parametrize("count", [2, 3])
def test_threads_change_nothing(opponent, count):
    one, several = (warenv.batch("defence", 10, 3, threads, opponent=opponent, shaping=1.0) for threads in (1, count))
    assert same(one.reset(), several.reset())
    ended = 0
    for _ in range(1500):
        (arrays, *results), (others, *other_results) = (
            one.step(one.random_actions()),
            several.step(several.random_actions()),
        )
        assert same(arrays, others)
        assert all(map(np.array_equal, results, other_results))
        ended += one.terminated.sum()
    assert ended


def test_a_batchs_threads_end_with_it():
    before = set(threading.enumerate())
    many = warenv.batch("skirmish", 8, threads=3)
    many.reset()
    workers = set(threading.enumerate()) - before
    del many
    gc.collect()
    for thread in workers:
        thread.join(60)
    assert [thread.is_alive() for thread in workers] == [False, False]


def test_one_illegal_action_stops_the_whole_step():
    many = warenv.batch("skirmish", num_envs=4, seed=0)
    many.reset()
    before, actions = many.battles.memory.copy(), many.random_actions()
    for wrong in (np.flatnonzero(many.masks[2] == 0)[0], -1, 10_000):
        actions[2] = wrong
        with pytest.raises(warenv.IllegalOrderError, match="in battle 2"):
            many.step(actions)
    with pytest.raises(warenv.IllegalOrderError, match="expected 4 whole numbers"):
        many.step([0, 0])
    assert np.array_equal(many.battles.memory, before)


def test_after_an_interrupted_step_only_a_reset_is_accepted(monkeypatch):
    many = warenv.batch("skirmish", num_envs=4, opponent="greedy")
    many.reset()
    with monkeypatch.context() as patch:
        patch.setattr(many.system, "refresh", Mock(side_effect=KeyboardInterrupt))
        with pytest.raises(KeyboardInterrupt):
            many.step(many.random_actions())
    with pytest.raises(warenv.InputError, match="interrupted"):
        many.step([0] * 4)
    many.reset()
    many.step(many.random_actions())


def test_grids_and_masks_cannot_be_written_to():
    many = warenv.batch("skirmish", num_envs=2)
    for array in many.reset().values():
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 1


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))], ids=["copy", "pickle"])
def test_a_copy_continues_identically(clone):
    many = warenv.batch("skirmish", num_envs=4, threads=2, opponent="greedy")
    many.reset()
    many.step(many.random_actions())
    twin = clone(many)
    for _ in range(400):
        assert same(many.step(many.random_actions())[0], twin.step(twin.random_actions())[0])


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"num_envs": 0}, "num_envs must be from 1"),
        ({"threads": 1.5}, "threads must be a whole number"),
        ({"seed": -1}, "seed must be from 0"),
        ({"observation": "gird"}, "did you mean 'grid'"),
        ({"opponent": "gredy"}, "did you mean 'greedy'"),
        ({"side": "green"}, "unknown side"),
        ({"side": "blue"}, "needs an opponent"),
        ({"shaping": float("nan")}, "shaping must be a number"),
        ({"discount": 2}, "discount must be a number"),
    ],
)
def test_a_bad_setting_is_named(settings, message):
    with pytest.raises(warenv.InputError, match=message):
        warenv.batch("skirmish", **settings)
