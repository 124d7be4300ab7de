"""A mean score with its 95% interval."""

import math
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Estimate:
    score: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.score:.1%} ({self.low:.1%} to {self.high:.1%})"

    def excludes(self, value: float) -> bool:
        return not self.low <= value <= self.high

    def opposite(self) -> "Estimate":
        return Estimate(1 - self.score, 1 - self.high, 1 - self.low)


def _z(tests: int) -> float:
    """The normal quantile at which so many intervals all hold, 19 times in 20 (Bonferroni's correction)."""
    return NormalDist().inv_cdf(1 - 0.025 / tests)


def estimate(scores: NDArray[Any], tests: int = 1) -> Estimate:
    """The mean of independent scores between 0 and 1, with its interval.

    As in Agresti and Coull's interval, about two wins and two losses are added first, so that a clean sweep still
    has an interval. The variance is the observed one, which draws and paired battles make smaller than a coin's.
    """
    z = _z(tests)
    count = len(scores) + z**2
    mean = (float(scores.sum()) + z**2 / 2) / count
    variance = (float(np.square(scores).sum()) + z**2 / 2) / count - mean**2
    half = z * math.sqrt(variance / count)
    return Estimate(float(scores.mean()), max(mean - half, 0.0), min(mean + half, 1.0))


def mean_of(samples: NDArray[Any], tests: int = 1) -> Estimate:
    """The mean of independent samples of anything, such as paired differences, with Student's interval."""
    mean = float(samples.mean())
    half = 1.0
    if (count := len(samples)) > 1:
        from scipy.special import stdtrit  # which is slow to import, and a plain match does without

        half = float(stdtrit(count - 1, 1 - 0.025 / tests) * samples.std(ddof=1)) / math.sqrt(count)
    return Estimate(mean, mean - half, mean + half)


def with_control_variate(values: NDArray[Any], luck: NDArray[Any]) -> NDArray[np.float64]:
    """`values` less what the dice explain. Luck, the control variate, averages zero, so only the variance falls."""
    spread = luck - luck.mean()
    adjusted: NDArray[np.float64] = values - luck * np.vdot(spread, values) / (np.vdot(spread, spread) + 0.1)
    return adjusted


def samples_for(half_width: float) -> int:
    """How many independent scores keep the interval within this of their mean, whatever they turn out to be."""
    return math.ceil((_z(1) * 0.5 / half_width) ** 2)
