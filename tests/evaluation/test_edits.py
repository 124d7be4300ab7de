import pytest

from warenv.core.errors import InputError
from warenv.core.notation import parse_dice
from warenv.evaluation.ablations import ablations_of
from warenv.evaluation.lines import find_lines
from warenv.evaluation.parameters import parameters_of, size_of
from warenv.game.catalogue import load_system
from warenv.game.design import Design, id_of

DESIGN = Design.of(load_system("skirmish"))


def test_every_parameter_turns_to_values_that_a_table_can_play():
    parameters = parameters_of(DESIGN)
    for parameter in parameters:
        values = [parameter.shifted(steps) for steps in range(parameter.limits[0], parameter.limits[1] + 1)]
        assert parameter.shifted(0) == parameter.value
        assert sorted(values, key=size_of) == values
        assert all(parse_dice(value).sides in (4, 6, 8, 10, 12) for value in values if isinstance(value, str))
    for end in (0, 1):
        assert DESIGN.with_changes(
            {parameter.line: parameter.shifted(parameter.limits[end]) for parameter in parameters}
        ).rules_hash


def test_a_ablation_puts_back_what_the_file_changed_or_else_makes_a_line_ordinary(rules):
    design = Design.of(rules("units.archer.hp = 99\nunits.rogues.special.bonus = 9"))
    ablations = {id_of(ablation.line): ablation for ablation in ablations_of(design)}
    assert {key for key, ablation in ablations.items() if ablation.edited} == {
        "units.archer.hp",
        "units.rogues.special",
    }
    after = {key: next(iter(ablation.changes.values())) for key, ablation in ablations.items()}
    assert (after["units.archer.hp"], after["units.artillery.hp"], after["units.rogues.special"]["bonus"]) == (
        60,
        40,
        3,
    )
    assert after["units.wizards.special"] is after["options.dash"] is False


def test_lines_are_found_as_people_type_them():
    assert find_lines(DESIGN, "Units.Kings Men.HP") == [("units", "kings_men", "hp")]
    assert len(find_lines(DESIGN, "units.*.speed")) == 14
    with pytest.raises(InputError, match=r"did you mean 'units\.archer'"):
        find_lines(DESIGN, "units.archers")
