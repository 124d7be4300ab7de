"""The order-scoring policy. `warenv.agents.network` runs the same layers without torch."""

from typing import Any

import torch
from gymnasium import spaces
from stable_baselines3.common.policies import BasePolicy
from stable_baselines3.common.type_aliases import Schedule
from torch import Tensor, nn

from warenv.agents.alignment import Weights
from warenv.agents.network import weight_shapes
from warenv.training.optimiser import Soap
from warenv.training.shortlist import ABSENT

_CRITIC_WIDTH = 64
_OPTIMISER = "optimiser."


def network_of(state: Weights) -> Weights:
    """A policy's state without the optimiser's."""
    return {name: array for name, array in state.items() if not name.startswith(_OPTIMISER)}


class OrderPolicy(BasePolicy):
    def __init__(
        self,
        observation_space: Any,
        action_space: spaces.Space[Any],
        lr_schedule: Schedule,
        width: int,
        use_sde: bool,
        device: str = "cpu",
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
        self.to(device)  # the optimiser's averages stay where they are made
        self.optimizer = Soap(self.parameters(), lr_schedule(1))

    def _tensors(self) -> dict[str, Tensor]:
        tensors: dict[str, Tensor] = {}
        for path, parameter in self.named_parameters():
            name = path.removeprefix("actor.")
            tensors[name] = parameter
            tensors |= {f"{_OPTIMISER}{name}.{key}": value for key, value in self.optimizer.state[parameter].items()}
        return tensors

    def state(self) -> Weights:
        return {name: tensor.detach().cpu().numpy().copy() for name, tensor in self._tensors().items()}

    def restore(self, state: Weights) -> None:
        """Load what `state` returned. A parameter or an average that it lacks is left as it is."""
        for name, tensor in self._tensors().items():
            if name in state and state[name].shape == tensor.shape:
                tensor.data.copy_(torch.tensor(state[name]))

    def scores(self, obs: Any) -> Tensor:
        """The scores of orders, with a row for each battle and a column for each place in its shortlist."""
        actor = self.actor
        context = actor["context"](actor["summary"](obs["summary"]).relu_())
        hidden = (actor["order"](obs["orders"]) + context[:, None]).relu_()
        scores: Tensor = (actor["score"](actor["mix"](hidden).relu()) + actor["leaning"](obs["orders"]))[:, :, 0]
        return scores.masked_fill(obs["scores"] == ABSENT, ABSENT)

    def predict_values(self, obs: Any) -> Tensor:
        return self.critic(obs["summary"])  # type: ignore[no-any-return]

    def forward(self, obs: Any) -> tuple[Tensor, Tensor, Tensor]:
        """Sample actions from the scores that the environment has worked out, with a compiled copy of this policy."""
        log_chances = obs["scores"].log_softmax(1)
        actions = (log_chances - torch.empty_like(log_chances).exponential_().log_()).argmax(1)
        return actions, self.predict_values(obs), log_chances.gather(1, actions[:, None])[:, 0]

    def evaluate_actions(self, obs: Any, actions: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        log_chances = self.scores(obs).log_softmax(1)
        entropy = -(log_chances.exp() * log_chances).sum(1)
        return self.predict_values(obs), log_chances.gather(1, actions[:, None])[:, 0], entropy

    def _predict(self, observation: Any, deterministic: bool = False) -> Tensor:
        return self.scores(observation).argmax(1) if deterministic else self.forward(observation)[0]
