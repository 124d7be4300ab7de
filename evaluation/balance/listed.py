"""The scenario as it is written, with the factions and armies that it lists."""

from dataclasses import dataclass

import numpy as np

from warenv.evaluation.intervals import Estimate, estimate
from warenv.evaluation.match import Outcomes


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
