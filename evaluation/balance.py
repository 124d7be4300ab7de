"""How the factions fare against each other, with one general commanding both sides."""

import itertools
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from warenv.agents import General
from warenv.core.errors import InputError
from warenv.core.system import System
from warenv.evaluation.intervals import Estimate, estimate, samples_for
from warenv.evaluation.match import Match, Outcomes


@dataclass(frozen=True)
class Matchup(Estimate):
    """The score is `a`'s."""

    a: str
    b: str
    draw_rate: float
    mean_rounds: float


@dataclass(frozen=True)
class Balance:
    scenario: str
    rules: str
    rules_hash: str
    general: str
    seed: int
    battles: int
    battles_per_matchup: int
    matchups: list[Matchup]
    factions: dict[str, Estimate]
    """Each faction's score against all the others, the strongest first."""
    draw_rate: Estimate
    first_mover: Estimate
    red_seat: Estimate
    mean_rounds: float
    battles_by_length: list[int]
    """How many battles ended in round 0, 1, 2, ..."""

    def between(self, a: str, b: str) -> Estimate:
        found = next(matchup for matchup in self.matchups if {matchup.a, matchup.b} == {a, b})
        return found if found.a == a else Estimate(1 - found.score, 1 - found.high, 1 - found.low)


def plan_balance(system: System, general: General, precision: float = 0.03, seed: int = 0) -> list[Match]:
    """Two matches for each pair of factions: the same fields and armies, with the seats swapped."""
    if len(system.factions) < 2:
        raise InputError(f"{system.rules_name}: there must be two factions to compare")
    return [
        Match(system.with_factions(a, b, swapped), general, general, samples_for(precision), seed)
        for a, b in itertools.combinations(system.factions, 2)
        for swapped in (False, True)
    ]


def weigh_balance(matches: list[Match], outcomes: list[Outcomes]) -> Balance:
    """Battles with the same number share a field and dice, so each sample of an interval is a mean over one number."""
    system = matches[0].system
    pairs = list(itertools.combinations(system.factions, 2))
    red = np.array([outcome.red_scores for outcome in outcomes]).reshape(len(pairs), 2, -1)
    rounds = np.array([outcome.rounds for outcome in outcomes]).reshape(red.shape)
    scores = (red[:, 0] + 1 - red[:, 1]) / 2
    against: dict[str, list[NDArray[np.float64]]] = {faction: [] for faction in system.factions}
    for (a, b), row in zip(pairs, scores, strict=True):
        against[a].append(row)
        against[b].append(1 - row)
    overall = {faction: estimate(np.mean(rows, 0)) for faction, rows in against.items()}
    return Balance(
        scenario=system.scenario_name,
        rules=system.rules_name,
        rules_hash=system.rules_hash,
        general=matches[0].red.name,
        seed=matches[0].seed,
        battles=red.size,
        battles_per_matchup=red[0].size,
        matchups=[
            Matchup(
                **vars(estimate(scores[pair])),
                a=a,
                b=b,
                draw_rate=float(np.mean(red[pair] == 0.5)),
                mean_rounds=float(rounds[pair].mean()),
            )
            for pair, (a, b) in enumerate(pairs)
        ],
        factions=dict(sorted(overall.items(), key=lambda item: -item[1].score)),
        draw_rate=estimate((red == 0.5).mean((0, 1))),
        first_mover=estimate(np.mean([outcome.first_mover_scores for outcome in outcomes], 0)),
        red_seat=estimate(red.mean((0, 1))),
        mean_rounds=float(rounds.mean()),
        battles_by_length=np.bincount(rounds.ravel()).tolist(),
    )
