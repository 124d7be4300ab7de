"""Products of small matrices, for compiled code. A call to BLAS would cost more than the work."""

import functools
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.types.containers import UniTuple
from numba.extending import lower_builtin, type_callable

from warenv.engine.records import Floats

BLOCK = 32

Rows = tuple[Floats, ...]

_LANES, _WORD = ir.VectorType(ir.FloatType(), BLOCK), cgutils.intp_t


def dense(weights: Floats, inputs: Rows, base: Floats, outputs: Rows, floor: float) -> None:
    """Each output, of whole blocks, becomes max(base + input @ weights, floor). `weights` and `base` may run on.

    Inputs that are zero in every row are skipped, as most features of an order are.
    """
    for row, out in zip(inputs, outputs, strict=True):
        out[:] = np.maximum(base[: len(out)] + row @ weights[: len(row) * len(out)].reshape(len(row), -1), floor)


def dot(row: Floats, weights: Floats) -> float:
    """The dot product of a row with as many of `weights` as it is long."""
    return float(row @ weights[: len(row)])


def _lower_dense(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    """Numba's own loop would keep the sums in memory. These stay in registers, and all rows share each weight read."""

    def array(place: int) -> Any:
        return context.make_array(signature.args[place])(context, builder, args[place])

    def rows(place: int) -> list[Any]:
        make = context.make_array(signature.args[place].dtype)
        return [make(context, builder, row) for row in cgutils.unpack_tuple(builder, args[place])]

    def block(array: Any, index: Any) -> Any:
        return builder.bitcast(builder.gep(array.data, [index]), _LANES.as_pointer())

    def spread(number: Any) -> Any:
        one = builder.insert_element(_LANES(None), number, cgutils.int32_t(0))
        return builder.shuffle_vector(one, one, ir.VectorType(cgutils.int32_t, BLOCK)(None))

    weights, inputs, base, outputs, floor = array(0), rows(1), array(2), rows(3), spread(args[4])
    sums, width = [cgutils.alloca_once(builder, _LANES) for _ in inputs], outputs[0].nitems
    with cgutils.for_range_slice(builder, _WORD(0), width, _WORD(BLOCK)) as (column, _):
        for total in sums:
            builder.store(builder.load(block(base, column), align=4), total)
        with cgutils.for_range(builder, inputs[0].nitems) as line:
            numbers = [builder.load(builder.gep(row.data, [line.index])) for row in inputs]
            bits = functools.reduce(builder.or_, (builder.bitcast(number, cgutils.int32_t) for number in numbers))
            with builder.if_then(cgutils.is_not_null(builder, bits)):
                shared = builder.load(block(weights, builder.add(column, builder.mul(line.index, width))), align=4)
                for number, total in zip(numbers, sums, strict=True):
                    product = builder.fmul(spread(number), shared, flags=["contract"])
                    builder.store(builder.fadd(builder.load(total), product, flags=["contract"]), total)
        for out, total in zip(outputs, map(builder.load, sums), strict=True):
            builder.store(builder.select(builder.fcmp_ordered(">", total, floor), total, floor), block(out, column), 4)
    return context.get_dummy_value()


def _lower_dot(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    """Free to add in any order, the compiler adds several at a time."""
    row, weights = (
        context.make_array(kind)(context, builder, one) for kind, one in zip(signature.args, args, strict=True)
    )
    total, flags = cgutils.alloca_once_value(builder, ir.FloatType()(0)), ["contract", "reassoc"]
    with cgutils.for_range(builder, row.nitems) as line:
        factors = (builder.load(builder.gep(array.data, [line.index])) for array in (row, weights))
        builder.store(builder.fadd(builder.load(total), builder.fmul(*factors, flags=flags), flags=flags), total)
    return builder.load(total)


type_callable(dense)(
    lambda _: lambda weights, inputs, base, outputs, floor: types.void(weights, inputs, base, outputs, types.float32)
)
lower_builtin(dense, types.Array, UniTuple, types.Array, UniTuple, types.float32)(_lower_dense)
type_callable(dot)(lambda _: lambda row, weights: types.float32(row, weights))
lower_builtin(dot, types.Array, types.Array)(_lower_dot)
