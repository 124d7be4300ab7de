"""The PettingZoo AEC environment."""

from typing import Any

import numpy as np
from pettingzoo import AECEnv

from warenv.core.errors import IllegalOrderError
from warenv.engine.records import Floats, Ints, Masks
from warenv.envs.observer import Observation
from warenv.envs.one_battle import RENDER_MODES
from warenv.envs.teams import SetByReset, Teams


class BattleEnv(Teams, AECEnv):  # type: ignore[misc]
    """A step is one order."""

    metadata = {"name": "warenv_v0", "render_modes": RENDER_MODES, "render_fps": 4, "is_parallelizable": False}  # noqa: RUF012

    agent_selection: Any = SetByReset()
    rewards: Any = SetByReset()
    terminations: Any = SetByReset()
    truncations: Any = SetByReset()
    infos: Any = SetByReset()

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self._begin(seed, options)
        self.agents = list(self.possible_agents)
        self.rewards, self._cumulative_rewards = self._share_out(0.0), self._share_out(0.0)
        self.terminations = dict.fromkeys(self.agents, self.battles.first.result != 0)
        self.truncations = dict.fromkeys(self.agents, False)
        self._skip_agent_selection = None
        self._hand_over(self._no_shaping())

    def observe(self, agent: str) -> Observation:
        if agent not in self._signs or self._seed is None:
            self._known(agent)
            self._need_battle()
        seat, status = self.system.agents.index(agent), self.battles.first
        to_act = seat == status.agent and not status.result
        return self._observer.observe_one(self.battles, seat, self._mask(to_act), to_act)

    def step(self, action: Any) -> None:
        self._need_agents()
        status, agent = self.battles.first, self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._leave(agent, action)
            return
        self._give(action)
        if self.system.agents[status.agent] == agent and not (status.result or self._shaper):
            # Most orders are followed by another from the same agent, and then nothing else changes.
            self.infos[agent] = self._info(agent, self._legal_mask(), None)
            self._unsettled = False
            return
        red_reward, parts = self._red_reward()
        self.rewards, self._cumulative_rewards[agent] = self._pay(red_reward), 0.0
        self._accumulate_rewards()
        if status.result:
            self.terminations = dict.fromkeys(self.agents, True)
        self._hand_over(parts)

    def as_step(self, actions: Ints) -> int | None:
        agent = self.agent_selection
        return None if not self.agents or self.terminations[agent] or self.truncations[agent] else int(actions[0])

    def _leave(self, agent: str, action: Any) -> None:
        """PettingZoo's dead step. A battle cannot go on without an agent, so one that is cut short ends it for all."""
        if action is not None:
            cause = "the battle is over" if self.battles.first.result else "it is truncated or terminated"
            raise IllegalOrderError(f"{agent} cannot give action {action}: {cause}, and its last step takes None")
        self.truncations |= {other: True for other in self.agents if not self.terminations[other]}
        self._was_dead_step(None)

    def _mask(self, to_act: bool) -> Masks:
        return self._legal_mask() if to_act else np.zeros(self.system.action_count, np.int8)

    def _hand_over(self, parts: Floats | None) -> None:
        self.agent_selection = self.system.agents[self.battles.first.agent]
        acting = None if self.battles.first.result else self.agent_selection
        self.infos = {agent: self._info(agent, self._mask(agent == acting), parts) for agent in self.agents}
        self._unsettled = False
