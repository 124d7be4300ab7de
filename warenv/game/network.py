"""The forward pass of a trained general, compiled, so that a system can let one play without returning to Python.

A network is one array of layers. Each is a row of biases and then a row of weights for each input, as wide as its
outputs, which come in whole blocks.
"""

from dataclasses import dataclass

import numpy as np

from warenv.engine.jit import kernel, rule
from warenv.engine.products import BLOCK, Rows, dense, dot
from warenv.engine.records import Floats, Ints

MAX_WIDTH = 256

FEATURE_LIMIT = 10.0
"""No feature of an order or a position is further than this from zero."""

PLAUSIBLE = 5.0
"""An order that scores this much below the best was all but never tried in training."""


@dataclass(frozen=True)
class PackedWeights:
    layers: Floats
    """One row: the summary, context and order layers, a mixing layer of one block, a weight for each output, and a
    leaning: a weight for each feature of an order, which goes straight into its score.

    The order layer takes the context in place of biases.
    """
    width: int

    def new_work(self) -> Floats:
        return np.empty((6, self.width), np.float32)

    def scores(self, orders: Floats, summaries: Floats, counts: Ints) -> Floats:
        """The scores of the orders that `Battles.describe` gave."""
        scores = np.empty(len(orders), np.float32)
        score_positions(self.layers[0], orders, summaries, counts, self.new_work(), scores)
        return scores


@rule
def _layer(network: Floats, start: int, inputs: Rows, outputs: Rows, floor: float) -> int:
    """Apply the layer at `start`, and return where the next one starts."""
    width = len(outputs[0])
    dense(network[start + width :], inputs, network[start:], outputs, floor)
    return start + (len(inputs[0]) + 1) * width


@rule
def score_orders(network: Floats, orders: Floats, summary: Floats, work: Floats, scores: Floats) -> int:
    """Score one position's orders, two at a time, and return the place of the best."""
    gist, context, hidden, mixed = work[0], work[1], (work[2], work[3]), (work[4, :BLOCK], work[5, :BLOCK])
    order_layer = _layer(network, _layer(network, 0, (summary,), (gist,), 0.0), (gist,), (context,), -np.inf)
    mix_layer = order_layer + orders.shape[1] * len(context)
    best = 0
    for first in range(0, len(orders), 2):
        places = first, min(first + 1, len(orders) - 1)
        dense(network[order_layer:], (orders[places[0]], orders[places[1]]), context, hidden, 0.0)
        last_layer = network[_layer(network, mix_layer, hidden, mixed, 0.0) :]
        for which, place in enumerate(places):
            scores[place] = dot(mixed[which], last_layer) + dot(orders[place], last_layer[BLOCK:])
            best = place if scores[place] > scores[best] else best
    return best


@kernel
def score_positions(
    network: Floats, orders: Floats, summaries: Floats, counts: Ints, work: Floats, scores: Floats
) -> None:
    first = 0
    for position in range(len(counts)):
        end = first + counts[position]
        score_orders(network, orders[first:end], summaries[position], work, scores[first:end])
        first = end
