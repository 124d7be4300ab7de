"""Self-play PPO in TorchRL, with one network for every battalion."""

import argparse
from pathlib import Path

import torch
from tensordict.nn import TensorDictModule
from torch import nn
from torchrl.collectors import Collector
from torchrl.envs.libs.pettingzoo import PettingZooWrapper
from torchrl.modules import MaskedCategorical, ProbabilisticActor
from torchrl.objectives import ClipPPOLoss, ValueEstimators

import warenv

DISCOUNT = 0.99
ROLLOUT = 256
GRID = ("agents", "observation", "observation")


class Network(nn.Module):
    def __init__(self, grid_shape, outputs):
        super().__init__()
        height, width, planes = grid_shape
        self.layers = nn.Sequential(
            nn.Linear(planes, 8), nn.ReLU(), nn.Flatten(-3), nn.Linear(height * width * 8, outputs)
        )

    def forward(self, grid):
        return self.layers(grid.float().log1p())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scenario", default=Path(__file__).with_name("ambush.toml"))
    parser.add_argument("--steps", type=int, default=10_240)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    torch.set_num_threads(1)
    torch.manual_seed(args.seed)

    # Every agent has a row in every step, so each is paid for what happens while it waits, or after it has fallen.
    # Its one legal action then adds nothing to the policy's gradient.
    battle = warenv.parallel_env(args.scenario, shaping=1.0, discount=DISCOUNT)
    env = PettingZooWrapper(battle, group_map={"agents": battle.possible_agents}, seed=args.seed)
    grid_shape, actions = battle.state_space.shape, battle.action_space("red_0").n

    actor = ProbabilisticActor(
        TensorDictModule(Network(grid_shape, actions), [GRID], [("agents", "logits")]),
        in_keys={"logits": ("agents", "logits"), "mask": ("agents", "action_mask")},
        out_keys=[env.action_key],
        distribution_class=MaskedCategorical,
        return_log_prob=True,
    )
    critic = TensorDictModule(Network(grid_shape, 1), [GRID], [("agents", "state_value")])
    ppo = ClipPPOLoss(actor, critic, normalize_advantage=False)
    ppo.set_keys(
        action=env.action_key,
        reward=env.reward_key,
        value=("agents", "state_value"),
        done=("agents", "done"),
        terminated=("agents", "terminated"),
    )
    ppo.make_value_estimator(ValueEstimators.GAE, gamma=DISCOUNT, lmbda=0.95)
    optimiser = torch.optim.Adam(ppo.parameters(), 3e-4)

    collector = Collector(
        env, actor, frames_per_batch=ROLLOUT, total_frames=args.steps, auto_register_policy_transforms=False
    )
    for number, rollout in enumerate(collector, 1):
        with torch.no_grad():
            ppo.value_estimator(
                rollout, params=ppo.critic_network_params, target_params=ppo.target_critic_network_params
            )
        for rows in torch.randperm(len(rollout)).split(64):
            losses = ppo(rollout[rows])
            loss = losses["loss_objective"] + losses["loss_critic"] + losses["loss_entropy"]
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
        collector.update_policy_weights_()
        print(f"{number * ROLLOUT} steps: loss {loss.item():.4f}, {rollout['next', 'done'].sum()} battles ended")
    collector.shutdown()


if __name__ == "__main__":
    main()
