from tests.tabletop import around, blue, lay_out, red
from warenv.systems.war_scene.state import Terrain


def corridor(row):
    """A way one square wide along the top of the map, walled off from a row in which to keep other units."""
    return [row, "#" * len(row), "." * len(row)]


def test_a_unit_stays_on_the_map():
    table = lay_out(red(fighter=(0, 0)), blue(fighter=(11, 11)))
    assert table.red.fighter.moves() == {(x, y) for x in range(3) for y in range(3)} - {(0, 0)}


def test_a3_a_diagonal_cannot_cut_past_a_blockade():
    table = lay_out(red(artillery=(6, 5)), blue(fighter=(11, 5)), works=[("blockade", (7, 5))])
    assert table.red.artillery.moves() == around(6, 5) - {(7, 4), (7, 5), (7, 6)}


def test_a3_a_diagonal_cannot_cut_past_impassable_ground():
    table = lay_out(red(artillery=(0, 0)), blue(fighter=(3, 1)), rows=[".#..", "...."])
    assert table.red.artillery.moves() == {(0, 1)}


def test_a3_a_diagonal_may_pass_between_two_enemies():
    table = lay_out(red(artillery=(0, 0)), blue(fighter=(1, 0), archer=(0, 1)))
    assert table.red.artillery.moves() == {(1, 1)}


def test_a5_a_friend_is_crossed_at_double_cost_and_never_stood_on():
    table = lay_out(red(cavalry=(0, 0), fighter=(1, 0)), blue(fighter=(0, 2)), rows=corridor("......"))
    assert table.red.cavalry.moves() == {(2, 0)}
    table.red.cavalry.move(2, 0)
    assert table.piece_at(1, 0) == table.red.fighter


def test_a5_an_enemy_is_never_crossed():
    table = lay_out(red(cavalry=(0, 0)), blue(fighter=(2, 0)), rows=corridor("......"))
    table.red.cavalry.dash()
    assert table.red.cavalry.moves() == {(1, 0)}


def test_a9_difficult_ground_costs_double():
    table = lay_out(red(cavalry=(0, 0)), blue(fighter=(0, 2)), rows=corridor(".~...."))
    assert table.red.cavalry.moves() == {(1, 0), (2, 0)}


def test_a9_a_friend_on_difficult_ground_still_costs_only_double():
    table = lay_out(red(cavalry=(0, 0), fighter=(1, 0)), blue(fighter=(0, 2)), rows=corridor(".~...."))
    assert table.red.cavalry.moves() == {(2, 0)}


def test_a9_the_rough_ground_that_a_trap_leaves_is_difficult_ground():
    table = lay_out(red(cavalry=(2, 0)), blue(fighter=(5, 2)), rows=corridor("......"), works=[("spikes", (3, 0))])
    table.red.cavalry.move(3, 0, dice=[20])
    table.red.cavalry.move(2, 0)
    table.skip_to(table.red, round=2)
    assert table.terrain(3, 0) == Terrain.DIFFICULT
    assert max(table.red.cavalry.moves()) == (4, 0)


def test_a10_a_unit_that_has_not_moved_can_always_step_one_square():
    table = lay_out(red(artillery=(0, 0)), blue(fighter=(0, 2)), rows=corridor(".~~..."))
    assert table.red.artillery.moves() == {(1, 0)}


def test_a10_a_unit_that_has_moved_must_pay_in_full():
    table = lay_out(red(fighter=(0, 0)), blue(fighter=(0, 2)), rows=corridor("..~..."))
    table.red.fighter.move(1, 0)
    assert table.red.fighter.moves() == {(0, 0)}


def test_a16_pegasi_fly_over_everything_and_land_on_empty_ground():
    table = lay_out(
        red("elf", pegasus_riders=(3, 0)),
        blue(fighter=(4, 0)),
        rows=["~~#....."],
    )
    assert table.red.pegasus_riders.moves() == {(0, 0), (1, 0), (5, 0), (6, 0)}


def test_a16_pegasi_cross_a_blockade():
    wall = [("blockade", (7, y)) for y in range(2, 9)]
    table = lay_out(red("elf", pegasus_riders=(6, 5)), blue(fighter=(11, 5)), works=wall)
    assert table.red.pegasus_riders.moves() == around(6, 5, 3) - {square for _, square in wall}


def test_a16_pegasi_spring_a_trap_only_where_they_stop():
    works = [("spikes", (4, 0)), ("spikes", (5, 0))]
    table = lay_out(red("elf", pegasus_riders=(3, 0)), blue(fighter=(5, 2)), rows=corridor("......"), works=works)
    table.red.pegasus_riders.move(5, 0, dice=[1, 3, 3])
    assert table.red.pegasus_riders.hp == 30 - 8
    assert table.terrain(4, 0) == Terrain.OPEN


def test_a16_pegasi_can_be_attacked_in_close_combat():
    table = lay_out(red(fighter=(0, 0)), blue("elf", pegasus_riders=(1, 0)))
    assert table.red.fighter.targets() == {table.blue.pegasus_riders}


def test_e3_a_secret_trap_changes_neither_the_mask_nor_the_observation():
    views = []
    for work in [("spikes", (6, 5)), ("pitfall", (6, 4)), ("overgrowth", (7, 5))]:
        table = lay_out(red(cavalry=(5, 5)), blue("elf", fighter=(11, 11)), works=[work])
        view = table.env.observe("red_0")
        views.append((view["action_mask"].tobytes(), view["observation"].tobytes()))
    assert views[0] == views[1] == views[2]


def test_e3_a_path_does_not_avoid_a_secret_trap():
    table = lay_out(red(fighter=(5, 5)), blue(fighter=(11, 11)), works=[("spikes", (6, 5))])
    table.red.fighter.move(7, 5, dice=[1, 1, 1])
    assert table.red.fighter.hp == 46


def test_e3_the_log_of_a_move_does_not_tell_whether_traps_were_laid():
    logs = []
    for work in ("blockade", "pitfall"):
        table = lay_out(red(cavalry=(2, 2)), blue(fighter=(11, 11)), works=[(work, (9, 9))])
        table.red.cavalry.move(5, 2)
        logs.append(table.env.log())
    assert logs[0] == logs[1]


def test_e3_defenders_walk_round_their_own_spikes():
    table = lay_out(blue(fighter=(9, 5)), red(fighter=(0, 0)), works=[("spikes", (8, 5))])
    table.blue.fighter.move(7, 5)
    assert table.blue.fighter.square == (7, 5)


def test_e3_attackers_walk_round_a_pit_once_it_is_known():
    table = lay_out(red(fighter=(5, 5), archer=(5, 6)), blue(fighter=(11, 11)), works=[("pitfall", (6, 6))])
    table.red.fighter.move(7, 7, dice=[20])
    table.red.archer.move(7, 6)
    assert table.terrain(6, 6) == Terrain.OPEN
