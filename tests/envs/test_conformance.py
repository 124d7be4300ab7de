"""The standard test suites of PettingZoo and Gymnasium, on every built-in scenario."""

import gymnasium
import pettingzoo
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, parallel_api_test, parallel_seed_test, seed_test

import warenv
from tests.playing import SCENARIOS

pytestmark = [pytest.mark.parametrize("scenario", SCENARIOS), pytest.mark.filterwarnings("ignore::UserWarning")]


@pytest.mark.parametrize("settings", [{}, {"observation": "tactical"}, {"shaping": 1.0}], ids=str)
def test_api(scenario, settings):
    api_test(warenv.env(scenario, **settings), num_cycles=1500)


def test_seed(scenario):
    seed_test(lambda: warenv.env(scenario), num_cycles=200)


@pytest.mark.parametrize("observation", ["grid", "tactical"])
def test_parallel_api(scenario, observation):
    parallel_api_test(warenv.parallel_env(scenario, observation=observation), num_cycles=1500)


def test_parallel_seed(scenario):
    parallel_seed_test(lambda: warenv.parallel_env(scenario), num_cycles=200)


@pytest.mark.parametrize("side", ["red", "blue", "both"])
def test_gymnasium(scenario, side):
    check_env(gymnasium.make(f"warenv/{scenario}-v0", side=side).unwrapped)


def test_every_registered_id_makes_its_scenario(scenario):
    name = f"warenv/{scenario}-v0"
    made = [
        pettingzoo.make("aec", name),
        pettingzoo.make("parallel", name),
        gymnasium.make(name),
        gymnasium.make_vec(name, 3),
    ]
    assert [env.unwrapped.battles.system.scenario_name for env in made] == [scenario] * 4
    assert len(made[-1].unwrapped.battles.rows) == 3
