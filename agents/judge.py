"""The chance of winning from a position, if both sides are played as the `veteran` plays them."""

import functools
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from warenv.agents.network import Weights
from warenv.agents.saved import FORMAT_VERSION, read_weights
from warenv.core.battles import Battles
from warenv.core.records import Floats, Ints

FOLDER = Path(__file__).parent / "data" / "judges"


@dataclass(frozen=True)
class Judge:
    """A logistic regression, on a position's summary and on what the `veteran`'s critic makes of it."""

    weights: Weights

    def evidence(self, summaries: Floats) -> Floats:
        hidden = summaries
        for layer in ("critic.0", "critic.2"):
            hidden = np.maximum(hidden @ self.weights[f"{layer}.weight"].T + self.weights[f"{layer}.bias"], 0)
        return np.hstack([hidden, summaries, np.ones((len(summaries), 1), np.float32)])

    def chances(self, battles: Battles, rows: Ints) -> Floats:
        """For the side to act, from what it knows. A draw counts as half a win."""
        log_odds = self.evidence(battles.describe(rows)[1]) @ self.weights["verdict"]
        chances: Floats = (0.5 + 0.5 * np.tanh(log_odds / 2)).astype(np.float32)
        return chances


@functools.cache
def judge_of(system: str) -> Judge:
    return Judge(read_weights(FOLDER / f"{system}.safetensors", "judge", FORMAT_VERSION)[0])
