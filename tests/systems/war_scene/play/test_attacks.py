import pytest

from tests.tabletop import ADVANTAGE, DISADVANTAGE, PLAIN, blue, lay_out, red
from warenv.systems.war_scene.actions import Order
from warenv.systems.war_scene.state import Place

FAR = (11, 11)


@pytest.mark.parametrize(("dice", "hp"), [([10], 50), ([11, 2, 5], 40)])
def test_b1_an_attack_hits_when_it_meets_the_ac(dice, hp):
    table = lay_out(red(fighter=(0, 0)), blue(fighter=(1, 0)))
    table.red.fighter.attack(table.blue.fighter, dice)
    assert table.blue.fighter.hp == hp


def test_b1_a_20_always_hits_and_doubles_the_dice_but_not_the_bonus():
    table = lay_out(red(fighter=(0, 0)), blue(archer=(1, 0)), rules="units.archer.ac = 40")
    table.red.fighter.attack(table.blue.archer, dice=[20, 1, 2, 3, 4])
    assert table.blue.archer.hp == 60 - 13


def test_b1_a_1_always_misses():
    table = lay_out(red(fighter=(0, 0)), blue(archer=(1, 0)), rules="units.archer.ac = 2")
    table.red.fighter.attack(table.blue.archer, dice=[1])
    assert table.blue.archer.hp == 60


def test_each_unit_has_one_action_and_rolls_for_itself():
    table = lay_out(red(fighter=(0, 0), fighter2=(0, 1)), blue(archer=(1, 0)))
    table.red.fighter.attack(table.blue.archer, dice=[15, 1, 1])
    assert table.red.fighter.targets() == set()
    assert not table.red.fighter.may(Order.DASH)
    table.red.fighter2.attack(table.blue.archer, dice=[15, 2, 2])
    assert table.blue.archer.hp == 60 - 5 - 7


def test_a4_close_combat_reaches_the_eight_neighbours_alike():
    table = lay_out(red(fighter=(5, 5)), blue(fighter=(6, 5), fighter2=(4, 4), fighter3=(7, 5)))
    assert table.red.fighter.targets() == {table.blue.fighter, table.blue.fighter2}
    assert table.red.fighter.aim(table.blue.fighter) == table.red.fighter.aim(table.blue.fighter2) == (5, 16, PLAIN)


def test_a4_there_is_no_flanking():
    table = lay_out(red(fighter=(4, 5), fighter2=(6, 5)), blue(fighter=(5, 5)))
    assert table.red.fighter.aim(table.blue.fighter) == (5, 16, PLAIN)


@pytest.mark.parametrize(
    ("faction", "unit", "normal", "long"),
    [
        ("mixed", "archer", 6, 10),
        ("mixed", "artillery", 10, 20),
        ("drow", "priestesses", 4, 6),
        ("elf", "pegasus_riders", 6, 10),
        ("human", "wizards", 6, 10),
        ("orc", "shamans", 4, 6),
    ],
)
def test_a1_b2_d6_long_range_gives_disadvantage_and_beyond_it_there_is_no_attack(faction, unit, normal, long):
    marks = blue(fighter=(normal, 1), fighter2=(normal + 1, 0), fighter3=(long, 1), fighter4=(long + 1, 0))
    table = lay_out(red(faction, **{unit: (0, 0)}), marks, size=(22, 2))
    shooter, in_range = table.red.units[0], table.blue.units[:3]
    assert shooter.targets() == set(in_range)
    assert [shooter.aim(mark).edge for mark in in_range] == [PLAIN, DISADVANTAGE, DISADVANTAGE]


def test_b3_an_adjacent_enemy_hampers_every_shot():
    table = lay_out(red(archer=(0, 0)), blue(fighter=(1, 1), archer=(4, 0)))
    assert table.red.archer.aim(table.blue.fighter).edge == DISADVANTAGE
    assert table.red.archer.aim(table.blue.archer).edge == DISADVANTAGE


def test_b3_a_paralysed_enemy_hampers_nobody():
    table = lay_out(red("drow", rogues=(3, 1), archer=(0, 0)), blue(fighter=(1, 1), archer=(6, 0)))
    table.red.rogues.special(table.blue.fighter, dice=[19])
    assert table.red.archer.aim(table.blue.archer).edge == PLAIN


def test_b4_nothing_blocks_a_shot_and_a_miss_hurts_nobody():
    table = lay_out(red(archer=(0, 0), fighter=(3, 0)), blue(fighter=(4, 0), archer=(5, 0)), rows=["..#..."])
    assert table.red.archer.aim(table.blue.archer) == (7, 14, PLAIN)
    table.red.archer.attack(table.blue.fighter, dice=[1])
    assert table.red.fighter.hp == 50


def test_b4_artillery_has_no_minimum_range():
    table = lay_out(red(artillery=(0, 0)), blue(fighter=(1, 0)))
    assert table.red.artillery.targets() == {table.blue.fighter}


def test_b5_two_disadvantages_are_one():
    table = lay_out(red(archer=(0, 0)), blue(fighter=(1, 0), archer=(9, 0)))
    table.red.archer.attack(table.blue.archer, dice=[19, 7, 1, 1])
    assert table.rolled == [(7, 7, 14)]


def test_b5_one_advantage_cancels_two_disadvantages():
    table = lay_out(red("elf", archer=(0, 0)), blue(fighter=(1, 0), archer=(9, 0)))
    table.red.archer.feature()
    assert table.red.archer.aim(table.blue.archer).edge == PLAIN


def test_b5_two_advantages_are_one_and_one_disadvantage_cancels_both():
    table = lay_out(red("drow", rogues=(9, 0)), red("elf", archer=(0, 0)), blue(fighter=(7, 0)))
    archer = table.red_1.archer
    table.red.rogues.special(table.blue.fighter, dice=[19])
    table.skip_to(table.red_1)
    archer.feature()
    assert archer.aim(table.blue.fighter).edge == PLAIN
    archer.move(1, 0)
    assert archer.aim(table.blue.fighter).edge == ADVANTAGE


@pytest.mark.parametrize(("rules", "damage"), [("", 13), ("options.damage_decay = true", 3)])
def test_b8_losses_weaken_a_unit_only_with_damage_decay(rules, damage):
    table = lay_out(red(fighter=(0, 0)), blue(archer=(1, 0)), rules=rules)
    table.red.fighter.hp = 10
    table.red.fighter.attack(table.blue.archer, dice=[15, 5, 5])
    assert table.blue.archer.hp == 60 - damage


def test_b13_the_juicer_fights_only_in_close_combat():
    table = lay_out(red("dwarf", juicer=(0, 0)), blue(fighter=(1, 0), archer=(2, 2)))
    assert table.red.juicer.targets() == {table.blue.fighter}


@pytest.mark.parametrize(("start", "back"), [((4, 3), (5, 3)), ((4, 4), (5, 5)), ((3, 2), (3, 1))])
def test_d12_a_juicer_that_hits_pushes_its_target_straight_back_and_follows(start, back):
    table = lay_out(red("dwarf", juicer=(3, 3)), blue(fighter=start))
    table.red.juicer.attack(table.blue.fighter, dice=[15, 1, 1])
    assert (table.red.juicer.square, table.blue.fighter.square) == (start, back)
    assert table.blue.fighter.hp == 43


@pytest.mark.parametrize(
    ("row", "behind", "dice"),
    [(".....", (4, 0), [1]), (".....", (2, 0), [15, 1, 1]), ("..#..", (4, 0), [15, 1, 1])],
    ids=["a miss", "a unit behind", "a wall behind"],
)
def test_d12_otherwise_nobody_moves(row, behind, dice):
    table = lay_out(red("dwarf", juicer=(0, 0)), blue(fighter=(1, 0), archer=behind), rows=[row])
    table.red.juicer.attack(table.blue.fighter, dice)
    assert (table.red.juicer.square, table.blue.fighter.square) == ((0, 0), (1, 0))


def test_d12_a_pushed_unit_springs_traps():
    table = lay_out(red("dwarf", juicer=(5, 5)), blue(fighter=(6, 5)), works=[("spikes", (7, 5))])
    table.red.juicer.attack(table.blue.fighter, dice=[15, 1, 1, 2, 3, 3])
    assert table.blue.fighter.hp == 50 - 7 - 8


def test_d11_d12_following_a_push_keeps_the_juicer_rolling():
    table = lay_out(red("dwarf", juicer=(3, 3)), blue(fighter=(4, 3)))
    table.red.juicer.attack(table.blue.fighter, dice=[15, 1, 1])
    table.skip_to(table.red, round=2)
    assert (2, 3) in table.red.juicer.moves()


@pytest.mark.parametrize("dice", [[1], [15, 1, 1]], ids=["miss", "hit"])
def test_d13_cavalry_gain_a_square_just_before_their_attack(dice):
    table = lay_out(red(cavalry=(0, 0), archer=(0, 9)), blue(fighter=(5, 0), archer=(6, 0)))
    cavalry = table.red.cavalry
    cavalry.move(3, 0)
    assert cavalry.targets() == {table.blue.fighter}
    cavalry.attack(table.blue.fighter, dice)
    assert cavalry.square == (4, 0)
    assert cavalry.moves() == set()


@pytest.mark.parametrize("dice", [[1], [15, 1, 1]], ids=["miss", "hit"])
def test_d13_or_just_after_it(dice):
    table = lay_out(red(cavalry=(0, 0), archer=(0, 9)), blue(fighter=(4, 0)))
    cavalry = table.red.cavalry
    cavalry.move(3, 0)
    assert cavalry.moves() == set()
    cavalry.attack(table.blue.fighter, dice)
    assert cavalry.moves() == {(2, 0), (2, 1), (3, 1), (4, 1)}
    cavalry.move(2, 0)
    assert cavalry.orders() == set()


def test_d13_the_extra_square_adds_to_movement_left():
    table = lay_out(red(cavalry=(5, 0), archer=(0, 9)), blue(fighter=(6, 0)))
    table.red.cavalry.attack(table.blue.fighter, dice=[1])
    table.red.cavalry.move(2, 0)
    table.red.cavalry.move(1, 0)
    assert table.red.cavalry.moves() == set()


def test_d13_a6_a_charge_is_part_of_the_attack_and_does_not_split_the_move():
    table = lay_out(red(cavalry=(4, 0), archer=(0, 9)), blue(fighter=(6, 0)), rules="options.split_moves = false")
    table.red.cavalry.attack(table.blue.fighter, dice=[1])
    assert (2, 0) in table.red.cavalry.moves()


def test_d13_a_charge_needs_a_free_square():
    table = lay_out(red(cavalry=(0, 0), archer=(1, 0)), blue(fighter=(2, 0)), size=(4, 1))
    assert table.red.cavalry.targets() == set()


def test_d13_a_charge_that_ends_in_a_trap_makes_no_attack():
    table = lay_out(red(cavalry=(5, 5), archer=(0, 0)), blue(fighter=(7, 5)), works=[("spikes", (6, 5))])
    table.red.cavalry.hp = 8
    table.red.cavalry.attack(table.blue.fighter, dice=[1, 6, 6])
    assert (table.red.cavalry.place, table.blue.fighter.hp) == (Place.DESTROYED, 50)


@pytest.mark.parametrize(("square", "damage"), [((1, 0), 4 + 3), ((3, 0), 4 + 2)], ids=["lance", "bow"])
def test_d16_pegasus_riders_use_one_of_their_two_attacks(square, damage):
    table = lay_out(red("elf", pegasus_riders=(0, 0)), blue(archer=square))
    table.red.pegasus_riders.attack(table.blue.archer, dice=[15, 2, 2])
    assert table.blue.archer.hp == 60 - damage
    assert table.red.pegasus_riders.targets() == set()


def test_d19_the_wizards_attack_is_their_action():
    table = lay_out(red("human", wizards=(0, 0)), blue(archer=(3, 0)))
    assert table.red.wizards.special_targets() == {table.red.wizards}
    table.red.wizards.attack(table.blue.archer, dice=[1])
    assert table.red.wizards.special_targets() == set()
