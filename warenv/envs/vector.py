"""The Gymnasium `VectorEnv`: one side of many battles, against a general."""

from typing import Any, NoReturn

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from warenv.core.errors import InputError
from warenv.core.limits import MAX_SEED
from warenv.core.names import resolve, shown
from warenv.engine.records import Floats, Ints
from warenv.envs.batch import Batch
from warenv.envs.legal_orders import LegalBatchOrders
from warenv.envs.observer import Observation
from warenv.envs.opponent import Opponent
from warenv.envs.settings import Settings

Flags = NDArray[np.bool_]

NO_RENDERING = "a vector environment does not render, so it has no render_mode; use gym_env to watch a battle"

_MODES = {name: mode for mode in (AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP) for name in (mode.value, mode.name)}


class SideVectorEnv(Settings, VectorEnv[Observation, Ints, NDArray[Any]]):
    """Observations are the caller's to keep. With `copy=False` they are the batch's own arrays."""

    def __init__(self, batch: Batch, opponent: Opponent, autoreset_mode: AutoresetMode | str, copy: bool) -> None:
        self.batch, self.battles, self.num_envs, self.copy = batch, batch.battles, batch.num_envs, copy
        self.plane_names = batch.plane_names
        self._keep_settings(batch.battles, opponent, batch.auto_reset.seat, batch.observer, batch.auto_reset.shaping)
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
        """Without a seed, the first reset has the constructor's or a fresh one, and later ones draw theirs from it."""
        if options:
            raise InputError(f"a vector environment takes no options, and was given {shown(options)}")
        self.batch.reset(self._next_seed if seed is None else seed)
        super().reset(seed=self.batch.seed)
        self._next_seed = int(self.np_random.integers(MAX_SEED))
        return self._observe()

    def step(self, actions: Ints) -> tuple[Observation, Floats, Flags, Flags, dict[str, Any]]:
        batch = self.batch
        arrays, rewards, ended = batch.step_without_reset(actions)
        if batch.system.has_own_rewards:
            rewards = np.mean(rewards, 1, where=np.equal.outer(batch.auto_reset.sides, batch.system.sides))
        else:
            rewards = rewards[self.battles.rows, batch.auto_reset.first_agents(self.battles.rows)]
        ended = ended.copy()
        finals: dict[str, Any] = {}
        if self._same_step and len(over := np.flatnonzero(ended)):
            finals = {"final_info": self._infos(ended), "_final_info": ended.copy()}
            for row in over.tolist():
                self._add_info(finals, {"final_obs": {key: array[row].copy() for key, array in arrays.items()}}, row)
            batch.start_next(over)
        observation, infos = self._observe()
        return observation, rewards, ended, np.zeros_like(ended), infos | finals

    def action_masks(self) -> Flags:
        self.batch.need_battles()
        return self.batch.masks.astype(np.bool_)

    def as_step(self, actions: Ints) -> Ints:
        return actions

    def close_extras(self, **kwargs: Any) -> None:
        self.batch.close()

    def render(self) -> NoReturn:
        raise InputError(NO_RENDERING)

    def _infos(self, held: Flags) -> dict[str, Any]:
        """The infos of all rows. Gymnasium pairs each key with one that says which rows have it."""
        batch = self.batch
        infos = {"action_mask": batch.masks, "side": batch.auto_reset.sides, "agent": batch.agents}
        infos |= {"winner": batch.winners, "ending": batch.endings}
        if batch.auto_reset.shaper:
            infos["shaping"] = batch.shaping
        return {key: array.copy() for key, array in infos.items()} | {f"_{key}": held.copy() for key in infos}

    def _observe(self) -> tuple[Observation, dict[str, Any]]:
        observation = {key: array.copy() if self.copy else array for key, array in self.batch.arrays.items()}
        return observation, self._infos(np.ones(self.num_envs, np.bool_))
