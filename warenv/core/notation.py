"""Dice as files write them."""

import re
from typing import NamedTuple

from warenv.core.errors import InputError
from warenv.core.limits import MAX_DICE, MAX_DIE_SIDES, MAX_STAT
from warenv.core.names import shown


class Notation(NamedTuple):
    dice: int
    sides: int
    plus: int

    @property
    def mean(self) -> float:
        return self.dice * (self.sides + 1) / 2 + self.plus

    def __str__(self) -> str:
        if not self.dice and self.plus >= 0:
            return str(self.plus)
        return f"{self.dice}d{self.sides}" + (f"{self.plus:+}" if self.plus else "")


def parse_dice(text: object) -> Notation:
    """Read "2d6+3", "d8", "2D8 - 1" or a plain number."""
    plain = re.sub(r"[\u2010-\u2015\u2212]", "-", str(text).strip().lower())  # books print a minus as a dash
    found = re.fullmatch(r"(?:(\d{1,40})?\s*d\s*(\d{1,40})(?:\s*([+-])\s*(\d{1,40}))?|(\d{1,40}))", plain)
    if not found:
        raise InputError(f'{shown(text)} is not a roll; write it like "2d6+3", or as a whole number')
    count, sides, sign, plus, flat = found.groups()
    roll = Notation(0, 1, int(flat)) if flat else Notation(int(count or 1), int(sides), int(sign + plus) if plus else 0)
    if roll.dice > MAX_DICE:
        raise InputError(f"{text!r} is past the limit of {MAX_DICE} dice")
    if not 1 <= roll.sides <= MAX_DIE_SIDES:
        raise InputError(f"{text!r}: a die has from 1 to {MAX_DIE_SIDES} sides")
    if abs(roll.plus) > MAX_STAT:
        raise InputError(f"{text!r} adds more than the limit of {MAX_STAT}")
    return roll
