import numpy as np
import pytest
import torch
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.evaluation import evaluate_policy
from sb3_contrib.common.maskable.utils import get_action_masks
from stable_baselines3.common.vec_env import DummyVecEnv, VecMonitor

import warenv
from tests.playing import pick, same
from warenv.agents import Policy
from warenv.training.extractor import CentredCNN

SCENARIO = """
round_limit = 4
map = {width = 6, height = 6}
battalions = [
    {side = "red", faction = "human", units = ["archer"], commander = false},
    {side = "blue", faction = "elf", units = ["archer"], commander = false},
]
"""


@pytest.fixture
def scenario(tmp_path):
    path = tmp_path / "short.toml"
    path.write_text(SCENARIO)
    return path


def play(env, steps):
    generator = np.random.default_rng(0)
    for _ in range(steps):
        actions = np.array([pick(mask, generator) for mask in get_action_masks(env)])
        yield actions, *env.step(actions)


def test_masks_follow_the_observation(scenario):
    env = warenv.sb3_env(scenario, 3, "random", seed=0)
    env.reset()
    for _, observation, *_ in play(env, 60):
        assert get_action_masks(env).dtype == bool
        assert np.array_equal(get_action_masks(env), observation["action_mask"])
        assert np.array_equal(env.env_method("action_masks", indices=2), observation["action_mask"][2:])


def test_a_masked_action_is_refused(scenario):
    env = warenv.sb3_env(scenario, 3, "random")
    env.reset()
    with pytest.raises(warenv.IllegalOrderError):
        env.step(env.action_masks().argmin(1))


def test_attributes_are_found_through_a_wrapper(scenario):
    env = VecMonitor(warenv.sb3_env(scenario, 3, "random"))
    assert env.has_attr("action_masks")
    assert not env.has_attr("no_such_thing")
    assert env.get_attr("plane_names") == [warenv.gym_env(scenario).plane_names] * 3


def test_a_seed_holds_for_one_reset():
    env = warenv.sb3_env("skirmish", 2, "random")
    starts = []
    for seed in (5, 5, 6):
        env.seed(seed)
        starts.append(env.reset())
    assert same(starts[0], starts[1])
    assert not same(starts[0], starts[2])
    assert not same(starts[2], env.reset())


def test_each_row_plays_as_the_gymnasium_environment_does(scenario):
    settings = {"opponent": "random", "side": "both", "shaping": 1.0}
    env, single = VecMonitor(warenv.sb3_env(scenario, 3, seed=7, **settings)), warenv.gym_env(scenario, **settings)
    env.reset()
    number, earned = 1, []
    single.reset(seed=7, options={"battle": number})
    # All steps are taken first, so this also shows that a later step leaves earlier results alone.
    for actions, observation, rewards, dones, infos in list(play(env, 120)):
        expected, reward, ended, _, info = single.step(actions[1])
        earned.append(reward)
        assert (rewards[1], dones[1], infos[1]["side"]) == (pytest.approx(reward, abs=1e-6), ended, info["side"])
        assert (infos[1]["winner"], infos[1]["ending"]) == (info["winner"], info["ending"])
        assert ("terminal_observation" in infos[1]) == ended
        if ended:
            assert same(infos[1]["terminal_observation"], expected)
            assert infos[1]["TimeLimit.truncated"] is False
            assert infos[1]["episode"]["r"] == pytest.approx(sum(earned), abs=1e-5)
            assert infos[1]["episode"]["l"] == len(earned)
            number, earned = number + 3, []
            expected, _ = single.reset(seed=7, options={"battle": number})
        assert same({key: array[1] for key, array in observation.items()}, expected)
    assert number > 6


def test_stock_maskable_ppo_trains_saves_and_plays(scenario, tmp_path):
    env = VecMonitor(warenv.sb3_env(scenario, 4, "random", shaping=1.0))
    settings = {
        "features_extractor_class": CentredCNN,
        "features_extractor_kwargs": {"centre_plane": env.get_attr("plane_names")[0].index("acting")},
    }
    model = MaskablePPO("MultiInputPolicy", env, n_steps=32, n_epochs=1, policy_kwargs=settings, seed=0, device="cpu")
    before = [weights.detach().clone() for weights in model.policy.parameters()]
    model.learn(384)
    assert not any(map(torch.equal, before, model.policy.parameters()))
    assert model.ep_info_buffer

    model.save(tmp_path / "model")
    results = []
    for player in (model, MaskablePPO.load(tmp_path / "model", device="cpu")):
        env.seed(1)
        results.append(evaluate_policy(player, env, 8, return_episode_rewards=True))
    assert results[0] == results[1]


@pytest.mark.parametrize("observation", ["grid", "tactical"])
@pytest.mark.parametrize("name", ["army-clash", "demon-lord", "hordes", "stamina", "2 x 1"])
def test_maskable_ppo_trains_with_its_own_network_in_every_system(name, observation, scenario):
    scenario.write_text(SCENARIO.replace("width = 6, height = 6", "width = 2, height = 1"))
    env = warenv.sb3_env(scenario if name == "2 x 1" else name, 2, "random", observation=observation)
    model = MaskablePPO("MultiInputPolicy", env, n_steps=8, batch_size=16, n_epochs=1, seed=0, device="cpu")
    before = model.policy.action_net.weight.detach().clone()
    model.learn(16)
    assert model.observation_space == env.observation_space
    assert not torch.equal(before, model.policy.action_net.weight)


def test_unseeded_environments_play_different_battles():
    assert not same(*(warenv.sb3_env("skirmish", 4).reset() for _ in range(2)))


@pytest.mark.parametrize("whole", [True, False], ids=["sb3_env", "gym_env"])
def test_an_opponent_that_is_set_plays_and_nothing_else_can_be_set(whole):
    env, asked = warenv.sb3_env("skirmish", 1) if whole else DummyVecEnv([warenv.gym_env]), []
    passive = Policy("passive", lambda seen: asked.append(1) or 0 * seen["action_mask"][:, 0])
    env.seed(0)
    env.reset()
    VecMonitor(env).set_attr("opponent", passive)
    list(play(env, 100))
    assert asked
    for name, value, message in (("opponent", "vetran", "did you mean"), ("side", "blue", "'side' cannot be set")):
        with pytest.raises(warenv.InputError, match=message):
            env.set_attr(name, value)
    assert (env.get_attr("opponent"), env.get_attr("side")) == ([passive], ["red"])


def test_what_could_only_be_half_done_is_refused():
    env = warenv.sb3_env("skirmish", 2)
    with pytest.raises(warenv.InputError, match="have one opponent"):
        env.set_attr("opponent", "veteran", indices=1)
    with pytest.raises(warenv.InputError, match="'oponent' cannot be set"):
        env.set_attr("oponent", "veteran")
    with pytest.raises(warenv.InputError, match="'reset' cannot be called on each battle"):
        env.env_method("reset", indices=0)
    env.set_options([{}, {"battle": 7}])
    with pytest.raises(warenv.InputError, match="takes no options"):
        env.reset()
    with pytest.raises(warenv.InputError, match="max_episode_steps is for one battle"):
        warenv.sb3_env(max_episode_steps=5)
    with pytest.raises(warenv.InputError, match="no render_mode"):
        warenv.sb3_env(render_mode="ansi")
