"""What the two PettingZoo environments share: an agent for each battalion."""

from typing import Any

import numpy as np
from gymnasium import spaces

from warenv.core.errors import InputError
from warenv.core.names import unknown
from warenv.engine.records import Floats, Masks
from warenv.envs.legal_orders import LegalOrders
from warenv.envs.one_battle import NOT_RESET, OneBattle
from warenv.envs.shaping import Shaping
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
    """It is an `AttributeError` too, so that `hasattr` works."""


class SetByReset:
    """Stands for an attribute until `reset` sets it, to say why it is missing."""

    def __get__(self, env: object, owner: type) -> Any:
        if env is None:
            return self
        raise NotResetError(NOT_RESET)


class Teams(OneBattle):
    """A fallen battalion is skipped, and all agents terminate together with their side's result."""

    agents: Any = SetByReset()

    def __init__(
        self, system: System, observation: str, render_mode: str | None, family: str, shaping: Shaping
    ) -> None:
        super().__init__(system, observation, render_mode, family, shaping)
        self.possible_agents = list(system.agents)
        self.observation_spaces = dict.fromkeys(system.agents, self._observer.space())
        self.action_spaces = {agent: LegalOrders(system.action_count, system.surrenders) for agent in system.agents}
        self.state_space = self._observer.grid_space()
        self._signs = {agent: 1 - 2 * side for agent, side in zip(system.agents, system.sides, strict=True)}

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[self._known(agent)]

    def action_space(self, agent: str) -> spaces.Discrete[np.int64]:
        return self.action_spaces[self._known(agent)]

    def _known(self, agent: str) -> str:
        if agent not in self._signs:
            raise InputError(unknown("agent", str(agent), self._signs))
        return agent

    def _need_agents(self) -> None:
        if self._unsettled or not self.agents:
            self._need_turn()
            raise InputError("the battle is over; call reset() for another")

    def _share_out(self, red_reward: float) -> dict[str, float]:
        return {agent: sign * red_reward + 0.0 for agent, sign in self._signs.items()}

    def _pay(self, red_reward: float) -> dict[str, float]:
        rewards = self._share_out(red_reward)
        if self.system.has_own_rewards:
            own = self.system.own_rewards(self.battles.memory, self.battles.rows)[0].tolist()
            return {agent: reward + extra for (agent, reward), extra in zip(rewards.items(), own, strict=True)}
        return rewards

    def _info(self, agent: str, mask: Masks, parts: Floats | None) -> dict[str, Any]:
        self.action_spaces[agent].legal = mask
        info = Info(self._outcome())
        info["action_mask"] = mask
        if parts is not None:
            info["shaping"] = self._signs[agent] * parts
        return info
