"""Matching a stored network's inputs to a system's features by name, so that adding a feature strands no general."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from warenv.core.errors import InputError
from warenv.engine.records import Floats
from warenv.game.features import Features
from warenv.game.system import System

Weights = dict[str, Floats]

_READERS = {
    "order_features": ("order.weight", "leaning.weight"),
    "summary_features": ("summary.weight", "critic.0.weight"),
}
"""The layers that have a column for each feature of a kind."""


def feature_tags(system: System | type[System]) -> dict[str, Any]:
    """What is stored with a network that reads all of a system's features."""
    features = Features.of(system)
    names = {kind: list(getattr(features, kind)) for kind in _READERS}
    return {"system": system.name, "feature_version": features.columns.version, **names}


def stored_names(about: Mapping[str, Any], system: System | type[System]) -> dict[str, list[str]]:
    """The features that a stored network reads. One that lists none reads those of the tactical observation."""
    columns = Features.of(system).columns
    if about.get("feature_version") != columns.version:
        raise InputError(
            f"it reads version {about.get('feature_version')} of the features, and this warenv has {columns.version}"
        )
    names = {kind: about.get(kind, list(getattr(columns, kind))) for kind in _READERS}
    if not all(isinstance(some, list) and len(set(map(str, some))) == len(some) for some in names.values()):
        raise InputError("it is damaged: its features are not lists of different names")
    return {kind: list(map(str, some)) for kind, some in names.items()}


def realigned(weights: Weights, old: Mapping[str, Sequence[str]], new: Mapping[str, Any], lacking: str) -> Weights:
    """`weights` with columns for the `new` features, and zeros for those that it has never seen.

    A feature can be dropped only if it has no weight. `lacking` ends the message if it has.
    """
    changed = dict(weights)
    for kind, layers in _READERS.items():
        places = {name: place for place, name in enumerate(old[kind])}
        for layer in (layer for layer in layers if layer in weights):
            if weights[layer].shape[1:] != (len(places),):
                raise InputError("it is damaged: its weights do not fit its features")
            if lost := [name for name, at in places.items() if name not in new[kind] and weights[layer][:, at].any()]:
                raise InputError(f"it reads the feature {lost[0]!r}, {lacking}")
            padded = np.pad(weights[layer], ((0, 0), (0, 1)))
            changed[layer] = np.ascontiguousarray(padded[:, [places.get(name, -1) for name in new[kind]]])
    return changed


def aligned(weights: Weights, about: Mapping[str, Any], system: System | type[System]) -> Weights:
    """Stored weights, for the features that the system has now."""
    lacking = f"which {system.name} does not have here; upgrade to the version that trained it"
    return realigned(weights, stored_names(about, system), feature_tags(system), lacking)
