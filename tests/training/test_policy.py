import numpy as np
import pytest
import torch
from stable_baselines3.common.utils import obs_as_tensor

from warenv.agents import load_general
from warenv.agents.network import Network
from warenv.systems.catalogue import load_system
from warenv.training.arena import Arena
from warenv.training.policy import OrderPolicy
from warenv.training.settings import Settings


@pytest.mark.parametrize("width", [32, 96])
def test_the_compiled_forward_pass_is_torchs_on_real_positions(width):
    torch.manual_seed(0)
    arena = Arena(load_system("defence"), [(load_general("greedy"), 1)], Settings(battles=32), np.random.default_rng(0))
    policy = OrderPolicy(arena.observation_space, arena.action_space, lambda _: 0.0, width, False)
    general, battles = Network("copy", policy.state(), {}), arena.battles
    observation, actions = arena.reset(), np.zeros(32, np.int64)
    for _ in range(300):
        with torch.no_grad():
            tensors = obs_as_tensor(observation, torch.device("cpu"))
            expected, places = policy.log_chances(tensors).numpy(), policy(tensors)[0].numpy()
        counts = observation["counts"]
        scores = np.split(general.scores(observation["orders"], observation["summary"], counts), counts.cumsum()[:-1])
        general.choose(battles, battles.rows, actions)
        for row, own in enumerate(scores):
            np.testing.assert_allclose(own - np.logaddexp.reduce(own), expected[row, : len(own)], atol=1e-4)
            assert actions[row] == battles.status["orders"][row, own.argmax()]
        observation = arena.step(places)[0]
