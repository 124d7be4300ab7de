"""Battles between armies drawn at random, and what they show: each unit's worth, and how battles go."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from warenv.agents import General
from warenv.core.errors import InputError
from warenv.evaluation.armies import ArmySampler
from warenv.evaluation.intervals import Estimate, estimate, mean_of, with_control_variate
from warenv.evaluation.match import Match, Outcomes
from warenv.evaluation.runner import MatchRunner
from warenv.game.design import Army, Design
from warenv.game.system import System

BEHIND = 0.2
"""A side that trails by this share of its strength needs a comeback."""

_FOLDS = 20
_SHORT_EVERY = 6
NO_ARMY = "no list of units is legal for all of the scenario's battalions at once"


def by_pair(red_values: NDArray[np.float64]) -> NDArray[np.float64]:
    """For each two battles with the seats swapped, the mean value of the side that is red first."""
    return (red_values[::2] + 1 - red_values[1::2]) / 2


@dataclass(frozen=True)
class Survey:
    """Each pair of armies has played one field from both seats: battles 2n and 2n + 1, the first army red in 2n."""

    sampler: ArmySampler
    pairs: list[tuple[Army, Army]]
    outcomes: Outcomes

    @property
    def margins(self) -> NDArray[np.float64]:
        return by_pair(with_control_variate(self.outcomes.red_margins, self.outcomes.red_luck))

    @cached_property
    def exposures(self) -> NDArray[np.float64]:
        """How many of each part each army could use, by pair, army and part."""
        return np.array([[self.sampler.exposure(army) for army in pair] for pair in self.pairs])


def draw_pairs(sampler: ArmySampler, count: int, runs: Sequence[int] = (1,)) -> list[tuple[Army, Army]]:
    armies = [sampler.draw(run=runs[number // 2 % len(runs)]) for number in range(2 * count)]
    if len(legal := [army for army in armies if army]) < 2 * count:
        raise InputError(NO_ARMY)
    return list(zip(legal[::2], legal[1::2], strict=True))


def plan_pairs(system: System, general: General, pairs: list[tuple[Army, Army]], seed: int, first: int) -> list[Match]:
    return [
        Match(system, general, general, 1, seed, first + number, armies)
        for number, (one, other) in enumerate(pairs)
        for armies in ((one, other), (other, one))
    ]


def survey_worth(
    runner: MatchRunner, system: System, general: General, count: int, seed: int, first: int = 0
) -> Survey:
    """Survey drawn armies. Some are a unit short, since otherwise only differences between units could be told."""
    sampler = ArmySampler(Design.of(system), np.random.default_rng([seed, first]))
    pairs = draw_pairs(sampler, count)
    for number in range(0, count, _SHORT_EVERY):
        (army, other), gone = pairs[number], number // _SHORT_EVERY % len(pairs[number][0].units)
        pairs[number] = replace(army, units=army.units[:gone] + army.units[gone + 1 :] or army.units), other
    return Survey(sampler, pairs, runner.play_joined(plan_pairs(system, general, pairs, seed, first), watched=True))


@dataclass(frozen=True)
class Worth:
    """What a unit adds to an army, where the mean unit that is fielded adds 100."""

    unit: str
    name: str
    cost: float
    low: float
    high: float


def fit(columns: NDArray[np.float64], values: NDArray[np.float64], ridge: float = 1e-3) -> NDArray[np.float64]:
    gram = columns.T @ columns + ridge * np.eye(columns.shape[1])
    return np.linalg.solve(gram, columns.T @ values).astype(np.float64)


def unit_worths(survey: Survey) -> list[Worth]:
    """Fit each unit's worth by least squares on the armies' differences, with jackknife intervals."""
    parts, exposures = survey.sampler.design.parts, survey.exposures
    kinds, shares = np.array([part.kind for part in parts.values()]), exposures.sum((0, 1))
    fitted = ((kinds == "unit") | (kinds == "faction")) & (shares > 0)
    columns, margins = (exposures[:, 0] - exposures[:, 1])[:, fitted], survey.margins - 0.5
    is_unit, folds = kinds[fitted] == "unit", np.arange(len(margins)) // _SHORT_EVERY % _FOLDS
    if folds.max() < 3 or all(len(one.units) == len(other.units) for one, other in survey.pairs):
        return []

    def costs(kept: NDArray[np.bool_]) -> NDArray[np.float64]:
        worth = fit(columns[kept], margins[kept])[is_unit]
        scaled: NDArray[np.float64] = 100 * worth / max(np.average(worth, weights=shares[fitted][is_unit]), 1e-3)
        return scaled

    whole, count = costs(folds >= 0), folds.max() + 1
    pseudo = np.array([count * whole - (count - 1) * costs(folds != fold) for fold in range(count)])
    units = [key for key, kept in zip(parts, fitted & (kinds == "unit"), strict=True) if kept]
    halves = [(error := mean_of(column)).high - error.score for column in pseudo.T]
    worths = [
        Worth(unit, parts[unit].name, cost, cost - half, cost + half)
        for unit, cost, half in zip(units, whole.tolist(), halves, strict=True)
    ]
    return sorted(worths, key=lambda worth: -worth.cost)


@dataclass(frozen=True)
class Flow:
    comebacks: Estimate
    """The share of decided battles whose winner was once well behind."""
    dice_share: float
    """The share of the variance of the margin of victory that the dice explain."""
    army_share: float
    """The share of the variance of the margin of victory that the two army lists explain."""
    skill: dict[str, Estimate]
    """The general's score against others, with mirrored armies."""


def flow_of(survey: Survey, skill: dict[str, Estimate]) -> Flow:
    even = np.repeat([len(one.units) == len(other.units) for one, other in survey.pairs], 2)
    outcomes = survey.outcomes[even]
    assert outcomes.deficits is not None
    scores, margins = outcomes.red_scores, outcomes.red_margins
    behind = outcomes.deficits[np.arange(len(scores)), (scores == 0).astype(int)] >= BEHIND
    adjusted, variance = with_control_variate(margins, outcomes.red_luck), margins.var() + 1e-9
    # The two battles of a pair have their armies in common, and opposite seats.
    armies = -np.mean((adjusted[::2] - adjusted[::2].mean()) * (adjusted[1::2] - adjusted[1::2].mean()))
    decided = behind[::2][scores[::2] != 0.5]
    return Flow(
        estimate(decided) if len(decided) else Estimate(0, 0, 1),
        float(1 - adjusted.var() / variance) * (margins.var() > 0),
        float(max(armies, 0) / variance),
        skill,
    )
