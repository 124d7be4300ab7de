"""Many battles between two generals, and how they ended."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from warenv.agents import General
from warenv.evaluation.intervals import estimate
from warenv.game.design import Army
from warenv.game.status import RED_REWARDS, Result
from warenv.game.system import System

ENDING = np.dtype([("result", "i1"), ("first_side", "i1"), ("round", "i2"), ("strength", "f2", 2), ("luck", "f2")])
"""What is kept of a battle's status."""

_WIN = 0.25


@dataclass(frozen=True)
class Match:
    """A seed's battles from number `first` on, from the test family, which training never sees."""

    system: System
    red: General
    blue: General
    battles: int
    seed: int = 0
    first: int = 0
    armies: tuple[Army, Army] | None = None
    """Red's and blue's armies, if they take the place of the scenario's own."""


@dataclass(frozen=True)
class Outcomes:
    """How each battle of a match ended."""

    table: NDArray[Any]
    counts: NDArray[Any] | None = None
    """What the system's `Watcher` counted, if the battles were watched."""
    deficits: NDArray[Any] | None = None
    """The furthest that each side fell behind in strength, if the battles were watched."""

    @classmethod
    def joined(cls, parts: Sequence["Outcomes"]) -> "Outcomes":
        columns = zip(*(vars(part).values() for part in parts), strict=True)
        return cls(*(None if column[0] is None else np.concatenate(column) for column in columns))  # type: ignore[arg-type]

    def __len__(self) -> int:
        return len(self.table)

    def __getitem__(self, rows: Any) -> "Outcomes":
        return Outcomes(*(None if column is None else column[rows] for column in vars(self).values()))  # type: ignore[arg-type]

    @property
    def red_scores(self) -> NDArray[np.float64]:
        """Red's score in each battle: 1 for a win, and a half for a draw."""
        scores: NDArray[np.float64] = (1 + np.array(RED_REWARDS)[self.table["result"]]) / 2
        return scores

    @property
    def red_margins(self) -> NDArray[np.float64]:
        """Red's margins of victory, from 0 to 1. A win counts by what the winner has left, so they vary less."""
        scores = self.red_scores
        left = self.table["strength"][np.arange(len(self)), (scores == 0).astype(int)].astype(float)
        margins: NDArray[np.float64] = 0.5 + (scores - 0.5) * (_WIN + (1 - _WIN) * left)
        return margins

    @property
    def red_luck(self) -> NDArray[np.float64]:
        return self.table["luck"].astype(np.float64)

    def timed_out(self, system: System) -> NDArray[np.bool_]:
        late: NDArray[np.bool_] = (self.rounds >= system.round_limit) & (self.table["strength"] > 0).all(1)
        return late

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
            "battles": len(self),
            "red_wins": self.count(Result.RED_WINS),
            "blue_wins": self.count(Result.BLUE_WINS),
            "draws": self.count(Result.DRAW),
            "red_score": red.score,
            "low": red.low,
            "high": red.high,
            "mean_rounds": float(self.rounds.mean()),
        }
