"""The PettingZoo AEC environment."""

from typing import Any

import numpy as np
from pettingzoo import AECEnv

from warenv.core.errors import InputError
from warenv.core.names import unknown
from warenv.core.records import Floats, Ints, Masks
from warenv.envs.observer import Observation
from warenv.envs.one_battle import RENDER_MODES
from warenv.envs.teams import Teams


class BattleEnv(Teams, AECEnv):  # type: ignore[misc]
    """A step is one order."""

    metadata = {"name": "warenv_v0", "render_modes": RENDER_MODES, "render_fps": 4, "is_parallelizable": False}  # noqa: RUF012

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self._begin(seed, options)
        self.agents = list(self.possible_agents)
        self.rewards, self._cumulative_rewards = self._share_out(0.0), self._share_out(0.0)
        self.terminations = dict.fromkeys(self.agents, self.battles.first.result != 0)
        self.truncations = dict.fromkeys(self.agents, False)
        self._skip_agent_selection = None
        self._hand_over(self._start_rewards())

    def observe(self, agent: str) -> Observation:
        if agent not in self._signs:
            raise InputError(unknown("agent", str(agent), self._signs))
        self._need_battle()
        seat = self.system.agents.index(agent)
        return self._observer.observe_one(self.battles, seat, self._mask_of(agent), agent == self.agent_selection)

    def step(self, action: Any) -> None:
        self._need_agents()
        status, agent = self.battles.first, self.agent_selection
        if self.terminations[agent]:
            if action is not None:
                self._check(action)
            self._was_dead_step(None)
            return
        self._give(action)
        if self.system.agents[status.agent] == agent and not (status.result or self._shaper):
            # Most orders are followed by another from the same agent, and then nothing else changes.
            self.infos[agent] = self._info(agent, self._legal_mask(), None)
            return
        red_reward, parts = self._red_reward()
        self.rewards, self._cumulative_rewards[agent] = self._pay(red_reward), 0.0
        self._accumulate_rewards()
        self.terminations = dict.fromkeys(self.agents, status.result != 0)
        self._hand_over(parts)

    def as_step(self, actions: Ints) -> int | None:
        return None if self.battles.first.result else int(actions[0])

    def _mask_of(self, agent: str) -> Masks:
        if agent == self.agent_selection and not self.battles.first.result:
            return self._legal_mask()
        return np.zeros(self.system.action_count, np.int8)

    def _hand_over(self, parts: Floats | None) -> None:
        self.agent_selection = self.system.agents[self.battles.first.agent]
        self.infos = {agent: self._info(agent, self._mask_of(agent), parts) for agent in self.agents}
