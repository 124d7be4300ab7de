"""PPO that can start by imitating a teacher."""

from typing import Any

import torch
from stable_baselines3 import PPO
from torch.nn import functional

from warenv.agents.network import Network

_IMITATION_RATE = 0.01


class ImitationPPO(PPO):
    """While there is a teacher it learns the teacher's orders, in the positions that its own play leads to."""

    env: Any
    policy: Any

    def share_weights(self) -> None:
        self.env.learner = Network("learner", self.policy.state(), {})

    def train(self) -> None:
        if self.env.teacher:
            self._imitate()
        else:
            super().train()
        self.share_weights()

    def _imitate(self) -> None:
        policy = self.policy
        policy.optimizer.param_groups[0]["lr"] = _IMITATION_RATE
        for batch in self.rollout_buffer.get():
            values, log_chances, _ = policy.evaluate_actions(batch.observations, torch.zeros_like(batch.actions[:, 0]))
            cross_entropy = -log_chances.mean()
            policy.optimizer.zero_grad()
            (cross_entropy + self.vf_coef * functional.mse_loss(values.flatten(), batch.returns)).backward()
            torch.nn.utils.clip_grad_norm_(policy.parameters(), self.max_grad_norm)
            policy.optimizer.step()
        self.logger.record("train/imitation_loss", cross_entropy.item())
