"""A league: the main general, an exploiter that is trained against it, and the pool of opponents that it meets.

Opponents are drawn by prioritised fictitious self-play: the worse the main general does against one, the more often.
"""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from warenv.agents import General
from warenv.agents.alignment import Weights, feature_tags
from warenv.agents.lookup import general_named
from warenv.agents.network import Network
from warenv.game.features import Features
from warenv.game.system import System
from warenv.training.env import Opponents, UnfinishedBattles
from warenv.training.job import Job, JobResult
from warenv.training.policy import network_of
from warenv.training.settings import Settings

_SCORE_WINDOW = 2000
"""A score is a mean over about this many recent battles."""


@dataclass
class Opponent:
    """A member of the pool. The names of these fields are keys of a stored run."""

    name: str
    weights: Weights = field(default_factory=dict)
    """A general that is known by its name has none."""
    bred: bool = False
    """Whether the league made it, as a snapshot or an exploiter."""
    played: float = 0.0
    score: float = 0.5
    """The main general's score against it."""

    @property
    def priority(self) -> float:
        return (1 - self.score) ** 2 + 0.02

    def record(self, played: float, scored: float) -> None:
        remembered = min(self.played, _SCORE_WINDOW)
        self.score = (self.score * remembered + scored) / (remembered + played) if played else self.score
        self.played += played


@dataclass
class Progress:
    """How far a run has come. Times are seconds on the wall clock."""

    planned: float
    seed: int
    spent: float = 0.0
    rounds: int = 0
    samples: int = 0
    battles: int = 0
    imitation_left: float = 0.0
    snapshot_at: float = 0.0
    exploiter_age: float = 0.0
    exploiter_time: float = 0.0
    exploiters: int = 0


@dataclass
class League:
    system: System
    settings: Settings
    progress: Progress
    pool: list[Opponent]
    main: Weights = field(default_factory=dict)
    exploiter: Weights = field(default_factory=dict)
    origin: dict[str, Any] = field(default_factory=dict)
    """What the run was started from."""
    unfinished: dict[int, UnfinishedBattles] = field(default_factory=dict)
    """Each learner's battles, for its next job; a new one copies the first's. A checkpoint leaves them out."""

    def plan(self, workers: int, device: str) -> list[Job]:
        """The next round's jobs. The last may be the exploiter's, and the rest train copies of the main general."""
        settings, progress = self.settings, self.progress
        left = progress.planned - progress.spent
        seconds = left / max(round(left / settings.stint_seconds), 1)
        start, end = (settings.learning_rate * rest / progress.planned for rest in (left, left - seconds))
        usual = Job(self.system, settings, self.main, self._draw_chances(), seconds, (start, end), (), device)
        battles = [self.unfinished.get(number, self.unfinished.get(0)) for number in range(workers)]
        jobs = [
            replace(usual, seed=(progress.seed, progress.rounds, number), unfinished=unfinished)
            for number, unfinished in enumerate(battles)
        ]
        if progress.imitation_left > 0:
            teacher = general_named(settings.teacher or Features.of(self.system).baseline)
            return [replace(jobs[0], teacher=teacher, seconds=min(seconds, progress.imitation_left))]
        if not self.main:
            # Here, as in imitation, copies would drift too far apart to be averaged.
            return jobs[:1]
        if self._exploiter_is_due(workers):
            lives = np.array([progress.exploiter_age, progress.exploiter_age + seconds]) / settings.exploiter_seconds
            fading = tuple(settings.learning_rate * np.clip(1 - lives, 0, 1))
            state, target = self.exploiter or self.main, [(self.general_of(self.latest()), 1.0)]
            jobs[-1] = replace(jobs[-1], state=state, opponents=target, learning_rates=fading, is_exploiter=True)
        return jobs

    def update(self, jobs: list[Job], results: list[JobResult], seconds: float) -> None:
        """Take in a round's results. The main general becomes the mean of its copies."""
        progress, own = self.progress, results[:-1] if jobs[-1].is_exploiter else results
        for result in own:
            for opponent, played, scored in zip(self._opponents(), result.played, result.scored, strict=True):
                opponent.record(played, scored)
        if own:
            self.main = {name: np.mean([result.state[name] for result in own], 0) for name in own[0].state}
        self.unfinished |= {number: result.unfinished for number, result in enumerate(results)}
        progress.spent, progress.rounds = progress.spent + seconds, progress.rounds + 1
        progress.samples += sum(result.samples for result in results)
        progress.battles += int(sum(sum(result.played) for result in results))
        progress.imitation_left = max(progress.imitation_left - jobs[0].seconds, 0.0)
        if jobs[-1].is_exploiter:
            self._age_exploiter(results[-1].state, jobs[-1].seconds)
        if self.settings.self_play and progress.spent - progress.snapshot_at >= self.settings.snapshot_seconds:
            progress.snapshot_at = progress.spent
            self._add_to_pool(f"snapshot at {progress.spent:.0f} s", self.main)

    def latest(self) -> Opponent:
        """The main general as it is now."""
        return Opponent("itself", network_of(self.main), bred=True)

    def general_of(self, member: Opponent) -> General:
        if member.weights:
            return Network(member.name, member.weights, feature_tags(self.system))
        return general_named(member.name)

    def _opponents(self) -> list[Opponent]:
        playing_itself = self.settings.self_play > 0 and self.main and self.progress.imitation_left == 0
        return self.pool + [self.latest()] * bool(playing_itself)

    def _draw_chances(self) -> Opponents:
        """The given generals and the league's own each have their share, within which the harder come up more often."""
        members, shares = self._opponents(), (1 - self.settings.self_play + 1e-9, self.settings.self_play)
        totals = [sum(one.priority for one in members if one.bred == bred) for bred in (False, True)]
        return [(self.general_of(one), shares[one.bred] * one.priority / totals[one.bred]) for one in members]

    def _exploiter_is_due(self, workers: int) -> bool:
        """An exploiter is begun when their share of time has room for it, and there is time left to answer it."""
        settings, progress, life = self.settings, self.progress, self.settings.exploiter_seconds
        allowed = settings.exploiters * workers * min(2 * progress.spent, progress.planned)
        fits = progress.exploiter_time + life <= allowed and progress.spent + 2 * life <= progress.planned
        return bool(self.exploiter) or (settings.self_play > 0 and fits)

    def _age_exploiter(self, state: Weights, seconds: float) -> None:
        progress, self.exploiter = self.progress, state
        progress.exploiter_age += seconds
        progress.exploiter_time += seconds
        if progress.exploiter_age >= self.settings.exploiter_seconds:
            progress.exploiter_age, progress.exploiters = 0.0, progress.exploiters + 1
            self._add_to_pool(f"exploiter {progress.exploiters}", state)
            self.exploiter = {}

    def _add_to_pool(self, name: str, state: Weights) -> None:
        bred = [opponent for opponent in self.pool if opponent.bred]
        if len(bred) >= self.settings.pool_size:
            easiest = max(bred, key=lambda opponent: opponent.score)
            self.pool = [opponent for opponent in self.pool if opponent is not easiest]
        self.pool.append(Opponent(name, network_of(state), bred=True))
