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


@pytest.fixture
def wounded(tmp_path):
    """Blue begins within bowshot, moves first, and is already hurt."""
    path = tmp_path / "wounded.toml"
    path.write_text(
        'map = { width = 7, height = 5 }\nturn = "blue_0"\n'
        '[[battalions]]\nside = "red"\nfaction = "orc"\nunits = ["fighter", "archer"]\n'
        '[[battalions]]\nside = "blue"\nfaction = "elf"\nunits = ["archer", "artillery"]\nhp = [30, 70]\n'
    )
    return path


@pytest.mark.parametrize("discount", [1, 0.9])
@pytest.mark.parametrize("scenario", ["wounded", "skirmish", "army-clash", "demon-lord", "hordes", "stamina"])
def test_one_sides_return_is_its_result_whoever_moves_first(scenario, discount, wounded):
    env = warenv.gym_env(wounded if scenario == "wounded" else scenario, side="both", shaping=1, discount=discount)
    for seed in range(6):
        sign, rewards, over = 1 - 2 * env.reset(seed=seed)[1]["side"], [], False
        while not over:
            _, reward, over, _, _ = env.step(GREEDY.act(env))
            rewards.append(reward)
        weights, result = discount ** np.arange(len(rewards)), sign * env.battles.red_rewards(env.battles.rows)[0]
        assert weights @ rewards == pytest.approx(weights[-1] * result, abs=1e-4)


@pytest.mark.parametrize("opponent", [None, "greedy"])
def test_so_is_each_return_in_a_batch(opponent, wounded):
    many, returns, totals = warenv.batch(wounded, 8, 0, opponent=opponent, shaping=1), np.zeros(8), []
    many.reset()
    while len(totals) < 30:
        _, rewards, ended = many.step(GREEDY.act(many))
        returns += rewards[:, 0]
        totals += returns[ended].round(4).tolist()
        returns[ended] = 0
    assert set(totals) == {-1, 1}


def test_so_is_the_return_of_a_battle_that_is_taken_up_part_way(wounded, tmp_path):
    env = warenv.parallel_env(wounded, shaping=1)
    env.reset(seed=0)
    for _ in range(8):
        env.step(GREEDY.act(env))
    env.save_battle(tmp_path / "saved.json")
    for options in ({}, {"saved": tmp_path / "saved.json"}):
        env.reset(seed=0, options=options)
        total = 0
        while env.agents:
            total += env.step(GREEDY.act(env))[1]["red_0"]
        assert total == pytest.approx(env.battles.red_rewards(env.battles.rows)[0], abs=1e-4)
