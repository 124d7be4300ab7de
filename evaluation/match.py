"""Playing many battles between two generals."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from warenv.agents import General
from warenv.core.battles import Battles, whole_number
from warenv.core.limits import MAX_BATTLES
from warenv.core.status import RED_REWARDS, Result
from warenv.core.system import System
from warenv.evaluation.intervals import estimate
from warenv.evaluation.jobs import workers

Progress = Callable[[int], None]
"""Told how many more battles have been played."""

_OUTCOME = np.dtype([("result", np.int8), ("first_side", np.int8), ("round", np.int16)])


@dataclass(frozen=True)
class Match:
    """A seed's battles from number `first` on, from the test family, which training never sees."""

    system: System
    red: General
    blue: General
    battles: int
    seed: int = 0
    first: int = 0


@dataclass(frozen=True)
class Outcomes:
    """How each battle of a match ended."""

    table: NDArray[Any]

    @property
    def red_scores(self) -> NDArray[np.float64]:
        """1 for a win, a half for a draw."""
        scores: NDArray[np.float64] = (1 + np.array(RED_REWARDS)[self.table["result"]]) / 2
        return scores

    @property
    def first_mover_scores(self) -> NDArray[np.float64]:
        return np.where(self.table["first_side"] == 0, self.red_scores, 1 - self.red_scores)

    @property
    def rounds(self) -> NDArray[np.int16]:
        return self.table["round"]

    def count(self, result: Result) -> int:
        return int(np.count_nonzero(self.table["result"] == result))

    def report(self) -> dict[str, Any]:
        red = estimate(self.red_scores)
        return {
            "battles": len(self.table),
            "red_wins": self.count(Result.RED_WINS),
            "blue_wins": self.count(Result.BLUE_WINS),
            "draws": self.count(Result.DRAW),
            "red_score": red.score,
            "low": red.low,
            "high": red.high,
            "mean_rounds": float(self.rounds.mean()),
        }


def play_matches(
    matches: Sequence[Match], threads: int = 1, progress: Progress = lambda _: None, cluster: str | None = None
) -> list[Outcomes]:
    """The outcomes do not depend on the number of threads, nor on whether a cluster plays them."""
    chunks, tables = [], []
    for match in matches:
        match.red.check_suits(match.system)
        match.blue.check_suits(match.system)
        tables.append(np.empty(whole_number("battles", match.battles, 1, MAX_BATTLES), _OUTCOME))
        size = min(match.red.battles_a_job, match.blue.battles_a_job)
        chunks += [(match, start, tables[-1][start : start + size]) for start in range(0, match.battles, size)]
    with workers(threads, cluster) as run:
        jobs = [(match, start, len(table)) for match, start, table in chunks]
        for (_, _, table), played in zip(chunks, run(_play_chunk, jobs), strict=True):
            table[:] = played
            progress(len(table))
    return [Outcomes(table) for table in tables]


def _play_chunk(job: tuple[Match, int, int]) -> NDArray[Any]:
    match, start, count = job
    battles = Battles(match.system, count, "test")
    battles.start(battles.rows, match.seed, match.first + start + battles.rows)
    players = [match.red.play] if match.red is match.blue else [match.red.play, match.blue.play]
    battles.play(battles.rows, players, np.tile([0, len(players) - 1], (count, 1)))
    return np.array(battles.status[list(_OUTCOME.names or ())], _OUTCOME)
