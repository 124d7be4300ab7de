"""Stable-Baselines3 `VecEnv`s that step all their battles at once."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from stable_baselines3.common.vec_env import VecEnv

from warenv.core.errors import InputError
from warenv.engine.records import Floats, Ints
from warenv.envs.observer import Observation
from warenv.envs.settings import Settings, cannot_set
from warenv.envs.vector import SideVectorEnv


class BatchedVecEnv(VecEnv):
    """A `VecEnv` with no environments inside it, so that what is asked of each is answered from its own attributes."""

    render_mode = None

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        return [getattr(self, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        raise cannot_set(attr_name)

    def env_method(self, method_name: str, *args: Any, indices: Any = None, **kwargs: Any) -> list[Any]:
        if method_name != "action_masks":
            raise InputError(f"{method_name!r} cannot be called on each battle, as only 'action_masks' can")
        results = getattr(self, method_name)(*args, **kwargs)
        return [results[index] for index in self._get_indices(indices)]

    def env_is_wrapped(self, wrapper_class: Any, indices: Any = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]

    def close(self) -> None:
        """There is nothing to release."""


class SideVecEnv(Settings, BatchedVecEnv):
    """One side of many battles, for MaskablePPO. Wrap it in `VecMonitor` to log returns."""

    def __init__(self, vector: SideVectorEnv) -> None:
        """`vector` must begin each new battle in the step that ends the last."""
        self.vector, self.battles, self.plane_names = vector, vector.battles, vector.plane_names
        self._opponent, self._settings = vector._opponent, vector._settings
        super().__init__(vector.num_envs, vector.single_observation_space, vector.single_action_space)

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        if attr_name != "opponent":
            raise cannot_set(attr_name)
        if set(self._get_indices(indices)) != set(range(self.num_envs)):
            raise InputError(f"all {self.num_envs} battles have one opponent, so it cannot be set for only {indices}")
        self.opponent = value

    def reset(self) -> Observation:
        options = next(filter(None, self._options), None)
        self._reset_options()
        observation, infos = self.vector.reset(seed=self._seeds[0], options=options)
        self.reset_infos = self._split(infos)
        self._reset_seeds()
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
