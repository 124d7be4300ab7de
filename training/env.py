"""The battles that the learner plays, as a Stable-Baselines3 `VecEnv` whose observations are features of orders."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.random import Generator
from numpy.typing import NDArray

from warenv.agents import General
from warenv.agents.lookup import general_named
from warenv.agents.network import Network
from warenv.core.limits import MAX_SEED
from warenv.engine.records import Bytes, Floats, Ints
from warenv.envs.auto_reset import AutoReset
from warenv.envs.observer import Observation
from warenv.envs.shaping import Shaping
from warenv.game.battles import CALLER, Battles
from warenv.game.features import Features
from warenv.game.network import FEATURE_LIMIT
from warenv.game.status import Result
from warenv.game.system import System
from warenv.training.curriculum import MixedBattles
from warenv.training.settings import Settings
from warenv.training.shortlist import ABSENT, shortlist_orders
from warenv.training.vec_env import BatchedVecEnv

Opponents = list[tuple[General, float]]
"""Generals, each with the chance of meeting it."""

_HEAD_START_TURNS, _HEAD_START_ORDERS = 20, 150


@dataclass(frozen=True)
class UnfinishedBattles:
    """The battles that a job was in the middle of. Without them, a learner would never see a long battle end."""

    memory: Bytes
    seats: Ints
    opponents: list[str]
    """The names that the seats' numbers stand for."""


class _DrawnOpponents(AutoReset):
    def __init__(self, battles: Battles, opponents: Opponents, generator: Generator) -> None:
        super().__init__(battles, Shaping(), [general.play for general, _ in opponents], "both")
        self._bounds, self._generator = np.cumsum([chance for _, chance in opponents]), generator

    def draw_opponents(self, rows: Ints) -> Ints:
        return np.searchsorted(self._bounds, self._generator.uniform(0, self._bounds[-1], len(rows)))


class TrainingEnv(BatchedVecEnv):
    """The learner plays both seats. An action is a place in a shortlist, where a teacher's order always comes first."""

    learner: Network
    """The network that draws up the shortlists. Set it before `reset`, and again whenever the policy has changed."""

    def __init__(
        self,
        system: System,
        opponents: Opponents,
        settings: Settings,
        generator: Generator,
        teacher: General | None = None,
        unfinished: UnfinishedBattles | None = None,
    ) -> None:
        self.settings, self.teacher, self._generator = settings, teacher, generator
        self._names, self._unfinished = [general.name for general, _ in opponents], unfinished
        self.battles = MixedBattles(system, settings, generator)
        self.auto_reset = _DrawnOpponents(self.battles, opponents, generator)
        self.played, self.scored = np.zeros((2, len(opponents)))
        """How many battles have been finished against each opponent, and the learner's points from them."""
        self._actions = np.zeros(settings.battles, np.int64)
        self._infos: list[dict[str, Any]] = [{}] * settings.battles
        features, limits = Features.of(system), (-FEATURE_LIMIT, FEATURE_LIMIT)
        orders = spaces.Box(*limits, (settings.shortlist, len(features.order_features)))
        space = spaces.Dict({"orders": orders, "summary": spaces.Box(*limits, (len(features.summary_features),))})
        super().__init__(settings.battles, space, spaces.Discrete(settings.shortlist))

    def reset(self) -> Observation:
        seed = int(self._generator.integers(MAX_SEED))
        if self._unfinished:
            self._take_over(self._unfinished, seed)
        else:
            self._open(seed)
        return self._observe()

    def unfinished(self) -> UnfinishedBattles:
        return UnfinishedBattles(self.battles.memory, self.auto_reset.seats, self._names)

    def _take_over(self, unfinished: UnfinishedBattles, seed: int) -> None:
        """Go on with an earlier job's battles. Each keeps its opponent, unless that has left the pool."""
        rows, auto_reset = self.battles.rows, self.auto_reset
        self.battles.adopt(unfinished.memory)
        auto_reset.seed, auto_reset.sides = seed, (unfinished.seats == CALLER).argmax(1)
        numbers = np.array([self._names.index(name) if name in self._names else -1 for name in unfinished.opponents])
        kept = numbers[unfinished.seats.max(1)]
        auto_reset.seats[rows, 1 - auto_reset.sides] = np.where(kept < 0, auto_reset.draw_opponents(rows), kept)

    def _open(self, seed: int) -> None:
        """A script opens each battle for a drawn number of turns, or all would be at the same stage together."""
        battles, auto_reset = self.battles, self.auto_reset
        auto_reset.reset(battles.rows, seed)
        script = general_named(Features.of(battles.system).baseline)
        turns = self._generator.integers(_HEAD_START_TURNS, size=self.num_envs)
        for turn in range(_HEAD_START_TURNS):
            if battles.status["steps"].mean() < _HEAD_START_ORDERS:
                script.play(battles, battles.ongoing(battles.rows[turns > turn]))
        battles.play(battles.rows, auto_reset.opponents, auto_reset.seats)
        auto_reset.start_next(battles.rows[battles.result != 0])

    def step_async(self, actions: NDArray[Any]) -> None:
        self._actions[:] = self.battles.status["orders"][self.battles.rows, self._places[self.battles.rows, actions]]

    def step_wait(self) -> tuple[Observation, Floats, NDArray[np.bool_], list[dict[str, Any]]]:
        battles, auto_reset, before = self.battles, self.auto_reset, self._seen
        luck = battles.status["luck"].copy()
        auto_reset.step(battles.rows, self._actions)
        # The rollout holds this observation, and so learns what the dice made of the step that followed it.
        before["luck"] = (battles.status["luck"] - luck) * (1 - 2 * auto_reset.sides)
        results, done = auto_reset.rewards(battles.rows)[0], battles.result != 0
        # Counting what the winner has left lets a battle teach something after it is as good as decided.
        left = battles.status["strength"][battles.rows, (battles.result == Result.BLUE_WINS).astype(np.int64)]
        rewards = results * (1 - self.settings.margin * (1 - left))
        if battles.system.has_own_rewards:
            rewards += battles.side_rewards(battles.rows, auto_reset.sides)
        rewards += self.settings.discount * self._potentials() * ~done - before["potential"]
        over = battles.rows[done]
        np.add.at(self.played, auto_reset.seats[over].max(1), 1)
        np.add.at(self.scored, auto_reset.seats[over].max(1), (1 + results[over]) / 2)
        auto_reset.start_next(over)
        return self._observe(), rewards, done, self._infos

    def _potentials(self) -> Floats:
        """The learner's potential. A `Shaper` counts by agent, and these battles differ in their agents."""
        strength = self.battles.status["strength"]
        lead: Floats = (strength[:, 0] - strength[:, 1]) * (1 - 2 * self.auto_reset.sides).astype(np.float32)
        return self.settings.shaping * lead

    def _observe(self) -> Observation:
        battles, shape = self.battles, (self.num_envs, self.settings.shortlist)
        orders, summary, counts = battles.describe(battles.rows)
        taught = np.full(self.num_envs, -1)
        if self.teacher:
            self.teacher.choose(battles, battles.rows, self._actions)
            taught = (battles.status["orders"][:, : counts.max()] == self._actions[:, None]).argmax(1)
        self._places, best_scores = np.zeros(shape, np.int64), np.full(shape, ABSENT, np.float32)
        best = np.zeros((*shape, orders.shape[1]), np.float32)
        scores = self.learner.packed.scores(orders, summary, counts)
        shortlist_orders(orders, scores, counts, taught, self._places, best, best_scores)
        self._seen: Observation = {"orders": best, "scores": best_scores, "summary": summary}
        self._seen |= {"potential": self._potentials(), "strength": battles.status["strength"].sum(1)}
        return self._seen
