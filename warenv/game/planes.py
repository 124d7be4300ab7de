"""Numbers as planes of bytes. A plane stops at 0 and 255, so one that can pass them gets two more, to be exact."""

from collections.abc import Iterable, Mapping

from warenv.engine.jit import inner_rule

CLIPPED, HIGH, LOW = range(3)
"""The parts of a number that a plane can show: itself as far as it fits, or a byte of it as a signed 16-bit integer."""

SUFFIXES = {HIGH: "_high", LOW: "_low"}

Spans = Mapping[str, Iterable[int]]
"""By plane, numbers that include the least and the most that it can have to show."""


@inner_rule
def byte(number: int, part: int) -> int:
    if part == CLIPPED:
        return min(max(number, 0), 255)
    return (min(max(number, -(2**15)), 2**15 - 1) >> 8 * (part == HIGH)) & 255


def overflowing(spans: Spans) -> list[str]:
    """The planes whose numbers may not fit a byte."""
    return [name for name, numbers in spans.items() if not all(0 <= number <= 255 for number in numbers)]
