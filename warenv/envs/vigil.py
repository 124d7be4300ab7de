"""Waiting for another thread without sleeping, since to wake one takes a fifth of a usual batch's step."""

from typing import Any

import numba
import numpy as np
from numba.core import types
from numba.extending import lower_builtin, type_callable

from warenv.core.cores import cores
from warenv.engine.jit import kernel
from warenv.engine.records import Ints

_LOOKS = 300_000
"""About a tenth of a millisecond."""


def _read(counts: Ints, place: int) -> int:
    """Afresh each time, where the compiler would read it once."""
    return int(counts[place])


def _lower_read(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    counts = context.make_array(signature.args[0])(context, builder, args[0])
    return builder.load_atomic(builder.gep(counts.data, [args[1]]), "seq_cst", 8)


type_callable(_read)(lambda _: lambda counts, place: types.int64(counts, types.intp))
lower_builtin(_read, types.Array, types.intp)(_lower_read)


@kernel
def await_job(counts: Ints, seat: int, finished: int, looks: int) -> None:
    counts[seat] = finished
    for _ in range(looks):
        if _read(counts, 0) != finished:
            break
    # The caller needs the GIL a little longer, and a thread that asks for it too soon is put to sleep.
    for _ in range(looks // 16):
        _read(counts, 0)


@kernel
def await_crew(counts: Ints, looks: int) -> None:
    seat = 1
    for _ in range(looks):
        seat += _read(counts, seat) == counts[0]
        if seat == len(counts):
            break


class Vigil:
    """Counts the jobs given, and those that each thread has finished. It only delays a sleep, and orders nothing."""

    def __init__(self, threads: int) -> None:
        self.counts = np.zeros(threads, np.int64)
        self._looks = _LOOKS if threads <= cores() and not numba.config.DISABLE_JIT else 0
        # Loaded now, so that no thread is in the compiler when the process forks or exits.
        await_job(self.counts, 1, 0, 0)
        await_crew(self.counts, 0)

    def await_job(self, seat: int, finished: int) -> None:
        await_job(self.counts, seat, finished, self._looks)

    def await_crew(self) -> None:
        await_crew(self.counts, self._looks)
