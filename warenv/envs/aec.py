"""The PettingZoo AEC environment."""

from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from warenv.core.errors import InputError
from warenv.core.names import unknown
from warenv.core.status import fill_masks
from warenv.core.system import System
from warenv.envs.observer import Observation
from warenv.envs.one_battle import RENDER_MODES, OneBattle


class BattleEnv(OneBattle, AECEnv):  # type: ignore[misc]
    """An agent is a battalion and a step is one order. A fallen battalion is skipped, and all terminate together."""

    metadata = {"name": "warenv_v0", "render_modes": RENDER_MODES, "render_fps": 4, "is_parallelizable": False}  # noqa: RUF012

    def __init__(self, system: System, observation: str, render_mode: str | None, family: str) -> None:
        OneBattle.__init__(self, system, observation, render_mode, family)
        self.possible_agents = list(system.agents)
        self._seats = {agent: seat for seat, agent in enumerate(system.agents)}
        self.observation_spaces = dict.fromkeys(system.agents, self._observer.space())
        self.action_spaces = dict.fromkeys(system.agents, spaces.Discrete(system.action_count))
        self.state_space = self._observer.grid_space()

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Discrete[np.int64]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self._begin(seed, options)
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos = {agent: self._info() for agent in self.agents}
        self._skip_agent_selection = None
        self.agent_selection = self.agents[0]
        self._hand_over()

    def observe(self, agent: str) -> Observation:
        if agent not in self._seats:
            raise InputError(unknown("agent", str(agent), self._seats))
        self._need_battle()
        return self._observer.observe_one(self.battles, self._seats[agent], agent == self.agent_selection)

    def step(self, action: Any) -> None:
        self._need_battle()
        if not self.agents:
            raise InputError("the battle is over; call reset() for another")
        if self.terminations[self.agent_selection]:
            if action is not None:
                self._check(action)
            self._was_dead_step(None)
            return
        self._give(action)
        self._hand_over()
        if self.battles.result[0]:
            red_reward = float(self.battles.red_rewards(self.battles.rows)[0])
            for agent, side in zip(self.agents, self.system.sides, strict=True):
                self.rewards[agent] = self._cumulative_rewards[agent] = 0.0 - red_reward if side else red_reward
                self.terminations[agent] = True

    def _info(self) -> dict[str, Any]:
        return {"action_mask": np.zeros(self.system.action_count, np.int8)}

    def _hand_over(self) -> None:
        agent = self.possible_agents[self.battles.agent[0]]
        if agent != self.agent_selection:
            self.infos[self.agent_selection] = self._info()
        self.agent_selection = agent
        self.infos[agent] = info = self._info()
        fill_masks(self.battles.memory, self.battles.rows, info["action_mask"][None])
