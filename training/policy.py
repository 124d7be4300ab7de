"""The order-scoring policy. `warenv.agents.network` runs the same layers without torch."""

from typing import Any

import numpy as np
import torch
from gymnasium import spaces
from stable_baselines3.common.policies import BasePolicy
from stable_baselines3.common.type_aliases import Schedule
from torch import Tensor, nn

from warenv.agents.network import Weights, weight_shapes
from warenv.training.shortlist import ABSENT

_CRITIC_WIDTH = 64
_ADAM = "adam."


def network_of(state: Weights) -> Weights:
    """A policy's state without the optimiser's."""
    return {name: array for name, array in state.items() if not name.startswith(_ADAM)}


class OrderPolicy(BasePolicy):
    def __init__(
        self, observation_space: Any, action_space: spaces.Space[Any], lr_schedule: Schedule, width: int, use_sde: bool
    ) -> None:
        super().__init__(observation_space, action_space)
        (_, order_features), (summary_features,) = observation_space["orders"].shape, observation_space["summary"].shape
        shapes = weight_shapes(order_features, summary_features, width)
        layers = {key.removesuffix(".weight"): shape for key, shape in shapes.items() if len(shape) == 2}
        self.actor = nn.ModuleDict(
            {name: nn.Linear(shape[1], shape[0], f"{name}.bias" in shapes) for name, shape in layers.items()}
        )
        self.critic = nn.Sequential(
            nn.Linear(summary_features, _CRITIC_WIDTH),
            nn.ReLU(),
            nn.Linear(_CRITIC_WIDTH, _CRITIC_WIDTH),
            nn.ReLU(),
            nn.Linear(_CRITIC_WIDTH, 1),
        )
        self.optimizer = torch.optim.Adam(self.parameters(), lr_schedule(1), eps=1e-5, fused=True)

    def _parameters_by_name(self) -> dict[str, nn.Parameter]:
        return {name.removeprefix("actor."): parameter for name, parameter in self.named_parameters()}

    def state(self) -> Weights:
        tensors: dict[str, Tensor] = {}
        for name, parameter in self._parameters_by_name().items():
            tensors[name] = parameter
            tensors |= {f"{_ADAM}{name}.{key}": value for key, value in self.optimizer.state[parameter].items()}
        return {name: np.atleast_1d(tensor.detach().cpu().numpy()).copy() for name, tensor in tensors.items()}

    def restore(self, state: Weights) -> None:
        """Undo `state`. A parameter or an average that it lacks is left as it is."""
        for name, parameter in self._parameters_by_name().items():
            if name in state and state[name].shape == parameter.shape:
                parameter.data.copy_(torch.tensor(state[name]))
            shapes = {"step": torch.Size(), "exp_avg": parameter.shape, "exp_avg_sq": parameter.shape}
            if all(np.size(state.get(f"{_ADAM}{name}.{key}", ())) == shape.numel() for key, shape in shapes.items()):
                self.optimizer.state[parameter] = {
                    key: parameter.new_tensor(state[f"{_ADAM}{name}.{key}"]).reshape(shape)
                    for key, shape in shapes.items()
                }

    def scores(self, obs: Any) -> Tensor:
        """A row for each battle and a column for each place in its shortlist."""
        actor = self.actor
        context = actor["context"](actor["summary"](obs["summary"]).relu_())
        hidden = (actor["order"](obs["orders"]) + context[:, None]).relu_()
        scores: Tensor = actor["score"](actor["mix"](hidden).relu())[:, :, 0]
        return scores.masked_fill(obs["scores"] == ABSENT, ABSENT)

    def predict_values(self, obs: Any) -> Tensor:
        return self.critic(obs["summary"])  # type: ignore[no-any-return]

    def forward(self, obs: Any) -> tuple[Tensor, Tensor, Tensor]:
        """The arena has scored the orders already, with a compiled copy of this policy."""
        log_chances = obs["scores"].log_softmax(1)
        actions = (log_chances - torch.empty_like(log_chances).exponential_().log_()).argmax(1)
        return actions, self.predict_values(obs), log_chances.gather(1, actions[:, None])[:, 0]

    def evaluate_actions(self, obs: Any, actions: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        log_chances = self.scores(obs).log_softmax(1)
        entropy = -(log_chances.exp() * log_chances).sum(1)
        return self.predict_values(obs), log_chances.gather(1, actions[:, None])[:, 0], entropy

    def _predict(self, observation: Any, deterministic: bool = False) -> Tensor:
        return self.scores(observation).argmax(1) if deterministic else self.forward(observation)[0]
