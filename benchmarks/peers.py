"""Other environments with grid observations, each by the quickest way that its own interface offers."""

import random
import warnings

import gymnasium
import numpy as np

from benchmarks import loops
from benchmarks.timing import Work


def open_spiel_go() -> Work:
    import pyspiel
    from open_spiel.python.observation import make_observation

    game = pyspiel.load_game("go", {"board_size": 19})
    observation, state = make_observation(game), game.new_initial_state()

    def work() -> int:
        nonlocal state
        for _ in range(200):
            if state.is_terminal():
                state = game.new_initial_state()
            observation.set_from(state, state.current_player())
            legal = state.legal_actions()
            state.apply_action(legal[int(random.random() * len(legal))])
        return 200

    return work


def pettingzoo_go() -> Work:
    import pettingzoo

    return loops.aec(pettingzoo.make("aec", "classic/go-v6", board_size=19))


def magent2_battle() -> Work:
    """Counts agent-steps."""
    with warnings.catch_warnings(action="ignore"):
        from magent2.environments import battle_v4

    env, generator = battle_v4.parallel_env(), np.random.default_rng(0)
    env.reset(seed=0)
    choices = env.action_space(env.agents[0]).n

    def work() -> int:
        if not env.agents:
            env.reset()
        count = len(env.agents)
        env.step(dict(zip(env.agents, generator.integers(choices, size=count).tolist(), strict=True)))
        return count

    return work


class _Idle(gymnasium.Env):
    """Does nothing, so that only the learner is timed."""

    def __init__(self, inputs: int) -> None:
        self.observation_space, self.action_space = (
            gymnasium.spaces.Box(-1, 1, (inputs,)),
            gymnasium.spaces.Discrete(230),
        )
        self._observation, self._mask = np.zeros(inputs, np.float32), np.ones(230, np.bool_)

    def reset(self, *, seed=None, options=None):
        return self._observation, {}

    def step(self, action):
        return self._observation, 0.0, False, False, {}

    def action_masks(self):
        return self._mask


def stock_maskable_ppo(inputs: int) -> Work:
    """Its default MLP, with one epoch and minibatches of 512, on one core."""
    import torch
    from sb3_contrib import MaskablePPO
    from stable_baselines3.common.vec_env import DummyVecEnv

    torch.set_num_threads(1)
    model = MaskablePPO(
        "MlpPolicy", DummyVecEnv([lambda: _Idle(inputs)] * 64), n_steps=64, batch_size=512, n_epochs=1, device="cpu"
    )

    def work() -> int:
        model.learn(64 * 64, reset_num_timesteps=False)
        return 64 * 64

    return work
