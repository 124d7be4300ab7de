"""A trained general. Its network scores each legal order from that order's features, and runs here without torch."""

from typing import Any

import numpy as np

from warenv.agents.alignment import Weights, aligned, feature_tags
from warenv.agents.general import CompiledGeneral
from warenv.core.errors import InputError
from warenv.core.files import blame
from warenv.core.names import resolve
from warenv.engine.products import BLOCK
from warenv.game.features import Features
from warenv.game.network import PackedWeights
from warenv.game.registry import system_class
from warenv.game.system import System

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


class Network(CompiledGeneral):
    """Gives the order that it scores highest."""

    def __init__(self, name: str, weights: Weights, about: dict[str, Any]) -> None:
        self.name, self.weights, self.about = name, weights, about
        order = ["summary.bias", "summary.weight", "context.bias", "context.weight", "order.weight"]
        order += ["mix.bias", "mix.weight", "score.weight", "leaning.weight"]
        layers = [weights[key].T.ravel() for key in order]
        self.packed = PackedWeights(np.concatenate(layers, dtype=np.float32)[None], len(weights["summary.bias"]))
        self._aligned: Network | None = None

    def check_suits(self, system: System | type[System]) -> None:
        self.for_system(system)

    def for_system(self, system: System | type[System]) -> "Network":
        """This network, with a column for each feature that the system has now."""
        if self.about["system"] != system.name:
            raise InputError(f"{self.name} was trained for {self.about['system']}, not {system.name}")
        if self._aligned is None:
            with blame(self.name):
                weights = aligned(self.weights, self.about, system)
            self._aligned = Network(self.name, weights, self.about | feature_tags(system))
        return self._aligned

    def with_trait(self, trait: str) -> "Network":
        system = system_class(self.about["system"])
        features, plain = Features.of(system), self.for_system(system)
        trait = resolve("trait", trait, [*DIFFICULTIES, *features.traits])
        trust = DIFFICULTIES.get(trait, 1.0)
        tilt = features.traits.get(trait, 0.0) + (1 - trust) * features.novice
        changed = {
            "leaning.weight": plain.weights["leaning.weight"] + tilt,
            "score.weight": plain.weights["score.weight"] * trust,
        }
        about = plain.about | {"traits": [*self.about.get("traits", ()), trait]}
        return Network(f"{self.name}:{trait}", plain.weights | changed, about)

    def policy(self, system: System) -> PackedWeights:
        return self.for_system(system).packed
