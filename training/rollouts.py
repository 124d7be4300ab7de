"""A rollout that copies no observations, and which uses the luck of the dice as a control variate."""

from collections.abc import Generator
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from stable_baselines3.common.buffers import RolloutBuffer
from stable_baselines3.common.type_aliases import RolloutBufferSamples
from stable_baselines3.common.utils import obs_as_tensor
from torch import Tensor

from warenv.envs.observer import Observation


class StepRollouts(RolloutBuffer):
    """A minibatch is one step of every battle. Those are independent samples already, so nothing is gathered."""

    def __init__(self, buffer_size: int, observation_space: spaces.Space[Any], *args: Any, **kwargs: Any) -> None:
        super().__init__(buffer_size, spaces.Box(0, 0, (0,)), *args, **kwargs)

    def reset(self) -> None:
        super().reset()
        self._steps: list[Observation] = []

    def add(self, obs: Any, *args: Any) -> None:
        self._steps.append(obs)
        super().add(self.observations[0], *args)

    def get(self, batch_size: int | None = None) -> Generator[RolloutBufferSamples, None, None]:
        for step in np.random.permutation(self.buffer_size):
            observations: Any = obs_as_tensor(self._steps[step], self.device)
            rest = (self.actions, self.values, self.log_probs, self.advantages, self.returns)
            yield RolloutBufferSamples(observations, *(self.to_torch(part[step], copy=False) for part in rest))

    def compute_returns_and_advantage(self, last_values: Tensor, dones: NDArray[Any]) -> None:
        """Take out of the rewards what the dice explain. Luck is a control variate: it averages zero, and adds no bias.

        A point of luck matters most where the battle is even and few troops are left; least squares says how much.
        """
        luck, potential, strength = (
            np.array([step[key] for step in self._steps]) for key in ("luck", "potential", "strength")
        )
        following = np.vstack([self.values[1:] * (1 - self.episode_starts[1:]), last_values.cpu().numpy().T * ~dones])
        td_errors = self.rewards + self.gamma * following - self.values
        evenness = 1 - np.square(np.clip(self.values + potential, -1, 1))
        controls = np.stack([luck, luck * evenness, luck * evenness / (strength + 0.1)], -1)
        self.rewards -= controls @ np.linalg.lstsq(controls.reshape(-1, 3), td_errors.ravel())[0]
        super().compute_returns_and_advantage(last_values, dones)
