"""The PettingZoo Parallel environment."""

from collections.abc import Mapping
from typing import Any

from pettingzoo import ParallelEnv

from warenv.core.errors import IllegalOrderError
from warenv.core.names import unknown
from warenv.engine.records import Floats, Ints
from warenv.envs.multi_agent import MultiAgent
from warenv.envs.observer import Observation
from warenv.envs.one_battle import RENDER_MODES
from warenv.game.status import NOBODY, PASS

Infos = dict[str, dict[str, Any]]


class ParallelBattleEnv(MultiAgent, ParallelEnv):  # type: ignore[misc]
    """A step is one agent's order. The others wait: their only action is PASS, and they may leave it out."""

    metadata = {"name": "warenv_v0", "render_modes": RENDER_MODES, "render_fps": 4}  # noqa: RUF012
    _idle_actions = (PASS,)

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Observation], Infos]:
        self._begin(seed, options)
        self.agents = [] if self.battles.first.result else list(self.possible_agents)
        return self._observe(self._no_shaping())

    def step(
        self, actions: Mapping[str, Any]
    ) -> tuple[dict[str, Observation], dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        if self._interrupted or not self.agents:
            self._need_turn(is_over=True)
        acting = self.agents[self.battles.first.agent]
        if not isinstance(actions, (dict, Mapping)) or acting not in actions:  # dict is the quicker to check
            raise IllegalOrderError(f"expected a dictionary with an action for {acting}, who is to act")
        for agent, action in actions.items():
            if agent not in self._signs:
                raise IllegalOrderError(unknown("agent", str(agent), self._signs))
            if agent != acting and action != PASS:
                raise IllegalOrderError(
                    f"{agent} cannot give action {action}: it waits for {acting}, and can only pass (0)"
                )
        self._give(actions[acting])
        rewards, parts = self._pay()
        terminations, truncations = self._no_flags.copy(), self._no_flags.copy()
        if self.battles.first.result:
            terminations, self.agents = dict.fromkeys(self.agents, True), []
        observations, infos = self._observe(parts)
        return observations, rewards, terminations, truncations, infos

    def as_step(self, actions: Ints) -> dict[str, int]:
        acting = self.battles.first.agent
        return {agent: int(actions[0]) if seat == acting else PASS for seat, agent in enumerate(self.agents)}

    def _observe(self, parts: Floats | None) -> tuple[dict[str, Observation], Infos]:
        observations, infos, battles, observe = {}, self._infos(parts), self.battles, self._observer.observe_one
        acting = NOBODY if battles.first.result else battles.first.agent
        by_side: list[Observation | None] = [None, None]
        for seat, agent in self._seats:
            side, mask = self.system.sides[seat], infos[agent]["action_mask"].copy()
            observations[agent] = by_side[side] = observe(battles, seat, mask, seat == acting, by_side[side])
        self._interrupted = False
        return observations, infos
