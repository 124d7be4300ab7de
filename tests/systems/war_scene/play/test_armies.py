import pytest

from tests.tabletop import load
from warenv.core.errors import InputError
from warenv.systems.war_scene.state import battle_at

BASIC = {"fighter", "archer", "cavalry", "artillery"}
SPECIAL = {
    "drow": {"rogues", "priestesses"},
    "dwarf": {"battleragers", "juicer"},
    "elf": {"fey_fighters", "pegasus_riders"},
    "human": {"kings_men", "wizards"},
    "orc": {"berserkers", "shamans"},
    "mixed": set(),
}
POINTS = "options.points_per_unit = 2\nunits.artillery.cost = 4\nunits.fighter.cost = 1\nunits.archer.cost = 2"


def field(faction, rules="", **army):
    battalions = [{"side": "red", "faction": faction} | army, {"side": "blue", "faction": "mixed", "units": ["archer"]}]
    return load({"map": {"width": 8, "height": 8}, "battalions": battalions}, rules)


def red_army(env, seed=0):
    env.reset(seed=seed)
    battle, names = battle_at(env.battles.memory, 0), list(env.system.rules.units)
    return [names[unit.kind] for unit in battle.units[: battle.battalions[0].end]]


def test_b21_any_basic_units_make_an_army_whatever_the_faction_prefers():
    assert red_army(field("elf", units=["artillery"] * 7)) == ["artillery"] * 7


def test_b21_rules_may_cap_a_unit():
    assert red_army(field("elf", "units.artillery.cap = 2", units=["artillery"] * 2)) == ["artillery"] * 2
    with pytest.raises(InputError, match="cap of 2"):
        field("elf", "units.artillery.cap = 2", units=["artillery"] * 3)


def test_b21_rules_may_set_a_points_limit():
    assert len(red_army(field("elf", POINTS, units=["artillery", "fighter", "fighter"]))) == 3
    with pytest.raises(InputError, match="7 points"):
        field("elf", POINTS, units=["artillery", "fighter", "archer"])


@pytest.mark.parametrize(
    ("rules", "size", "limit"), [("", 2, 1), ("", 5, 1), ("", 6, 2), ("", 10, 2), ("", 11, 3), ("= 2", 5, 3)]
)
def test_b22_one_special_unit_for_each_five_begun_counting_both_types(rules, size, limit):
    rules = rules and f"options.units_per_special {rules}"

    def army(specials):
        return (["berserkers", "shamans"] * 2)[:specials] + ["fighter"] * (size - specials)

    assert red_army(field("orc", rules, units=army(limit))) == army(limit)
    with pytest.raises(InputError, match="too many special units"):
        field("orc", rules, units=army(limit + 1))


@pytest.mark.parametrize("faction", ["elf", "mixed"])
def test_b22_b25_special_units_serve_only_their_own_faction(faction):
    with pytest.raises(InputError, match="special unit of orc"):
        field(faction, units=["shamans"])


def test_b25_rules_may_let_a_mixed_battalion_draw_on_two_factions():
    rules = 'factions.mixed.draws_on = ["orc", "elf"]'
    army = ["shamans", "fey_fighters"] + ["fighter"] * 4
    assert red_army(field("mixed", rules, units=army)) == army
    with pytest.raises(InputError, match="special unit of drow"):
        field("mixed", rules, units=["rogues"])


@pytest.mark.parametrize("faction", SPECIAL)
def test_drawn_armies_are_legal_and_use_the_whole_roster(faction):
    env = field(faction, size=5)
    armies = [red_army(env, seed) for seed in range(30)]
    assert {unit for army in armies for unit in army} == BASIC | SPECIAL[faction]
    assert all(sum(unit not in BASIC for unit in army) <= 1 for army in armies)


def test_drawn_armies_keep_to_points_and_caps():
    env = field("mixed", POINTS + "\nunits.cavalry.cap = 0", size=4)
    costs = {"artillery": 4, "fighter": 1, "archer": 2}
    assert max(sum(costs[unit] for unit in red_army(env, seed)) for seed in range(30)) == 8
