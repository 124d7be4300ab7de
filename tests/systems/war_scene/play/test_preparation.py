import pytest

from tests.tabletop import PLAIN, around, blue, lay_out, red
from warenv.core.errors import InputError
from warenv.systems.war_scene.actions import Order
from warenv.systems.war_scene.state import Phase, Terrain

HOME = (11, 5)
EAST_HALF = {(x, y) for x in range(6, 12) for y in range(12)}
SPECIAL_TRAPS = {
    "drow": {"darkness_globe"},
    "dwarf": {"mountain_cap"},
    "elf": {"overgrowth"},
    "human": {"fire_line"},
    "orc": {"rock_fall"},
    "mixed": set(),
}


def preparing(faction="mixed", prep_time=20, **settings):
    return lay_out(red(fighter=(0, 5)), blue(faction, fighter=HOME), defender="blue", prep_time=prep_time, **settings)


def on_offer(table):
    works = ["blockade", *table.env.system.rules.traps]
    return {work for work in works if table.phase == Phase.PREPARE and table.work_order(work) in table.legal}


def test_a15_a_meeting_battle_has_no_preparation():
    assert lay_out(red(fighter=(0, 5)), blue(fighter=HOME)).phase == Phase.UNIT
    with pytest.raises(InputError, match="only a defender prepares"):
        lay_out(red(fighter=(0, 5)), blue(fighter=HOME), prep_time=4)


@pytest.mark.parametrize("side", ["red", "blue"])
def test_a15_only_the_defender_prepares(side):
    table = lay_out(red(fighter=(0, 5)), blue(fighter=HOME), defender=side, prep_time=4)
    assert (table.phase, table.env.agent_selection) == (Phase.PREPARE, f"{side}_0")
    table.give(Order.PASS, dice=[1, 20])
    assert (table.phase, table.round) == (Phase.UNIT, 1)


@pytest.mark.parametrize("faction", SPECIAL_TRAPS)
def test_b25_every_faction_has_blockades_spikes_pitfalls_and_only_its_own_special_trap(faction):
    assert on_offer(preparing(faction)) == {"blockade", "spikes", "pitfall"} | SPECIAL_TRAPS[faction]


@pytest.mark.parametrize(
    ("faction", "work", "cost"),
    [
        ("mixed", "blockade", 2),
        ("mixed", "spikes", 1),
        ("mixed", "pitfall", 2),
        ("drow", "darkness_globe", 1),
        ("dwarf", "mountain_cap", 4),
        ("elf", "overgrowth", 1),
        ("human", "fire_line", 1),
        ("orc", "rock_fall", 2),
    ],
)
def test_e1_each_work_takes_its_cost_from_the_preparation_time(faction, work, cost):
    table = preparing(faction, prep_time=8)
    built = 0
    while work in on_offer(table):
        table.build(work, (7, built))
        built += 1
    assert built == 8 // cost


def test_e1_what_the_time_left_cannot_pay_for_is_not_offered():
    table = preparing("dwarf", prep_time=5)
    table.build("mountain_cap", (7, 0))
    assert on_offer(table) == {"spikes"}


def test_e1_the_battalions_of_a_side_share_its_time():
    table = lay_out(red(fighter=(0, 5)), blue(fighter=HOME), blue("elf", fighter=(11, 6)), defender="blue", prep_time=3)
    table.build("pitfall", (7, 0))
    table.give(Order.PASS)
    assert (table.env.agent_selection, on_offer(table)) == ("blue_1", {"spikes", "overgrowth"})


def test_e1_abandoning_a_work_does_not_give_its_time_back():
    table = preparing(prep_time=3)
    table.give(Order.BLOCKADE)
    table.give(Order.PASS)
    assert on_offer(table) == {"spikes"}


def test_e2_works_go_on_empty_squares_of_the_defenders_half_one_to_a_square():
    table = preparing()
    table.build("spikes", (7, 7))
    table.build("blockade", (8, 8))
    assert table.sites("pitfall") == table.sites("blockade") == EAST_HALF - {HOME, (7, 7), (8, 8)}


def test_e2_the_defenders_half_is_the_one_away_from_the_attacker():
    table = lay_out(red(fighter=(5, 11)), blue(fighter=(5, 0)), defender="blue", prep_time=2)
    assert table.sites("spikes") == {(x, y) for x in range(12) for y in range(6)} - {(5, 0)}


def test_e2_nothing_is_built_in_the_attackers_starting_zone():
    table = lay_out(red(fighter=None), blue(fighter=(1, 0)), defender="blue", prep_time=2)
    assert table.sites("spikes") == {(x, y) for x in range(3, 12) for y in range(6)}


def test_e2_blockades_may_not_close_the_last_way_through():
    table = preparing(prep_time=30)
    for y in range(11):
        table.build("blockade", (7, y))
    assert table.sites("spikes") - table.sites("blockade") == {(6, 11), (7, 11), (8, 11)}


def test_e2_a_blockade_may_not_cover_an_objective():
    table = preparing(objectives=[(8, 8)])
    assert table.sites("spikes") - table.sites("blockade") == {(8, 8)}


def test_e3_the_attacker_sees_blockades_and_rock_piles_but_no_other_work():
    def view(faction, work, square):
        table = lay_out(red(fighter=(0, 5)), blue(faction, fighter=HOME), works=[(work, square)])
        table.skip_to(table.red)
        return table.env.observe("red_0")["observation"].tobytes()

    works = [("mixed", work) for work in ("blockade", "spikes", "pitfall")]
    works += [(faction, work) for faction, traps in SPECIAL_TRAPS.items() for work in traps]
    seen = {work for faction, work in works if view(faction, work, (7, 3)) != view(faction, work, (8, 8))}
    assert seen == {"blockade", "rock_fall"}


def test_e13_each_square_of_a_fire_line_shares_an_edge_with_another():
    table = preparing("human")
    table.build("fire_line", (8, 8))
    table.build("fire_line", (8, 9))
    assert table.sites("fire_line") == {(8, 7), (7, 8), (9, 8), (7, 9), (9, 9), (8, 10)}


def test_e16_a_blockade_fills_its_square_and_does_not_stop_shots():
    table = lay_out(red(archer=(5, 5)), blue(archer=HOME), works=[("blockade", (6, 5))])
    assert not {(6, 5), (7, 5)} & table.red.archer.moves()
    assert table.red.archer.aim(table.blue.archer) == (7, 14, PLAIN)


def test_e16_blockades_give_2_ac_once_from_any_direction_to_either_side():
    table = lay_out(
        red(archer=(5, 5), fighter=(4, 5)),
        blue(archer=(7, 5), fighter=HOME),
        works=[("blockade", (6, 4)), ("blockade", (8, 6)), ("blockade", (8, 5))],
    )
    assert [unit.ac for unit in table.red.units + table.blue.units] == [16, 16, 16, 16]
    assert table.red.archer.aim(table.blue.archer).ac == 16


@pytest.mark.parametrize("first", ["red", "blue"])
def test_e16_either_side_may_attack_a_blockade_of_ac_10_and_50_hp_without_criticals(first):
    sides = [red(fighter=(5, 5)), blue(fighter=(7, 5))]
    table = lay_out(*sides[:: 1 if first == "red" else -1], works=[("blockade", (6, 5)), ("blockade", (6, 6))])
    blockade = table.piece_at(6, 5)
    table.turn.fighter.attack(blockade, dice=[20, 4, 4])
    assert (table.rolled, blockade.hp) == ([(20, 5, 10)], 39)


def test_e16_a_blockade_stands_until_its_last_hp_and_then_leaves_the_ground_as_it_was():
    rows = ["." * 12] * 5 + ["......~....."] + ["." * 12] * 6
    table = lay_out(
        red(fighter=(5, 5), fighter2=(5, 4)),
        blue(fighter=HOME),
        works=[("blockade", (6, 5))],
        rows=rows,
        rules="blockade.hp = 20",
    )
    blockade, second = table.piece_at(6, 5), table.red.fighter2
    table.red.fighter.attack(blockade, dice=[10, 8, 8])
    assert (blockade.hp, second.ac) == (1, 18)
    second.attack(blockade, dice=[10, 1, 1])
    assert (second.ac, table.terrain(6, 5)) == (16, Terrain.DIFFICULT)
    assert around(5, 4) - second.moves() == {(5, 5)}


def test_e16_nothing_is_built_once_the_battle_has_begun():
    table = lay_out(blue(fighter=HOME), red(fighter=(0, 5)), works=[("spikes", (7, 7))])
    assert not table.blue.fighter.orders() & {table.work_order("blockade"), table.work_order("spikes")}
