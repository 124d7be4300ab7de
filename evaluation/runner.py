"""Playing matches: in jobs of a good size, on any workers, and for no longer than the time allowed."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from warenv.agents import General
from warenv.core.limits import MAX_BATTLES
from warenv.engine.records import Ints
from warenv.evaluation.jobs import Mapper, workers
from warenv.evaluation.match import ENDING, Match, Outcomes
from warenv.game.battles import Battles, whole_number
from warenv.game.design import Design

_SMALLEST_JOB = 16


class StoppedEarly(KeyboardInterrupt):
    """The time ran out, or the user pressed Ctrl-C."""

    def __init__(self, outcomes: list[Outcomes]) -> None:
        self.outcomes = outcomes
        """The outcomes of the first battles of each match. All matches have come about as far."""


@dataclass
class MatchRunner:
    """Plays matches and keeps the time. Outcomes do not depend on the number of threads, nor on a cluster."""

    run: Mapper = map
    threads: int = 1
    progress: Callable[[], None] = lambda: None
    """This is called when more battles have been played."""
    deadline: float = math.inf
    played: int = 0
    started: float = field(default_factory=time.monotonic)
    """The clock starts again after the first battle, which may have had to compile."""
    remote: bool = False
    """Whether jobs run on other machines, where they cannot be called off."""

    @property
    def seconds_left(self) -> float:
        return self.deadline - (time.monotonic() if self.played else self.started)

    @property
    def seconds_spent(self) -> float:
        return time.monotonic() - self.started

    def was_interrupted(self, complete: bool) -> bool:
        """Whether work that is not complete was stopped by the user, and not by the clock."""
        return not complete and self.seconds_left > 0

    def play(self, matches: Sequence[Match], watched: bool = False) -> list[Outcomes]:
        jobs = self._split_into_jobs(matches)
        parts: list[list[Outcomes]] = [[] for _ in matches]
        stopped = False

        def check_time() -> None:
            if stopped or self.seconds_left <= 0:
                raise KeyboardInterrupt

        try:
            check_time()
            check = None if self.remote else check_time
            results = self.run(_play_job, [([piece for _, piece in job], watched, check) for job in jobs])
            for job, outcomes in zip(jobs, results, strict=True):
                start, delay = 0, 0 if self.played else self.seconds_spent
                self.started, self.deadline = self.started + delay, self.deadline + delay
                for number, piece in job:
                    parts[number].append(outcomes[start : start + piece.battles])
                    start += piece.battles
                self.played += start
                self.progress()
                if job is not jobs[-1]:
                    check_time()
        except KeyboardInterrupt:
            stopped = True
            raise StoppedEarly([Outcomes.joined(done or [Outcomes(np.empty(0, ENDING))]) for done in parts]) from None
        return [Outcomes.joined(done) for done in parts]

    def play_joined(self, matches: Sequence[Match], watched: bool = False) -> Outcomes:
        return Outcomes.joined(self.play(matches, watched))

    def play_groups(self, groups: Sequence[Sequence[Match]], watched: bool = False) -> list[Outcomes]:
        """Play all the groups' matches at once, and join the outcomes of each group."""
        played = iter(self.play([match for group in groups for match in group], watched))
        return [Outcomes.joined([next(played) for _ in group]) for group in groups]

    def _split_into_jobs(self, matches: Sequence[Match]) -> list[list[tuple[int, Match]]]:
        """Long matches are cut up, and take turns. Short ones under the same rules share a job.

        Jobs start at one battle and grow with those before them, so little is lost by a stop, however slow battles are.
        """
        fair = max(sum(match.battles for match in matches) // (2 * self.threads), _SMALLEST_JOB)
        pieces = []
        for number, match in enumerate(matches):
            match.red.check_suits(match.system)
            match.blue.check_suits(match.system)
            size = min(match.red.battles_a_job, match.blue.battles_a_job, fair)
            start, end = 0, whole_number("battles", match.battles, 1, MAX_BATTLES)
            while start < end:
                count = min(size, end - start, max(start + self.played // len(matches), 1))
                pieces.append((start, number, size, replace(match, battles=count, first=match.first + start)))
                start += count
        jobs: list[list[tuple[int, Match]]] = []
        room, before = 0, self.played
        for _, number, size, piece in sorted(pieces, key=lambda entry: entry[:2]):
            if not jobs or piece.battles > room or piece.system is not jobs[-1][0][1].system:
                jobs.append([])
                room = min(size, before // self.threads)
            jobs[-1].append((number, piece))
            room, before = room - piece.battles, before + piece.battles
        return jobs


@contextmanager
def match_runner(threads: int = 1, cluster: str | None = None, minutes: float | None = None) -> Iterator[MatchRunner]:
    with workers(threads, cluster) as run:
        yield MatchRunner(run, threads, deadline=time.monotonic() + 60 * (minutes or math.inf), remote=bool(cluster))


def play_matches(matches: Sequence[Match], threads: int = 1, cluster: str | None = None) -> list[Outcomes]:
    with match_runner(threads, cluster) as runner:
        return runner.play(matches)


def start_battles(matches: Sequence[Match], logged: bool) -> tuple[Battles, list[General], Ints]:
    """Start the battles of matches that share a system. Returns them, their generals, and who commands each seat."""
    system = matches[0].system
    if logged:
        system = Design.of(system).logged if Design.is_in(system) else system.varied(keep_log=True)
    battles = Battles(system, sum(match.battles for match in matches), "test")
    generals = {id(general): general for match in matches for general in (match.red, match.blue)}
    seats, start = np.empty((len(battles.rows), 2), np.int64), 0
    for match in matches:
        rows = battles.rows[start : start + match.battles]
        battles.system = Design.of(system).with_armies(*match.armies) if match.armies else system
        battles.start(rows, match.seed, match.first - start + rows)
        seats[rows] = [list(generals).index(id(general)) for general in (match.red, match.blue)]
        start += match.battles
    battles.system = system
    return battles, list(generals.values()), seats


def _play_job(job: tuple[list[Match], bool, Callable[[], None] | None]) -> Outcomes:
    matches, watched, check_time = job
    battles, generals, seats = start_battles(matches, watched)
    watcher = Design.of(battles.system).watch(battles.memory) if watched else None
    deficits = np.zeros((len(battles.rows), 2), np.float16)

    def play(general: General, battles: Battles, rows: Ints) -> None:
        if check_time:
            check_time()
        general.play(battles, rows)
        if watcher:
            watcher.look(rows)
            strength = battles.status["strength"][rows]
            deficits[rows] = np.maximum(deficits[rows], strength[:, ::-1] - strength)

    battles.play(battles.rows, [partial(play, general) for general in generals], seats)
    endings = battles.status[list(ENDING.names or ())].astype(ENDING)
    return Outcomes(endings, watcher.counts(), deficits) if watcher else Outcomes(endings)
