import pytest

from tests.tabletop import around, blue, lay_out, red
from warenv.game.status import Result
from warenv.systems.war_scene.actions import Order
from warenv.systems.war_scene.state import Place

FAR = (11, 11)


@pytest.mark.parametrize(("unit", "squares"), [("artillery", 1), ("fighter", 2), ("cavalry", 3)])
def test_a1_a3_a_unit_moves_a_square_for_30_feet_and_diagonals_cost_the_same(unit, squares):
    table = lay_out(red(**{unit: (4, 4)}), blue(fighter=FAR))
    assert table.red.units[0].moves() == around(4, 4, squares)


def test_blue_moves_on_the_same_map_as_red():
    table = lay_out(blue(fighter=(4, 4)), red(fighter=FAR))
    table.blue.fighter.move(6, 3)
    assert table.piece_at(6, 3) == table.blue.fighter
    assert table.piece_at(4, 4) is None


def test_movement_runs_out_and_comes_back_next_turn():
    table = lay_out(red(fighter=(4, 4)), blue(fighter=FAR))
    fighter = table.red.fighter
    fighter.move(5, 4)
    assert fighter.moves() == around(5, 4)
    fighter.move(6, 4)
    assert fighter.moves() == set()
    table.skip_to(table.red, round=2)
    assert fighter.moves() == around(6, 4, 2)


@pytest.mark.parametrize("split", [True, False])
def test_a6_moving_on_after_an_attack_needs_split_moves(split):
    rules = "" if split else "options.split_moves = false"
    table = lay_out(red(fighter=(3, 4), archer=(0, 0)), blue(fighter=(5, 4)), rules=rules)
    table.red.fighter.move(4, 4)
    table.red.fighter.attack(table.blue.fighter, dice=[1])
    assert ((3, 4) in table.red.fighter.moves()) == split


def test_a6_without_split_moves_the_action_may_still_come_first():
    table = lay_out(red(fighter=(4, 4)), blue(fighter=(5, 4)), rules="options.split_moves = false")
    table.red.fighter.attack(table.blue.fighter, dice=[1])
    assert (2, 4) in table.red.fighter.moves()


def test_a7_dash_trades_the_action_for_a_second_move():
    table = lay_out(red(fighter=(0, 4), archer=(0, 0)), blue(fighter=(5, 4)))
    fighter = table.red.fighter
    fighter.move(2, 4)
    fighter.dash()
    fighter.move(4, 4)
    assert fighter.orders() == set()


def test_a7_dash_can_be_switched_off():
    table = lay_out(red(fighter=(0, 4)), blue(fighter=FAR), rules="options.dash = false")
    assert not table.red.fighter.may(Order.DASH)


def test_a8_leaving_an_enemy_costs_nothing_and_draws_no_attack():
    table = lay_out(red(archer=(4, 4)), blue(fighter=(5, 4)))
    table.red.archer.move(2, 4)
    assert table.red.archer.hp == 60
    assert table.red.archer.targets() == {table.blue.fighter}


def test_a8_with_engagement_leaving_an_enemy_takes_the_action():
    table = lay_out(red(archer=(4, 4)), blue(fighter=(5, 4)), rules="options.engagement = true")
    assert not table.red.archer.may(Order.DASH)
    table.red.archer.move(3, 4)
    assert table.red.archer.targets() == set()
    assert (2, 4) in table.red.archer.moves()


def test_a8_with_engagement_a_unit_that_has_attacked_is_pinned():
    table = lay_out(red(fighter=(4, 4), archer=(0, 0)), blue(fighter=(5, 4)), rules="options.engagement = true")
    table.red.fighter.attack(table.blue.fighter, dice=[1])
    assert table.red.fighter.moves() == set()


def test_d11_the_juicer_doubles_its_speed_while_it_keeps_moving():
    table = lay_out(red("dwarf", juicer=(3, 3)), blue(fighter=FAR))
    juicer = table.red.juicer
    assert juicer.moves() == around(3, 3)
    juicer.move(4, 3)
    table.skip_to(table.red, round=2)
    assert juicer.moves() == around(4, 3, 2)
    table.skip_to(table.red, round=3)
    assert juicer.moves() == around(4, 3)


def test_d11_a_rolling_juicer_dashes_at_full_speed_after_moving():
    table = lay_out(red("dwarf", juicer=(3, 3)), blue(fighter=FAR))
    juicer = table.red.juicer
    juicer.move(4, 3)
    table.skip_to(table.red, round=2)
    juicer.move(6, 3)
    juicer.dash()
    assert juicer.moves() == around(6, 3, 2)


def test_d11_being_teleported_gives_no_momentum():
    table = lay_out(red("human", wizards=(0, 0)), red("dwarf", juicer=(1, 0)), blue(fighter=FAR))
    table.red.wizards.teleport((4, 4), passenger=table.red_1.juicer, beside=(1, 0), dice=[20])
    for round_number in (1, 2):
        table.skip_to(table.red_1, round=round_number)
        assert table.red_1.juicer.moves() == around(5, 4) - {(4, 4)}


def broken_fighters(at, commander=False):
    table = lay_out(
        red(archer=(9, 5)),
        blue(commander=commander, fighter=at, archer=FAR),
        rules="options.run_to_edge = true",
    )
    table.blue.fighter.hp = 10
    table.red.archer.attack(table.blue.fighter, dice=[19, 1, 1])
    return table


def test_b14_with_run_to_edge_a_broken_unit_runs_by_itself_and_leaves_at_the_edge():
    table = broken_fighters(at=(3, 5))
    fighter = table.blue.fighter
    assert (fighter.place, fighter.square) == (Place.FIELD, (3, 5))
    table.skip_to(table.blue)
    assert fighter.square[0] == 1
    assert fighter.orders() == set()
    table.skip_to(table.blue, round=2)
    assert fighter.place == Place.FLED


def test_b14_a_running_unit_that_can_get_no_nearer_the_edge_is_gone():
    rows = ["..........", "#########.", *["#........."] * 4, "#########.", ".........."]
    table = lay_out(
        red(archer=(5, 3)), blue(fighter=(1, 3), archer=(9, 7)), rows=rows, rules="options.run_to_edge = true"
    )
    table.blue.fighter.hp = 10
    table.red.archer.attack(table.blue.fighter, dice=[19, 1, 1])
    table.skip_to(table.blue)
    assert (table.blue.fighter.place, table.blue.fighter.square) == (Place.FLED, (1, 3))


def test_b14_a_running_unit_can_be_cut_down():
    table = broken_fighters(at=(4, 5))
    table.skip_to(table.red, round=2)
    table.red.archer.attack(table.blue.fighter, dice=[19, 19, 1, 1])
    assert table.blue.fighter.place == Place.DESTROYED


def test_b14_a_running_unit_does_not_keep_its_battalion_in_the_battle():
    table = lay_out(red(archer=(9, 5)), blue(fighter=(5, 5)), rules="options.run_to_edge = true")
    table.blue.fighter.hp = 10
    table.red.archer.attack(table.blue.fighter, dice=[19, 1, 1])
    assert table.result == Result.RED_WINS


def test_c11_a_commander_does_not_run_with_his_unit():
    table = broken_fighters(at=(3, 5), commander=True)
    table.skip_to(table.blue)
    assert table.piece_at(3, 5) == table.blue.commander
    assert table.piece_at(*table.blue.fighter.square) == table.blue.fighter
