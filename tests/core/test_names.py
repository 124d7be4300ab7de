import pytest

from warenv.core.errors import InputError
from warenv.core.names import fold, nearest, resolve, shown, unknown


@pytest.mark.parametrize(
    "typed",
    ["kings_men", "Kings Men", " KINGS-MEN ", "kings - men", "King's Men", "King\u2019s\xa0Men", "\uff2bings\u2013men"],
)
def test_spellings_of_one_name_fold_alike(typed):
    assert fold(typed) == "kings_men"


def test_accents_count_however_they_are_encoded():
    assert fold("E\u0301lite") == fold("\xe9lite") != fold("elite")


def test_resolve_gives_the_valid_spelling():
    assert resolve("rules", "As Written", ["other", "as-written"]) == "as-written"


def test_a_near_miss_is_told_the_nearest_name():
    with pytest.raises(InputError) as error:
        resolve("unit", "Archr", ["fighter", "archer"])
    assert str(error.value) == "unknown unit 'Archr'; did you mean 'archer'? (valid: fighter, archer)"


def test_a_far_miss_gets_no_guess():
    assert unknown("side", "xyz", ["red", "blue"]) == "unknown side 'xyz' (valid: red, blue)"


def test_only_text_is_a_name():
    with pytest.raises(InputError, match="unknown size '5'"):
        resolve("size", 5, ["5"])


def test_nearest_folds_both_sides_and_heeds_likeness():
    assert nearest("ASWRITTEN", ["As-Written"], 0.9) == "As-Written"
    assert nearest("written", ["As-Written"], 0.9) is None


def test_messages_stay_short():
    message = unknown("unit", "x" * 100_000, [f"unit_{number}" for number in range(500)])
    assert len(message) < 300
    assert message.endswith("unit_19, ...)")


@pytest.mark.parametrize(("value", "text"), [(True, "true"), ("a\n", "'a\\n'"), (2.5, "2.5"), ([1, 2], "[1, 2]")])
def test_values_are_shown_on_one_line(value, text):
    assert shown(value) == text


def test_a_long_run_of_accents_is_sorted_in_pieces_since_that_takes_quadratic_time():
    folded = fold("x" + "\u0301\u0316" * 5000)
    assert folded.count("\u0301\u0316") > 10
    assert len(folded) == 10_001
