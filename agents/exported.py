"""A trained general as one ONNX file. docs/exporting.md gives its inputs and outputs."""

import copy
import hashlib
import json
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from google.protobuf.message import DecodeError
from onnx import TensorProto, helper, numpy_helper

from warenv.agents.alignment import Weights, realigned
from warenv.agents.network import Network, weight_shapes
from warenv.core.errors import InputError
from warenv.core.files import blame, check_version
from warenv.core.writing import write_atomically
from warenv.game.features import Features
from warenv.game.system import System

FORMAT_VERSION = 1
_OPSET, _IR_VERSION = 13, 7
"""These versions are old enough for the runtimes that game engines carry."""

_JSON_KEYS = ("format_version", "feature_version", "traits", "training", "order_features", "summary_features")
_LAYERS = tuple(weight_shapes(0, 0, 0))

# An output, the operator that makes it, and its inputs. The same sums as game/network.py, for every action at once.
_STEPS = """
    summary_product MatMul summary summary.weight
    summary_sum Add summary_product summary.bias
    gist Relu summary_sum
    context_product MatMul gist context.weight
    context_sum Add context_product context.bias
    context Unsqueeze context_sum ones
    order_product MatMul orders order.weight
    order_sum Add order_product context
    hidden Relu order_sum
    mix_product MatMul hidden mix.weight
    mix_sum Add mix_product mix.bias
    mixed Relu mix_sum
    judgement MatMul mixed score.weight
    leaning MatMul orders leaning.weight
    score_sum Add judgement leaning
    all_scores Squeeze score_sum twos
    mask_shape Shape action_mask
    action_count Gather mask_shape one
    actions Range zero action_count one
"""


def _graph(weights: Weights, system: type[System]) -> onnx.GraphProto:
    nodes = [
        helper.make_node(operator, inputs, [output])
        for output, operator, *inputs in map(str.split, _STEPS.strip().splitlines())
    ]
    nodes.append(helper.make_node("Cast", ["action_mask"], ["open_0"], to=TensorProto.BOOL))
    constants = {"zero": 0, "one": 1, "ones": [1], "twos": [2], "never": np.float32(-np.inf)}
    for place, action in enumerate(system.surrenders):
        constants[f"surrender_{place}"] = action
        nodes += [
            helper.make_node("Equal", ["actions", f"surrender_{place}"], [f"gives_up_{place}"]),
            helper.make_node("Not", [f"gives_up_{place}"], [f"fights_on_{place}"]),
            helper.make_node("And", [f"open_{place}", f"fights_on_{place}"], [f"open_{place + 1}"]),
        ]
    nodes += [
        helper.make_node("Where", [f"open_{len(system.surrenders)}", "all_scores", "never"], ["scores"]),
        helper.make_node("ArgMax", ["scores"], ["action"], axis=1, keepdims=0),
    ]
    tensor, by_action = helper.make_tensor_value_info, ["batch", "actions"]
    inputs = [
        tensor("orders", TensorProto.FLOAT, [*by_action, weights["order.weight"].shape[1]]),
        tensor("summary", TensorProto.FLOAT, ["batch", weights["summary.weight"].shape[1]]),
        tensor("action_mask", TensorProto.INT8, by_action),
    ]
    outputs = [tensor("action", TensorProto.INT64, ["batch"]), tensor("scores", TensorProto.FLOAT, by_action)]
    arrays = {name: weights[name].T for name in _LAYERS} | constants
    tensors = [numpy_helper.from_array(np.asarray(array), name) for name, array in arrays.items()]
    return helper.make_graph(nodes, "general", inputs, outputs, tensors)


def _checksum(graph: onnx.GraphProto) -> str:
    return hashlib.sha256(graph.SerializeToString(deterministic=True)).hexdigest()


def _metadata_checksum(model: onnx.ModelProto) -> str:
    """A checksum of all that the graph's own leaves out.

    The graph holds it, so damage cannot make a file look like one from before there was such a checksum.
    """
    rest = copy.deepcopy(model)
    rest.ClearField("graph")
    rest.ClearField("metadata_props")
    texts = sorted((entry.key, entry.value) for entry in model.metadata_props if entry.key != "checksum")
    return hashlib.sha256(rest.SerializeToString(deterministic=True) + json.dumps(texts).encode()).hexdigest()


def export_general(network: Network, system: type[System], path: Path) -> dict[str, Any]:
    """Write a graph whose inputs are those of the tactical observation, and return its metadata."""
    network, columns = network.for_system(system), Features.of(system).columns
    with blame(network.name):
        weights = realigned(network.weights, network.about, dict(columns), "which the tactical observation lacks")
    graph = _graph(weights, system)
    about = {
        "format": "warenv-general",
        "format_version": FORMAT_VERSION,
        "system": system.name,
        "feature_version": columns.version,
        "rules_hash": network.about.get("rules_hash", ""),
        "traits": network.about.get("traits", []),
        "training": network.about.get("training", {}),
        "order_features": columns.order_features,
        "summary_features": columns.summary_features,
    }
    opsets = [helper.make_opsetid("", _OPSET)]
    model = helper.make_model(graph, opset_imports=opsets, ir_version=_IR_VERSION, producer_name="warenv")
    texts = {key: json.dumps(value) if key in _JSON_KEYS else str(value) for key, value in about.items()}
    helper.set_model_props(model, texts)
    model.graph.doc_string = _metadata_checksum(model)
    about["checksum"] = _checksum(model.graph)
    model.metadata_props.add(key="checksum", value=about["checksum"])
    write_atomically(path, model.SerializeToString())
    return about


def read_exported(content: bytes) -> tuple[dict[str, Any], dict[str, Any]]:
    """Read an export's weights and metadata. The graph is never run here, and no file that it names is opened."""
    try:
        model = onnx.load_model_from_string(content)
        texts = {entry.key: entry.value for entry in model.metadata_props}
        if texts.get("format") != "warenv-general":
            raise InputError("not a general exported by warenv, or a damaged one")
        about = {key: json.loads(text) if key in _JSON_KEYS else text for key, text in texts.items()}
        check_version(about["format_version"], FORMAT_VERSION)
        if not isinstance(about["traits"], list):
            raise ValueError
        if about["checksum"] != _checksum(model.graph) or model.graph.doc_string not in ("", _metadata_checksum(model)):
            raise InputError("the general is damaged, or was changed after it was exported: its checksum is wrong")
        layers = (one for one in model.graph.initializer if one.name in _LAYERS)
        return {one.name: np.frombuffer(one.raw_data, "<f4").reshape(one.dims).T for one in layers}, about
    except InputError:
        raise
    except (DecodeError, KeyError, TypeError, ValueError, RecursionError):
        raise InputError("not a general exported by warenv, or a damaged one") from None
