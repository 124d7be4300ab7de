"""Seeded dice that live inside a battle, so that a copy of the battle rolls what the original would.

The generator is xoshiro128**. Its 32-bit words are worked on in 64 bits and never overflow, so it gives the same
numbers compiled and in plain Python.
"""

from typing import Annotated

from warenv.core.limits import MAX_DIE_SIDES
from warenv.engine.fields import DERIVED, Length, Within
from warenv.engine.jit import rule
from warenv.engine.records import I16, I64, Array, Record, record, scratch

_WORD = 0xFFFFFFFF
MAX_FIXED_ROLLS = 32
MAX_CALLED_ROLLS = 64


@record
class Wanted(Record):
    """A roll that nobody has called. Of two d20 the higher counts if `edge` is 1, and the lower if it is -1."""

    count: int
    sides: int
    edge: int


@record
class Dice(Record):
    """While it is listening, each roll takes the next result that a table has called, or with 0 is left to chance."""

    words: Annotated[Array[Annotated[I64, Within(0, _WORD)]], 4]
    fixed_left: Annotated[int, DERIVED]
    listening: Annotated[bool, DERIVED]
    called_left: Annotated[int, DERIVED]
    wanted: Annotated[Wanted, DERIVED]
    called: Annotated[Array[int], MAX_CALLED_ROLLS, DERIVED]
    fixed: Annotated[Array[Annotated[I16, Within(1, MAX_DIE_SIDES)]], MAX_FIXED_ROLLS, Length("fixed_left")]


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
    dice.fixed_left, dice.listening = 0, False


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
def _face(dice: Dice, sides: int) -> int:
    if dice.fixed_left > 0:
        dice.fixed_left -= 1
        return dice.fixed[dice.fixed_left]
    return below(dice, sides) + 1


@rule
def _hear(dice: Dice, count: int, sides: int, edge: int) -> int:
    """The result that was called for this roll, or 0. The first roll past those called ends the listening."""
    if count == 0 or sides == 1:
        return 0
    if dice.called_left > 0:
        dice.called_left -= 1
        return dice.called[dice.called_left]
    dice.listening = False
    dice.wanted.count, dice.wanted.sides, dice.wanted.edge = count, sides, edge
    return 0


@rule
def roll_dice(dice: Dice, count: int, sides: int) -> int:
    total = _hear(dice, count, sides, 0) if dice.listening else 0
    for _ in range(0 if total else count):
        total += _face(dice, sides)
    return total


@rule
def roll_die(dice: Dice, sides: int) -> int:
    return roll_dice(dice, 1, sides)


@rule
def roll(dice: Dice, what: Roll) -> int:
    return roll_dice(dice, what.count, what.sides) + what.plus


@rule
def roll_d20(dice: Dice, edge: int) -> int:
    """A d20, with advantage when `edge` is 1 and disadvantage when it is -1."""
    called = _hear(dice, 1 + (edge != 0), 20, edge) if dice.listening else 0
    if called:
        return called
    first = _face(dice, 20)
    if edge == 0:
        return first
    second = _face(dice, 20)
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
