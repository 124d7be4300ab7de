"""How the factions fare against each other."""

import itertools
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from warenv.agents import General
from warenv.core.errors import InputError
from warenv.evaluation.intervals import Estimate, estimate, with_control_variate
from warenv.evaluation.match import Match, Outcomes
from warenv.game.system import System
from warenv.game.variants import Variants

Samples = NDArray[np.float64]


@dataclass(frozen=True)
class Matchup(Estimate):
    """The score of faction `a` against faction `b`."""

    a: str
    b: str
    draw_rate: float
    mean_rounds: float


@dataclass(frozen=True)
class Listed(Estimate):
    """Red's score in the scenario as it is written, with no swapping of seats."""

    battles: int
    draw_rate: float
    mean_rounds: float


def listed_matchup(outcomes: Outcomes) -> Listed:
    scores = outcomes.red_scores
    return Listed(
        **vars(estimate(scores)),
        battles=len(outcomes),
        draw_rate=float(np.mean(scores == 0.5)),
        mean_rounds=float(outcomes.rounds.mean()),
    )


@dataclass(frozen=True)
class Matrix:
    battles_per_matchup: int
    matchups: list[Matchup]
    factions: dict[str, Estimate]
    """Each faction's score against all the others, the strongest first."""
    draw_rate: Estimate
    stall_rate: Estimate
    first_mover: Estimate
    red_seat: Estimate
    mean_rounds: float
    battles_by_length: list[int]
    """How many battles ended in round 0, 1, 2, ..."""

    def between(self, a: str, b: str) -> Estimate:
        found = next(matchup for matchup in self.matchups if {matchup.a, matchup.b} == {a, b})
        return found if found.a == a else found.opposite()


def plan_matchups(
    system: System, general: General, fields: int, seed: int, first: int = 0, apart: bool = False
) -> list[Match]:
    """Two matches for each pair of factions: the same fields and armies, with the seats swapped.

    All pairs play the same fields, unless `apart`.
    """
    variants = Variants.of(system)
    if len(variants.factions) < 2:
        raise InputError(f"{system.rules_name}: there must be two factions to compare")
    return [
        Match(variants.with_factions(a, b, swapped), general, general, fields, seed, first + apart * pair * fields)
        for pair, (a, b) in enumerate(itertools.combinations(variants.factions, 2))
        for swapped in (False, True)
    ]


class Tournament:
    """The played match-ups. Battles with one number share a field and dice, so their mean is one sample."""

    def __init__(self, system: System, outcomes: list[Outcomes]) -> None:
        self.system, self.fields, self.names = system, min(map(len, outcomes)), Variants.of(system).factions
        self.pairs = list(itertools.combinations(self.names, 2))
        self._all = Outcomes.joined([outcome[: self.fields] for outcome in outcomes])

    def _cube(self, values: NDArray[np.generic]) -> Samples:
        """Arrange a value for each battle by pair, seating and field."""
        return values.reshape(len(self.pairs), 2, self.fields).astype(float)

    def matchups(self, adjusted: bool = False) -> dict[tuple[str, str], Samples]:
        scores = self._all.red_scores
        red = self._cube(with_control_variate(scores, self._all.red_luck) if adjusted else scores)
        return dict(zip(self.pairs, (red[:, 0] + 1 - red[:, 1]) / 2, strict=True))

    def factions(self, among: Collection[str], adjusted: bool = False) -> dict[str, Samples]:
        """Each faction's scores, by opponent and field."""
        rows = {pair: row for pair, row in self.matchups(adjusted).items() if set(pair) <= set(among)}
        rows |= {(b, a): 1 - row for (a, b), row in rows.items()}
        return {name: np.array([rows[name, other] for other in among if other != name]) for name in among if rows}

    def overall(self) -> dict[str, Samples]:
        """The figures that are not a faction's, each by pair and field."""
        every = self._all
        figures = {
            "draw_rate": every.red_scores == 0.5,
            "stall_rate": every.timed_out(self.system),
            "first_mover": every.first_mover_scores,
            "red_seat": every.red_scores,
            "mean_rounds": every.rounds,
        }
        return {name: self._cube(values).mean(1) for name, values in figures.items()}

    def matrix(self) -> Matrix:
        draws, rounds = self._cube(self._all.red_scores == 0.5).mean((1, 2)), self._cube(self._all.rounds).mean((1, 2))
        factions = {name: estimate(rows.mean(0)) for name, rows in self.factions(self.names).items()}
        overall = {name: rows.mean(0) for name, rows in self.overall().items()}
        return Matrix(
            battles_per_matchup=2 * self.fields,
            matchups=[
                Matchup(**vars(estimate(row)), a=a, b=b, draw_rate=float(draws[pair]), mean_rounds=float(rounds[pair]))
                for pair, ((a, b), row) in enumerate(self.matchups().items())
            ],
            factions=dict(sorted(factions.items(), key=lambda item: -item[1].score)),
            mean_rounds=float(overall.pop("mean_rounds").mean()),
            battles_by_length=np.bincount(self._all.rounds).tolist(),
            **{name: estimate(row) for name, row in overall.items()},
        )
