"""Stable-Baselines3 `VecEnv`s that step all their battles at once."""

from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode
from numpy.typing import NDArray
from stable_baselines3.common.vec_env import VecEnv

from warenv.core.records import Floats, Ints
from warenv.envs.batch import Batch
from warenv.envs.observer import Observation
from warenv.envs.vector import SideVectorEnv


class WholeVecEnv(VecEnv):
    """There are no environments inside it, so their attributes are its own, and a method gives a result for each."""

    render_mode = None

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        return [getattr(self, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        setattr(self, attr_name, value)

    def env_method(self, method_name: str, *args: Any, indices: Any = None, **kwargs: Any) -> list[Any]:
        results = getattr(self, method_name)(*args, **kwargs)
        return [results[index] for index in self._get_indices(indices)]

    def env_is_wrapped(self, wrapper_class: Any, indices: Any = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]

    def close(self) -> None:
        """There is nothing to release."""


class SideVecEnv(WholeVecEnv):
    """One side of many battles, for MaskablePPO. Wrap it in `VecMonitor` to log returns."""

    def __init__(self, batch: Batch) -> None:
        self.vector, self.battles = SideVectorEnv(batch, AutoresetMode.SAME_STEP, copy=True), batch.battles
        self.plane_names = batch.plane_names
        super().__init__(batch.num_envs, batch.single_observation_space, batch.single_action_space)

    def reset(self) -> Observation:
        observation, infos = self.vector.reset(seed=self._seeds[0], options=self._options[0])
        self.reset_infos = self._split(infos)
        self._reset_seeds()
        self._reset_options()
        return observation

    def step_async(self, actions: NDArray[Any]) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[Observation, Floats, NDArray[np.bool_], list[dict[str, Any]]]:
        observation, rewards, ended, _, merged = self.vector.step(self._actions)
        infos = self._split(merged)
        for row in np.flatnonzero(ended):
            infos[row] |= {
                "terminal_observation": merged["final_obs"][row],
                "side": merged["final_info"]["side"][row],
                "TimeLimit.truncated": False,
            }
        return observation, rewards, ended, infos

    def action_masks(self) -> NDArray[np.bool_]:
        return self.vector.action_masks()

    def as_step(self, actions: Ints) -> Ints:
        return actions

    def close(self) -> None:
        self.vector.close()

    def _split(self, merged: dict[str, Any]) -> list[dict[str, Any]]:
        keys = [key for key in merged if not key.startswith(("_", "final_"))]
        return [dict(zip(keys, row, strict=True)) for row in zip(*(merged[key] for key in keys), strict=True)]
