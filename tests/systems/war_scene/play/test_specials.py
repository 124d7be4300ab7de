import pytest

from tests.tabletop import ADVANTAGE, DISADVANTAGE, EAST, PLAIN, SOUTH, around, blue, lay_out, red
from warenv.systems.war_scene.actions import Order
from warenv.systems.war_scene.state import Phase, Place

FAR = (11, 11)

# Drow Expertise


def paralysed(rules=""):
    table = lay_out(
        red("drow", rogues=(3, 5), fighter=(6, 5), archer=(0, 5)),
        blue(fighter=(5, 5), archer=(9, 5)),
        rules=rules,
    )
    table.red.rogues.special(table.blue.fighter, dice=[13])
    return table


def test_d4_the_stun_is_an_attack_at_plus_3_and_60_or_90_feet():
    table = lay_out(red("drow", rogues=(0, 0)), blue(fighter=(2, 0), archer=(3, 0), cavalry=(4, 0)))
    rogues, (fighter, archer, _) = table.red.rogues, table.blue.units
    assert rogues.special_targets(enemies=True) == {fighter, archer}
    assert rogues.aim(action=rogues.special_order(fighter)) == (3, 16, PLAIN)
    assert rogues.aim(action=rogues.special_order(archer)) == (3, 14, DISADVANTAGE)


def test_d4_b3_buffs_help_the_stun_and_an_adjacent_enemy_hampers_it():
    table = lay_out(red("drow", commander=True, rogues=(0, 0)), blue(fighter=(1, 0)))
    assert table.red.rogues.aim(action=table.red.rogues.special_order(table.blue.fighter)) == (4, 16, DISADVANTAGE)


def test_a_stun_that_misses_does_nothing():
    table = lay_out(red("drow", rogues=(0, 0)), blue(fighter=(2, 0)))
    table.red.rogues.special(table.blue.fighter, dice=[12])
    table.skip_to(table.blue)
    assert table.round == 1
    assert table.blue.fighter.moves()


def test_d3_d4_a_paralysed_unit_takes_no_damage_and_loses_exactly_one_turn():
    table = paralysed()
    table.skip_to(table.blue)
    assert (table.blue.fighter.hp, table.blue.fighter.orders()) == (50, set())
    table.skip_to(table.blue, round=2)
    assert table.blue.fighter.targets() == {table.red.fighter}


@pytest.mark.parametrize(("rules", "damage"), [("", [4, 4]), ("options.stun_crits = true", [4, 4, 4, 4])])
def test_d3_attackers_have_advantage_and_automatic_criticals_only_by_option(rules, damage):
    table = paralysed(rules)
    table.red.fighter.attack(table.blue.fighter, dice=[2, 11, *damage])
    assert table.blue.fighter.hp == 50 - sum(damage) - 3


def test_d3_even_with_stun_crits_a_shot_from_afar_is_an_ordinary_hit():
    table = paralysed("options.stun_crits = true")
    table.red.archer.attack(table.blue.fighter, dice=[2, 11, 4, 4])
    assert table.blue.fighter.hp == 39


def test_d4_a_repeat_has_no_advantage():
    table = paralysed()
    table.skip_to(table.red, round=2)
    assert table.red.rogues.aim(action=table.red.rogues.special_order(table.blue.fighter)).edge == PLAIN


def test_d4_stun_immunity_protects_for_one_round():
    table = paralysed("options.stun_immunity = true")
    table.skip_to(table.red, round=2)
    assert table.red.rogues.special_targets(enemies=True) == set()
    table.skip_to(table.red, round=3)
    assert table.red.rogues.special_targets(enemies=True) == {table.blue.fighter}


def test_d5_a_paralysed_unit_has_no_feature_but_its_commander_acts_and_may_leave():
    table = lay_out(
        red("drow", rogues=(3, 5), fighter=(6, 5)), blue("elf", commander=True, fighter=(5, 5), archer=(9, 5))
    )
    table.red.rogues.special(table.blue.fighter, dice=[14])
    table.skip_to(table.blue)
    assert not table.blue.fighter.may(Order.FEATURE)
    assert table.blue.archer.may(Order.FEATURE)
    assert table.blue.commander.targets() == {table.red.fighter}
    assert table.blue.commander.transfers() == {table.blue.archer}


def test_d5_a_paralysed_unit_is_not_rallied():
    table = lay_out(red("drow", rogues=(3, 5)), blue("human", archer=(5, 5), kings_men=(6, 5)))
    table.red.rogues.special(table.blue.archer, dice=[19])
    table.skip_to(table.blue)
    assert table.blue.kings_men.special_targets() == set()


def test_d7_the_priestesses_have_no_special_action():
    table = lay_out(red("drow", priestesses=(0, 0), fighter=(0, 1)), blue(fighter=(1, 0)))
    table.red.fighter.hp = 20
    assert table.red.priestesses.special_targets() == set()


# The rages


def test_d9_a_battlerager_rage_takes_the_action_and_lasts_for_1d4_following_turns():
    table = lay_out(red("dwarf", battleragers=(0, 0)), blue(artillery=(1, 0)))
    ragers, artillery = table.red.battleragers, table.blue.artillery
    ragers.special(dice=[2])
    assert ragers.targets() == set()
    for round_number, damage in [(2, [1, 1, 8]), (3, [1, 1, 8]), (4, [1, 1])]:
        table.skip_to(table.red, round=round_number)
        before = artillery.hp
        ragers.attack(artillery, dice=[10, *damage])
        assert before - artillery.hp == sum(damage) + 4


def test_d9_the_extra_die_doubles_on_a_critical_hit():
    table = lay_out(red("dwarf", battleragers=(0, 0)), blue(artillery=(1, 0)))
    table.red.battleragers.special(dice=[1])
    table.skip_to(table.red, round=2)
    table.red.battleragers.attack(table.blue.artillery, dice=[20, 2, 2, 2, 2, 3, 3])
    assert table.blue.artillery.hp == 80 - 18


@pytest.mark.parametrize(("faction", "name"), [("dwarf", "battleragers"), ("orc", "berserkers")])
def test_d9_a_rage_resists_blows_while_it_lasts_and_can_be_renewed_only_after(faction, name):
    table = lay_out(red(faction, **{name: (0, 0)}), blue(fighter=(1, 0)))
    ragers = table.red.units[0]
    ragers.special(dice=[1])
    table.skip_to(table.blue)
    table.blue.fighter.attack(ragers, dice=[19, 2, 3])
    assert ragers.hp == 26
    table.skip_to(table.red)
    assert ragers.special_targets() == set()
    table.skip_to(table.blue)
    table.blue.fighter.attack(ragers, dice=[19, 2, 3])
    assert ragers.hp == 18
    table.skip_to(table.red)
    assert ragers.special_targets() == {ragers}


def test_d10_a_berserker_rage_doubles_speed_at_once_adds_no_damage_and_spares_allies():
    table = lay_out(red("orc", berserkers=(0, 0), fighter=(4, 1)), blue(archer=(5, 0)))
    berserkers = table.red.berserkers
    berserkers.special(dice=[1])
    berserkers.move(3, 0)
    berserkers.move(4, 0)
    assert berserkers.moves() == set()
    table.skip_to(table.red, round=2)
    berserkers.attack(table.blue.archer, dice=[15, 1, 1])
    assert (table.blue.archer.hp, table.red.fighter.hp) == (55, 50)
    berserkers.move(1, 0)
    assert (0, 0) in berserkers.moves()
    table.skip_to(table.red, round=3)
    assert (4, 0) not in berserkers.moves()


def test_a_battlerager_rage_adds_no_speed():
    table = lay_out(red("dwarf", battleragers=(5, 5)), blue(fighter=FAR))
    table.red.battleragers.special(dice=[4])
    assert table.red.battleragers.moves() == around(5, 5)


# Fey Healing


def test_d15_fey_fighters_heal_themselves_or_an_adjacent_ally_that_is_hurt():
    table = lay_out(
        red("elf", commander=True, fey_fighters=(1, 1), fighter=(0, 0), archer=(3, 1), cavalry=(1, 0)),
        red(fighter=(2, 2)),
        blue(fighter=(1, 2)),
    )
    fey = table.red.fey_fighters
    for piece in (fey, table.red.fighter, table.red.archer, table.red.commander, table.red_1.fighter):
        piece.hp = 20
    assert fey.special_targets() == {fey, table.red.fighter, table.red_1.fighter}
    fey.special(table.red.fighter, dice=[3, 4])
    assert table.red.fighter.hp == 29
    assert fey.targets() == set()


def test_d15_healing_stops_at_full_strength():
    table = lay_out(red("elf", fey_fighters=(1, 1)), blue(fighter=FAR))
    table.red.fey_fighters.hp = 47
    table.red.fey_fighters.special(dice=[4, 4])
    assert table.red.fey_fighters.hp == 50


@pytest.mark.parametrize(("rules", "again"), [("", True), ("units.fey_fighters.special.uses = 2", False)])
def test_d15_healing_is_unlimited_unless_its_uses_are_capped(rules, again):
    table = lay_out(red("elf", fey_fighters=(1, 1)), blue(fighter=FAR), rules=rules)
    fey = table.red.fey_fighters
    fey.hp = 20
    for round_number in (2, 3):
        fey.special(dice=[1, 1])
        table.skip_to(table.red, round=round_number)
    assert fey.may(fey.special_order(fey)) == again


# Rally


def test_d18_a_rally_gives_each_adjacent_ally_an_attack_but_not_the_kings_men():
    table = lay_out(
        red("human", kings_men=(4, 4), fighter=(5, 4), cavalry=(6, 4)),
        red(archer=(3, 4)),
        blue(artillery=(5, 5)),
    )
    artillery = table.blue.artillery
    table.red.kings_men.special()
    assert (table.phase, table.actor) == (Phase.RALLY, table.red.fighter)
    table.red.fighter.attack(artillery, dice=[10, 1, 1])
    assert table.env.agent_selection == "red_1"
    table.red_1.archer.attack(artillery, dice=[10, 2, 2])
    assert artillery.hp == 80 - 5 - 7
    assert (table.phase, table.actor, table.red.kings_men.targets()) == (Phase.UNIT, table.red.kings_men, set())
    assert table.red.fighter.targets() == {artillery}


def test_d18_a_rallied_unit_only_attacks_with_no_charge_special_action_or_feature():
    table = lay_out(red("human", kings_men=(0, 0), cavalry=(1, 0)), red("drow", rogues=(1, 1)), blue(fighter=(2, 2)))
    table.red.kings_men.special()
    assert table.actor == table.red_1.rogues
    assert table.legal == {Order.PASS, table.red_1.rogues.attack_order(table.blue.fighter)}


def test_d18_a_rallied_juicer_does_not_push():
    table = lay_out(red("human", kings_men=(0, 0)), red("dwarf", juicer=(1, 0)), blue(fighter=(2, 0)))
    table.red.kings_men.special()
    table.red_1.juicer.attack(table.blue.fighter, dice=[15, 1, 1])
    assert table.blue.fighter.square == (2, 0)


def test_d18_a_unit_is_rallied_once_a_round():
    table = lay_out(red("human", kings_men=(0, 0), archer=(1, 0)), red("human", kings_men=(2, 0)), blue(fighter=(6, 0)))
    table.red.kings_men.special()
    table.red.archer.attack(table.blue.fighter, dice=[1])
    table.skip_to(table.red_1)
    assert table.red_1.kings_men.special_targets() == set()
    table.skip_to(table.red_1, round=2)
    assert table.red_1.kings_men.special_targets() == {table.red_1.kings_men}


# Teleport


def test_d20_a_teleport_reaches_any_free_square_within_16():
    table = lay_out(red("human", wizards=(0, 0)), blue(fighter=(9, 0)), rows=["...#" + "." * 16])
    table.red.wizards.special()
    assert table.choices() == {(x, 0) for x in range(1, 17) if x not in (3, 9)}


def test_d20_wizards_alone_roll_plus_5_against_13_and_keep_their_move():
    table = lay_out(red("human", wizards=(0, 0)), blue(fighter=FAR))
    table.red.wizards.teleport((8, 3), dice=[8])
    assert (table.rolled, table.red.wizards.square) == ([(8, 5, 13)], (8, 3))
    assert table.red.wizards.moves() == around(8, 3, 2)
    assert table.red.wizards.targets() == set()


def test_d20_b9_b10_the_dc_counts_the_summed_current_hp_of_those_who_go():
    table = lay_out(red("human", wizards=(0, 0), artillery=(1, 1), fighter=(2, 0)), blue(fighter=FAR))
    wizards, artillery = table.red.wizards, table.red.artillery
    wizards.hp, artillery.hp = 25, 76
    assert wizards.special_targets() == {wizards, artillery}
    wizards.teleport((8, 3), passenger=artillery, beside=SOUTH, dice=[15])
    assert (table.rolled, wizards.square, artillery.square) == ([(15, 5, 20)], (8, 3), (8, 4))


def test_d20_a_passenger_needs_a_free_square_beside_the_wizards():
    table = lay_out(red("human", wizards=(0, 0), fighter=(1, 0)), blue(fighter=(7, 0)), rows=["..#.#..."])
    table.red.wizards.special(table.red.fighter)
    assert table.choices() == {(5, 0), (6, 0)}


def test_d20_b6_on_a_failure_nobody_moves_and_one_roll_of_force_damage_hits_both():
    table = lay_out(red("orc", berserkers=(1, 0)), red("human", wizards=(0, 0)), blue(fighter=FAR))
    wizards, berserkers = table.red_1.wizards, table.red.berserkers
    berserkers.special(dice=[4])
    table.skip_to(table.red_1)
    wizards.teleport((8, 3), passenger=berserkers, beside=EAST, dice=[10, 3, 4])
    assert (wizards.square, wizards.hp, berserkers.square, berserkers.hp) == ((0, 0), 23, (1, 0), 23)


def test_d20_traps_spring_where_they_land():
    works = [("spikes", (8, 3)), ("pitfall", (9, 3))]
    table = lay_out(red("human", wizards=(0, 5), fighter=(1, 5)), blue(fighter=(11, 5)), works=works)
    table.red.wizards.teleport((8, 3), passenger=table.red.fighter, beside=EAST, dice=[19, 1, 1, 1, 1, 2, 2])
    assert (table.red.wizards.hp, table.red.fighter.hp) == (26, 44)


def test_a_commander_is_teleported_with_his_host():
    table = lay_out(red("human", commander=True, wizards=(0, 0)), blue(fighter=FAR))
    table.red.wizards.teleport((8, 3), dice=[8])
    assert (table.red.commander.square, table.red.commander.place) == ((8, 3), Place.HOSTED)


# Blessing of Gruumsh


def test_d23_a_blessing_is_for_another_unit_within_two_squares():
    table = lay_out(red("orc", shamans=(0, 0), fighter=(2, 2), archer=(3, 0)), red(fighter=(0, 1)), blue(fighter=FAR))
    assert table.red.shamans.special_targets() == {table.red.fighter, table.red_1.fighter}


def test_a13_a_blessing_adds_2_to_ac_attack_and_damage_for_1d4_rounds():
    table = lay_out(red("orc", shamans=(0, 0), fighter=(2, 0)), blue(archer=(3, 0)))
    fighter = table.red.fighter
    table.red.shamans.special(fighter, dice=[2])
    fighter.attack(table.blue.archer, dice=[7, 1, 1])
    assert (table.rolled, table.blue.archer.hp) == ([(7, 7, 14)], 53)
    table.skip_to(table.blue, round=2)
    assert table.blue.archer.aim(fighter).ac == 18
    table.skip_to(table.red, round=3)
    assert (fighter.ac, fighter.aim(table.blue.archer).bonus) == (16, 5)


@pytest.mark.parametrize("rounds", [(3, 1), (1, 3)])
def test_d23_two_blessings_do_not_stack_and_the_longer_stands(rounds):
    table = lay_out(red("orc", shamans=(0, 0), fighter=(1, 0)), red("orc", shamans=(2, 0)), blue(archer=FAR))
    table.red.shamans.special(table.red.fighter, dice=[rounds[0]])
    table.skip_to(table.red_1)
    table.red_1.shamans.special(table.red.fighter, dice=[rounds[1]])
    assert table.red.fighter.ac == 18
    table.skip_to(table.blue, round=3)
    assert table.red.fighter.ac == 18
    table.skip_to(table.blue, round=4)
    assert table.red.fighter.ac == 16


def test_a13_an_effect_counts_its_sources_turns_even_after_the_source_has_fallen():
    table = lay_out(red(fighter=(0, 0)), red("orc", shamans=(2, 0)), blue(fighter=(3, 0)))
    table.skip_to(table.red_1)
    table.red_1.shamans.special(table.red.fighter, dice=[2])
    table.skip_to(table.blue)
    table.blue.fighter.attack(table.red_1.shamans, dice=[20, 8, 8, 8, 8])
    table.skip_to(table.red, round=3)
    assert (table.red_1.shamans.place, table.red.fighter.ac) == (Place.DESTROYED, 18)
    table.skip_to(table.blue, round=3)
    assert table.red.fighter.ac == 16


def test_d24_bonuses_of_different_kinds_add_up():
    table = lay_out(
        blue("orc", shamans=(10, 5)),
        blue("dwarf", commander={"war_background": True}, fighter=(9, 5)),
        red(archer=(3, 5)),
        works=[("blockade", (8, 5))],
    )
    fighter = table.blue_1.fighter
    table.blue.shamans.special(fighter, dice=[1])
    table.skip_to(table.blue_1)
    fighter.feature()
    assert fighter.aim(table.piece_at(8, 5)).bonus == 5 + 5
    table.skip_to(table.red)
    assert table.red.archer.aim(fighter) == (7, 16 + 7, PLAIN)


def test_c1_a_commanders_stun_works_like_that_of_the_rogues():
    mage = {"special": {"effect": "stun", "bonus": 6, "range": 60}}
    table = lay_out(red(commander=mage, archer=(0, 0)), blue(fighter=(2, 0), archer=FAR))
    table.red.commander.special(table.blue.fighter, dice=[10])
    assert table.red.archer.aim(table.blue.fighter).edge == ADVANTAGE
