"""The battles that the learner plays, as a Stable-Baselines3 `VecEnv` whose observations hold only legal orders."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from stable_baselines3.common.vec_env import VecEnv

from warenv.agents import General
from warenv.core.battles import Battles
from warenv.core.errors import InputError
from warenv.core.records import Floats, Ints
from warenv.core.status import MAX_LEGAL_ORDERS
from warenv.core.system import FEATURE_LIMIT, System
from warenv.training.settings import Settings

Packed = dict[str, NDArray[Any]]
"""`summary` and `counts` have a row for each battle, and `orders` has `counts` rows for each, one after another."""

_LEARNER = -1
_MAX_REDRAWS = 1000


class Arena(VecEnv):
    """The learner is red in even battles and blue in odd ones. An action is a place in the list of legal orders."""

    def __init__(self, system: System, opponents: Sequence[General], settings: Settings, seed: int) -> None:
        self.opponents, self.settings = list(opponents), settings
        self.battles = Battles(system, settings.battles)
        self.render_mode = None
        self._seed, self._begun = seed, 0
        self._random = np.random.default_rng(seed)
        self._side = self.battles.rows % 2
        self._seats = np.full((settings.battles, 2), _LEARNER)
        self._actions = np.zeros(settings.battles, np.int64)
        self._potential = np.zeros(settings.battles, np.float32)
        self._infos: list[dict[str, Any]] = [{}] * settings.battles
        self.results: list[tuple[str, float]] = []
        """The opponent and the learner's score, for each battle finished since the list was last emptied."""
        features = {
            "orders": spaces.Box(-FEATURE_LIMIT, FEATURE_LIMIT, (len(system.order_features),)),
            "summary": spaces.Box(-FEATURE_LIMIT, FEATURE_LIMIT, (len(system.summary_features),)),
        }
        super().__init__(settings.battles, spaces.Dict(dict(features)), spaces.Discrete(MAX_LEGAL_ORDERS))

    def reset(self) -> Packed:
        self._begin(self.battles.rows)
        return self._observe()

    def step_async(self, actions: NDArray[Any]) -> None:
        self._actions[:] = self.battles.status["orders"][self.battles.rows, actions]

    def step_wait(self) -> tuple[Packed, Floats, NDArray[np.bool_], list[dict[str, Any]]]:
        battles = self.battles
        battles.system.apply(battles.memory, battles.rows, self._actions)
        self._let_opponents_play(battles.rows)
        done = battles.result != 0
        results = battles.red_rewards(battles.rows) * (1 - 2 * self._side)
        rewards = results + self.settings.discount * self._potentials() * ~done - self._potential
        over = battles.rows[done]
        self.results += [(self.opponents[self._seats[row].max()].name, (float(results[row]) + 1) / 2) for row in over]
        self._begin(over)
        return self._observe(), rewards.astype(np.float32), done, self._infos

    def _begin(self, rows: Ints) -> None:
        """Start battles, again wherever the opponent wins before the learner has had a say."""
        for _ in range(_MAX_REDRAWS):
            if not len(rows):
                return
            self.battles.start(rows, self._seed, self._begun + np.arange(len(rows)))
            self._begun += len(rows)
            self._seats[rows, 1 - self._side[rows]] = self._random.integers(len(self.opponents), size=len(rows))
            self._let_opponents_play(rows)
            rows = rows[self.battles.result[rows] != 0]
        raise InputError(f"{self.battles.system.scenario_name}: one side never gets to give an order, so cannot learn")

    def _let_opponents_play(self, rows: Ints) -> None:
        self.battles.play(rows, [opponent.choose for opponent in self.opponents], self._seats)

    def _potentials(self) -> Floats:
        strength = self.battles.status["strength"]
        lead: Floats = (strength[:, 0] - strength[:, 1]) * (1 - 2 * self._side)
        return self.settings.shaping * lead

    def _observe(self) -> Packed:
        self._potential = self._potentials()
        orders, summary, counts = self.battles.describe(self.battles.rows)
        return {"orders": orders, "summary": summary, "counts": counts}

    def close(self) -> None:
        """There is nothing to release."""

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        return [getattr(self, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        setattr(self, attr_name, value)

    def env_method(self, method_name: str, *args: Any, indices: Any = None, **kwargs: Any) -> list[Any]:
        raise AttributeError(method_name)

    def env_is_wrapped(self, wrapper_class: Any, indices: Any = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]
