"""Self-play PPO in RLlib, with one network for every battalion."""

import argparse
import os
import tempfile
from pathlib import Path
from unittest.mock import patch

# Ray reads these when it is imported. The second makes it use the loopback address, on Linux too.
os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"

import ray
import torch
from ray.rllib.algorithms.ppo import PPOConfig
from ray.rllib.core.columns import Columns
from ray.rllib.core.rl_module.apis import ValueFunctionAPI
from ray.rllib.core.rl_module.rl_module import RLModuleSpec
from ray.rllib.core.rl_module.torch import TorchRLModule
from ray.rllib.env.wrappers.pettingzoo_env import PettingZooEnv
from ray.tune.registry import register_env
from torch import nn

import warenv

DISCOUNT = 0.99
ROLLOUT = 512


class MaskedModule(TorchRLModule, ValueFunctionAPI):
    def setup(self):
        height, width, planes = self.observation_space["observation"].shape
        self.body = nn.Sequential(nn.Linear(planes, 8), nn.ReLU(), nn.Flatten(-3))
        self.logits = nn.Linear(height * width * 8, self.action_space.n)
        self.value = nn.Linear(height * width * 8, 1)

    def _embed(self, batch):
        return self.body(batch[Columns.OBS]["observation"].float().log1p())

    def _forward(self, batch, **kwargs):
        illegal = batch[Columns.OBS]["action_mask"] == 0
        return {Columns.ACTION_DIST_INPUTS: self.logits(self._embed(batch)).masked_fill(illegal, -1e9)}

    def compute_values(self, batch, embeddings=None):
        return self.value(self._embed(batch)).squeeze(-1)


def start_ray_locally(home):
    """Even with statistics off, Ray asks the clouds' metadata servers where it is, unless it finds a cluster file."""
    Path(home, "ray_bootstrap_config.yaml").write_text("{}")
    with patch.dict(os.environ, HOME=home, USERPROFILE=home):
        ray.init(address="local", num_cpus=1, include_dashboard=False, object_store_memory=200_000_000)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scenario", default=Path(__file__).with_name("ambush.toml"))
    parser.add_argument("--steps", type=int, default=10_240)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    torch.set_num_threads(1)

    register_env("warenv", lambda settings: PettingZooEnv(warenv.env(**settings)))
    config = (
        PPOConfig()
        .environment("warenv", env_config={"scenario": args.scenario, "shaping": 1.0, "discount": DISCOUNT})
        .env_runners(num_env_runners=0, batch_mode="complete_episodes")
        .multi_agent(policies={"shared"}, policy_mapping_fn=lambda agent, episode, **_: "shared")
        .rl_module(rl_module_spec=RLModuleSpec(module_class=MaskedModule))
        .training(gamma=DISCOUNT, lambda_=0.95, lr=3e-4, train_batch_size_per_learner=ROLLOUT, num_epochs=2)
        .debugging(seed=args.seed)
    )
    with tempfile.TemporaryDirectory() as home:
        start_ray_locally(home)
        algorithm, steps = config.build_algo(), 0
        while steps < args.steps:
            result = algorithm.train()
            steps = int(result["num_env_steps_sampled_lifetime"])
            print(f"{steps} steps: loss {result['learners']['shared']['total_loss']:.4f}")
        algorithm.stop()
        ray.shutdown()


if __name__ == "__main__":
    main()
