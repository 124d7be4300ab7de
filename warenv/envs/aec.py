"""The PettingZoo AEC environment."""

from typing import Any

from pettingzoo import AECEnv

from warenv.core.errors import IllegalOrderError
from warenv.engine.records import Floats, Ints
from warenv.envs.multi_agent import Info, MultiAgent, SetByReset
from warenv.envs.observer import Observation
from warenv.envs.one_battle import ONGOING, RENDER_MODES


class BattleEnv(MultiAgent, AECEnv):  # type: ignore[misc]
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
        self.rewards, self._cumulative_rewards = self._no_rewards.copy(), self._no_rewards.copy()
        self.terminations = dict.fromkeys(self.agents, self.battles.first.result != 0)
        self.truncations = self._no_flags.copy()
        self._skip_agent_selection = None
        self._hand_over(self._no_shaping())

    def observe(self, agent: str) -> Observation:
        if agent not in self._signs or self._seed is None:
            self._known(agent)
            self._need_battle()
        seat, status = self.system.agents.index(agent), self.battles.first
        to_act = seat == status.agent and not status.result
        mask = self._legal_mask() if to_act else self._idle_mask.copy()
        return self._observer.observe_one(self.battles, seat, mask, to_act)

    def step(self, action: Any) -> None:
        if self._interrupted or not self.agents:
            self._need_turn(is_over=True)
        status, agent = self.battles.first, self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._leave(agent, action)
            return
        self._give(action)
        if self.system.agents[status.agent] == agent and not (status.result or self._shaper):
            # Most orders are followed by another from the same agent, and then nothing else changes.
            self.infos[agent] = info = Info(ONGOING)
            info["action_mask"] = self.action_spaces[agent].legal = self._legal_mask()
            self._interrupted = False
            return
        (self.rewards, parts), self._cumulative_rewards[agent] = self._pay(), 0.0
        if status.result or self._shaper:
            self._accumulate_rewards()
        if status.result:
            self.terminations = dict.fromkeys(self.agents, True)
        self._hand_over(parts)

    def as_step(self, actions: Ints) -> int | None:
        agent = self.agent_selection
        return None if not self.agents or self.terminations[agent] or self.truncations[agent] else int(actions[0])

    def _leave(self, agent: str, action: Any) -> None:
        """Take PettingZoo's dead step. A battle needs all its agents, so truncating one truncates the rest."""
        if action is not None:
            cause = "the battle is over" if self.battles.first.result else "it is truncated or terminated"
            raise IllegalOrderError(f"{agent} cannot give action {action}: {cause}, and its last step takes None")
        self.truncations |= {other: True for other in self.agents if not self.terminations[other]}
        self._was_dead_step(None)

    def _hand_over(self, parts: Floats | None) -> None:
        self.agent_selection, self.infos = self.system.agents[self.battles.first.agent], self._infos(parts)
        self._interrupted = False
