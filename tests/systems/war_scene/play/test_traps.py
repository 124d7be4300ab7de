import pytest

from tests.tabletop import COMPASS, DISADVANTAGE, PLAIN, SOUTH, WEST, blue, lay_out, red
from warenv.game.status import Result
from warenv.systems.war_scene.actions import Order
from warenv.systems.war_scene.state import Phase, Place, Terrain

HOME = (11, 5)
CORRIDOR = ["#" * 12] * 5 + ["." * 12]

# Spikes and pitfalls


@pytest.mark.parametrize(("trap", "dc"), [("spikes", 14), ("pitfall", 13)])
@pytest.mark.parametrize("saved", [True, False])
def test_e5_e7_e8_a_bare_save_avoids_all_damage_and_the_move_goes_on(trap, dc, saved):
    table = lay_out(red(commander=True, fighter=(5, 5)), blue(fighter=HOME), works=[(trap, (6, 5))])
    table.red.fighter.move(7, 5, dice=[dc] if saved else [dc - 1, 3, 4])
    assert table.rolled == [(dc - 1 + saved, 0, dc)]
    assert (table.red.fighter.hp, table.red.fighter.square) == (50 if saved else 41, (7, 5))


@pytest.mark.parametrize(("dc", "dice", "hp"), [(21, [20, 1, 1], 46), (1, [1], 50)])
def test_e5_saves_have_no_automatic_results(dc, dice, hp):
    table = lay_out(
        red(fighter=(5, 5)), blue(fighter=HOME), works=[("spikes", (6, 5))], rules=f"traps.spikes.dc = {dc}"
    )
    table.red.fighter.move(6, 5, dice)
    assert table.red.fighter.hp == hp


def test_e5_a_paralysed_unit_saves_as_usual():
    table = lay_out(
        red("drow", rogues=(4, 4)),
        red("dwarf", juicer=(5, 5)),
        blue(fighter=(6, 5), archer=HOME),
        works=[("spikes", (7, 5))],
    )
    table.red.rogues.special(table.blue.fighter, dice=[19])
    table.skip_to(table.red_1)
    table.red_1.juicer.attack(table.blue.fighter, dice=[15, 15, 1, 1, 14])
    assert (table.blue.fighter.square, table.blue.fighter.hp) == ((7, 5), 43)


@pytest.mark.parametrize(("trap", "dice", "hp"), [("spikes", [1, 1, 1], 46), ("pitfall", [], 50)])
def test_e7_spikes_catch_their_own_side_and_pits_do_not(trap, dice, hp):
    table = lay_out(blue(fighter=HOME), red(fighter=(0, 5)), works=[(trap, (10, 5))])
    table.blue.fighter.move(10, 5, dice)
    assert table.blue.fighter.hp == hp


@pytest.mark.parametrize(("trap", "charges"), [("spikes", 1), ("pitfall", 2)])
def test_e8_every_springing_uses_a_charge_and_the_last_leaves_difficult_ground(trap, charges):
    table = lay_out(red(cavalry=(5, 5)), blue(fighter=HOME), works=[(trap, (6, 5))])
    for number in range(charges):
        assert table.terrain(6, 5) == Terrain.OPEN
        table.red.cavalry.move(6, 5, dice=[20])
        table.red.cavalry.move(5, 5)
        table.skip_to(table.red, round=number + 2)
    assert table.terrain(6, 5) == Terrain.DIFFICULT
    table.red.cavalry.move(6, 5)


def test_a_unit_that_breaks_on_a_trap_goes_no_further():
    works = [("spikes", (6, 5)), ("spikes", (7, 5))]
    table = lay_out(red(cavalry=(5, 5), archer=(0, 5)), blue(fighter=HOME), works=works)
    table.red.cavalry.hp = 8
    table.red.cavalry.move(8, 5, dice=[1, 1, 1])
    assert (table.red.cavalry.place, table.terrain(7, 5)) == (Place.FLED, Terrain.OPEN)


def test_b6_a_rage_resists_spikes():
    table = lay_out(red("orc", berserkers=(5, 5)), blue(fighter=HOME), works=[("spikes", (6, 5))])
    table.red.berserkers.special(dice=[1])
    table.red.berserkers.move(6, 5, dice=[1, 3, 4])
    assert table.red.berserkers.hp == 26


# Darkness Globe


def darkness(attackers, *others):
    return lay_out(attackers, blue("drow", archer=(8, 5), fighter=HOME), *others, works=[("darkness_globe", (6, 5))])


def test_e9_darkness_hampers_attacks_from_its_one_square_and_not_into_it():
    table = darkness(red(archer=(5, 5), archer2=(6, 4)))
    table.red.archer.move(6, 5)
    assert [unit.aim(table.blue.archer).edge for unit in table.red.units] == [DISADVANTAGE, PLAIN]
    table.skip_to(table.blue)
    assert table.blue.archer.aim(table.red.archer).edge == PLAIN
    assert (table.red.archer.hp, table.terrain(6, 5)) == (60, Terrain.OPEN)


def test_e9_darkness_lasts_ten_rounds_from_its_springing():
    table = darkness(red(archer=(5, 5)))
    table.skip_to(table.red, round=3)
    table.red.archer.move(6, 5)
    table.skip_to(table.red, round=12)
    assert table.red.archer.aim(table.blue.archer).edge == DISADVANTAGE
    table.skip_to(table.red, round=13)
    assert table.red.archer.aim(table.blue.archer).edge == PLAIN


def test_e9_drow_of_either_side_see_in_it():
    table = darkness(red("drow", archer=(5, 5)))
    table.red.archer.move(6, 5)
    assert table.red.archer.aim(table.blue.archer).edge == PLAIN


@pytest.mark.parametrize("sprung", [True, False])
def test_e9_allies_of_the_drow_do_not_spring_it_but_suffer_it_once_sprung(sprung):
    table = darkness(red(cavalry=(5, 5)), blue(archer=(7, 5)))
    table.red.cavalry.move(6, 5 if sprung else 4)
    table.red.cavalry.move(4, 5)
    table.skip_to(table.blue_1)
    table.blue_1.archer.move(6, 5)
    assert table.blue_1.archer.aim(table.red.cavalry).edge == (DISADVANTAGE if sprung else PLAIN)


def test_e9_darkness_hampers_ability_rolls():
    table = darkness(red("human", wizards=(5, 5)))
    table.red.wizards.move(6, 5)
    table.red.wizards.teleport((0, 0), dice=[20, 7, 1, 1])
    assert table.red.wizards.hp == 28
    table = darkness(red("orc", fighter=(5, 5)), blue(fighter=(7, 5)))
    table.red.fighter.move(6, 5)
    assert table.red.fighter.aim(action=Order.FEATURE).edge == DISADVANTAGE


def test_e9_darkness_does_not_hamper_saves():
    works = [("darkness_globe", (6, 5)), ("mountain_cap", (7, 5))]
    rules = 'factions.mixed.draws_on = ["drow", "dwarf"]'
    table = lay_out(red(fighter=(5, 5)), blue(fighter=HOME), works=works, rules=rules)
    table.skip_to(table.red)
    table.red.fighter.move(6, 5)
    table.skip_to_phase(Phase.TRAP)
    table.set_off(dice=[1, 1, 1, 15])
    assert table.red.fighter.hp == 46


# Mountain Cap


def test_e4_e10_a_mountain_cap_hits_all_on_and_around_it_with_one_roll_and_separate_saves():
    table = lay_out(
        red(fighter=(5, 5), archer=(6, 4), cavalry=(5, 6)),
        blue("dwarf", fighter=(8, 6), archer=HOME),
        works=[("mountain_cap", (7, 5))],
    )
    table.skip_to(table.red)
    table.red.fighter.move(7, 5)
    table.skip_to_phase(Phase.TRAP)
    table.set_off(dice=[2, 4, 10, 14, 15, 14])
    assert [unit.hp for unit in table.red.units + table.blue.units] == [50 - 21, 60 - 10, 40, 50 - 21, 60]
    assert [table.terrain(x, 5) for x in (6, 7, 8)] == [Terrain.OPEN, Terrain.DIFFICULT, Terrain.OPEN]


def test_b6_a_rage_does_not_resist_the_blast():
    table = lay_out(red("orc", berserkers=(6, 5)), blue("dwarf", fighter=HOME), works=[("mountain_cap", (7, 5))])
    table.skip_to(table.red)
    table.red.berserkers.special(dice=[4])
    table.skip_to_phase(Phase.TRAP)
    table.set_off(dice=[1, 1, 1, 1])
    assert table.red.berserkers.hp == 22


def test_c9_a_commander_whose_unit_dies_in_a_blast_takes_only_the_overflow():
    table = lay_out(
        red(commander=True, cavalry=(6, 5), archer=(0, 5)),
        blue("dwarf", fighter=HOME),
        works=[("mountain_cap", (7, 5))],
    )
    table.red.cavalry.hp = 30
    table.set_off(dice=[10, 10, 10, 1])
    assert table.red.commander.hp == 47


def questions(table, until_round):
    asked = []
    while table.round < until_round:
        asked.append((table.phase, table.env.agent_selection))
        table.give(Order.PASS)
    return asked


@pytest.mark.parametrize("between", [False, True])
def test_e6_the_owner_is_asked_before_every_battalions_turn_and_by_option_between_units(between):
    table = lay_out(
        red(fighter=(0, 5), archer=(0, 6)),
        blue("dwarf", fighter=HOME),
        works=[("mountain_cap", (7, 5))],
        rules="options.traps_between_units = true" if between else "",
    )
    trap, red_unit, blue_unit = (Phase.TRAP, "blue_0"), (Phase.UNIT, "red_0"), (Phase.UNIT, "blue_0")
    assert questions(table, until_round=2) == [trap, red_unit, *[trap] * between, red_unit, trap, blue_unit]


def test_e6_setting_off_a_trap_is_free_and_happens_once():
    table = lay_out(blue("dwarf", archer=HOME), red(fighter=(3, 5)), works=[("mountain_cap", (7, 5))])
    table.set_off(dice=[1, 1, 1])
    assert table.blue.archer.targets() == {table.red.fighter}
    assert Phase.TRAP not in dict(questions(table, until_round=3))


def test_e6_owners_are_asked_in_initiative_order():
    table = lay_out(
        red(fighter=(0, 5)), blue("dwarf", fighter=HOME), blue("dwarf", fighter=(11, 6)), defender="blue", prep_time=8
    )
    table.build("mountain_cap", (7, 1))
    table.give(Order.PASS)
    with table.rolling([20, 1, 10]):
        table.build("mountain_cap", (7, 9))
    assert questions(table, until_round=2)[:3] == [
        (Phase.TRAP, "blue_1"),
        (Phase.TRAP, "blue_0"),
        (Phase.UNIT, "red_0"),
    ]


def test_e6_a_trap_whose_battalion_has_fallen_cannot_be_set_off():
    table = lay_out(
        red(archer=(5, 5)), blue("dwarf", fighter=HOME), blue(archer=(11, 0)), works=[("mountain_cap", (7, 5))]
    )
    table.blue.fighter.hp = 6
    table.skip_to(table.red)
    table.red.archer.attack(table.blue.fighter, dice=[19, 6, 6])
    assert Phase.TRAP not in dict(questions(table, until_round=3))


def test_b19_a_blast_that_ends_both_armies_is_a_draw():
    table = lay_out(red(cavalry=(6, 5)), blue("dwarf", cavalry=(8, 5)), works=[("mountain_cap", (7, 5))])
    table.red.cavalry.hp = table.blue.cavalry.hp = 30
    table.set_off(dice=[10, 10, 10, 1, 1])
    assert table.result == Result.DRAW


# Overgrowth


def overgrowth():
    return lay_out(
        red(cavalry=(5, 5), archer=(0, 5)), blue("elf", archer=(8, 7), fighter=(7, 4)), works=[("overgrowth", (6, 5))]
    )


def test_e12_overgrowth_becomes_difficult_ground_and_a_save_of_13_walks_on():
    table = overgrowth()
    table.red.cavalry.move(7, 5, dice=[13])
    assert (table.red.cavalry.square, table.red.cavalry.hp, table.terrain(6, 5)) == ((7, 5), 40, Terrain.DIFFICULT)


def test_e11_e12_a_failure_stops_the_move_and_stuns_with_no_retry_that_turn():
    table = overgrowth()
    table.red.cavalry.move(8, 5, dice=[12])
    assert (table.red.cavalry.square, table.red.cavalry.orders()) == ((6, 5), set())
    table.skip_to(table.blue)
    table.blue.archer.attack(table.red.cavalry, dice=[1, 10, 1, 1])
    assert table.red.cavalry.hp == 35


def test_e11_e12_a_caught_unit_can_only_save_once_a_turn_and_when_freed_can_move():
    table = overgrowth()
    cavalry = table.red.cavalry
    cavalry.move(6, 5, dice=[1])
    table.skip_to(table.red, round=2)
    assert cavalry.orders() == {Order.PASS, Order.BREAK_FREE, Order.SELECT + 1}
    cavalry.give(Order.BREAK_FREE, dice=[12])
    assert cavalry.orders() == set()
    table.skip_to(table.red, round=3)
    cavalry.give(Order.BREAK_FREE, dice=[13])
    assert (cavalry.targets(), (3, 5) in cavalry.moves()) == (set(), True)


def test_e11_a_unit_that_is_not_caught_has_nothing_to_break_free_from():
    assert not overgrowth().red.cavalry.may(Order.BREAK_FREE)


def test_e12_a_unit_saves_again_only_when_it_enters_again_however_late():
    table = overgrowth()
    table.red.cavalry.move(6, 5, dice=[20])
    table.skip_to(table.red, round=20)
    table.red.cavalry.move(5, 5)
    table.red.cavalry.move(6, 5, dice=[20])


def test_e12_elves_do_not_spring_it_but_must_save_once_an_enemy_has():
    table = overgrowth()
    table.skip_to(table.blue)
    table.blue.fighter.move(6, 5)
    table.blue.fighter.move(7, 4)
    table.skip_to(table.red)
    table.red.cavalry.move(7, 5, dice=[20])
    table.skip_to(table.blue)
    table.blue.fighter.move(6, 5, dice=[1])
    assert table.blue.fighter.targets() == set()


def test_b3_a_caught_unit_does_not_hamper_shots():
    table = lay_out(red(fighter=(5, 5), archer=(2, 5)), blue("elf", archer=(7, 5)), works=[("overgrowth", (6, 5))])
    table.red.fighter.move(6, 5, dice=[1])
    table.skip_to(table.blue)
    assert table.blue.archer.aim(table.red.archer).edge == PLAIN


# Fire Line


def fire(attackers, squares=((6, 5),), lit=True, rows=CORRIDOR):
    table = lay_out(
        attackers, blue("human", fighter=(9, 5)), works=[("fire_line", square) for square in squares], rows=rows
    )
    if lit:
        table.set_off()
    table.skip_to(table.red)
    return table


def test_e13_an_unlit_line_is_harmless():
    table = fire(red(cavalry=(5, 5)), lit=False)
    table.red.cavalry.move(6, 5)
    table.skip_to(table.red, round=3)
    assert table.red.cavalry.hp == 40


def test_e4_e13_e14_the_whole_line_is_lit_at_once_and_burns_at_the_start_and_end_of_a_turn_with_no_save():
    table = fire(red(fighter=(5, 4), archer=(5, 6)), [(6, 4), (6, 5), (6, 6)], lit=False, rows=None)
    table.red.fighter.move(6, 4)
    table.red.archer.move(6, 6)
    table.skip_to_phase(Phase.TRAP)
    table.set_off()
    assert [unit.hp for unit in table.red.units] == [50, 60]
    table.skip_to(table.red, dice=[2] * 6)
    assert [unit.hp for unit in table.red.units] == [44, 54]
    table.red.fighter.move(5, 4)
    table.skip_to(table.blue, dice=[3] * 3)
    assert [unit.hp for unit in table.red.units] == [44, 45]


def test_e14_stopping_in_the_fire_burns_only_at_the_end_of_the_turn():
    table = fire(red(cavalry=(5, 5)))
    table.red.cavalry.move(6, 5)
    table.red.cavalry.done(dice=[1, 2, 3])
    assert table.red.cavalry.hp == 34


def test_e14_passing_through_burns_once_a_turn_however_wide_or_often():
    table = fire(red(cavalry=(5, 5)), [(6, 5), (7, 5)])
    cavalry = table.red.cavalry
    cavalry.dash()
    cavalry.move(8, 5, dice=[1, 2, 3])
    cavalry.move(5, 5)
    table.skip_to(table.red, round=2)
    cavalry.move(6, 5)
    cavalry.move(5, 5, dice=[1, 1, 1])
    assert cavalry.hp == 40 - 6 - 3


def test_e13_b6_fire_burns_its_own_side_and_is_not_resisted():
    table = fire(red("orc", berserkers=(5, 5)), [(6, 5)])
    table.red.berserkers.special(dice=[4])
    table.red.berserkers.move(7, 5, dice=[2, 2, 2])
    table.red.berserkers.move(5, 5)
    table.skip_to(table.blue)
    table.blue.fighter.dash()
    table.blue.fighter.move(6, 5)
    table.blue.fighter.move(7, 5, dice=[3, 3, 3])
    assert (table.red.berserkers.hp, table.blue.fighter.hp) == (24, 41)


def test_e13_a_line_burns_for_ten_rounds_from_its_lighting_and_only_once():
    table = fire(red(cavalry=(5, 5)), lit=False)
    table.pass_until(lambda: table.round == 3)
    table.set_off()
    table.skip_to(table.red, round=12)
    table.red.cavalry.move(7, 5, dice=[1, 1, 1])
    table.skip_to(table.red, round=13)
    table.red.cavalry.move(5, 5)
    assert Phase.TRAP not in dict(questions(table, until_round=15))


@pytest.mark.parametrize("lit", [True, False])
def test_e13_nobody_slips_diagonally_between_two_burning_squares(lit):
    ring = [(6, 5), (6, 4), (7, 4), (8, 4), (8, 5), (8, 6), (7, 6)]
    table = fire(red(artillery=(6, 6)), ring, lit, rows=None)
    assert ((7, 5) in table.red.artillery.moves()) != lit


def test_e13_two_battalions_lines_are_laid_and_lit_apart():
    humans = blue("human", fighter=HOME), blue("human", fighter=(11, 6))
    table = lay_out(red(cavalry=(5, 5)), *humans, defender="blue", prep_time=3)
    table.build("fire_line", (6, 5))
    table.give(Order.PASS)
    table.build("fire_line", (6, 7))
    assert table.sites("fire_line") == {(6, 6), (7, 7), (6, 8)}
    table.give(Order.PASS, dice=[20, 10, 1])
    table.give(Order.PASS)
    table.set_off()
    table.red.cavalry.move(6, 5)
    table.red.cavalry.move(6, 7)
    table.red.cavalry.done(dice=[1, 1, 1])
    assert table.red.cavalry.hp == 37


def test_a16_pegasi_fly_over_fire():
    table = fire(red("elf", pegasus_riders=(5, 5)))
    table.red.pegasus_riders.move(7, 5)
    table.skip_to(table.blue)
    assert table.red.pegasus_riders.hp == 30


# Rock Fall


def rocks(orcs_at, *others):
    attackers = red(fighter=(7, 5), archer=(6, 5), cavalry=(5, 5), artillery=(0, 5))
    return lay_out(blue("orc", fighter=orcs_at, archer=(11, 0)), attackers, *others, works=[("rock_fall", (8, 5))])


def test_e4_e15_rocks_hit_two_squares_beyond_the_pile_for_half_on_a_save_of_14():
    table = rocks(orcs_at=(9, 5))
    assert table.legal == {Order.PASS} | {Order.DIRECTION + table.direction(way) for way in COMPASS}
    table.set_off(WEST, dice=[2, 3, 8, 14, 13])
    assert [unit.hp for unit in table.red.units] == [50 - 13, 60 - 6, 40, 80]
    assert [table.terrain(x, 5) == Terrain.DIFFICULT for x in (5, 6, 7, 8)] == [False, True, True, False]


def test_e15_an_adjacent_orc_releases_them_for_free_once_and_friends_are_hit():
    table = rocks(orcs_at=(8, 6))
    table.set_off(SOUTH, dice=[1, 1, 1, 1])
    assert (table.blue.fighter.hp, table.blue.fighter.targets()) == (47, {table.red.fighter})
    assert not table.blue.fighter.may(Order.SET_OFF)
    assert Phase.TRAP not in dict(questions(table, until_round=3))


def test_e15_from_two_squares_away_it_takes_the_action():
    table = rocks(orcs_at=(10, 5))
    assert table.phase == Phase.UNIT
    table.blue.fighter.give(Order.SET_OFF)
    table.set_off(WEST, dice=[1, 1, 1, 1, 1])
    assert (table.red.fighter.hp, table.actor, table.blue.fighter.may(Order.DASH)) == (47, table.blue.fighter, False)


def test_e15_nobody_else_can_release_them():
    table = rocks(HOME, blue("human", fighter=(9, 5)))
    assert not table.blue.fighter.may(Order.SET_OFF)
    table.skip_to(table.blue_1)
    assert not table.blue_1.fighter.may(Order.SET_OFF)
    assert Phase.TRAP not in dict(questions(table, until_round=3))


def test_e15_attacking_orcs_cannot_release_the_defenders_rocks():
    table = lay_out(red("orc", fighter=(7, 5)), blue("orc", fighter=HOME), works=[("rock_fall", (8, 5))])
    assert table.phase == Phase.UNIT
    assert not table.red.fighter.may(Order.SET_OFF)


def test_e15_fallen_orcs_release_nothing():
    table = rocks(orcs_at=(8, 6))
    table.blue.fighter.hp = 6
    table.skip_to(table.red)
    table.red.fighter.attack(table.blue.fighter, dice=[19, 8, 8])
    assert Phase.TRAP not in dict(questions(table, until_round=3))


def test_e15_no_other_trap_is_set_off_by_an_action():
    table = lay_out(blue("dwarf", fighter=(9, 5)), red(fighter=(0, 5)), works=[("mountain_cap", (8, 5))])
    table.skip_to(table.blue)
    assert not table.blue.fighter.may(Order.SET_OFF)
