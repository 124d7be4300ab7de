import pytest

import warenv
from tests.tabletop import PLAIN, blue, lay_out, load, red
from warenv.systems.war_scene.actions import Order
from warenv.systems.war_scene.state import Phase, Role, battle_at

# faction, unit, AC, HP, squares of speed, distance to attack from, attack bonus, damage dice, damage bonus
STAT_BLOCKS = [
    ("mixed", "fighter", 16, 50, 2, 1, 5, 2, 3),
    ("mixed", "archer", 14, 60, 2, 2, 7, 2, 3),
    ("mixed", "cavalry", 17, 40, 3, 1, 4, 2, 4),
    ("mixed", "artillery", 10, 80, 1, 2, 6, 2, 5),
    ("drow", "rogues", 14, 40, 2, 1, 5, 2, 2),
    ("drow", "priestesses", 16, 30, 2, 2, 5, 2, 2),
    ("dwarf", "battleragers", 18, 30, 1, 1, 7, 2, 4),
    ("dwarf", "juicer", 10, 40, 1, 1, 7, 2, 5),
    ("elf", "fey_fighters", 16, 50, 2, 1, 5, 2, 4),
    ("elf", "pegasus_riders", 18, 30, 3, 1, 5, 2, 3),
    ("elf", "pegasus_riders", 18, 30, 3, 2, 5, 2, 2),
    ("human", "kings_men", 17, 40, 2, 1, 5, 2, 3),
    ("human", "wizards", 14, 30, 2, 2, 5, 3, 3),
    ("orc", "berserkers", 10, 30, 2, 1, 6, 2, 3),
    ("orc", "shamans", 15, 30, 2, 2, 6, 2, 3),
]


@pytest.mark.parametrize(("faction", "name", "ac", "hp", "speed", "gap", "bonus", "dice", "plus"), STAT_BLOCKS)
def test_each_unit_has_its_printed_stat_block(faction, name, ac, hp, speed, gap, bonus, dice, plus):
    table = lay_out(red(faction, **{name: (4, 0)}), blue(archer=(4 + gap, 0)), size=(8, 1))
    unit = table.red.units[0]
    assert (unit.ac, unit.hp) == (ac, hp)
    assert min(unit.moves()) == (4 - speed, 0)
    assert unit.aim(table.blue.archer) == (bonus, 14, PLAIN)
    unit.attack(table.blue.archer, dice=[19] + [1] * dice)
    assert table.blue.archer.hp == 60 - dice - plus


@pytest.mark.parametrize(
    ("faction", "name", "extra_hp", "hp", "dice"),
    [
        ("mixed", "fighter", 9, 59, 2),
        ("mixed", "fighter", 10, 60, 3),
        ("mixed", "fighter", 40, 90, 6),
        ("mixed", "artillery", 10, 90, 2),
        ("mixed", "artillery", 40, 120, 4),
        ("dwarf", "juicer", 40, 80, 4),
    ],
)
def test_b11_b13_a_larger_unit_gains_a_die_for_10_hp_or_for_20_if_artillery(faction, name, extra_hp, hp, dice):
    gap = 2 if name == "artillery" else 1
    table = lay_out(red(faction, **{name: (0, 0)}), blue(archer=(gap, 0)), extra_hp=extra_hp)
    assert (table.red.units[0].hp, table.blue.archer.hp) == (hp, 60 + extra_hp)
    table.red.units[0].attack(table.blue.archer, dice=[19] + [1] * dice)


def test_b11_the_added_dice_outlast_losses_and_double_on_a_critical_hit():
    table = lay_out(red(fighter=(0, 0)), blue(archer=(1, 0)), extra_hp=20)
    table.red.fighter.hp = 20
    table.red.fighter.attack(table.blue.archer, dice=[20] + [2] * 8)
    assert table.blue.archer.hp == 80 - 19


def test_b11_a_larger_unit_breaks_at_a_tenth_of_its_larger_size():
    table = lay_out(red(fighter=(0, 0)), blue(fighter=(1, 0), archer=(9, 9)), extra_hp=20)
    table.blue.fighter.hp = 14
    table.red.fighter.attack(table.blue.fighter, dice=[19, 1, 1, 1, 1])
    assert table.piece_at(1, 0) is None


def test_b11_commanders_are_not_enlarged():
    table = lay_out(red(commander=True, fighter=(0, 0)), blue(archer=(1, 0)), extra_hp=20)
    assert table.red.commander.hp == 52


def test_b12_added_dice_do_not_heal():
    table = lay_out(red("elf", fey_fighters=(0, 0)), blue(archer=(9, 9)), extra_hp=30)
    table.red.fey_fighters.hp = 40
    table.red.fey_fighters.special(dice=[4, 4])
    assert table.red.fey_fighters.hp == 50


@pytest.mark.parametrize("scenario", ["skirmish", "war", "defence"])
def test_a2_the_built_in_scenarios_start_beyond_the_normal_range_of_artillery(scenario):
    env = warenv.env(scenario)
    for seed in range(3):
        env.reset(seed=seed)
        battle = battle_at(env.battles.memory, 0)
        troops = [unit for unit in battle.units[: battle.unit_count] if unit.role == Role.TROOPS]
        assert all(battle.zones[unit.side].left <= unit.x < battle.zones[unit.side].right for unit in troops)
        assert battle.zones[1].left - (battle.zones[0].right - 1) > 10


def test_a2_by_default_red_lines_up_on_the_left_and_blue_on_the_right_with_shooters_behind():
    table = lay_out(red(archer=None, fighter=None), blue(archer=None, fighter=None), size=(24, 24))
    pieces = [table.red.archer, table.red.fighter, table.blue.fighter, table.blue.archer]
    assert [piece.square[0] for piece in pieces] == [4, 5, 18, 19]


def test_a_crowded_zone_spills_over_without_stacking():
    env = load(
        {
            "map": {"width": 4, "height": 3},
            "battalions": [{"side": side, "faction": "mixed", "size": 6} for side in ("red", "blue")],
        }
    )
    env.reset(seed=0)
    battle = battle_at(env.battles.memory, 0)
    assert len({(unit.x, unit.y) for unit in battle.units[: battle.unit_count]}) == 12


def test_a_scenario_may_name_the_commanders_first_host():
    table = lay_out(red(commander={"host": 1}, fighter=(0, 0), archer=(0, 5)), blue(archer=(9, 9)), deploy=True)
    assert table.red.commander.host == table.red.archer
    assert table.phase == Phase.UNIT


def test_b25_a_mixed_battalion_has_no_feature():
    table = lay_out(red(fighter=(0, 0), archer=(0, 1)), blue(commander=True, fighter=(1, 0)))
    fighter = table.red.fighter
    assert not fighter.may(Order.FEATURE)
    fighter.attack(table.blue.fighter, dice=[1])
    assert not fighter.may(fighter.strike_order(table.blue.commander))
