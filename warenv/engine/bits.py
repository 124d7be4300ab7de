"""Operations on 64-bit words that are one instruction when compiled."""

from typing import Any

from numba.core import cgutils, types
from numba.extending import lower_builtin, type_callable

from warenv.engine.records import Ints


def lowest_bit(bits: int) -> int:
    """The place of the lowest bit that is set."""
    return (bits & -bits).bit_length() - 1


def reverse_bits(bits: int) -> int:
    """Reverse the bits of a word whose highest and lowest bits are clear."""
    return int(f"{bits:064b}"[::-1], 2)


for _operation in (lowest_bit, reverse_bits):
    type_callable(_operation)(lambda _: lambda bits: types.int64(types.int64))
lower_builtin(lowest_bit, types.int64)(lambda _, builder, __, args: builder.cttz(args[0], cgutils.true_bit))
lower_builtin(reverse_bits, types.int64)(lambda _, builder, __, args: builder.bitreverse(args[0]))


def atomic_load(words: Ints, place: int) -> int:
    """Read afresh each time, where the compiler would read once."""
    return int(words[place])


def _lower_load(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    words = context.make_array(signature.args[0])(context, builder, args[0])
    return builder.load_atomic(builder.gep(words.data, [args[1]]), "seq_cst", 8)


type_callable(atomic_load)(lambda _: lambda words, place: types.int64(words, types.intp))
lower_builtin(atomic_load, types.Array, types.intp)(_lower_load)
