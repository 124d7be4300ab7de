"""A control: PPO that sees only the mask and the round. If it did well, battles could be won by rote.

python -m benchmarks.control [STEPS]
"""

import sys

import numpy as np
import torch
from gymnasium import spaces
from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import VecEnvWrapper

import warenv
from warenv.agents import General, load_general
from warenv.evaluation.rank import fit_ranking, plan_ranking
from warenv.evaluation.runner import play_matches
from warenv.game.catalogue import load_system
from warenv.game.status import fill_masks
from warenv.game.variants import Variants


def glimpse(battles, rows):
    masks = np.zeros((len(battles.rows), battles.system.action_count), np.int8)
    fill_masks(battles.memory, rows, masks)
    masks[:, battles.system.surrenders] = 0
    return np.column_stack([masks[rows], battles.status["round"][rows] / 10]).astype(np.float32)


class Blinkered(VecEnvWrapper):
    def __init__(self, env):
        super().__init__(env, spaces.Box(0, 4, (env.action_space.n + 1,)))

    def reset(self):
        self.venv.reset()
        return glimpse(self.venv.battles, self.venv.battles.rows)

    def step_wait(self):
        _, *rest = self.venv.step_wait()
        return glimpse(self.venv.battles, self.venv.battles.rows), *rest


class Control(General):
    name = "control"

    def __init__(self, model):
        self.model = model

    def check_suits(self, system):
        """It is made for `skirmish` alone."""

    def choose(self, battles, rows, actions):
        seen = glimpse(battles, rows)
        actions[rows] = self.model.predict(seen, deterministic=True, action_masks=seen[:, :-1] > 0)[0]


def main():
    torch.set_num_threads(1)
    env = Blinkered(warenv.sb3_env("skirmish", 256, "tactician", side="both", shaping=1.0, discount=0.99))
    model = MaskablePPO("MlpPolicy", env, learning_rate=2e-3, n_steps=32, batch_size=1024, n_epochs=2, seed=0)
    model.learn(int(sys.argv[1]) if sys.argv[1:] else 1_000_000)
    for name in ("random", "greedy", "tactician"):
        generals = [Control(model), load_general(name)]
        outcomes = play_matches(plan_ranking([Variants.of(load_system("skirmish")).mirrored()], generals, 2000, 0))
        print(f"against {name}: {fit_ranking(generals, outcomes).payoffs['control'][name]}")


if __name__ == "__main__":
    main()
