"""A round robin: ratings, the payoff matrix, and the mixture of generals that nothing beats."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass

import choix
import numpy as np
from numpy.typing import NDArray

from warenv.agents import General
from warenv.core.errors import InputError
from warenv.evaluation.intervals import Estimate, estimate
from warenv.evaluation.match import Match, Outcomes
from warenv.evaluation.nash import maximin
from warenv.game.status import FAMILIES
from warenv.game.system import System
from warenv.game.variants import Variants

_VARIANTS = 250
_RESAMPLES = 300
_ELO = 400 / math.log(10)

Matrix = NDArray[np.float64]


@dataclass(frozen=True)
class Standing:
    general: str
    rating: float
    """The rating is on the Elo scale, with the generals' mean at 0."""
    low: float
    high: float
    nash: float
    """The general's share of the Nash mixture. Several have a share only where they beat each other in a circle."""


@dataclass(frozen=True)
class Ranking:
    battles_per_pair: int
    standings: list[Standing]
    payoffs: dict[str, dict[str, Estimate]]


def unseen_variants(system: System, spread: float, drawn: bool, mirror: bool, seed: int) -> list[System]:
    """The scenario itself, or many with moved stats or drawn settings, from a stream that training never uses."""
    generator, variants = np.random.default_rng([FAMILIES.index("test"), seed]), []
    for _ in range(_VARIANTS if spread or drawn else 1):
        variant = Variants.of(system).with_drawn_scenario(generator) if drawn else system
        variant = Variants.of(variant).with_moved_stats(generator, spread) if spread else variant
        variants.append(Variants.of(variant).mirrored() if mirror else variant)
    return variants


def plan_ranking(variants: Sequence[System], generals: Sequence[General], battles: int, seed: int) -> list[Match]:
    """Each pair plays about `battles`, half in each seat, on the same fields as every other pair."""
    names = [general.name for general in generals]
    if len(set(names)) < max(len(names), 2):
        raise InputError(f"give two or more generals, each once, not: {', '.join(names)}")
    variants = variants[: -(-battles // 2)]
    return [
        Match(variant, *seats, -(-battles // (2 * len(variants))), seed, number * battles)
        for pair in itertools.combinations(generals, 2)
        for seats in (pair, pair[::-1])
        for number, variant in enumerate(variants)
    ]


def fit_ranking(generals: Sequence[General], outcomes: Sequence[Outcomes]) -> Ranking:
    """Rate the generals. A sample is a field played from both seats, or of several variants, all of one's battles."""
    names, pairs = [general.name for general in generals], np.triu_indices(len(generals), 1)
    red = np.array([outcome.red_scores for outcome in outcomes]).reshape(len(pairs[0]), 2, -1, len(outcomes[0].table))
    scores = (red[:, 0] + 1 - red[:, 1]) / 2
    scores = scores.mean(2) if scores.shape[1] > 1 else scores[:, 0]
    samples = np.full((len(names), len(names), scores.shape[1]), 0.5)
    samples[pairs] = scores
    samples[pairs[::-1]] = 1 - samples[pairs]

    count, generator = samples.shape[2], np.random.default_rng(0)
    resampled = [_ratings(samples[:, :, generator.integers(count, size=count)]) for _ in range(_RESAMPLES)]
    shares = maximin(samples.mean(2) - 0.5)
    columns = zip(names, _ratings(samples), *np.percentile(resampled, [2.5, 97.5], axis=0), shares, strict=True)
    standings = [Standing(name, *(float(number) + 0.0 for number in numbers)) for name, *numbers in columns]
    return Ranking(
        battles_per_pair=red[0].size,
        standings=sorted(standings, key=lambda standing: -standing.rating),
        payoffs={
            a: {b: estimate(samples[row, column]) for column, b in enumerate(names) if b != a}
            for row, a in enumerate(names)
        },
    )


def _ratings(samples: Matrix) -> Matrix:
    """Fit Bradley and Terry's model. Each pair is given one draw, so that a clean sweep has a finite rating."""
    wins = samples.sum(2) + 0.5
    np.fill_diagonal(wins, 0)
    ratings: Matrix = _ELO * choix.ilsr_pairwise_dense(wins, max_iter=10_000, tol=1e-6)
    return ratings
