import pytest

from tests.tabletop import ADVANTAGE, DISADVANTAGE, PLAIN, SOUTH, blue, lay_out, red
from warenv.systems.war_scene.actions import Order
from warenv.systems.war_scene.state import Place

FAR = (11, 11)


def elves(count, rules=""):
    units = {f"fighter{number}": (0, number) for number in range(count)}
    return lay_out(red("elf", **units), blue(fighter=(1, 0)), rules=rules)


def use_every_feature(battalion):
    used = 0
    for unit in battalion.units:
        while unit.may(Order.FEATURE):
            unit.feature()
            used += 1
    return used


@pytest.mark.parametrize(
    ("rules", "count", "uses"),
    [("", 1, 1), ("", 5, 1), ("", 6, 2), ("", 10, 2), ("", 11, 3), ("options.units_per_feature = 2", 5, 3)],
)
def test_b23_a_feature_has_one_use_a_round_for_each_five_units_begun(rules, count, uses):
    table = elves(count, rules)
    assert use_every_feature(table.red) == uses
    table.skip_to(table.red, round=2)
    assert use_every_feature(table.red) == uses


def test_b23_a_unit_has_only_one_of_the_uses():
    table = elves(6)
    table.red.fighter0.feature()
    assert not table.red.fighter0.may(Order.FEATURE)
    assert table.red.fighter1.may(Order.FEATURE)


def test_b23_losses_do_not_cost_uses():
    table = elves(6)
    table.red.fighter0.hp = 6
    table.skip_to(table.blue)
    table.blue.fighter.attack(table.red.fighter0, dice=[19, 8, 8])
    table.skip_to(table.red)
    assert use_every_feature(table.red) == 2


@pytest.mark.parametrize(("faction", "dice"), [("drow", [1]), ("dwarf", []), ("elf", []), ("orc", [1])])
def test_b24_a_feature_leaves_the_unit_its_action(faction, dice):
    table = lay_out(red(faction, fighter=(0, 0), archer=(0, 1)), blue(fighter=(1, 0)))
    table.red.fighter.feature(dice)
    assert table.red.fighter.targets() == {table.blue.fighter}


def test_b24_a_special_action_leaves_the_unit_its_feature():
    table = lay_out(red("orc", berserkers=(0, 0)), blue(fighter=(1, 0)))
    table.red.berserkers.special(dice=[1])
    assert table.red.berserkers.may(Order.FEATURE)


# Hidden in Plain Sight


@pytest.mark.parametrize(("hp", "dc"), [(50, 15), (39, 13), (9, 10)])
@pytest.mark.parametrize("hides", [True, False])
def test_b9_d2_hiding_is_one_bare_roll_against_10_plus_1_for_every_10_warriors_left(hp, dc, hides):
    table = lay_out(red("drow", commander=True, fighter=(0, 0), artillery=(0, 11)), blue(fighter=(1, 0)))
    table.red.fighter.hp = hp
    table.red.fighter.feature(dice=[dc - 1 + hides])
    assert table.rolled == [(dc - 1 + hides, 0, dc)]
    assert not table.red.fighter.may(Order.FEATURE)
    table.skip_to(table.blue)
    assert table.blue.fighter.targets() == (set() if hides else {table.red.fighter})


def test_heavy_artillery_cannot_hide():
    table = lay_out(red("drow", artillery=(0, 0), cavalry=(0, 1)), blue(fighter=FAR))
    assert [unit.may(Order.FEATURE) for unit in table.red.units] == [False, True]


def test_d1_d2_an_attack_from_hiding_has_no_advantage_and_reveals_the_unit():
    table = lay_out(red("drow", fighter=(0, 0)), blue(fighter=(1, 0)))
    table.red.fighter.feature(dice=[20])
    table.red.fighter.attack(table.blue.fighter, dice=[1])
    table.skip_to(table.blue)
    assert table.blue.fighter.targets() == {table.red.fighter}


@pytest.mark.parametrize("allowed", [False, True])
@pytest.mark.parametrize("deed", ["attack", "special"])
def test_d1_hiding_after_an_attack_or_a_stun_needs_the_option(allowed, deed):
    rules = "options.hide_after_attack = true" if allowed else ""
    table = lay_out(red("drow", rogues=(0, 0)), blue(fighter=(1, 0)), rules=rules)
    getattr(table.red.rogues, deed)(table.blue.fighter, dice=[1] if deed == "attack" else [1, 1])
    assert table.red.rogues.may(Order.FEATURE) == allowed


def test_d2_a_hidden_unit_may_move_still_blocks_and_is_hidden_until_its_next_turn():
    table = lay_out(red("drow", fighter=(0, 0)), blue(archer=(2, 0)), size=(6, 1))
    table.red.fighter.feature(dice=[20])
    table.red.fighter.move(1, 0)
    table.skip_to(table.blue)
    assert (table.blue.archer.targets(), table.blue.archer.moves()) == (set(), {(3, 0), (4, 0)})
    table.skip_to(table.blue, round=2)
    assert table.blue.archer.targets() == {table.red.fighter}


def test_d1_an_attack_by_its_commander_reveals_a_hidden_unit():
    table = lay_out(red("drow", commander=True, fighter=(0, 0)), blue(fighter=(1, 0)))
    table.red.fighter.feature(dice=[20])
    table.red.commander.attack(table.blue.fighter, dice=[1])
    table.skip_to(table.blue)
    assert table.blue.fighter.targets() == {table.red.fighter}


def test_d2_traps_hit_a_hidden_unit():
    table = lay_out(red("drow", fighter=(5, 5)), blue(fighter=(11, 5)), works=[("spikes", (6, 5))])
    table.red.fighter.feature(dice=[20])
    table.red.fighter.move(6, 5, dice=[1, 1, 1])
    assert table.red.fighter.hp == 46


def test_d2_no_roar_strike_stun_or_challenge_finds_a_hidden_unit():
    table = lay_out(
        red("drow", commander=True, fighter=(5, 5), archer=(3, 5)),
        blue("orc", commander=True, fighter=(6, 5)),
        blue("human", fighter=(4, 5)),
        blue("drow", rogues=(7, 5)),
    )
    orcs, humans = table.blue.fighter, table.blue_1.fighter
    table.red.fighter.feature(dice=[20])
    table.skip_to(table.blue)
    assert not orcs.may(Order.FEATURE)
    assert not orcs.may(orcs.challenge_order(table.red.fighter))
    table.skip_to(table.blue_1)
    humans.attack(table.red.archer, dice=[1])
    assert not humans.may(humans.strike_order(table.red.commander))
    table.skip_to(table.blue_2)
    assert table.blue_2.rogues.special_targets(enemies=True) == set()


# Kin before Kind


def test_kin_before_kind_needs_an_adjacent_ally():
    table = lay_out(red("dwarf", fighter=(0, 0), archer=(2, 0)), blue(fighter=(0, 1)))
    assert not table.red.fighter.may(Order.FEATURE)
    table.red.fighter.move(1, 0)
    assert table.red.fighter.may(Order.FEATURE)


def test_d8_the_unit_and_its_adjacent_allies_gain_1_until_its_next_turn_even_if_they_part():
    table = lay_out(
        red("dwarf", fighter=(1, 1), fighter2=(2, 1), fighter3=(3, 1)), red(fighter=(0, 0)), blue(fighter=(1, 2))
    )
    everyone = [*table.red.units, table.red_1.fighter, table.blue.fighter]
    table.red.fighter.feature()
    table.red.fighter2.move(2, 3)
    table.red.fighter2.attack(table.blue.fighter, dice=[10, 1, 1])
    assert (table.rolled, table.blue.fighter.hp) == ([(10, 6, 16)], 44)
    table.skip_to(table.blue)
    assert [unit.ac for unit in everyone] == [17, 17, 16, 17, 16]
    table.skip_to(table.red)
    assert [unit.ac for unit in everyone] == [16] * 5


def test_d8_kin_before_kind_does_not_stack():
    table = lay_out(red("dwarf", fighter=(0, 0)), red("dwarf", fighter=(1, 0)), blue(fighter=FAR))
    table.red.fighter.feature()
    table.skip_to(table.red_1)
    table.red_1.fighter.feature()
    assert table.red.fighter.ac == 17


# Fey War Tactics


def test_d14_fey_war_tactics_serve_all_of_one_units_attacks_until_its_next_turn():
    table = lay_out(red("elf", archer=(0, 0), archer2=(0, 3)), red("human", kings_men=(0, 1)), blue(fighter=(5, 0)))
    archer, fighter = table.red.archer, table.blue.fighter
    archer.feature()
    assert [unit.aim(fighter).edge for unit in table.red.units] == [ADVANTAGE, PLAIN]
    archer.attack(fighter, dice=[1, 1])
    table.skip_to(table.red_1)
    table.red_1.kings_men.special()
    assert archer.aim(fighter).edge == ADVANTAGE
    table.skip_to(table.red)
    assert archer.aim(fighter).edge == PLAIN


# King is Key


def test_c8_d17_after_an_attack_humans_may_strike_a_commander_inside_his_unit():
    table = lay_out(red("human", archer=(0, 0), archer2=(0, 1)), blue(commander=True, fighter=(5, 0), archer=(3, 0)))
    archer, commander = table.red.archer, table.blue.commander
    assert not archer.may(archer.strike_order(commander))
    archer.attack(table.blue.archer, dice=[1])
    archer.strike(commander, dice=[11, 3, 3])
    assert (table.rolled, commander.hp, table.blue.fighter.hp) == ([(11, 7, 18)], 43, 50)
    table.red.archer2.attack(table.blue.archer, dice=[1])
    assert not table.red.archer2.may(archer.strike_order(commander))


@pytest.mark.parametrize(
    ("unit", "x", "reaches"),
    [("fighter", 1, True), ("fighter", 2, False), ("cavalry", 2, False), ("archer", 10, True), ("archer", 11, False)],
)
def test_d17_the_strike_has_the_range_of_the_units_weapon(unit, x, reaches):
    table = lay_out(red("human", **{unit: (0, 0)}), blue(commander=True, fighter=(x, 0), archer=(0, 1)))
    striker = table.red.units[0]
    striker.attack(table.blue.archer, dice=[1, 1] if unit == "archer" else [1])
    assert striker.may(striker.strike_order(table.blue.commander)) == reaches


def test_d17_a_strike_at_long_range_has_disadvantage():
    table = lay_out(red("human", archer=(0, 0)), blue(commander=True, fighter=(7, 0), archer=(3, 0)))
    table.red.archer.attack(table.blue.archer, dice=[1])
    assert table.red.archer.aim(action=table.red.archer.strike_order(table.blue.commander)).edge == DISADVANTAGE


def test_d17_damage_past_the_commanders_hp_does_not_spill_onto_his_host():
    table = lay_out(red("human", fighter=(0, 0)), blue(commander={"hp": 3}, fighter=(1, 0)))
    table.red.fighter.attack(table.blue.fighter, dice=[1])
    table.red.fighter.strike(table.blue.commander, dice=[19, 8, 8])
    assert (table.blue.commander.place, table.blue.fighter.hp) == (Place.DESTROYED, 50)


# Battle Roar


def test_d21_b9_a_roar_is_one_roll_plus_a_tenth_of_current_hp_against_each_adjacent_enemys_ac():
    table = lay_out(
        red("orc", commander=True, fighter=(5, 5)),
        blue(commander=True, fighter=(6, 5), fighter2=(5, 6), archer=(7, 5)),
    )
    table.red.fighter.hp = 49
    table.red.fighter.feature(dice=[12])
    assert sorted(table.rolled) == [(12, 4, 16), (12, 4, 17)]
    table.skip_to(table.blue)
    assert [bool(unit.moves()) for unit in table.blue.units] == [True, False, True]


@pytest.mark.parametrize(("ac", "face", "afraid"), [(26, 20, False), (6, 1, True)])
def test_d21_a_roar_has_no_automatic_results(ac, face, afraid):
    table = lay_out(red("orc", fighter=(5, 5)), blue(archer=(6, 5)), rules=f"units.archer.ac = {ac}")
    table.red.fighter.feature(dice=[face])
    table.skip_to(table.blue)
    assert (not table.blue.archer.moves()) == afraid


def test_b10_artillery_roars_by_its_hp():
    table = lay_out(red("orc", artillery=(5, 5)), blue(fighter=(6, 5)))
    assert table.red.artillery.aim(action=Order.FEATURE) == (8, 16, PLAIN)


def test_d22_the_frightened_are_rooted_and_hampered_against_the_roarers_until_the_orcs_next_turn():
    table = lay_out(red("orc", fighter=(5, 5), fighter2=(6, 4), archer=(8, 5)), blue(cavalry=(6, 5)))
    cavalry, (roarers, others, archer) = table.blue.cavalry, table.red.units
    roarers.feature(dice=[19])
    table.skip_to(table.blue)
    assert (cavalry.moves(), cavalry.may(Order.DASH), cavalry.targets()) == (set(), False, {roarers, others})
    assert (cavalry.aim(roarers).edge, cavalry.aim(others).edge) == (DISADVANTAGE, PLAIN)
    table.skip_to(table.blue, round=2)
    assert (cavalry.aim(roarers).edge, archer in cavalry.targets()) == (PLAIN, True)


def test_d22_a_rooted_unit_can_still_teleport_and_be_teleported():
    table = lay_out(red("orc", fighter=(5, 5)), blue("human", wizards=(6, 5), archer=(6, 6)))
    table.red.fighter.feature(dice=[19])
    table.skip_to(table.blue)
    table.blue.wizards.teleport((0, 0), passenger=table.blue.archer, beside=SOUTH, dice=[20])
    assert (table.blue.wizards.square, table.blue.archer.square) == ((0, 0), (0, 1))
    assert table.blue.wizards.moves() == set()


def test_d22_a_rooted_unit_can_still_be_pushed():
    table = lay_out(red("orc", fighter=(6, 4)), red("dwarf", juicer=(5, 5)), blue(fighter=(6, 5)))
    table.red.fighter.feature(dice=[19])
    table.skip_to(table.red_1)
    table.red_1.juicer.attack(table.blue.fighter, dice=[15, 1, 1])
    assert table.blue.fighter.square == (7, 5)


def test_d22_a_rooted_juicer_attacks_without_pushing():
    table = lay_out(red("orc", fighter=(5, 5)), blue("dwarf", juicer=(6, 5)))
    table.red.fighter.feature(dice=[19])
    table.skip_to(table.blue)
    table.blue.juicer.attack(table.red.fighter, dice=[15, 15, 1, 1])
    assert (table.red.fighter.hp, table.red.fighter.square, table.blue.juicer.square) == (43, (5, 5), (6, 5))
