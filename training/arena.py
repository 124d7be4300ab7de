"""The battles that the learner plays, as a Stable-Baselines3 `VecEnv` whose observations hold only legal orders."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from warenv.agents import General
from warenv.core.battles import Battles
from warenv.core.records import Floats
from warenv.core.status import MAX_LEGAL_ORDERS
from warenv.core.system import FEATURE_LIMIT, System
from warenv.envs.series import Series
from warenv.envs.shaping import Shaping
from warenv.training.settings import Settings
from warenv.training.vec_env import WholeVecEnv

Packed = dict[str, NDArray[Any]]
"""`summary` and `counts` have a row for each battle, and `orders` has `counts` rows for each, one after another."""


class Arena(WholeVecEnv):
    """The learner plays both seats. An action is a place in the list of legal orders."""

    def __init__(self, system: System, opponents: Sequence[General], settings: Settings, seed: int) -> None:
        self.opponents, self.battles, self._seed = list(opponents), Battles(system, settings.battles), seed
        shaping = Shaping(settings.shaping, settings.discount)
        self.series = Series(self.battles, shaping, [opponent.play for opponent in opponents], "both")
        self._actions = np.zeros(settings.battles, np.int64)
        self._infos: list[dict[str, Any]] = [{}] * settings.battles
        self.teacher: General | None = None
        """While there is one, observations also hold the place of the order that it would give."""
        self.results: list[tuple[str, float]] = []
        """The opponent and the learner's score, for each battle finished since the list was last emptied."""
        features = {
            "orders": spaces.Box(-FEATURE_LIMIT, FEATURE_LIMIT, (len(system.order_features),)),
            "summary": spaces.Box(-FEATURE_LIMIT, FEATURE_LIMIT, (len(system.summary_features),)),
        }
        super().__init__(settings.battles, spaces.Dict(dict(features)), spaces.Discrete(MAX_LEGAL_ORDERS))

    def reset(self) -> Packed:
        self.series.restart(self.battles.rows, self._seed)
        return self._observe()

    def step_async(self, actions: NDArray[Any]) -> None:
        self._actions[:] = self.battles.status["orders"][self.battles.rows, actions]

    def step_wait(self) -> tuple[Packed, Floats, NDArray[np.bool_], list[dict[str, Any]]]:
        battles, series = self.battles, self.series
        series.advance(battles.rows, self._actions)
        rewards, _ = series.rewards(battles.rows)
        done = battles.result != 0
        over = battles.rows[done]
        scores = (1 + battles.red_rewards(over) * (1 - 2 * series.sides[over])) / 2
        self.results += [
            (self.opponents[series.seats[row].max()].name, float(score))
            for row, score in zip(over, scores, strict=True)
        ]
        series.renew(over)
        return self._observe(), rewards, done, self._infos

    def _observe(self) -> Packed:
        orders, summary, counts = self.battles.describe(self.battles.rows)
        observation: Packed = {"orders": orders, "summary": summary, "counts": counts}
        if self.teacher:
            self.teacher.choose(self.battles, self.battles.rows, self._actions)
            listed = self.battles.status["orders"][:, : counts.max()]
            observation["taught"] = (listed == self._actions[:, None]).argmax(1)
        return observation
