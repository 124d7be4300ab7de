"""A trained general. Its network scores each legal order from that order's features, and runs here without torch."""

from typing import Any

import numpy as np

from warenv.agents.general import Follower
from warenv.core.errors import InputError
from warenv.core.names import resolve
from warenv.engine.products import BLOCK
from warenv.engine.records import Floats
from warenv.game.catalogue import system_class
from warenv.game.network import PackedWeights
from warenv.game.system import System

Weights = dict[str, Floats]

DIFFICULTIES = {"easy": 0.025, "normal": 0.11, "hard": 1.0}
"""How far a network trusts its own judgement. For the rest it follows the system's `novice`."""


def weight_shapes(order_features: int, summary_features: int, width: int) -> dict[str, tuple[int, ...]]:
    """The layers, as (outputs, inputs). `context` tells the scoring of orders what the position is like."""
    return {
        "summary.weight": (width, summary_features),
        "summary.bias": (width,),
        "context.weight": (width, width),
        "context.bias": (width,),
        "order.weight": (width, order_features),
        "mix.weight": (BLOCK, width),
        "mix.bias": (BLOCK,),
        "score.weight": (1, BLOCK),
        "leaning.weight": (1, order_features),
    }


class Network(Follower):
    """Gives the order that it scores highest."""

    def __init__(self, name: str, weights: Weights, about: dict[str, Any]) -> None:
        self.name, self.weights, self.about = name, weights, about
        order = ("summary.bias", "summary.weight", "context.bias", "context.weight", "order.weight")
        layers = [
            weights[key].T.ravel() for key in (*order, "mix.bias", "mix.weight", "score.weight", "leaning.weight")
        ]
        self.packed = PackedWeights(np.concatenate(layers, dtype=np.float32)[None], len(weights["summary.bias"]))

    def check_suits(self, system: System | type[System]) -> None:
        if self.about["system"] != system.name:
            raise InputError(f"{self.name} was trained for {self.about['system']}, not {system.name}")
        sizes = (self.weights["order.weight"].shape[1], self.weights["summary.weight"].shape[1])
        expected = (len(system.order_features), len(system.summary_features))
        if self.about["feature_version"] != system.feature_version or sizes != expected:
            raise InputError(
                f"{self.name} reads version {self.about['feature_version']} of the features {sizes}, "
                f"and this warenv has version {system.feature_version} {expected}"
            )

    def for_system(self, system: System | type[System]) -> "Network":
        return self

    def with_trait(self, trait: str) -> "Network":
        system = system_class(self.about["system"])
        self.check_suits(system)
        trait = resolve("trait", trait, [*DIFFICULTIES, *system.traits])
        trust = DIFFICULTIES.get(trait, 1.0)
        tilt = system.leaning(system.traits.get(trait, {})) + (1 - trust) * system.leaning(system.novice)
        changed = {
            "leaning.weight": self.weights["leaning.weight"] + tilt,
            "score.weight": self.weights["score.weight"] * trust,
        }
        about = self.about | {"traits": [*self.about.get("traits", ()), trait]}
        return Network(f"{self.name}:{trait}", self.weights | changed, about)

    def mind(self, system: System) -> PackedWeights:
        return self.for_system(system).packed
