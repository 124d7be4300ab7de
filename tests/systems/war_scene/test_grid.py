"""The grid shows all that a side may know, and has more than 52 planes only where it must."""

import numpy as np
import pytest

import warenv
from tests.playing import WAR_SCENES, exact, squares_of
from tests.tabletop import blue, lay_out, load, red
from warenv.agents import Policy, load_general
from warenv.game.status import TO_ACT
from warenv.systems.war_scene.actions import Order
from warenv.systems.war_scene.state import Phase, Place

BOW = {"bonus": 9, "damage": "2d6", "range": [300, 600]}
STUN = {"effect": "stun", "bonus": 30, "range": 90, "rounds": 2, "uses": 3}
HIT, INITIATIVE = [19, 1, 1], [15, 5]


def seen_at(table, square, agent="red_0"):
    """By red, for whom the map is not turned round."""
    return squares_of(table.env, table.env.observe(agent)["observation"])[square[::-1]]


def duel(commander=True, rules=""):
    """Red's commander is in slot 1 and blue's in slot 2, and red's is to strike."""
    table = lay_out(
        red(commander=commander, fighter=(0, 0)), blue(commander=True, fighter=(1, 0), archer=(9, 9)), rules=rules
    )
    table.red.fighter.challenge(table.blue.fighter, dice=HIT + INITIATIVE)
    table.skip_to_phase(Phase.DUEL)
    return table


@pytest.mark.parametrize("rules", ["as-written", "tuned"])
@pytest.mark.parametrize("scenario", WAR_SCENES)
def test_the_built_in_battles_have_52_planes(scenario, rules):
    assert len(warenv.env(scenario, rules).plane_names) == 52


@pytest.mark.parametrize("feet", [300, 600])
def test_a_commanders_second_weapon_is_shown_on_his_host(feet):
    bow = BOW | {"range": [150, feet]}
    table = lay_out(red(commander={"ranged": bow}, archer=(0, 0)), blue(commander=True, fighter=(9, 9)))
    assert table.env.plane_names[:52] == warenv.env().plane_names
    host, enemy = seen_at(table, (0, 0)), seen_at(table, (9, 9))
    assert (host["range"], host["long_range"], host["commander_bonus"]) == (6, 10, 25)
    assert (host["commander_range"], host["commander_long_range"]) == (5, feet // 30)
    assert (host["commander_ranged_bonus"], host["commander_ranged_damage"]) == (29, 7)
    assert (enemy["commander_long_range"], enemy["commander_melee_bonus"]) == (0, 25)


def test_so_are_his_speed_traits_and_special_action():
    table = lay_out(red(commander={"speed": 90, "flying": True, "special": STUN}, archer=(0, 0)), blue(fighter=(2, 0)))
    table.red.commander.special(table.blue.fighter, dice=[10])
    host = seen_at(table, (0, 0))
    assert (host["commander_speed"], host["commander_traits"], host["commander_slot"]) == (3, 1, 2)
    assert (host["commander_special_range"], host["commander_special_uses"]) == (3, 2)


def test_a_commander_shows_no_weapon_or_special_action_that_he_lacks():
    commander = {"melee": False, "special": STUN | {"uses": 1}}
    table = lay_out(red(commander=commander, archer=(0, 0)), blue(fighter=(2, 0)))
    assert (seen_at(table, (0, 0))["commander_bonus"], seen_at(table, (0, 0))["commander_special"]) == (0, 1)
    table.red.commander.special(table.blue.fighter, dice=[10])
    assert seen_at(table, (0, 0))["commander_special"] == 0


def test_in_a_duel_the_slot_plane_shows_whom_an_attack_aims_at():
    table = duel()
    assert len(table.env.plane_names) == 52
    assert table.legal == {Order.PASS, Order.ATTACK + 2 * 2}
    rival = seen_at(table, (1, 0))
    assert [rival[name] for name in ("enemy", "commander", "slot", "subject")] == [1, 3, 1 + 2, 1 + 0]
    table.skip_to(table.red)
    assert (seen_at(table, (1, 0))["slot"], seen_at(table, (1, 0))["subject"]) == (1 + 0, 0)


def test_a_duellist_whose_unit_is_gone_is_not_mixed_up_with_whoever_takes_its_square():
    table = duel()
    table.skip_to(table.red)
    table.blue.fighter.hp = 6
    table.red.fighter.attack(table.blue.fighter, dice=HIT)
    table.red.fighter.move(1, 0)
    assert table.blue.commander.place == Place.DUELLING
    taken, beside = seen_at(table, (1, 0)), seen_at(table, (0, 0))
    assert [taken[name] for name in ("own", "enemy", "duel", "commander")] == [1, 0, 1, 3]
    assert [beside[name] for name in ("enemy", "commander", "slot", "commander_hp")] == [1, 3, 3, 52]


def test_a_duellists_conditions_are_shown():
    table = duel({"special": STUN})
    table.red.commander.special(table.blue.commander, dice=[10, 10])
    assert (seen_at(table, (1, 0))["commander_stunned"], seen_at(table, (1, 0))["stunned"]) == (4, 0)


def test_a_duellists_hit_dice_do_not_hide_the_speed_of_his_unit():
    host = seen_at(duel(rules="options.stamina_duels = true"), (0, 0))
    assert (host["speed"], host["commander_hit_dice"], host["commander_allowance"]) == (2, 8, 3)


def test_each_of_315_enemies_has_a_slot_of_its_own():
    battalions = [{"side": side, "faction": "orc", "size": 20} for side in ["red"] + 15 * ["blue"]]
    env = load({"map": {"width": 60, "height": 60}, "battalions": battalions})
    env.reset(seed=0)
    squares = squares_of(env, env.observe("red_0")["observation"])
    slots = exact(squares[squares["enemy"] == 1], "slot")
    assert sorted(slots) == [1 + slot for slot in range(315) if slot % 21 != 20]


@pytest.mark.parametrize(
    ("rules", "plane", "value"),
    [
        ("units.archer.hp = 1000", "hp", 1000),
        ("units.archer.ranged.damage = '100d6'", "ranged_damage", 351),
        ("units.archer.ranged.bonus = -50", "ranged_bonus", -29),
        ("units.archer.ranged.range = [30, 9000]", "long_range", 300),
        ("units.archer.speed = 9000", "speed", 300),
        ("units.archer.speed = 9000", "moves_left", 300),
        ("commander.hp = 700", "commander_hp", 700),
        ("commander.melee.damage = 400", "commander_damage", 400),
        ("commander.buff = -20", "ac", -6),
    ],
)
def test_a_number_that_overflows_a_byte_is_given_exactly_too(rules, plane, value):
    cell = seen_at(lay_out(red(commander=True, archer=(0, 0)), blue(fighter=(9, 9)), rules=rules), (0, 0))
    assert (cell[plane], exact(cell, plane)) == (min(max(value, 0), 255), value)


def test_so_are_long_spans_of_time():
    rules = "traps.darkness_globe.rounds = 400\nfactions.elf.feature.rounds = 200"
    table = lay_out(
        red("elf", archer=(6, 0)),
        blue("drow", fighter=(11, 0)),
        rules=rules,
        round_limit=900,
        works=[("darkness_globe", (7, 0))],
    )
    table.red.archer.feature()
    table.red.archer.move(7, 0)
    cell = seen_at(table, (7, 0))
    assert [exact(cell, plane) for plane in ("rounds_left", "focused", "trap_left")] == [899, 400, 800]


def test_units_and_factions_that_would_look_alike_are_told_apart():
    healer = "hp = 9\nac = 9\nspeed = 30\nspecial = {{ effect = 'heal', healing = {} }}\n"
    rules = f"[units.nurse]\n{healer.format(1)}[units.surgeon]\n{healer.format(50)}"
    rules += "[factions.mixed]\nfeature = { effect = 'bond', bonus = 5 }"
    table = lay_out(red(nurse=(0, 0), surgeon=(0, 1)), blue("dwarf", fighter=(9, 9)), rules=rules)
    assert seen_at(table, (0, 0))["kind"] + 1 == seen_at(table, (0, 1))["kind"]
    assert (seen_at(table, (0, 0))["faction"], seen_at(table, (9, 9))["faction"]) == (6, 2)


@pytest.fixture(params=["", 'defender = "blue"\nprep_time = 9\n'], ids=["meeting", "siege"])
def epic(request, tmp_path):
    """A crowded scenario with most of the extra planes, in which only blue's commanders have bows."""
    (tmp_path / "rules.toml").write_text(
        "options.stamina_duels = true\ncommander.hp = 300\nunits.fighter.hp = 260\nunits.cavalry.speed = 8000\n"
        "commander.special = { effect = 'stun', bonus = 5, range = 60, uses = 2 }\n"
        "traps.fire_line.rounds = 300\ntraps.darkness_globe.rounds = 300\n"
    )
    bow = "commander.ranged = { bonus = 1, damage = 4, range = 600 }\n"
    battalions = [
        f'[[battalions]]\nside = "{side}"\nfaction = "random"\nsize = 3\n' + bow * (side == "blue")
        for side in 2 * ("red", "blue")
    ]
    path = tmp_path / "epic.toml"
    path.write_text(f'rules = "rules.toml"\n{request.param}map = {{ width = 6, height = 5 }}\n' + "".join(battalions))
    return path


@pytest.mark.parametrize("opponent", [None, "greedy"])
def test_a_batch_keeps_the_extra_planes_as_they_would_be_drawn_afresh(epic, opponent):
    many = warenv.batch(epic, num_envs=32, seed=0, opponent=opponent)
    fresh, shown = np.empty_like(many.reset()["observation"]), set()
    for _ in range(1500):
        many.step(many.random_actions())
        many.system.observe(many.battles.memory, many.battles.rows, TO_ACT, fresh)
        assert np.array_equal(many.observations, fresh)
        shown |= {many.plane_names[plane] for plane in np.flatnonzero(fresh.any((0, 1, 2)))}
    assert shown >= {"duel", "commander_blow", "commander_stunned", "commander_long_range", "hp_high", "speed_high"}


def test_the_unit_table_keeps_its_columns_and_a_mirrored_scenario_its_planes(epic):
    space, shapes = warenv.gym_env(epic, observation="tactical").observation_space, set()
    assert (space["units"].shape[1], space["orders"].shape[1], space["summary"].shape) == (54, 47, (96,))
    passive = Policy("passive", lambda seen: shapes.add(seen["observation"].shape[1:]) or 0 * seen["action_mask"][:, 0])
    warenv.rank([passive, load_general("greedy")], epic, battles=2, mirror=True)
    assert shapes == {space["observation"].shape}
