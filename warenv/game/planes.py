"""Numbers as planes of bytes. A plane stops at 0 and 255, so one that can pass them gets two more, to be exact."""

import functools
from collections.abc import Iterable, Mapping
from typing import Annotated

from warenv.engine.fields import Within
from warenv.engine.jit import inner_rule
from warenv.engine.records import U8, Record, annotations_of

CLIPPED, HIGH, LOW = range(3)
"""The parts of a number that a plane can show: itself as far as it fits, or a byte of it as a signed 16-bit integer."""

SUFFIXES = {HIGH: "_high", LOW: "_low"}

Spans = Mapping[str, Iterable[int]]
"""For each plane, some numbers that include the least and the most that it can have to show."""

Bit = Annotated[U8, Within(0, 1)]
"""A plane that shows only 0 or 1. Stable-Baselines3 takes a grid with none for a picture, of at least 36 x 36."""


@functools.cache
def planes_of(cell: type[Record]) -> dict[str, int]:
    """The planes that a cell record stands for, with the highest value of each."""
    return {name: 1 if annotation == Bit else 255 for name, annotation in annotations_of(cell).items()}


@inner_rule
def byte(number: int, part: int) -> int:
    if part == CLIPPED:
        return min(max(number, 0), 255)
    return (min(max(number, -(2**15)), 2**15 - 1) >> 8 * (part == HIGH)) & 255


def overflowing(spans: Spans) -> list[str]:
    """The planes whose numbers may not fit a byte."""
    return [name for name, numbers in spans.items() if not all(0 <= number <= 255 for number in numbers)]
