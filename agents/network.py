"""A trained general. Its network scores each legal order from that order's features, and runs here without torch."""

from typing import Any

import numpy as np

from warenv.agents.general import General
from warenv.core.battles import Battles
from warenv.core.errors import InputError
from warenv.core.records import Floats, Ints
from warenv.core.system import System

Weights = dict[str, Floats]


def weight_shapes(order_features: int, summary_features: int, width: int) -> dict[str, tuple[int, ...]]:
    """The layers, as (outputs, inputs). `context` tells the scoring of orders what the position is like."""
    layers = {
        "summary": (width, summary_features),
        "context": (width, width),
        "order": (width, order_features),
        "mix": (width // 2, width),
        "score": (1, width // 2),
    }
    return {f"{name}.weight": shape for name, shape in layers.items()} | {
        f"{name}.bias": shape[:1] for name, shape in layers.items()
    }


class Network(General):
    """Gives the order that it scores highest."""

    def __init__(self, name: str, weights: Weights, about: dict[str, Any]) -> None:
        self.name, self.weights, self.about = name, weights, about

    def check_suits(self, system: System) -> None:
        if self.about["system"] != system.name:
            raise InputError(f"{self.name} was trained for {self.about['system']}, not {system.name}")
        sizes = (self.weights["order.weight"].shape[1], self.weights["summary.weight"].shape[1])
        expected = (len(system.order_features), len(system.summary_features))
        if self.about["feature_version"] != system.feature_version or sizes != expected:
            raise InputError(
                f"{self.name} reads version {self.about['feature_version']} of the features {sizes}, "
                f"and this warenv has version {system.feature_version} {expected}"
            )

    def scores(self, orders: Floats, summaries: Floats, counts: Ints) -> Floats:
        context = self._layer("context", _rectify(self._layer("summary", summaries)))
        hidden = self._layer("order", orders)
        hidden += np.repeat(context, counts, axis=0)
        return self._layer("score", _rectify(self._layer("mix", _rectify(hidden))))[:, 0]

    def choose(self, battles: Battles, rows: Ints, actions: Ints) -> None:
        orders, summaries, counts = battles.describe(rows)
        scores = np.nan_to_num(self.scores(orders, summaries, counts), copy=False)
        starts = counts.cumsum() - counts
        best = np.flatnonzero(scores == np.repeat(np.maximum.reduceat(scores, starts), counts))
        actions[rows] = battles.status["orders"][rows, best[np.searchsorted(best, starts)] - starts]

    def _layer(self, name: str, inputs: Floats) -> Floats:
        outputs = inputs @ self.weights[f"{name}.weight"].T
        outputs += self.weights[f"{name}.bias"]
        return outputs


def _rectify(values: Floats) -> Floats:
    return np.maximum(values, 0, out=values)
