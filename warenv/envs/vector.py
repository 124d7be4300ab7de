"""The Gymnasium `VectorEnv`: one side of many battles, against a general."""

from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from warenv.core.errors import InputError
from warenv.core.names import resolve
from warenv.core.records import Floats, Ints
from warenv.envs.batch import Batch
from warenv.envs.legal_orders import LegalBatchOrders
from warenv.envs.observer import Observation

Flags = NDArray[np.bool_]

_MODES = {name: mode for mode in (AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP) for name in (mode.value, mode.name)}


class SideVectorEnv(VectorEnv[Observation, Ints, NDArray[Any]]):
    """Observations are the caller's to keep. With `copy=False` they are the batch's own arrays."""

    def __init__(self, batch: Batch, autoreset_mode: AutoresetMode | str, copy: bool) -> None:
        self.batch, self.battles, self.num_envs, self.copy = batch, batch.battles, batch.num_envs, copy
        self.plane_names = batch.plane_names
        name = autoreset_mode.value if isinstance(autoreset_mode, AutoresetMode) else autoreset_mode
        mode = _MODES[resolve("autoreset mode", name, _MODES)]
        self._same_step = mode == AutoresetMode.SAME_STEP
        self.metadata = {"autoreset_mode": mode, "render_modes": []}
        self.single_observation_space = batch.single_observation_space
        self.single_action_space = batch.single_action_space
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = LegalBatchOrders(batch)
        self._next_seed = batch.seed

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Without a seed, the battles are those of the seed after the last one."""
        if options:
            raise InputError(f"a vector environment takes no options, and was given {', '.join(options)}")
        self.batch.reset(self._next_seed if seed is None else seed)
        self._next_seed = self.batch.seed + 1
        super().reset(seed=self.batch.seed)
        return self._observe()

    def step(self, actions: Ints) -> tuple[Observation, Floats, Flags, Flags, dict[str, Any]]:
        batch = self.batch
        arrays, rewards, ended = batch.step_without_renewal(actions)
        if batch.system.has_own_rewards:
            rewards = np.mean(rewards, 1, where=np.equal.outer(batch.series.sides, batch.system.sides))
        else:
            rewards = rewards[self.battles.rows, batch.series.first_agents(self.battles.rows)]
        ended = ended.copy()
        finals: dict[str, Any] = {}
        if self._same_step and len(over := np.flatnonzero(ended)):
            for row in over.tolist():
                last = {key: array[row].copy() for key, array in arrays.items()}
                self._add_info(finals, {"final_obs": last, "final_info": {"side": batch.series.sides[row]}}, row)
            batch.renew(over)
        observation, infos = self._observe()
        return observation, rewards, ended, np.zeros_like(ended), infos | finals

    def action_masks(self) -> Flags:
        return self.batch.masks.astype(np.bool_)

    def as_step(self, actions: Ints) -> Ints:
        return actions

    def close_extras(self, **kwargs: Any) -> None:
        self.batch.close()

    def _observe(self) -> tuple[Observation, dict[str, Any]]:
        batch = self.batch
        infos = {"action_mask": batch.masks.copy(), "side": batch.series.sides.copy(), "agent": batch.agents.copy()}
        if batch.series.shaper:
            infos["shaping"] = batch.shaping.copy()
        infos |= {f"_{key}": np.ones(self.num_envs, np.bool_) for key in infos}
        return {key: array.copy() if self.copy else array for key, array in batch.arrays.items()}, infos
