"""The Gymnasium environment: one side, against a general."""

from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from warenv.core.names import resolve
from warenv.engine.records import Floats, Ints
from warenv.envs.auto_reset import SEATS, side_for
from warenv.envs.legal_orders import LegalOrders
from warenv.envs.observer import Observation
from warenv.envs.one_battle import RENDER_MODES, OneBattle
from warenv.envs.opponent import Opponent
from warenv.envs.settings import Settings
from warenv.envs.shaping import Shaping
from warenv.game.status import PASS
from warenv.game.system import System


class SideEnv(OneBattle, Settings, gymnasium.Env[Observation, np.int64]):
    """The caller gives the orders of all of one side's battalions."""

    metadata = {"render_modes": RENDER_MODES, "render_fps": 4}  # noqa: RUF012

    def __init__(
        self,
        system: System,
        opponent: Opponent,
        side: str,
        observation: str,
        render_mode: str | None,
        family: str,
        shaping: Shaping,
    ) -> None:
        OneBattle.__init__(self, system, observation, render_mode, family, shaping)
        self._keep_settings(self.battles, opponent, resolve("side", side, SEATS), self._observer, shaping)
        self._side = 0
        self._finished = False
        self.observation_space = self._observer.space()
        self.action_space = self._orders = LegalOrders(system.action_count, system.surrenders)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        self._begin(seed, options)
        gymnasium.Env.reset(self, seed=None if seed is None else int(seed))
        self._side = int(side_for(self.side, self.battles.first.seed, self.battles.first.number))
        self._finished = False
        self._let_opponent_play()
        return self._observe(self._no_shaping())

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        self._need_turn(self._finished)
        status = self.battles.first
        # The opponent can win before the caller's first order. A reset cannot say so, and the first PASS reports it.
        if not (status.result and action == PASS):
            self._give(action)
            self._let_opponent_play()
        self._finished, reward, parts = status.result != 0, 0.0, None
        if self._finished or self._shaper:
            red_reward, parts = self._red_reward()
            reward += (1 - 2 * self._side) * red_reward
        if self._finished and self.system.has_own_rewards:
            reward += float(self.battles.side_rewards(self.battles.rows, self._side)[0])
        observation, info = self._observe(parts)
        return observation, reward, self._finished, False, info

    def action_masks(self) -> NDArray[np.bool_]:
        """The legal actions, as MaskablePPO asks for them."""
        self._need_turn()
        return self._mask.astype(np.bool_)

    def as_step(self, actions: Ints) -> int:
        return int(actions[0])

    def _let_opponent_play(self) -> None:
        battles = self.battles
        while battles.first.side != self._side and not battles.first.result:
            self._opponent.play(battles, battles.rows)

    def _observe(self, parts: Floats | None) -> tuple[Observation, dict[str, Any]]:
        status = self.battles.first
        agent = self.system.sides.index(self._side) if status.result else status.agent
        self._mask = self._orders.legal = mask = self._legal_mask()
        info = {"action_mask": mask.copy(), "side": self._side, "agent": agent, **self._outcome()}
        if parts is not None:
            info["shaping"] = (1 - 2 * self._side) * parts
        observation, self._interrupted = self._observer.observe_one(self.battles, agent, mask.copy(), True), False
        return observation, info
