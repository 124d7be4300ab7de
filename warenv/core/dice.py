"""Seeded dice that live inside a battle, so that a copy of the battle rolls what the original would.

The generator is xoshiro128**. Its 32-bit words are worked on in 64 bits and never overflow, so it gives the same
numbers compiled and in plain Python.
"""

from typing import Annotated

from warenv.core.jit import rule
from warenv.core.records import I16, I64, Array, Record, record, scratch

_WORD = 0xFFFFFFFF
MAX_FIXED_ROLLS = 32


@record
class Dice(Record):
    words: Annotated[Array[I64], 4]
    fixed_left: int
    fixed: Annotated[Array[I16], MAX_FIXED_ROLLS]


@record
class Roll(Record):
    """Dice as written: 2d6+3 has a count of 2, 6 sides and a plus of 3."""

    count: int
    sides: int
    plus: int


new_dice = scratch(Dice)


@rule
def scramble(word: int) -> int:
    """A one-to-one hash of the low 32 bits."""
    word &= _WORD
    word = ((word ^ (word >> 16)) * 0x21F0AAAD) & _WORD
    word = ((word ^ (word >> 15)) * 0x735A2D97) & _WORD
    return word ^ (word >> 15)


@rule
def seed_dice(dice: Dice, seed: int, number: int, stream: int) -> None:
    """Start a sequence that no other seed, number and stream share."""
    words = dice.words
    words[0] = seed & _WORD
    words[1] = (seed >> 32) & _WORD
    words[2] = number & _WORD
    words[3] = stream & _WORD
    for step in range(8):
        words[step & 3] = scramble(words[step & 3] + words[(step + 3) & 3] + 0x9E3779B9)
    dice.fixed_left = 0


@rule
def below(dice: Dice, limit: int) -> int:
    """A whole number from 0 up to, but not including, `limit`."""
    words = dice.words
    first, second = words[0], words[1]
    third, fourth = words[2] ^ first, words[3] ^ second
    words[0] = first ^ fourth
    words[1] = second ^ third
    words[2] = third ^ ((second << 9) & _WORD)
    words[3] = ((fourth << 11) & _WORD) | (fourth >> 21)
    mixed = (second * 5) & _WORD
    return ((((mixed << 7) | (mixed >> 25)) * 9 & _WORD) * limit) >> 32


@rule
def roll_die(dice: Dice, sides: int) -> int:
    if dice.fixed_left > 0:
        dice.fixed_left -= 1
        return dice.fixed[dice.fixed_left]
    return below(dice, sides) + 1


@rule
def roll_dice(dice: Dice, count: int, sides: int) -> int:
    total = 0
    for _ in range(count):
        total += roll_die(dice, sides)
    return total


@rule
def roll(dice: Dice, what: Roll) -> int:
    return roll_dice(dice, what.count, what.sides) + what.plus


@rule
def roll_d20(dice: Dice, edge: int) -> int:
    """A d20, with advantage when `edge` is 1 and disadvantage when it is -1."""
    first = roll_die(dice, 20)
    if edge == 0:
        return first
    second = roll_die(dice, 20)
    return max(first, second) if edge > 0 else min(first, second)


@rule
def d20_chance(needed: int, edge: int) -> float:
    """The chance that `roll_d20` shows `needed` or more."""
    chance = min(max(21 - needed, 0), 20) * 0.05
    return chance + edge * chance * (1.0 - chance)


@rule
def mean_roll(what: Roll) -> float:
    return what.count * (what.sides + 1) * 0.5 + what.plus


def fix_rolls(dice: Dice, *faces: int) -> None:
    """Make the next dice show `faces`, in order."""
    for place, face in enumerate(reversed(faces)):
        dice.fixed[place] = face
    dice.fixed_left = len(faces)
