import pytest

from tests.tabletop import blue, lay_out, red
from warenv.systems.war_scene.actions import Order


def before_initiative(red_faction, blue_faction):
    return lay_out(red(red_faction, fighter=(0, 0)), blue(blue_faction, fighter=(11, 0)), defender="blue", prep_time=1)


@pytest.mark.parametrize(
    ("faction", "bonus"), [("drow", 5), ("dwarf", 3), ("elf", 5), ("human", 4), ("orc", 4), ("mixed", 4)]
)
def test_a11_b25_initiative_is_a_d20_and_the_factions_bonus(faction, bonus):
    table = before_initiative(faction, "mixed")
    table.give(Order.PASS, dice=[7, 1])
    assert table.red.record.initiative == 7 + bonus


@pytest.mark.parametrize(("dice", "order"), [([11, 10], ["red_0", "blue_0"]), ([10, 11], ["blue_0", "red_0"])])
def test_a11_the_higher_total_goes_first_in_every_round(dice, order):
    table = before_initiative("orc", "orc")
    table.give(Order.PASS, dice)
    turns = []
    while table.round <= 3:
        turns.append(table.env.agent_selection)
        table.give(Order.PASS)
    assert turns == order * 3


def first_to_act_over_seeds(table, dice):
    firsts = []
    for seed in range(40):
        table.env.reset(seed=seed)
        table.give(Order.PASS, dice)
        firsts.append(table.env.agent_selection)
    return firsts


@pytest.mark.parametrize(
    ("factions", "dice", "first"), [(("elf", "dwarf"), [8, 10], "red_0"), (("dwarf", "elf"), [10, 8], "blue_0")]
)
def test_a11_a_tie_goes_to_the_higher_bonus(factions, dice, first):
    assert set(first_to_act_over_seeds(before_initiative(*factions), dice)) == {first}


def test_a11_a_full_tie_goes_by_the_seed_and_not_by_the_seat():
    table = before_initiative("orc", "human")
    firsts = first_to_act_over_seeds(table, [10, 10])
    assert 10 <= firsts.count("red_0") <= 30
    assert firsts == first_to_act_over_seeds(table, [10, 10])
