import numpy as np
import pytest
import torch
from stable_baselines3.common.utils import obs_as_tensor

from warenv.agents import load_general
from warenv.agents.alignment import feature_tags
from warenv.agents.network import Network
from warenv.game.catalogue import load_system
from warenv.training.env import TrainingEnv
from warenv.training.optimiser import Soap
from warenv.training.policy import OrderPolicy
from warenv.training.settings import Settings
from warenv.training.shortlist import ABSENT


@pytest.mark.parametrize("width", [32, 96])
def test_the_compiled_forward_pass_is_torchs_on_real_positions(width):
    torch.manual_seed(0)
    env = TrainingEnv(
        load_system("defence"),
        [(load_general("greedy"), 1)],
        Settings(battles=32, shortlist=64),
        np.random.default_rng(0),
    )
    policy = OrderPolicy(env.observation_space, env.action_space, lambda _: 0.0, width, False)
    general = env.learner = Network("copy", policy.state(), feature_tags(env.battles.system))
    battles, observation, actions = env.battles, env.reset(), np.zeros(32, np.int64)
    for _ in range(300):
        with torch.no_grad():
            tensors = obs_as_tensor(observation, torch.device("cpu"))
            np.testing.assert_allclose(observation["scores"], policy.scores(tensors), atol=1e-5)
            best = policy.scores(tensors).argmax(1).numpy()
        assert ((observation["scores"] > ABSENT).sum(1) == np.minimum(battles.status["playable_count"], 64)).all()
        general.choose(battles, battles.rows, actions)
        chosen = (battles.status["orders"][:, :64] == actions[:, None]).argmax(1)
        counts = battles.describe(battles.rows)[2]
        scores = general.packed.scores(*battles.describe(battles.rows))[counts.cumsum() - counts + chosen]
        np.testing.assert_allclose(scores, observation["scores"][battles.rows, best], atol=1e-5)
        observation = env.step(policy(tensors)[0].numpy())[0]


def test_the_optimiser_tells_overlapping_features_apart_sooner_than_adam():
    def error_left(make):
        torch.manual_seed(0)
        layer = torch.nn.Linear(8, 4)
        optimiser, truth = make(layer.parameters()), torch.randn(8, 4)
        for _ in range(400):
            inputs = torch.randn(256, 1) + 0.05 * torch.randn(256, 8)
            optimiser.zero_grad()
            (loss := (layer(inputs) - inputs @ truth).square().mean()).backward()
            optimiser.step()
        return loss.item()

    assert error_left(lambda all_of: Soap(all_of, 0.02)) < 0.5 * error_left(
        lambda all_of: torch.optim.Adam(all_of, 0.02)
    )
