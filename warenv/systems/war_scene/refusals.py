"""Why an order is not legal. Rules return these, so that the mask and the error message have one source."""

from enum import IntEnum
from typing import Self


class Refusal(IntEnum):
    reason: str

    NONE = 0
    TARGET_NOT_ON_FIELD = 1, "the target does not stand on a square of its own"
    TARGET_HIDDEN = 2, "the target is hidden"
    OUT_OF_RANGE = 3, "the target is out of range"
    NOT_IN_THIS_DUEL = 4, "the target is not in this Battle of Heroes"
    NO_SUCH_ABILITY = 5, "the unit has no such ability here"
    NO_USES_LEFT = 6, "no use of it is left"
    WRONG_TARGET = 7, "it cannot be aimed at that target"
    NO_EFFECT = 8, "it would affect nobody"
    ALREADY_ATTACKED = 9, "the unit has attacked this turn"
    MUST_ATTACK_FIRST = 10, "it follows an ordinary attack"
    NO_COMMANDER = 11, "there is no commander there to be reached"

    def __new__(cls, number: int, reason: str = "") -> Self:
        member = int.__new__(cls, number)
        member._value_, member.reason = number, reason
        return member
