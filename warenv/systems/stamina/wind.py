"""Hit dice as stamina, and blows that never miss. The War Scene's Battle of Heroes can use these too."""

from enum import IntEnum
from typing import Annotated

from warenv.engine.dice import Roll
from warenv.engine.fields import Within
from warenv.engine.jit import rule
from warenv.engine.records import Record, record


class Grade(IntEnum):
    """The grade of a blow's damage. Advantage raises it by one, and disadvantage lowers it."""

    MINIMUM = -1
    AVERAGE = 0
    MAXIMUM = 1


@record
class Wind(Record):
    dice: Annotated[int, Within(0, 200)]
    most: Annotated[int, Within(0, 200)]
    extra: Annotated[int, Within(0, 1)]  # lent for the first round, and spent first
    spent: Annotated[int, Within(0, 200)]  # since the start of its latest turn


@rule
def can_pay(wind: Wind, cost: int, surcharge: int, cap: int) -> bool:
    """A surcharge does not count towards the cap, which is at least 1."""
    return wind.spent + cost <= max(cap, 1) and cost + surcharge <= wind.extra + wind.dice + wind.most


@rule
def strain_of(wind: Wind, count: int) -> int:
    """How many of so many dice would come out of the maximum."""
    return min(max(count - wind.extra - wind.dice, 0), wind.most)


@rule
def pay(wind: Wind, cost: int, surcharge: int) -> None:
    count, wind.spent = cost + surcharge, wind.spent + cost
    lent, wind.most = min(count, wind.extra), wind.most - strain_of(wind, count)
    wind.extra, wind.dice = wind.extra - lent, max(wind.dice - count + lent, 0)


@rule
def recover(wind: Wind, count: int) -> None:
    wind.dice = min(wind.dice + count, wind.most)


@rule
def pay_for_blow(wind: Wind, face: int, surcharge: int) -> None:
    """A natural 20 is free, and a natural 1 costs a die more."""
    if face != 20:
        pay(wind, 1 + (face == 1), surcharge)


@rule
def grade_of(face: int, edge: int) -> int:
    return Grade.MINIMUM.value if face == 1 else edge


@rule
def fixed_damage(roll: Roll, grade: int) -> int:
    """The average is half of each die's maximum, as the examples have it, and so a little under the mean."""
    each = 1 if grade == Grade.MINIMUM else roll.sides if grade == Grade.MAXIMUM else max(roll.sides // 2, 1)
    return max(roll.count * each + roll.plus, 0)
