"""Playing many battles between two generals."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from warenv.agents import General
from warenv.core.battles import Battles, whole_number
from warenv.core.limits import MAX_BATTLES, MAX_THREADS
from warenv.core.status import RED_REWARDS, Result
from warenv.core.system import System
from warenv.evaluation.intervals import estimate

Progress = Callable[[int], None]
"""Told how many more battles have been played."""

_CHUNK = 256
_OUTCOME = np.dtype([("result", np.int8), ("first_side", np.int8), ("round", np.int16)])


@dataclass(frozen=True)
class Match:
    """Battles 0, 1, 2, ... of a seed, from the test family, which training never sees."""

    system: System
    red: General
    blue: General
    battles: int
    seed: int = 0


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


def play_matches(matches: Sequence[Match], threads: int = 1, progress: Progress = lambda _: None) -> list[Outcomes]:
    """The outcomes do not depend on the number of threads."""
    for match in matches:
        match.red.check_suits(match.system)
        match.blue.check_suits(match.system)
    tables = [np.empty(whole_number("battles", match.battles, 1, MAX_BATTLES), _OUTCOME) for match in matches]
    chunks = [
        (match, start, table[start : start + _CHUNK])
        for match, table in zip(matches, tables, strict=True)
        for start in range(0, match.battles, _CHUNK)
    ]
    pool = ThreadPoolExecutor(whole_number("threads", threads, 1, MAX_THREADS))
    try:
        for played in pool.map(lambda chunk: _play_chunk(*chunk), chunks):
            progress(played)
    finally:
        pool.shutdown(cancel_futures=True)
    return [Outcomes(table) for table in tables]


def _play_chunk(match: Match, start: int, table: NDArray[Any]) -> int:
    battles = Battles(match.system, len(table), "test")
    battles.start(battles.rows, match.seed, start + battles.rows)
    players = [match.red.play] if match.red is match.blue else [match.red.play, match.blue.play]
    battles.play(battles.rows, players, np.tile([0, len(players) - 1], (len(table), 1)))
    for field in _OUTCOME.names or ():
        table[field] = battles.status[field]
    return len(table)
