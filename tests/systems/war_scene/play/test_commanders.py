import pytest

from tests.tabletop import PLAIN, around, blue, lay_out, red
from warenv.systems.war_scene.actions import Order
from warenv.systems.war_scene.state import Place

FAR = (11, 11)


def test_c1_the_default_commander():
    table = lay_out(red(commander=True, fighter=(0, 0)), blue(archer=(1, 0)))
    commander = table.red.commander
    assert (commander.hp, commander.ac, commander.host) == (52, 18, table.red.fighter)
    assert commander.aim(table.blue.archer) == (5, 14, PLAIN)
    commander.attack(table.blue.archer, dice=[9, 1, 2, 3, 4])
    assert table.blue.archer.hp == 60 - 16


def test_c1_a_commander_may_have_his_own_stats_and_any_special_action():
    cleric = {"hp": 27, "ac": 13, "special": {"effect": "heal", "healing": "1d8+3"}}
    table = lay_out(red(commander=cleric, fighter=(0, 0)), blue(archer=FAR))
    table.red.fighter.hp = 20
    table.red.commander.special(table.red.fighter, dice=[5])
    assert (table.red.commander.hp, table.red.commander.ac, table.red.fighter.hp) == (27, 13, 28)


@pytest.mark.parametrize(("commander", "buff"), [(True, 1), ({"war_background": True}, 2)])
@pytest.mark.parametrize("sides", [(red, blue), (blue, red)])
def test_c2_the_host_alone_gains_the_buff_to_ac_attack_and_damage(commander, buff, sides):
    table = lay_out(sides[0](commander=commander, fighter=(0, 0), fighter2=(0, 1)), sides[1](archer=(1, 0)))
    ours, archer = table.listed[0], table.listed[1].archer
    assert (ours.fighter.ac, ours.fighter2.ac) == (16 + buff, 16)
    assert (ours.fighter.aim(archer).bonus, ours.fighter2.aim(archer).bonus) == (5 + buff, 5)
    ours.fighter.attack(archer, dice=[20, 1, 1, 1, 1])
    assert archer.hp == 60 - (4 + 3 + buff)


@pytest.mark.parametrize("first", ["transfer", "attack", "ability"])
def test_c3_a_commander_has_one_of_transfer_attack_and_ability(first):
    priest = {"special": {"effect": "bless", "bonus": 1}}
    table = lay_out(red(commander=priest, fighter=(0, 0), archer=(0, 1)), blue(archer=(1, 0)))
    commander = table.red.commander
    if first == "transfer":
        commander.transfer(table.red.archer)
    elif first == "attack":
        commander.attack(table.blue.archer, dice=[1])
    else:
        commander.special(table.red.archer)
    assert commander.orders() == set()
    assert table.red.fighter.targets() == {table.blue.archer}


def test_c4_a_commanders_sword_reaches_adjacent_squares():
    table = lay_out(red(commander=True, archer=(0, 0)), blue(fighter=(1, 1), archer=(2, 0)))
    assert table.red.commander.targets() == {table.blue.fighter}


def test_c4_his_other_ranges_are_divided_by_30_and_a_unit_is_one_target():
    mage = {"ranged": {"bonus": 6, "damage": "8d6", "type": "fire", "range": 150}}
    table = lay_out(red(commander=mage, fighter=(0, 0)), blue(fighter=(5, 0), archer=(6, 0)))
    assert table.red.commander.targets() == {table.blue.fighter}
    table.red.commander.attack(table.blue.fighter, dice=[15] + [3] * 8)
    assert (table.blue.fighter.hp, table.blue.archer.hp) == (26, 60)


def test_a14_a_spell_of_one_minute_lasts_five_rounds():
    priest = {"special": {"effect": "bless", "bonus": 1, "minutes": 1}}
    table = lay_out(red(commander=priest, fighter=(0, 0), archer=(0, 1)), blue(archer=FAR))
    table.red.commander.special(table.red.archer)
    table.skip_to(table.blue, round=5)
    assert table.red.archer.ac == 15
    table.skip_to(table.red, round=6)
    assert table.red.archer.ac == 14


@pytest.mark.parametrize(
    ("rules", "commander", "reach"), [("", True, 4), ("", {"speed": 60}, 8), ("options.transfer_factor = 2", True, 2)]
)
def test_c5_a_transfer_reaches_four_times_the_commanders_speed_over_anything(rules, commander, reach):
    army = red(commander=commander, cavalry=(0, 0), fighter=(reach, 0), archer=(reach + 1, 0))
    table = lay_out(army, blue(archer=(11, 0)), rows=[".#.........."], rules=rules)
    assert table.red.commander.transfers() == {table.red.fighter}
    table.red.commander.transfer(table.red.fighter)
    assert (table.red.commander.host, table.red.commander.square) == (table.red.fighter, (reach, 0))


def test_c5_a_commander_cannot_join_a_unit_that_is_gone():
    table = lay_out(blue(fighter=(2, 0)), red(commander=True, cavalry=(0, 0), fighter=(1, 0), archer=(0, 1)))
    table.red.fighter.hp = 6
    table.blue.fighter.attack(table.red.fighter, dice=[19, 1, 1])
    table.skip_to(table.red)
    assert table.red.commander.transfers() == {table.red.archer}


def test_c5_c7_a_commander_keeps_to_his_own_battalion_so_no_unit_has_two():
    table = lay_out(
        red(commander=True, fighter=(0, 0)), red(commander=True, fighter=(1, 0), archer=(0, 1)), blue(archer=FAR)
    )
    assert not table.red.commander.orders() & set(range(Order.TRANSFER, Order.STRIKE))


def test_c6_the_attack_bonus_serves_one_unit_a_turn_but_the_ac_moves_at_once():
    table = lay_out(red(commander=True, fighter=(0, 0), fighter2=(0, 1)), blue(archer=(1, 0)))
    first, second = table.red.units
    first.attack(table.blue.archer, dice=[1])
    table.red.commander.transfer(second)
    assert (first.ac, second.ac) == (16, 17)
    second.attack(table.blue.archer, dice=[15, 1, 1])
    assert (table.rolled[0].bonus, table.blue.archer.hp) == (5, 55)
    table.skip_to(table.red, round=2)
    assert second.aim(table.blue.archer).bonus == 6


def test_c6_a_transfer_before_any_attack_carries_the_whole_buff():
    table = lay_out(red(commander=True, fighter=(0, 0), fighter2=(0, 1)), blue(archer=(1, 0)))
    table.red.commander.transfer(table.red.fighter2)
    assert [unit.aim(table.blue.archer).bonus for unit in table.red.units] == [5, 6]


def test_c6_an_attack_by_a_unit_without_the_commander_does_not_use_up_his_buff():
    table = lay_out(red(commander=True, fighter=(0, 0), fighter2=(0, 1)), blue(archer=(1, 0)))
    table.red.fighter2.attack(table.blue.archer, dice=[1])
    assert table.red.fighter.aim(table.blue.archer).bonus == 6


def test_c8_a_commander_in_a_unit_cannot_be_attacked():
    table = lay_out(red(fighter=(0, 0)), blue(commander=True, archer=(1, 0)))
    assert table.red.fighter.targets() == {table.blue.archer}


def test_a_commander_travels_with_his_host_and_has_no_move_of_his_own():
    table = lay_out(red(commander=True, cavalry=(0, 0), archer=(7, 0)), blue(archer=FAR))
    assert table.red.commander.moves() == set()
    table.red.cavalry.move(3, 0)
    assert table.red.commander.transfers() == {table.red.archer}


def stranded():
    table = lay_out(red(fighter=(4, 5), archer=(0, 5)), blue(commander=True, fighter=(5, 5), archer=(10, 5)))
    table.blue.fighter.hp = 5
    table.red.fighter.attack(table.blue.fighter, dice=[19, 1, 1])
    return table


def test_c10_a_commander_without_a_unit_holds_its_square_and_can_be_attacked():
    table = stranded()
    assert (5, 5) not in table.red.fighter.moves()
    table.red.archer.attack(table.blue.commander, dice=[11, 2, 2])
    assert (table.rolled, table.blue.commander.hp) == ([(11, 7, 18)], 45)


def test_c10_he_moves_one_square_and_may_then_join_a_unit():
    table = stranded()
    commander = table.blue.commander
    table.skip_to(table.blue)
    assert commander.moves() == around(5, 5) - {(4, 5)}
    assert commander.transfers() == set()
    assert not commander.may(Order.DASH)
    commander.move(6, 5)
    commander.transfer(table.blue.archer)
    assert (commander.place, table.blue.archer.ac, table.piece_at(6, 5)) == (Place.HOSTED, 15, None)


def test_c20_the_kings_men_are_not_a_commander():
    table = lay_out(red("human", commander=True, fighter=(0, 0)), blue("human", kings_men=(1, 0), fighter=(1, 1)))
    fighter = table.red.fighter
    assert (table.blue.kings_men.ac, table.blue.fighter.ac) == (17, 16)
    assert not fighter.may(fighter.challenge_order(table.blue.kings_men))
    fighter.attack(table.blue.kings_men, dice=[1])
    assert not fighter.may(Order.STRIKE)
