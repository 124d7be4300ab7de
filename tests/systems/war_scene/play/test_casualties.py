import pytest

from tests.tabletop import around, blue, lay_out, red
from warenv.game.status import Result
from warenv.systems.war_scene.state import Place

FAR = (11, 11)
FIVE_DAMAGE = [19, 1, 1]


def fighters_struck(hp, dice, rules="", commander=False):
    table = lay_out(red(fighter=(4, 5)), blue(commander=commander, fighter=(5, 5), archer=(9, 5)), rules=rules)
    table.blue.fighter.hp = hp
    table.red.fighter.attack(table.blue.fighter, dice)
    return table


@pytest.mark.parametrize(("hp", "place"), [(11, Place.FIELD), (10, Place.FLED), (6, Place.FLED), (5, Place.DESTROYED)])
def test_b14_a_unit_flees_at_a_tenth_of_its_hp_and_is_destroyed_at_none(hp, place):
    table = fighters_struck(hp, FIVE_DAMAGE)
    assert table.blue.fighter.place == place
    assert (table.piece_at(5, 5) is None) == (place != Place.FIELD)


@pytest.mark.parametrize(("percent", "hp", "place"), [(0, 6, Place.FIELD), (50, 31, Place.FIELD), (50, 30, Place.FLED)])
def test_b14_flee_percent_moves_the_breaking_point(percent, hp, place):
    assert fighters_struck(hp, FIVE_DAMAGE, f"options.flee_percent = {percent}").blue.fighter.place == place


@pytest.mark.parametrize(
    ("rules", "archers", "place"),
    [
        ("", 12, Place.FIELD),
        ("", 11, Place.FLED),
        ("options.battalion_flee_percent = 0", 7, Place.FIELD),
        ("options.battalion_flee_percent = 30", 33, Place.FLED),
    ],
)
def test_b15_a_battalion_leaves_at_a_tenth_of_its_starting_hp(rules, archers, place):
    table = lay_out(red(fighter=(4, 5)), blue(fighter=(5, 5), archer=(9, 5)), blue(cavalry=FAR), rules=rules)
    table.blue.fighter.hp, table.blue.archer.hp = 10, archers
    table.red.fighter.attack(table.blue.fighter, FIVE_DAMAGE)
    assert (table.blue.archer.place, table.blue_1.cavalry.place) == (place, Place.FIELD)


@pytest.mark.parametrize("rules", ["", "options.run_to_edge = true"])
def test_b16_a_broken_unit_cannot_be_healed(rules):
    table = lay_out(red(fighter=(4, 5)), blue("elf", fighter=(5, 5), fey_fighters=(6, 5)), rules=rules)
    table.blue.fighter.hp = 10
    table.red.fighter.attack(table.blue.fighter, FIVE_DAMAGE)
    table.skip_to(table.blue)
    if table.blue.fighter.place == Place.FIELD:
        x, y = table.blue.fighter.square
        table.blue.fey_fighters.move(*min(around(x, y) & table.blue.fey_fighters.moves()))
    assert table.blue.fey_fighters.special_targets() == set()


def test_b17_orcs_hold_as_long_as_anybody():
    table = lay_out(red(fighter=(4, 5)), blue("orc", berserkers=(5, 5)))
    table.blue.berserkers.hp = 9
    table.red.fighter.attack(table.blue.berserkers, FIVE_DAMAGE)
    assert (table.blue.berserkers.hp, table.result) == (4, Result.ONGOING)


def test_b20_a_commander_does_not_keep_his_battalion_in_the_battle():
    table = lay_out(red(fighter=(4, 5)), blue(commander=True, fighter=(5, 5)))
    table.blue.fighter.hp = 6
    table.red.fighter.attack(table.blue.fighter, FIVE_DAMAGE)
    assert (table.blue.commander.place, table.result) == (Place.FLED, Result.RED_WINS)


def raging_berserkers(attacker, commander=False):
    table = lay_out(blue("orc", commander, berserkers=(5, 5), archer=FAR), attacker)
    table.blue.berserkers.special(dice=[4])
    table.skip_to(table.red)
    return table


def test_b6_resistance_halves_after_bonuses_and_rounds_down():
    table = raging_berserkers(red(commander=True, fighter=(4, 5)))
    table.red.fighter.attack(table.blue.berserkers, dice=[15, 3, 4])
    assert table.blue.berserkers.hp == 30 - (7 + 3 + 1) // 2


def test_b6_fire_is_not_resisted():
    table = raging_berserkers(red("human", wizards=(2, 5)))
    table.red.wizards.attack(table.blue.berserkers, dice=[15, 2, 2, 2])
    assert table.blue.berserkers.hp == 30 - 9


@pytest.mark.parametrize(
    ("faction", "unit", "x", "plus"),
    [
        ("dwarf", "battleragers", 4, 4),
        ("dwarf", "juicer", 4, 5),
        ("drow", "priestesses", 2, 2),
        ("mixed", "archer", 2, 3),
        ("mixed", "artillery", 2, 5),
    ],
)
def test_b7_d6_mixed_damage_types_and_the_priestesses_attack_are_physical(faction, unit, x, plus):
    table = raging_berserkers(red(faction, **{unit: (x, 5)}))
    table.red.units[0].attack(table.blue.berserkers, dice=[15, 4, 4])
    assert table.blue.berserkers.hp == 30 - (8 + plus) // 2


def test_a_commander_is_unhurt_while_his_unit_absorbs_the_damage():
    table = fighters_struck(50, [19, 8, 8], commander=True)
    assert (table.blue.fighter.hp, table.blue.commander.hp) == (31, 52)


def test_c9_damage_left_over_from_a_destroyed_unit_goes_to_its_commander():
    table = fighters_struck(7, [19, 8, 8], commander=True)
    assert (table.blue.fighter.place, table.blue.commander.hp) == (Place.DESTROYED, 52 - 12)


def test_c9_the_units_resistance_applies_before_the_overflow():
    table = raging_berserkers(red(fighter=(4, 5)), commander=True)
    table.blue.berserkers.hp = 4
    table.red.fighter.attack(table.blue.berserkers, dice=[15, 8, 8])
    assert table.blue.commander.hp == 52 - (19 // 2 - 4)


def test_c9_trap_damage_overflows_too():
    table = lay_out(red(commander=True, fighter=(5, 5), archer=(0, 0)), blue(archer=FAR), works=[("spikes", (6, 5))])
    table.red.fighter.hp = 6
    table.red.fighter.move(6, 5, dice=[1, 6, 6])
    assert (table.red.commander.hp, table.red.commander.square) == (52 - 8, (6, 5))


def test_c11_a_commander_stays_behind_unhurt_when_his_unit_flees():
    table = fighters_struck(10, FIVE_DAMAGE, commander=True)
    assert table.piece_at(5, 5) == table.blue.commander
    assert table.blue.commander.hp == 52


def commander_slain(rules, saves):
    table = lay_out(red("human", fighter=(4, 5)), blue(commander={"hp": 5}, fighter=(5, 5), archer=(9, 5)), rules=rules)
    table.red.fighter.attack(table.blue.fighter, dice=[1])
    table.red.fighter.strike(table.blue.commander, FIVE_DAMAGE + saves)
    return table


def test_c12_a_commanders_death_costs_only_his_buff_and_his_action():
    table = commander_slain("", [])
    table.skip_to(table.blue)
    assert table.blue.commander.place == Place.DESTROYED
    assert table.blue.commander.orders() == set()
    assert (table.blue.fighter.hp, table.blue.fighter.ac, table.blue.archer.place) == (50, 16, Place.FIELD)


def test_c12_with_a_morale_shock_each_unit_saves_or_flees():
    table = commander_slain("options.morale_shock_dc = 10", [9, 10])
    assert (table.blue.fighter.place, table.blue.archer.place) == (Place.FLED, Place.FIELD)


def test_c12_a_commander_fights_to_his_last_hit_point():
    table = lay_out(red("human", fighter=(4, 5)), blue(commander=True, fighter=(5, 5)))
    table.blue.commander.hp = 6
    table.red.fighter.attack(table.blue.fighter, dice=[1])
    table.red.fighter.strike(table.blue.commander, FIVE_DAMAGE)
    assert (table.blue.commander.hp, table.blue.commander.place) == (1, Place.HOSTED)
