"""The forward pass of a trained general, compiled, so that a system can let one play without returning to Python.

A network is one array of layers. Each is a row of biases and then a row of weights for each input, as wide as its
outputs, which come in whole blocks.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import lower_builtin, type_callable

from warenv.core.jit import kernel, rule
from warenv.core.records import Floats, Ints

BLOCK = 32
MAX_WIDTH = 256

FEATURE_LIMIT = 10.0
"""No feature of an order or a position is further than this from zero."""

PLAUSIBLE = 5.0
"""An order that scores this much below the best was all but never tried in training."""


@dataclass(frozen=True)
class Wiring:
    layers: Floats
    """One row: the summary, context and order layers, a mixing layer of one block, a weight for each output, and a
    leaning: a weight for each feature of an order, which goes straight into its score.

    The order layer takes the context in place of biases.
    """
    width: int

    def new_work(self) -> Floats:
        return np.empty((4, self.width), np.float32)

    def scores(self, orders: Floats, summaries: Floats, counts: Ints) -> Floats:
        """Of the orders that `Battles.describe` gave."""
        scores = np.empty(len(orders), np.float32)
        score_positions(self.layers[0], orders, summaries, counts, self.new_work(), scores)
        return scores


def _dense(network: Floats, start: int, inputs: Floats, base: Floats, outputs: Floats, floor: float) -> None:
    """outputs = max(base + inputs @ weights, floor), for the weights that begin at `start`."""
    weights = network[start : start + len(inputs) * len(outputs)].reshape(len(inputs), -1)
    outputs[:] = np.maximum(base + inputs @ weights, floor)


def _lower_dense(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    """Numba's own loop would keep the sums in memory. Holding a block of them in registers is several times quicker."""
    network, inputs, base, outputs = (
        context.make_array(signature.args[n])(context, builder, args[n]) for n in (0, 2, 3, 4)
    )
    lanes, word = ir.VectorType(ir.FloatType(), BLOCK), cgutils.intp_t

    def block(array: Any, index: Any) -> Any:
        return builder.bitcast(builder.gep(array.data, [index]), lanes.as_pointer())

    def spread(number: Any) -> Any:
        one = builder.insert_element(lanes(None), number, cgutils.int32_t(0))
        return builder.shuffle_vector(one, one, ir.VectorType(cgutils.int32_t, BLOCK)(None))

    sums = cgutils.alloca_once(builder, lanes)
    with cgutils.for_range_slice(builder, word(0), outputs.nitems, word(BLOCK)) as (column, _):
        builder.store(builder.load(block(base, column), align=4), sums)
        with cgutils.for_range(builder, inputs.nitems) as row:
            index = builder.add(builder.add(args[1], column), builder.mul(row.index, outputs.nitems))
            number = spread(builder.load(builder.gep(inputs.data, [row.index])))
            product = builder.fmul(number, builder.load(block(network, index), align=4), flags=["contract"])
            builder.store(builder.fadd(builder.load(sums), product, flags=["contract"]), sums)
        total, floor = builder.load(sums), spread(args[5])
        builder.store(builder.select(builder.fcmp_ordered(">", total, floor), total, floor), block(outputs, column), 4)
    return context.get_dummy_value()


@type_callable(_dense)  # type: ignore[untyped-decorator]
def _type_dense(_: Any) -> Any:
    return lambda network, start, inputs, base, outputs, floor: types.void(
        network, types.intp, inputs, base, outputs, types.float32
    )


lower_builtin(_dense, types.Array, types.intp, types.Array, types.Array, types.Array, types.float32)(_lower_dense)


@rule
def _layer(network: Floats, start: int, inputs: Floats, outputs: Floats, floor: float) -> int:
    """Returns where the next layer starts."""
    _dense(network, start + len(outputs), inputs, network[start : start + len(outputs)], outputs, floor)
    return start + (len(inputs) + 1) * len(outputs)


@rule
def _lean(leaning: Floats, order: Floats) -> float:
    first = second = third = fourth = np.float32(0)
    whole = len(order) // 4 * 4
    for at in range(0, whole, 4):
        first, second = first + leaning[at] * order[at], second + leaning[at + 1] * order[at + 1]
        third, fourth = third + leaning[at + 2] * order[at + 2], fourth + leaning[at + 3] * order[at + 3]
    for at in range(whole, len(order)):
        first += leaning[at] * order[at]
    return float(first + second + third + fourth)


@rule
def score_orders(network: Floats, orders: Floats, summary: Floats, work: Floats, scores: Floats) -> int:
    """Score one position's orders, and return the place of the best."""
    gist, context, hidden, mixed = work[0], work[1], work[2], work[3, :BLOCK]
    order_layer = _layer(network, _layer(network, 0, summary, gist, 0.0), gist, context, -np.inf)
    mix_layer = order_layer + orders.shape[1] * len(hidden)
    best = 0
    for place in range(len(orders)):
        _dense(network, order_layer, orders[place], context, hidden, 0.0)
        score_layer = _layer(network, mix_layer, hidden, mixed, 0.0)
        even = odd = np.float32(0)
        for unit in range(0, BLOCK, 2):
            even += network[score_layer + unit] * mixed[unit]
            odd += network[score_layer + unit + 1] * mixed[unit + 1]
        scores[place] = even + odd + _lean(network[score_layer + BLOCK :], orders[place])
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
