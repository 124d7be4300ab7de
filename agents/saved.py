"""The file of a saved general: safetensors weights, with JSON in the header. Reading one never runs code."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import safetensors
import safetensors.numpy

from warenv.agents.network import Network, Weights, weight_shapes
from warenv.core.errors import InputError
from warenv.core.files import blame, read_bytes, write_atomically
from warenv.core.scoring import BLOCK, MAX_WIDTH
from warenv.core.system import System

FORMAT_VERSION = 1
FILE_NAME = "general.safetensors"


def save_general(folder: Path, weights: Weights, system: System, training: dict[str, Any]) -> None:
    about = {
        "format_version": FORMAT_VERSION,
        "system": system.name,
        "feature_version": system.feature_version,
        "rules_hash": system.rules_hash,
        "training": training,
    }
    write_atomically(folder / FILE_NAME, safetensors.numpy.save(weights, {"warenv": json.dumps(about)}))


def read_general(path: Path) -> Network:
    """`path` is the file, or the folder that holds it."""
    file = path / FILE_NAME if path.is_dir() else path
    if not file.exists():
        raise InputError(f"{path}: this folder holds no general ({FILE_NAME})")
    content = read_bytes(file)
    with blame(file):
        try:
            weights = safetensors.numpy.load(content)
            with safetensors.safe_open(file, "numpy") as opened:
                about = json.loads((opened.metadata() or {})["warenv"])
            version = about["format_version"]
        except (safetensors.SafetensorError, KeyError, TypeError, ValueError):
            raise InputError("not a general saved by warenv, or a damaged one") from None
        if version != FORMAT_VERSION:
            raise InputError(f"its format is version {version}, and this warenv reads {FORMAT_VERSION}; upgrade warenv")
        if not (about.keys() >= {"system", "feature_version"} and _is_whole(weights)):
            raise InputError("the general is damaged: its weights do not make a network")
    return Network(str(path), weights, about)


def _is_whole(weights: Weights) -> bool:
    try:
        (width, order_features), (_, summary_features) = weights["order.weight"].shape, weights["summary.weight"].shape
    except (KeyError, ValueError):
        return False
    return (
        0 < width <= MAX_WIDTH
        and width % BLOCK == 0
        and all(
            name in weights and weights[name].shape == shape and np.isfinite(weights[name]).all()
            for name, shape in weight_shapes(order_features, summary_features, width).items()
        )
    )
