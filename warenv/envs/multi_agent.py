"""What the two PettingZoo environments share: an agent for each battalion."""

from typing import Any

import numpy as np
from gymnasium import spaces

from warenv.core.errors import InputError
from warenv.core.names import unknown
from warenv.engine.records import Floats
from warenv.envs.legal_orders import LegalOrders
from warenv.envs.one_battle import ONGOING, OneBattle
from warenv.envs.shaping import Shaping
from warenv.game.battles import NOT_RESET
from warenv.game.status import NOBODY
from warenv.game.system import System


class Info(dict[str, Any]):
    """An agent's info, whose `items` leave out "action_mask".

    TorchRL's wrapper copies every item, and fails if one of several is a second copy of the observation's mask.
    """

    __slots__ = ()

    def items(self) -> Any:
        return {key: self[key] for key in self if key != "action_mask"}.items()

    def __reduce__(self) -> tuple[Any, ...]:
        return Info, (dict(self),)


class NotResetError(InputError, AttributeError):
    """An attribute was read before the first reset. This is an `AttributeError` too, so that `hasattr` works."""


class SetByReset:
    """A descriptor that stands for an attribute until `reset` sets it, to say why it is missing."""

    def __get__(self, env: object, owner: type) -> Any:
        if env is None:
            return self
        raise NotResetError(NOT_RESET)


class MultiAgent(OneBattle):
    """A fallen battalion is skipped, and all agents terminate together with their side's result."""

    agents: Any = SetByReset()
    _idle_actions: tuple[int, ...] = ()
    """The actions in the mask of an agent that is not to act."""

    def __init__(
        self, system: System, observation: str, render_mode: str | None, family: str, shaping: Shaping
    ) -> None:
        super().__init__(system, observation, render_mode, family, shaping)
        self.possible_agents = list(system.agents)
        self.observation_spaces = dict.fromkeys(system.agents, self._observer.space())
        self.action_spaces = {agent: LegalOrders(system.action_count, system.surrenders) for agent in system.agents}
        self.state_space = self._observer.grid_space()
        self._signs = {agent: 1 - 2 * side for agent, side in zip(system.agents, system.sides, strict=True)}
        self._no_rewards, self._no_flags = dict.fromkeys(system.agents, 0.0), dict.fromkeys(system.agents, False)
        self._seats = tuple(enumerate(system.agents))
        self._idle_mask = np.isin(np.arange(system.action_count), self._idle_actions).astype(np.int8)

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[self._known(agent)]

    def action_space(self, agent: str) -> spaces.Discrete[np.int64]:
        return self.action_spaces[self._known(agent)]

    def _known(self, agent: str) -> str:
        if agent not in self._signs:
            raise InputError(unknown("agent", str(agent), self._signs))
        return agent

    def _pay(self) -> tuple[dict[str, float], Floats | None]:
        """Each agent's reward, and each battalion's part in red's shaping. Call it once after each step."""
        is_over = self.battles.first.result
        if not (is_over or self._shaper):
            return self._no_rewards.copy(), None
        red_reward, parts = self._red_reward()
        rewards = {agent: sign * red_reward + 0.0 for agent, sign in self._signs.items()}
        if is_over and self.system.has_own_rewards:
            own = self.system.own_rewards(self.battles.memory, self.battles.rows)[0].tolist()
            rewards = {agent: reward + extra for (agent, reward), extra in zip(rewards.items(), own, strict=True)}
        return rewards, parts

    def _infos(self, parts: Floats | None) -> dict[str, dict[str, Any]]:
        """Every agent's info. Its action space is shown the same mask."""
        infos: dict[str, dict[str, Any]] = {}
        status, idle = self.battles.first, self._idle_mask
        acting, outcome = (NOBODY, self._outcome()) if status.result else (status.agent, ONGOING)
        for seat, agent in self._seats:
            infos[agent] = info = Info(outcome)
            mask = self._legal_mask() if seat == acting else idle.copy()
            info["action_mask"] = self.action_spaces[agent].legal = mask
            if parts is not None:
                info["shaping"] = self._signs[agent] * parts
        return infos
