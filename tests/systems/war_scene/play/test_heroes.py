import pytest

from tests.tabletop import PLAIN, blue, lay_out, red
from warenv.game.status import Result
from warenv.systems.war_scene.actions import Order
from warenv.systems.war_scene.state import Phase, Place

HIT = [19, 1, 1]
RED_FIRST = [15, 5]
SLAYING_BLOW = [20] + [6] * 8


def face_to_face(*others, rules="", faction="mixed", works=()):
    return lay_out(
        red(faction, commander=True, fighter=(5, 5), archer=(0, 5)),
        *others,
        blue(commander=True, fighter=(6, 5), archer=(11, 5)),
        rules=rules,
        works=works,
    )


def duel(*others, **changes):
    table = face_to_face(*others, **changes)
    table.red.fighter.challenge(table.blue.fighter, dice=HIT + RED_FIRST)
    return table


def speakers(table, until_round):
    """Who is asked, from now until a round begins, with each turn or blow once: "red", "blue commander"..."""
    heard = []
    while table.round < until_round:
        name = table.env.agent_selection.removesuffix("_0")
        if table.phase == Phase.DUEL:
            heard.append(f"{name} commander")
        elif heard[-1:] != [name]:
            heard.append(name)
        table.give(Order.PASS)
    return heard


def test_c13_a_challenge_needs_two_adjacent_units_with_commanders():
    table = lay_out(
        red(commander=True, archer=(5, 5), fighter=(6, 4)),
        blue(commander=True, fighter=(6, 5), archer=(5, 6)),
        blue(commander=True, fighter=(3, 5)),
    )
    challenges = set(range(Order.CHALLENGE, Order.DIRECTION))
    assert table.red.archer.orders() & challenges == {table.red.archer.challenge_order(table.blue.fighter)}
    assert table.red.fighter.orders() & challenges == set()


def test_c13_a_challenge_is_the_hosts_attack_and_a_hit_does_damage_and_opens_the_duel():
    table = face_to_face()
    table.red.fighter.challenge(table.blue.fighter, dice=[11, 2, 2, *RED_FIRST])
    assert (table.rolled, table.blue.fighter.hp) == ([(11, 6, 17)], 42)
    assert table.red.commander.place == table.blue.commander.place == Place.DUELLING
    assert table.red.fighter.targets() == set()


def test_c13_a_challenge_that_misses_opens_nothing():
    table = face_to_face()
    table.red.fighter.challenge(table.blue.fighter, dice=[10])
    assert table.red.commander.place == table.blue.commander.place == Place.HOSTED


def test_c13_an_ordinary_attack_opens_nothing():
    table = face_to_face()
    table.red.fighter.attack(table.blue.fighter, dice=HIT)
    assert table.blue.commander.place == Place.HOSTED


def test_c13_a_challenge_that_destroys_the_host_still_opens_the_duel():
    table = face_to_face()
    table.blue.fighter.hp = 6
    table.red.fighter.challenge(table.blue.fighter, dice=HIT + RED_FIRST)
    assert (table.blue.commander.place, table.piece_at(6, 5)) == (Place.DUELLING, None)


def test_c13_a_challenge_whose_overflow_kills_the_rival_opens_nothing():
    table = face_to_face()
    table.blue.fighter.hp, table.blue.commander.hp = 6, 2
    table.red.fighter.challenge(table.blue.fighter, dice=[19, 2, 2])
    assert (table.red.commander.place, table.blue.commander.place) == (Place.HOSTED, Place.DESTROYED)


def with_seconds():
    table = face_to_face(red(commander=True, fighter=(6, 4)), red(commander=True, fighter=(4, 5)))
    table.red.fighter.challenge(table.blue.fighter)
    assert (table.phase, table.env.agent_selection) == (Phase.PLEDGE, "red_1")
    return table


def places(table):
    return [battalion.commander.place for battalion in table.listed]


@pytest.mark.parametrize(("rolls", "hp"), [([19, 1], 50), ([1, *HIT], 44)], ids=["the ally hits", "the host hits"])
def test_c14_allied_hosts_beside_the_target_roll_without_damage_and_one_hit_brings_all_in(rolls, hp):
    table = with_seconds()
    table.red_1.fighter.give(Order.JOIN, dice=[*rolls, 3, 2, 1])
    assert places(table) == [Place.DUELLING, Place.DUELLING, Place.HOSTED, Place.DUELLING]
    assert table.blue.fighter.hp == hp
    table.skip_to(table.red_1)
    assert table.red_1.fighter.targets() == {table.blue.fighter}


def test_c14_if_all_miss_there_is_no_duel():
    table = with_seconds()
    table.red_1.fighter.give(Order.JOIN, dice=[1, 1])
    assert places(table) == [Place.HOSTED] * 4


def test_c14_an_ally_may_stay_out():
    table = with_seconds()
    table.red_1.fighter.done(dice=HIT + RED_FIRST)
    assert places(table) == [Place.DUELLING, Place.HOSTED, Place.HOSTED, Place.DUELLING]


@pytest.mark.parametrize(("rules", "rounds"), [("", 2), ("options.duel_rounds = 3", 3)])
def test_c15_c16_two_rounds_of_the_duel_follow_each_round_of_the_war(rules, rounds):
    one_round = ["red", "blue"] + ["red commander", "blue commander"] * rounds
    assert speakers(duel(rules=rules), until_round=3) == one_round * 2


def test_c16_by_option_the_war_waits_once_all_of_a_sides_commanders_are_in_the_duel():
    table = duel(rules="options.duel_freezes_war = true")
    assert speakers(table, until_round=2) == ["red"] + ["red commander", "blue commander"] * 10 + ["blue"]


def test_c16_but_not_while_both_sides_have_a_commander_outside_it():
    others = red(commander=True, fighter=(0, 0)), blue(commander=True, fighter=(11, 0))
    table = lay_out(
        red(commander=True, fighter=(5, 5)),
        blue(commander=True, fighter=(6, 5)),
        *others,
        rules="options.duel_freezes_war = true",
    )
    table.red.fighter.challenge(table.blue.fighter, dice=HIT + RED_FIRST)
    assert (
        speakers(table, until_round=2) == ["red", "blue", "red_1", "blue_1"] + ["red commander", "blue commander"] * 2
    )


def test_c17_the_hosts_fight_on_without_the_buff_and_nobody_outside_can_reach_a_duellist():
    table = duel(faction="human")
    archer = table.red.archer
    assert (table.red.fighter.ac, table.blue.fighter.ac) == (16, 16)
    assert archer.targets() == {table.blue.fighter}
    archer.attack(table.blue.fighter, dice=[1])
    assert not archer.may(archer.strike_order(table.blue.commander))
    table.skip_to(table.blue)
    assert table.blue.fighter.aim(table.red.fighter).bonus == 5
    assert table.blue.commander.orders() == set()


def test_c17_a_duellist_takes_no_overflow():
    table = duel()
    table.blue.fighter.hp = 6
    table.red.archer.attack(table.blue.fighter, dice=[19, 6, 6])
    assert (table.blue.fighter.place, table.blue.commander.hp) == (Place.DESTROYED, 52)


def test_c18_duellists_roll_their_own_initiative():
    table = face_to_face()
    table.red.fighter.challenge(table.blue.fighter, dice=[*HIT, 5, 15])
    assert speakers(table, until_round=2)[2:4] == ["blue commander", "red commander"]


def test_c18_a_duellist_can_only_strike_a_rival_and_has_no_cover():
    table = duel(works=[("blockade", (7, 5))])
    table.skip_to_phase(Phase.DUEL)
    assert table.legal == {Order.PASS, table.red.commander.attack_order(table.blue.commander)}
    assert table.red.commander.aim(table.blue.commander) == (5, 18, PLAIN)


def test_c18_a_death_ends_the_duel_and_the_victor_rejoins_his_unit_with_his_wounds():
    table = duel()
    table.red.fighter.move(3, 5)
    table.skip_to_phase(Phase.DUEL)
    table.red.commander.attack(table.blue.commander, dice=[1])
    table.blue.commander.attack(table.red.commander, dice=[13, 1, 1, 1, 1])
    table.red.commander.attack(table.blue.commander, dice=SLAYING_BLOW)
    assert table.blue.commander.place == Place.DESTROYED
    assert (table.red.commander.host, table.red.commander.hp, table.red.fighter.ac) == (table.red.fighter, 42, 17)
    assert (table.phase, table.round, table.result) == (Phase.UNIT, 2, Result.ONGOING)


def test_c18_the_victors_ally_gets_no_further_blow_once_the_duel_is_won():
    table = with_seconds()
    table.red_1.fighter.give(Order.JOIN, dice=[19, 1, 20, 1, 10])
    table.skip_to_phase(Phase.DUEL)
    table.red.commander.attack(table.blue.commander, dice=SLAYING_BLOW)
    assert table.red_1.commander.host == table.red_1.fighter
    assert (table.phase, table.round) == (Phase.UNIT, 2)


def test_c18_the_duel_goes_on_while_each_side_has_somebody_in_it():
    table = with_seconds()
    table.red_1.fighter.give(Order.JOIN, dice=[19, 1, 1, 20, 10])
    table.skip_to_phase(Phase.DUEL)
    assert table.blue.commander.targets() == {table.red.commander, table.red_1.commander}
    table.blue.commander.attack(table.red.commander, dice=SLAYING_BLOW)
    assert (table.phase, table.actor) == (Phase.DUEL, table.red_1.commander)


@pytest.mark.parametrize(("rules", "limit"), [("", 10), ("options.duel_round_limit = 3", 3)])
def test_c18_an_undecided_duel_is_broken_off_at_its_limit(rules, limit):
    table = duel(rules=rules)
    assert speakers(table, until_round=8).count("blue commander") == limit
    assert places(table) == [Place.HOSTED] * 2


def test_c18_a_survivor_whose_unit_is_gone_stands_alone():
    table = duel(rules="options.duel_round_limit = 1")
    table.blue.fighter.hp = 6
    table.red.archer.attack(table.blue.fighter, dice=[19, 6, 6])
    table.skip_to(table.red, round=2)
    assert table.piece_at(6, 5) == table.blue.commander


def test_c18_b20_a_duellist_leaves_with_his_battalion():
    table = lay_out(
        red(commander=True, fighter=(5, 5), archer=(0, 5)), blue(commander=True, fighter=(6, 5)), blue(archer=(11, 5))
    )
    table.red.fighter.challenge(table.blue.fighter, dice=HIT + RED_FIRST)
    table.blue.fighter.hp = 6
    table.red.archer.attack(table.blue.fighter, dice=[19, 6, 6])
    assert (table.blue.commander.place, table.red.commander.place) == (Place.FLED, Place.HOSTED)


@pytest.mark.parametrize(("side", "start", "beside"), [(red, (3, 5), (4, 5)), (blue, (8, 5), (7, 5))])
def test_c19_any_adjacent_commander_may_join_for_his_action_with_no_roll_but_initiative(side, start, beside):
    table = lay_out(
        red(commander=True, fighter=(5, 5)), blue(commander=True, fighter=(6, 5)), side(commander=True, fighter=start)
    )
    late = table.listed[2]
    table.red.fighter.challenge(table.blue.fighter, dice=HIT + RED_FIRST)
    table.skip_to(late)
    assert not late.commander.may(Order.JOIN)
    late.fighter.move(*beside)
    late.commander.give(Order.JOIN, dice=[20])
    assert (table.phase, table.actor) == (Phase.DUEL, late.commander)


def test_c19_a_commander_who_has_acted_cannot_join():
    table = lay_out(
        red(commander=True, fighter=(5, 5)),
        blue(commander=True, fighter=(6, 5)),
        red(commander=True, archer=(4, 5), fighter=(4, 4)),
    )
    table.red.fighter.challenge(table.blue.fighter, dice=HIT + RED_FIRST)
    table.skip_to(table.red_1)
    table.red_1.commander.transfer(table.red_1.fighter)
    assert not table.red_1.commander.may(Order.JOIN)


def test_two_duels_are_kept_apart():
    table = lay_out(
        red(commander=True, fighter=(5, 1)),
        red(commander=True, fighter=(5, 9)),
        blue(commander=True, fighter=(6, 1)),
        blue(commander=True, fighter=(6, 9)),
    )
    table.red.fighter.challenge(table.blue.fighter, dice=[*HIT, 20, 10])
    table.skip_to(table.red_1)
    table.red_1.fighter.challenge(table.blue_1.fighter, dice=HIT + RED_FIRST)
    table.skip_to_phase(Phase.DUEL)
    assert table.red.commander.targets() == {table.blue.commander}
    table.red.commander.attack(table.blue.commander, dice=SLAYING_BLOW)
    assert table.red.commander.place == Place.HOSTED
    assert table.red_1.commander.targets() == {table.blue_1.commander}
