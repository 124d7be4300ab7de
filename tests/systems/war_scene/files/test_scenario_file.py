import re

import pytest

from tests.systems.war_scene.files.desk import SAMPLE_SCENARIO, load, play, scenario, start, write
from warenv.core.errors import InputError
from warenv.game.catalogue import check_file
from warenv.game.status import NOBODY
from warenv.systems.war_scene.play.board import square_at
from warenv.systems.war_scene.rulebook import MELEE
from warenv.systems.war_scene.setup import setup_at
from warenv.systems.war_scene.state import Phase, Terrain

FIGHTER, ARCHER, PEGASUS_RIDERS, BERSERKERS = 0, 1, 9, 12


def drawn(battle):
    signs = {Terrain.OPEN: ".", Terrain.DIFFICULT: "~", Terrain.IMPASSABLE: "#"}
    return ["".join(signs[square_at(battle, x, y).terrain] for x in range(battle.width)) for y in range(battle.height)]


def troops(battle, number):
    return battle.units[battle.battalions[number].first : battle.battalions[number].end]


def corners(area):
    return area.left, area.top, area.right, area.bottom


def test_the_sample_scenario_sets_up_what_it_says_and_plays():
    battle = start(SAMPLE_SCENARIO)
    assert drawn(battle) == ["......", "..~~..", "..#..."]
    assert (battle.round_limit, battle.defender, battle.prep_left, battle.phase) == (40, 1, 8, Phase.PREPARE)
    assert [(unit.kind, unit.x, unit.y) for unit in troops(battle, 0)] == [(FIGHTER, 0, 0), (BERSERKERS, 0, 1)]
    assert [(unit.kind, unit.x) for unit in troops(battle, 1)] == [(ARCHER, 5), (PEGASUS_RIDERS, 5)]
    assert battle.battalions[0].commander == NOBODY != battle.battalions[1].commander
    assert play("scenario.toml")[1]


@pytest.mark.parametrize(
    ("clean", "typed"),
    [
        ("round_limit = 40", '"Round Limit" = 40.0'),
        ("prep_time = 8", 'prep-time = "8"'),
        ("[[battalions]]", "[[Battalions]]"),
        ('"pegasus_riders"', '"Pegasus Riders"'),
        ('"blue"', '" Blue "'),
        ('"orc"', '"ORC"'),
        ('"..~~.."', '" ..~~.. "'),
        ('["......", "..~~..", "..#..."]', '"""\n  ......\n  ..~~..\n  ..#...\n"""'),
        ("[map]", "[map]\nwidth = 6\nheight = 3"),
    ],
)
def test_other_ways_to_type_the_sample_give_the_same_setup(clean, typed):
    assert clean in SAMPLE_SCENARIO
    assert load(SAMPLE_SCENARIO.replace(clean, typed)).setup.tobytes() == load(SAMPLE_SCENARIO).setup.tobytes()


def test_defaults():
    battle = start(scenario(red={"units": None}))
    assert (battle.round_limit, battle.defender, battle.objective_count, battle.phase) == (40, NOBODY, 0, Phase.UNIT)
    assert drawn(battle) == ["........"] * 6
    assert [unit.x < 2 for unit in troops(battle, 0)] == [True] * 5
    assert troops(battle, 1)[0].x >= 6
    assert battle.units[battle.battalions[0].commander].host == 0


def test_round_limit_objectives_and_deploy():
    battle = start(scenario(round_limit=7, objectives=[[3, 4], [0, 5]], deploy=True))
    assert (battle.round_limit, battle.phase) == (7, Phase.DEPLOY)
    assert [(point.x, point.y) for point in battle.objectives[: battle.objective_count]] == [(3, 4), (0, 5)]


def test_extra_hp_adds_dice():
    fighter = start(scenario(extra_hp=25)).units[0]
    assert (fighter.hp, fighter.stats.weapons[MELEE].damage.count) == (75, 4)


@pytest.mark.parametrize(("key", "sign"), [("difficult", "~"), ("impassable", "#")])
def test_a_share_of_terrain_is_scattered(key, sign):
    assert set("".join(drawn(start(scenario(map={"width": 12, "height": 12, key: 0.4}))))) == {".", sign}


def test_a_random_faction_and_its_army_come_from_the_seed():
    battles = [start(scenario(red={"faction": "random", "units": None, "size": 3}), seed=seed) for seed in range(5)]
    assert {len(troops(battle, 0)) for battle in battles} == {3}
    assert len({battle.battalions[0].faction for battle in battles}) > 1


def test_squares_alone_give_the_size():
    battle = start(scenario(red={"units": None, "at": [[3, 1], [4, 2]]}))
    assert [(unit.x, unit.y) for unit in troops(battle, 0)] == [(3, 1), (4, 2)]


def test_red_is_seated_first_whatever_the_files_order():
    sides = [("blue", 1), ("red", 2), ("blue", 3)]
    table = scenario(battalions=[{"side": side, "faction": "orc", "size": size} for side, size in sides])
    assert load(table).agents == ("red_0", "blue_0", "blue_1")
    battle = start(table)
    assert [len(troops(battle, number)) for number in range(3)] == [2, 1, 3]


def test_a_commanders_table_changes_only_him_and_only_what_it_names():
    stats = {"host": 1, "hp": 70, "war_background": True, "melee": {"bonus": 9}}
    battle = start(scenario(red={"units": ["fighter", "archer"], "commander": stats}), "[commander]\nbuff = 2")
    red, blue = (battle.units[battle.battalions[number].commander] for number in range(2))
    sword = red.stats.weapons[MELEE]
    assert (red.host, red.hp, red.stats.ac, sword.bonus, sword.damage.count, blue.hp) == (1, 70, 18, 9, 4, 52)
    assert (battle.battalions[0].buff, battle.battalions[1].buff) == (4, 2)


@pytest.mark.parametrize(
    ("red", "blue", "half"),
    [
        (None, None, (4, 0, 8, 6)),
        ([[7, 0]], [[0, 0]], (0, 0, 4, 6)),
        ([[3, 0]], [[3, 5]], (0, 3, 8, 6)),
        ([[3, 5]], [[3, 0]], (0, 0, 8, 3)),
    ],
)
def test_the_defender_prepares_the_half_away_from_the_attacker(red, blue, half):
    system = load(scenario({"at": red}, {"at": blue}, defender="blue"))
    assert corners(setup_at(system.setup, 0).defended_half) == half


def army(*units):
    return scenario(red={"units": list(units)})


def battalions(count, **keys):
    return [{"side": ("red", "blue")[number % 2], "faction": "orc"} | keys for number in range(count)]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (scenario(round_limit=0), "round_limit: should be at least 1"),
        (scenario(round_limit=1001), "round_limit: 1001 is past the limit of 1000 rounds"),
        (scenario(defender="green"), "defender: unknown side 'green'"),
        (scenario(prep_time=1), "prep_time: only a defender prepares"),
        (scenario(prep_time=251, defender="red"), "prep_time: 251 is past the limit of 250"),
        (scenario(extra_hp=1001), "extra_hp: 1001 is past the limit of 1000"),
        (scenario(objectives=[[0, 0]] * 33), "objectives: 33 is past the limit of 32 objectives"),
        (scenario(objectives=[[1, 1], [1, 1]]), "objectives[1]: [1, 1] is already taken by objectives[0]"),
        (scenario(objectives=[[0, 6]]), "objectives[0]: [0, 6] is off the 8 x 6 map"),
        (scenario(map={"width": 4}), "map: give `rows`, or both `width` and `height`"),
        (scenario(map={"width": 129, "height": 4}), "map.width: 129 is past the limit of 128 squares a side"),
        (scenario(map={"width": 4, "height": 1e12}), "map.height: 1000000000000 is past the limit of 128"),
        (scenario(map={"rows": ["."] * 129}), "map.rows: 129 is past the limit of 128"),
        (scenario(map={"rows": ".\n" * 129}), "map.rows: 129 is past the limit of 128"),
        (scenario(map={"rows": ["." * 129]}), "map: rows[0] has 129 squares; the limit is 1 to 128"),
        (scenario(map={"rows": [""]}), "map: rows[0] has 0 squares"),
        (scenario(map={"rows": ["...", ".."]}), "map: rows[1] has 2 squares, but rows[0] has 3"),
        (scenario(map={"rows": ["...", "..T"]}), "map: 'T' at [2, 1] is not terrain"),
        (scenario(map={"rows": ["..."], "width": 4}), "map: `rows` is 3 x 1, which is not"),
        (scenario(map={"rows": ["..."], "difficult": 8}), "map.difficult: should be within the limit of 0.4"),
        (scenario(map={"rows": [".#"]}), "map: it has room for 1 units, and the battalions have 2"),
        (scenario(battalions=battalions(1)), "battalions: blue has no battalion"),
        (scenario(battalions=battalions(17)), "battalions: 17 is past the limit of 16 battalions"),
        (scenario(blue={"faction": "elves"}), "battalions[1].faction: unknown faction 'elves'; did you mean 'elf'?"),
        (scenario(red={"faction": None}), "battalions[0].faction: missing"),
        (scenario(red={"faction": "random"}), "battalions[0]: a 'random' faction draws its own army"),
        (scenario(red={"size": 2}), "battalions[0]: `size` is 2, but `units` lists 1"),
        (scenario(red={"units": None, "size": "21"}), "battalions[0].size: 21 is past the limit of 20 units"),
        (scenario(red={"units": "fighter, archer, cavalry"}), "battalions[0].units: should be a list"),
        (army(), "battalions[0].units: should list at least 1"),
        (army(*["fighter"] * 21), "battalions[0].units: 21 is past the limit of 20 units a battalion"),
        (army("archr"), "battalions[0].units: unknown unit 'archr'; did you mean 'archer'?"),
        (army("rogues"), "battalions[0].units: rogues is a special unit of drow, and this battalion is orc"),
        (army("shamans", "berserkers"), "battalions[0].units: too many special units (shamans, berserkers)"),
        (scenario(red={"at": []}), "battalions[0]: `at` needs a square for each of the 1 units, and has 0"),
        (scenario(red={"at": [0, 0]}), "battalions[0].at[0]: a square is [x, y], not 0"),
        (scenario(red={"at": [[-1, 0]]}), "battalions[0].at[0][0]: should be at least 0"),
        (scenario(red={"at": [[8, 0]]}), "battalions[0].at[0]: [8, 0] is off the 8 x 6 map"),
        (scenario(red={"at": [[1, 0]]}, map={"rows": [".#."]}), "battalions[0].at[0]: [1, 0] is impassable"),
        (scenario({"at": [[1, 0]]}, {"at": [[1, 0]]}), "battalions[1].at[0]: [1, 0] is already taken by battalions[0]"),
        (scenario(red={"commander": "Bob"}), "battalions[0].commander: should be true, false or a table"),
        (scenario(red={"commander": {"hpp": 1}}), "battalions[0].commander: unknown key 'hpp'; did you mean 'hp'?"),
        (scenario(red={"commander": {"hp": 0}}), "battalions[0].commander.hp: should be at least 1"),
        (scenario(red={"commander": {"host": 1}}), "battalions[0].commander.host: 1 is not one of the 1 units"),
    ],
)
def test_a_fault_is_given_its_place_and_cause(table, message):
    with pytest.raises(InputError, match="^" + re.escape(f"scenario.toml: {message}")):
        check_file(write("scenario.toml", table))


def test_a_sixth_unit_allows_a_second_special_one():
    assert check_file(write("scenario.toml", army("shamans", "berserkers", *["fighter"] * 4))) == "scenario"


COSTS = {
    "options": {"points_per_unit": 2},
    "units": {key: {"cost": 3} for key in ("fighter", "archer", "cavalry", "artillery", "shamans", "berserkers")},
}


@pytest.mark.parametrize(
    ("table", "rules", "message"),
    [
        (army("fighter", "fighter"), "[units.fighter]\ncap = 1", "units: 2 of fighter is past its cap of 1"),
        (army("fighter", "archer"), COSTS, "units: they cost 6 points, and the limit is 4"),
        (scenario(red={"units": None}), COSTS, "size: the rules' caps and points leave orc no legal army of 5 units"),
    ],
)
def test_an_army_must_suit_the_rules(table, rules, message):
    with pytest.raises(InputError, match=re.escape(f"scenario.toml: battalions[0].{message}")):
        load(table, rules)


def test_a_drawn_army_keeps_to_tight_caps_and_points():
    rules = COSTS | {"units": COSTS["units"] | {"archer": {"cost": 0, "cap": 1}, "cavalry": {"cap": 0}}}
    table = scenario({"units": None, "size": 3}, {"units": ["archer"]})
    for seed in range(5):
        kinds = [unit.kind for unit in troops(start(table, rules, seed), 0)]
        assert (kinds.count(ARCHER), kinds.count(2)) == (1, 0)


def fighters(**stats):
    return {"units": {"fighter": stats}}


@pytest.mark.parametrize(
    ("table", "rules"),
    [
        (scenario(map={"width": 1, "height": 2}, defender="red", prep_time=250, deploy=True), None),
        (scenario(map={"width": 2, "height": 1, "difficult": 0.4, "impassable": 0.4}), None),
        (scenario(map={"width": 4, "height": 4}, battalions=battalions(16, size=1), round_limit=3), None),
        (scenario(map={"rows": [".#."]}), None),
        (scenario({"commander": False}, {"commander": False}, round_limit=1000), fighters(speed=0, melee=False)),
        (scenario(round_limit=5, map={"rows": [".."]}), fighters(melee={"damage": 0})),
        (
            scenario(extra_hp=1000, round_limit=5, map={"rows": ["...."]}),
            fighters(hp=10_000, ac=0, speed=10_000, hp_per_die=1, melee={"damage": "100d1000+10000", "bonus": 100}),
        ),
    ],
    ids=["1 x 2", "2 x 1", "full", "walled off", "nothing to do", "no damage", "huge numbers"],
)
def test_an_extreme_battle_is_played_to_its_end(table, rules):
    orders, over = play(write("scenario.toml", table), rules and write("rules.toml", rules))
    assert orders
    assert over


def test_a_battle_at_every_limit_starts():
    table = scenario(
        map={"width": 128, "height": 128},
        battalions=battalions(16, size=20),
        round_limit=1000,
        defender="blue",
        prep_time=250,
        objectives=[[64, y] for y in range(32)],
    )
    battle = start(table, "[blockade]\ncost = 1")
    assert len({(unit.x, unit.y) for number in range(16) for unit in troops(battle, number)}) == 320
    assert len(play("scenario.toml", "rules.toml", steps=5)[0]) == 5
