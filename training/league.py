"""A league: the main general, an exploiter that is trained against it, and the pool of opponents that it meets."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from warenv.agents import General
from warenv.agents.alignment import Weights, feature_tags
from warenv.agents.network import Network
from warenv.agents.roster import general_named
from warenv.game.features import Features
from warenv.game.system import System
from warenv.training.arena import Opponents, Unfinished
from warenv.training.policy import network_of
from warenv.training.settings import Settings
from warenv.training.stint import Lesson, Stint

_MEMORY = 2000
"""A score is a mean over about this many recent battles."""

_LATEST = "itself"


@dataclass
class Rival:
    name: str
    weights: Weights = field(default_factory=dict)
    """Empty for a general that is known by its name."""
    bred: bool = False
    """Whether the league made it."""
    played: float = 0.0
    score: float = 0.5
    """The main general's, against it."""

    @property
    def hardness(self) -> float:
        return (1 - self.score) ** 2 + 0.02

    def record(self, played: float, scored: float) -> None:
        remembered = min(self.played, _MEMORY)
        self.score = (self.score * remembered + scored) / (remembered + played) if played else self.score
        self.played += played


@dataclass
class Tally:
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
    tally: Tally
    pool: list[Rival]
    main: Weights = field(default_factory=dict)
    exploiter: Weights = field(default_factory=dict)
    origin: dict[str, Any] = field(default_factory=dict)
    """What the run was started from."""
    unfinished: dict[int, Unfinished] = field(default_factory=dict)
    """Each learner's battles, for its next stint; a new one copies the first's. A checkpoint leaves them out."""

    def plan(self, workers: int, device: str) -> list[tuple[bool, Stint]]:
        """The next round's stints, each with whether it is the exploiter's. The main general's others are copies."""
        settings, tally = self.settings, self.tally
        left = tally.planned - tally.spent
        seconds = left / max(round(left / settings.stint_seconds), 1)
        rates = (
            settings.learning_rate * left / tally.planned,
            settings.learning_rate * (left - seconds) / tally.planned,
        )

        usual = Stint(self.system, settings, self.main, self._opponents(), None, seconds, rates, (), device)
        battles = [self.unfinished.get(number, self.unfinished.get(0)) for number in range(workers)]
        stints = [
            (False, replace(usual, seed=(tally.seed, tally.rounds, number), unfinished=battles[number]))
            for number in range(workers)
        ]
        if tally.imitation_left > 0:
            teacher = general_named(settings.teacher or Features.of(self.system).baseline)
            return [(False, replace(stints[0][1], teacher=teacher, seconds=min(seconds, tally.imitation_left)))]
        if not self.main:
            # Here, as in imitation, copies would drift too far apart to be averaged.
            return stints[:1]
        if self._exploiter_is_due(workers):
            lives = np.array([tally.exploiter_age, tally.exploiter_age + seconds]) / settings.exploiter_seconds
            fading = tuple(settings.learning_rate * np.clip(1 - lives, 0, 1))
            state, target = self.exploiter or self.main, [(self.general_of(None), 1.0)]
            stints[-1] = (True, replace(stints[-1][1], state=state, opponents=target, learning_rates=fading))
        return stints

    def absorb(self, stints: list[tuple[bool, Stint]], lessons: list[Lesson], seconds: float) -> None:
        tally, own = self.tally, [lesson for (exploits, _), lesson in zip(stints, lessons, strict=True) if not exploits]
        for lesson in own:
            for rival, played, scored in zip(self._rivals(), lesson.played, lesson.scored, strict=True):
                rival.record(played, scored)
        if own:
            self.main = {name: np.mean([lesson.state[name] for lesson in own], 0) for name in own[0].state}
        self.unfinished |= {number: lesson.unfinished for number, lesson in enumerate(lessons)}
        tally.spent, tally.rounds = tally.spent + seconds, tally.rounds + 1
        tally.samples += sum(lesson.samples for lesson in lessons)
        tally.battles += int(sum(sum(lesson.played) for lesson in lessons))
        tally.imitation_left = max(tally.imitation_left - stints[0][1].seconds, 0.0)
        if stints[-1][0]:
            self._age_exploiter(lessons[-1], stints[-1][1].seconds)
        if self.settings.self_play and tally.spent - tally.snapshot_at >= self.settings.snapshot_seconds:
            tally.snapshot_at = tally.spent
            self._admit(f"snapshot at {tally.spent:.0f} s", self.main)

    def _rivals(self) -> list[Rival]:
        playing_itself = self.settings.self_play > 0 and self.main and self.tally.imitation_left == 0
        return self.pool + [Rival(_LATEST, network_of(self.main), bred=True)] * bool(playing_itself)

    def general_of(self, rival: Rival | None) -> General:
        """A member of the pool, or else the main general."""
        rival = rival or Rival(_LATEST, network_of(self.main))
        return (
            Network(rival.name, rival.weights, feature_tags(self.system))
            if rival.weights
            else general_named(rival.name)
        )

    def _opponents(self) -> Opponents:
        """The given generals and the league's own each have their share, within which the harder come up more often."""
        rivals, shares = self._rivals(), (1 - self.settings.self_play + 1e-9, self.settings.self_play)
        totals = [sum(rival.hardness for rival in rivals if rival.bred == bred) for bred in (False, True)]
        return [(self.general_of(rival), shares[rival.bred] * rival.hardness / totals[rival.bred]) for rival in rivals]

    def _exploiter_is_due(self, workers: int) -> bool:
        """One is begun when the exploiters' share of time has room for it, and there is time left to answer it."""
        settings, tally = self.settings, self.tally
        life = settings.exploiter_seconds
        affordable = tally.exploiter_time + life <= settings.exploiters * workers * min(2 * tally.spent, tally.planned)
        return bool(self.exploiter) or (
            settings.self_play > 0 and affordable and tally.spent + 2 * life <= tally.planned
        )

    def _age_exploiter(self, lesson: Lesson, seconds: float) -> None:
        tally, self.exploiter = self.tally, lesson.state
        tally.exploiter_age, tally.exploiter_time = tally.exploiter_age + seconds, tally.exploiter_time + seconds
        if tally.exploiter_age >= self.settings.exploiter_seconds:
            tally.exploiter_age, tally.exploiters = 0.0, tally.exploiters + 1
            self._admit(f"exploiter {tally.exploiters}", self.exploiter)
            self.exploiter = {}

    def _admit(self, name: str, state: Weights) -> None:
        bred = [rival for rival in self.pool if rival.bred]
        if len(bred) >= self.settings.pool_size:
            easiest = max(bred, key=lambda rival: rival.score)
            self.pool = [rival for rival in self.pool if rival is not easiest]
        self.pool.append(Rival(name, network_of(state), bred=True))
