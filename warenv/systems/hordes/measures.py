"""The limits and units of Hordes. Files give distances in paces, and records hold them in squares."""

from typing import Annotated

from pydantic import AfterValidator

from warenv.core.errors import InputError
from warenv.core.schema import Whole, between

PACES, MAX_TYPES, MAX_COMMANDS, MAX_CHARACTERS = 100, 48, 8, 16
MAX_ARMY = 48
"""The most elements that a side can have, its stronghold included."""

MAX_ELEMENTS, MAX_VALIANT, MAX_ADVANCE, STRIDE = 2 * MAX_ARMY, 20, 12, 3
WINDOW = 2 * STRIDE + 1

BOUND = 1200
"""A whole move, in units that every speed divides."""

FACINGS = ("east", "south", "west", "north")


def _in_paces(distance: int) -> int:
    if 0 < distance < PACES:
        raise InputError(f"{distance} is less than a square; distances are in paces, {PACES} to a square")
    return distance


Paces = Annotated[Whole, between(0, 4800), AfterValidator(_in_paces)]
Speed = Annotated[Whole, between(0, 1200), AfterValidator(_in_paces)]
