"""A mean score with its 95% interval."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

_Z = 1.959964


@dataclass(frozen=True)
class Estimate:
    score: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.score:.1%} ({self.low:.1%} to {self.high:.1%})"


def estimate(scores: NDArray[Any]) -> Estimate:
    """From independent scores between 0 and 1.

    As in Agresti and Coull's interval, about two wins and two losses are added first, so that a clean sweep still
    has an interval. The variance is the observed one, which draws and paired battles make smaller than a coin's.
    """
    count = len(scores) + _Z**2
    mean = (float(scores.sum()) + _Z**2 / 2) / count
    variance = (float(np.square(scores).sum()) + _Z**2 / 2) / count - mean**2
    half = _Z * math.sqrt(variance / count)
    return Estimate(float(scores.mean()), max(mean - half, 0.0), min(mean + half, 1.0))


def samples_for(half_width: float) -> int:
    """How many independent scores keep the interval within this of their mean, whatever they turn out to be."""
    return math.ceil((_Z * 0.5 / half_width) ** 2)
