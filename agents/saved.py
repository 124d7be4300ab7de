"""The file of a saved general: safetensors weights, with JSON in the header. Reading one never runs code."""

import hashlib
import json
from pathlib import Path
from typing import Any

import numpy as np
import safetensors
import safetensors.numpy

from warenv.agents.alignment import Weights, feature_tags
from warenv.agents.network import Network, weight_shapes
from warenv.core.errors import InputError
from warenv.core.files import blame, check_version, read_bytes, read_start
from warenv.core.writing import write_atomically
from warenv.engine.products import BLOCK
from warenv.game.network import MAX_WIDTH
from warenv.game.system import System

FORMAT_VERSION = 2
FILE_NAME = "general.safetensors"
RUN_FILE_NAME = "run.safetensors"

_CHECKSUM_SINCE = 2
"""The version, of generals and of runs, from which a file without a checksum is a damaged one."""

_DISK_BLOCK = 4096

_PICKLES, _ONNX = (b"\x80", b"PK"), b"\x08"
"""The first bytes of a pickle or a zip, and of an ONNX file."""


def write_weights(path: Path, weights: Weights, about: dict[str, Any]) -> None:
    # safetensors copies an array's memory as it lies, whatever its strides, and so would scramble a transposed view.
    weights = {name: np.asarray(array, order="C") for name, array in weights.items()}
    header = about | {"checksum": _checksum(weights, about)}
    write_atomically(path, safetensors.numpy.save(weights, {"warenv": json.dumps(header)}))


def _checksum(weights: Weights, about: dict[str, Any]) -> str:
    names = sorted(weights)
    layout = [(name, weights[name].dtype.name, weights[name].shape) for name in names]
    digest = hashlib.sha256(json.dumps([about, layout]).encode())
    for name in names:
        digest.update(weights[name].tobytes())
    return digest.hexdigest()


def read_weights(path: Path, what: str, newest_version: int) -> tuple[Weights, dict[str, Any]]:
    content = read_bytes(path)
    with blame(path):
        return _parse(content, what, newest_version)


def _parse(content: bytes, what: str, newest_version: int) -> tuple[Weights, dict[str, Any]]:
    try:
        weights = safetensors.numpy.load(content)
        # From the same bytes, since a running league may replace the file at any moment.
        header = json.loads(content[8 : 8 + int.from_bytes(content[:8], "little")])
        about = json.loads(header["__metadata__"]["warenv"])
        version = about["format_version"]
    except (safetensors.SafetensorError, KeyError, TypeError, ValueError, RecursionError):
        raise InputError(f"not a {what} saved by warenv, or a damaged one") from None
    check_version(version, newest_version)
    checksum = about.pop("checksum", None)
    if (checksum is not None or version >= _CHECKSUM_SINCE) and checksum != _checksum(weights, about):
        raise InputError(f"the {what} is damaged, or was changed after it was saved: its checksum is wrong")
    return _checked(weights, what), about


def _checked(weights: Weights, what: str) -> Weights:
    if not all(array.dtype == np.float32 and np.isfinite(array).all() for array in weights.values()):
        raise InputError(f"the {what} is damaged: not all its weights are 32-bit numbers")
    return weights


def save_general(folder: Path, weights: Weights, system: System, training: dict[str, Any]) -> None:
    about = {
        "format_version": FORMAT_VERSION,
        **feature_tags(system),
        "rules_hash": system.rules_hash,
        "training": training,
    }
    write_weights(folder / FILE_NAME, weights, about)


def _is_safetensors(content: bytes) -> bool:
    return content[8:10] == b'{"'


def holds_general(path: Path) -> bool:
    """Whether a path is a run's folder or a general's file, even a damaged one."""
    if path.is_dir():
        return any((path / name).is_file() for name in (FILE_NAME, RUN_FILE_NAME))
    start = read_start(path)
    return (_is_safetensors(start) or start.startswith(_ONNX)) and b"warenv" in start


def _parse_general(content: bytes, suffix: str) -> tuple[Weights, dict[str, Any]]:
    is_safetensors = _is_safetensors(content)
    if content.startswith(_PICKLES) and not is_safetensors:
        raise InputError(
            "this is a pickle or a zip, as torch and SB3 save; warenv opens neither, as that can run code. "
            "Load it yourself, and play it as a warenv.agents.Policy"
        )
    if is_safetensors or not (suffix == ".onnx" or content.startswith(_ONNX)):
        weights, about = _parse(content, "general", FORMAT_VERSION)
        # Training starts from random weights, so this much shows even in a file that has no checksum.
        if about["format_version"] < _CHECKSUM_SINCE and about.get("training") and bytes(_DISK_BLOCK) in content:
            raise InputError("the general is damaged: a whole block of its weights is zero")
        return weights, about
    from warenv.agents.exported import read_exported  # onnx is slow to import

    weights, about = read_exported(content)
    return _checked(weights, "general"), about


def read_general(path: Path, name: str | None = None) -> Network:
    """Read a general from its file, or from the folder that holds it."""
    file = path / FILE_NAME if path.is_dir() else path
    if not file.exists():
        raise InputError(f"{path}: this folder holds no general ({FILE_NAME})")
    content = read_bytes(file)
    with blame(file):
        weights, about = _parse_general(content, file.suffix.lower())
        if not about.keys() >= {"system", "feature_version"}:
            raise InputError("the general is damaged: it does not say which system and features it is for")
        check_network(weights)
    return Network(name or str(path), weights, about)


def check_network(weights: Weights) -> None:
    """Raise unless the weights have a network's shapes, which the compiled forward pass trusts."""
    try:
        (width, order_features), (_, summary_features) = weights["order.weight"].shape, weights["summary.weight"].shape
        shapes = weight_shapes(order_features, summary_features, width)
        whole = all(weights[name].shape == shape for name, shape in shapes.items())
    except (KeyError, ValueError):
        whole = False
    if not (whole and 0 < width <= MAX_WIDTH and width % BLOCK == 0):
        raise InputError("it is damaged: its weights do not make a network")
