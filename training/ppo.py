"""PPO that starts by imitating a teacher."""

from typing import Any

import torch
from stable_baselines3 import PPO
from torch.nn import functional

from warenv.training.policy import OrderPolicy

_IMITATION_RATE = 0.01


class TaughtPPO(PPO):
    """On a rollout that holds a teacher's orders it learns those, in the positions that its own play led to."""

    def train(self) -> None:
        policy: Any = self.policy
        batches: list[Any] = list(self.rollout_buffer.get())
        if "taught" not in batches[0].observations:
            super().train()
            return
        assert isinstance(policy, OrderPolicy)
        policy.optimizer.param_groups[0]["lr"] = _IMITATION_RATE
        for batch in batches:
            values, log_chances, _ = policy.evaluate_actions(batch.observations, batch.observations["taught"])
            surprise = -log_chances.mean()
            policy.optimizer.zero_grad()
            (surprise + self.vf_coef * functional.mse_loss(values.flatten(), batch.returns)).backward()  # type: ignore[no-untyped-call]
            torch.nn.utils.clip_grad_norm_(policy.parameters(), self.max_grad_norm)
            policy.optimizer.step()
        self.logger.record("train/imitation_loss", surprise.item())
