"""Playing matches: in jobs of a good size, on any workers, and for no longer than the time allowed."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

import numpy as np

from warenv.agents import General
from warenv.core.battles import Battles, Player, whole_number
from warenv.core.limits import MAX_BATTLES
from warenv.core.records import Ints
from warenv.evaluation.jobs import Mapper, workers
from warenv.evaluation.match import ENDING, Match, Outcomes

_SMALLEST_JOB = 16


class Halt(KeyboardInterrupt):
    """The time ran out, or the user pressed Ctrl-C."""

    def __init__(self, outcomes: list[Outcomes]) -> None:
        self.outcomes = outcomes
        """Of the first battles of each match. All matches have come about as far."""


@dataclass
class Referee:
    """Outcomes do not depend on the number of threads, nor on whether a cluster plays them."""

    run: Mapper = map
    threads: int = 1
    progress: Callable[[], None] = lambda: None
    """Called when more battles have been played."""
    deadline: float = math.inf
    played: int = 0
    started: float = field(default_factory=time.monotonic)

    @property
    def seconds_left(self) -> float:
        return self.deadline - time.monotonic()

    @property
    def seconds_spent(self) -> float:
        return time.monotonic() - self.started

    def was_interrupted(self, complete: bool) -> bool:
        """Whether work that is not complete was stopped by the user, and not by the clock."""
        return not complete and self.seconds_left > 0

    def play(self, matches: Sequence[Match], watched: bool = False) -> list[Outcomes]:
        jobs = self._share_out(matches)
        parts: list[list[Outcomes]] = [[] for _ in matches]
        try:
            if self.seconds_left <= 0:
                raise KeyboardInterrupt
            results = self.run(_play_job, [([piece for _, piece in job], watched) for job in jobs])
            for job, outcomes in zip(jobs, results, strict=True):
                start = 0
                for number, piece in job:
                    parts[number].append(outcomes[start : start + piece.battles])
                    start += piece.battles
                self.played += start
                self.progress()
                if self.seconds_left <= 0 and job is not jobs[-1]:
                    raise KeyboardInterrupt
        except KeyboardInterrupt:
            raise Halt([Outcomes.joined(done or [Outcomes(np.empty(0, ENDING))]) for done in parts]) from None
        return [Outcomes.joined(done) for done in parts]

    def play_groups(self, groups: Sequence[Sequence[Match]], watched: bool = False) -> list[Outcomes]:
        """All at once, with the outcomes of each group joined."""
        played = iter(self.play([match for group in groups for match in group], watched))
        return [Outcomes.joined([next(played) for _ in group]) for group in groups]

    def _share_out(self, matches: Sequence[Match]) -> list[list[tuple[int, Match]]]:
        """Long matches are cut up, and take turns. Short ones under the same rules share a job."""
        fair = max(sum(match.battles for match in matches) // (2 * self.threads), _SMALLEST_JOB)
        pieces = []
        for number, match in enumerate(matches):
            match.red.check_suits(match.system)
            match.blue.check_suits(match.system)
            size = min(match.red.battles_a_job, match.blue.battles_a_job, fair)
            for start in range(0, whole_number("battles", match.battles, 1, MAX_BATTLES), size):
                piece = replace(match, battles=min(size, match.battles - start), first=match.first + start)
                pieces.append((start, number, size, piece))
        jobs: list[list[tuple[int, Match]]] = []
        room = 0
        for _, number, size, piece in sorted(pieces, key=lambda entry: entry[:2]):
            if not jobs or piece.battles > room or piece.system is not jobs[-1][0][1].system:
                jobs.append([])
                room = size
            jobs[-1].append((number, piece))
            room -= piece.battles
        return jobs


@contextmanager
def refereeing(threads: int = 1, cluster: str | None = None, minutes: float | None = None) -> Iterator[Referee]:
    with workers(threads, cluster) as run:
        yield Referee(run, threads, deadline=time.monotonic() + 60 * (minutes or math.inf))


def play_matches(matches: Sequence[Match], threads: int = 1, cluster: str | None = None) -> list[Outcomes]:
    with refereeing(threads, cluster) as referee:
        return referee.play(matches)


def line_up(matches: Sequence[Match], logged: bool) -> tuple[Battles, list[General], Ints]:
    """Start the battles of matches that share a system. Returns them, their generals, and who commands each seat."""
    system = matches[0].system.design.with_log() if logged else matches[0].system
    battles = Battles(system, sum(match.battles for match in matches), "test")
    generals = {id(general): general for match in matches for general in (match.red, match.blue)}
    seats, start = np.empty((len(battles.rows), 2), np.int64), 0
    for match in matches:
        rows = battles.rows[start : start + match.battles]
        battles.system = system.design.with_armies(*match.armies) if match.armies else system
        battles.start(rows, match.seed, match.first - start + rows)
        seats[rows] = [list(generals).index(id(general)) for general in (match.red, match.blue)]
        start += match.battles
    battles.system = system
    return battles, list(generals.values()), seats


def _play_job(job: tuple[list[Match], bool]) -> Outcomes:
    matches, watched = job
    battles, generals, seats = line_up(matches, watched)
    if not watched:
        battles.play(battles.rows, [general.play for general in generals], seats)
        return Outcomes(battles.status[list(ENDING.names or ())].astype(ENDING))

    watcher, deficits = battles.system.design.watch(battles.memory), np.zeros((len(battles.rows), 2), np.float16)

    def watching(general: General) -> Player:
        def play(battles: Battles, rows: Ints) -> None:
            general.play(battles, rows)
            watcher.look(rows)
            strength = battles.status["strength"][rows]
            deficits[rows] = np.maximum(deficits[rows], strength[:, ::-1] - strength)

        return play

    battles.play(battles.rows, [watching(general) for general in generals], seats)
    return Outcomes(battles.status[list(ENDING.names or ())].astype(ENDING), watcher.counts(), deficits)
