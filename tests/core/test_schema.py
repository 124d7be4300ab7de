import datetime
from typing import Annotated

import pytest

from warenv.core.errors import InputError
from warenv.core.notation import parse_dice
from warenv.core.schema import Bonus, Count, Name, Number, Section, Text, at_most, one_of, validate
from warenv.core.tables import overlay


class Troop(Section):
    hp: Count
    bonus: Bonus = 0


class Camp(Section):
    read_first = ("base",)

    tents: Annotated[Count, at_most(9, "tents")] = 0
    troops: Annotated[list[Troop], at_most(2, "troops")] | None = None
    side: Annotated[str, one_of("side", "red", "blue")] = "red"
    share: Number = 0.0
    walled: bool = False
    title: Text = ""
    leader: Name = ""


@pytest.mark.parametrize(
    ("key", "typed", "value"),
    [
        ("tents", 9, 9),
        ("tents", 9.0, 9),
        ("tents", "9", 9),
        ("side", " BLUE", "blue"),
        ("walled", "true", True),
        ("leader", "Old Tom", "old_tom"),
        ("title", " Garde\xa0E\u0301lite", "Garde \xc9lite"),
    ],
)
def test_a_value_with_one_meaning_is_read(key, typed, value):
    assert getattr(validate(Camp, {key: typed}), key) == value


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"tent": 1}, "unknown key 'tent'; did you mean 'tents'?"),
        ({"bsae": 1}, "unknown key 'bsae'; did you mean 'base'?"),
        ({"troops": [{"hpp": 1}]}, "troops[0]: unknown key 'hpp'; did you mean 'hp'?"),
        ({"troops": [{"hp": 1, "tents": 1}]}, "troops[0]: unknown key 'tents' here; it belongs at the top of the file"),
        ({"troops": [{"hp": 1}, {}]}, "troops[1].hp: missing"),
        ({"troops": [{"hp": 10_001}]}, "troops[0].hp: should be within the limit of 10000, not 10001"),
        ({"troops": [{"hp": 1, "bonus": -101}]}, "troops[0].bonus: should be at least -100, not -101"),
        ({"troops": [3]}, "troops[0]: should be a table, not 3"),
        ({"troops": "many"}, "troops: should be a list in square brackets, not 'many'"),
        ({"troops": [{}, {}, {}]}, "troops: 3 is past the limit of 2 troops"),
        ({"tents": 10}, "tents: 10 is past the limit of 9 tents"),
        ({"tents": 10.0}, "tents: 10 is past the limit of 9 tents"),
        ({"tents": "10"}, "tents: 10 is past the limit of 9 tents"),
        ({"tents": 10**6}, "tents: 1000000 is past the limit of 9 tents"),
        ({"tents": 1.5}, "tents: should be a whole number, not 1.5"),
        ({"tents": datetime.date(2020, 1, 2)}, "tents: should be a whole number, not 2020-01-02"),
        ({"tents": True}, "tents: expected a number, not true"),
        ({"share": False}, "share: expected a number, not false"),
        ({"share": "8%"}, "share: should be a number, not '8%'"),
        ({"share": float("nan")}, "share: should be a finite number, not nan"),
        ({"walled": 2}, "walled: should be true or false, not 2"),
        ({"side": "bleu"}, "side: unknown side 'bleu'; did you mean 'blue'?"),
        ({"title": 3}, "title: should be text in quotes, not 3"),
        ({"title": "a\x1b[2J"}, "title: 'a\\x1b[2J' holds a control character"),
        ({"title": "a" * 201}, "title: String should have at most 200 characters"),
    ],
)
def test_a_fault_is_given_its_place_and_cause(table, message):
    with pytest.raises(InputError) as error:
        validate(Camp, table)
    assert str(error.value).startswith(message)


def test_a_table_within_a_file_is_blamed_by_its_place():
    with pytest.raises(InputError, match=r"^camps\[1\]: unknown key 'x'"):
        validate(Camp, {"x": 1}, ("camps", 1))


@pytest.mark.parametrize(
    ("text", "roll"),
    [
        ("2d6+3", (2, 6, 3)),
        ("d8", (1, 8, 0)),
        (" 2D8 - 1 ", (2, 8, -1)),
        ("1d4 \u2212 1", (1, 4, -1)),
        (7, (0, 1, 7)),
        ("0", (0, 1, 0)),
        ("0d6-3", (0, 6, -3)),
        ("100d1000+10000", (100, 1000, 10_000)),
    ],
)
def test_dice_are_read_and_written_back(text, roll):
    assert parse_dice(text) == roll
    assert parse_dice(str(parse_dice(text))) == roll


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        *((text, "is not a roll") for text in ("", "2d", "2d6+", "2d6+1d4", "2*3", -1, 2.5, True, [2, 6])),
        ("101d6", "limit of 100 dice"),
        ("1d0", "from 1 to 1000 sides"),
        ("1d1001", "from 1 to 1000 sides"),
        ("1d6-10001", "limit of 10000"),
    ],
)
def test_bad_dice(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_dice(text)


def test_overlay_replaces_only_what_is_named_and_leaves_the_base_alone():
    base = {"a": {"b": 1, "c": [1, 2]}, "d": {"e": 1}}
    assert overlay(base, {"a": {"c": [3]}, "d": False, "f": 4}) == {"a": {"b": 1, "c": [3]}, "d": False, "f": 4}
    assert base == {"a": {"b": 1, "c": [1, 2]}, "d": {"e": 1}}
