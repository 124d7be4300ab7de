"""Self-play DQN in Tianshou, with a network for each battalion."""

import argparse
import logging
from pathlib import Path

import numpy as np
import torch
from tianshou.algorithm import DQN
from tianshou.algorithm.modelfree.dqn import DiscreteQLearningPolicy
from tianshou.algorithm.multiagent.marl import MultiAgentOffPolicyAlgorithm
from tianshou.algorithm.optim import AdamOptimizerFactory
from tianshou.data import Collector, VectorReplayBuffer
from tianshou.env import DummyVectorEnv, PettingZooEnv
from tianshou.trainer import OffPolicyTrainerParams
from torch import nn

import warenv

DISCOUNT = 0.99
ENVS = 4


class Network(nn.Module):
    def __init__(self, grid_shape, outputs):
        super().__init__()
        height, width, planes = grid_shape
        self.layers = nn.Sequential(
            nn.Linear(planes, 8), nn.ReLU(), nn.Flatten(-3), nn.Linear(height * width * 8, outputs)
        )

    def forward(self, grid, state=None, info=None):
        return self.layers(torch.as_tensor(grid).float().log1p()), state


def learner(env):
    network = Network(env.observation_space["observation"].shape, env.action_space.n)
    policy = DiscreteQLearningPolicy(model=network, action_space=env.action_space, eps_training=0.5)
    # Tianshou ends a return on the view of whoever acts next, who may be an enemy. A long horizon lessens the harm.
    return DQN(
        policy=policy,
        optim=AdamOptimizerFactory(lr=3e-4),
        gamma=DISCOUNT,
        n_step_return_horizon=100,
        target_update_freq=100,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scenario", default=Path(__file__).with_name("ambush.toml"))
    parser.add_argument("--steps", type=int, default=10_240)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    torch.set_num_threads(1)
    torch.manual_seed(args.seed)
    np.random.seed(args.seed)
    logging.getLogger("tianshou.data.stats").setLevel(logging.ERROR)  # it warns of every return that has several agents

    def make_env():
        return PettingZooEnv(warenv.env(args.scenario, shaping=1.0, discount=DISCOUNT))

    env, envs = make_env(), DummyVectorEnv([make_env] * ENVS)
    envs.seed(args.seed)
    algorithm = MultiAgentOffPolicyAlgorithm(algorithms=[learner(env) for _ in env.agents], env=env)
    collector = Collector(algorithm, envs, VectorReplayBuffer(20_000, ENVS), exploration_noise=True)
    result = algorithm.run_training(
        OffPolicyTrainerParams(
            training_collector=collector,
            max_epochs=1,
            epoch_num_steps=args.steps,
            collection_step_num_env_steps=256,
            update_step_num_gradient_steps_per_sample=1 / 64,
            batch_size=128,
            multi_agent_return_reduction=lambda returns: returns[:, 0],
            show_progress=False,
        )
    )
    print(f"{result.train_step} steps, {result.train_episode} battles")


if __name__ == "__main__":
    main()
