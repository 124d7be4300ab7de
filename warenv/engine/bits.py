"""Operations on 64-bit words that are one instruction when compiled."""

from numba.core import cgutils, types
from numba.extending import lower_builtin, type_callable


def lowest_bit(bits: int) -> int:
    """The place of the lowest bit that is set."""
    return (bits & -bits).bit_length() - 1


def reverse_bits(bits: int) -> int:
    """Of a word whose highest and lowest bits are clear."""
    return int(f"{bits:064b}"[::-1], 2)


for _operation in (lowest_bit, reverse_bits):
    type_callable(_operation)(lambda _: lambda bits: types.int64(types.int64))
lower_builtin(lowest_bit, types.int64)(lambda _, builder, __, args: builder.cttz(args[0], cgutils.true_bit))
lower_builtin(reverse_bits, types.int64)(lambda _, builder, __, args: builder.bitreverse(args[0]))
