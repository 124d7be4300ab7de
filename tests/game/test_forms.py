"""A field says on its record how it is saved, and that is its only declaration."""

from typing import Annotated

import pytest

from warenv.core.errors import InputError
from warenv.engine.fields import DERIVED, FIXED, Below, Length, Named, OnlyIf, OrNull, Within
from warenv.engine.records import I16, Array, Record, record
from warenv.game.forms import Form, Scope


@record
class Sting(Record):
    rounds: Annotated[int, Within(0, 9)]


@record
class Wasp(Record):
    size: Annotated[int, Within(1, 9), FIXED]
    colour: Annotated[I16, Named("colour")]
    prey: Annotated[int, OrNull(Below(lambda wasp: wasp.size))]
    angry: bool
    grudge: Annotated[int, Within(0, 9), OnlyIf(lambda wasp: wasp.angry)]
    mood: float
    sting_count: Annotated[int, DERIVED]
    stings: Annotated[Array[Sting], 3, Length("sting_count")]


SAVED = {"size": 4, "colour": "gold", "prey": None, "angry": True, "grudge": 2, "mood": 0.5, "stings": [{"rounds": 3}]}


def read(table):
    scope = Scope(wasp := Wasp(size=4), {"colour": ["black", "gold"]})
    Form(Wasp).read(wasp, table, scope, ("wasp",))
    return wasp, scope


def test_a_record_is_read_and_written_by_its_marks():
    wasp, scope = read(SAVED)
    assert (wasp.colour, wasp.prey, wasp.sting_count, wasp.stings[0].rounds) == (1, -1, 1, 3)
    assert Form(Wasp).write(wasp, scope) == SAVED


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"size": 5}, "wasp.size: should be 4"),
        ({"colour": "golden"}, "wasp.colour: unknown colour 'golden'; did you mean 'gold'?"),
        ({"prey": 4}, "wasp.prey: should be a whole number from 0 to 3, not 4"),
        ({"angry": False}, "wasp.grudge: does not apply here"),
        ({"angry": 1}, "wasp.angry: should be true or false, not 1"),
        ({"stings": [{"rounds": 10}]}, "wasp.stings[0].rounds: should be within the limit of 9, not 10"),
        ({"stings": [{"rounds": 1}] * 4}, "wasp.stings: should list at most 3"),
        ({"sting_count": 1}, "wasp: unknown key 'sting_count'"),
    ],
)
def test_a_value_that_its_mark_forbids_is_refused_with_its_place(change, message):
    with pytest.raises(InputError) as caught:
        read(SAVED | change)
    assert str(caught.value).startswith(message)


def test_a_whole_number_with_no_mark_is_a_mistake():
    @record
    class Hornet(Wasp):
        poisoned_until: int

    with pytest.raises(TypeError, match=r"Hornet\.poisoned_until has no mark"):
        Form(Hornet)
