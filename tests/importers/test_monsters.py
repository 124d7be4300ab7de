import json

import pytest
from scipy.stats import spearmanr

from warenv.core.notation import parse_dice
from warenv.importers.monsters import read_monsters
from warenv.importers.report import Report


def attack(name, hit, kind="Melee", reach="reach 5 ft.", **more):
    return {"name": name, "desc": f"{kind} Weapon Attack: +4 to hit, {reach}, one target. Hit: {hit}", **more}


def monster(*actions, **more):
    return {"name": "Brute", "armor_class": 13, "hit_points": 25, "speed": "30 ft.", "actions": actions, **more}


def creature(*actions, **more):
    return read_monsters(json.loads(json.dumps(monster(*actions, **more))), Report())[0]


def blow(name, count, kind="melee"):
    return {"action_name": name, "count": count, "type": kind}


AXE = attack("Axe", "7 (2d6) slashing damage.")
BITE = attack("Bite", "5 (2d4) piercing damage.")
DART = attack("Dart", "3 (1d5) piercing damage.", "Melee or Ranged", "reach 5 ft. or range 20/60 ft.")


def test_a_creature_becomes_a_unit_by_the_house_rule(imported, data):
    raider, drake = imported("units", data / "monsters.json").units.values()
    assert [raider[key] for key in ("hp", "ac", "speed")] == [48, 14, 60]
    assert raider["melee"] == {"bonus": 3, "damage": "2d8+4", "type": "piercing"}
    assert raider["ranged"] == {"bonus": 3, "damage": "2d8+2", "type": "piercing", "range": [60, 120]}
    assert [drake[key] for key in ("hp", "ac", "speed", "flying")] == [120, 17, 120, True]
    assert parse_dice(drake["melee"]["damage"]).mean == pytest.approx(5 * (18 + 2 * 9) ** 0.5, abs=0.5)


def test_all_that_is_lost_is_listed(imported, data):
    result = imported("units", data / "monsters.json")
    assert result.skipped == [{"name": "Pond Newt", "place": "[2]", "reason": "it has no attack that deals damage"}]
    assert {part["name"]: part["reason"] for part in result.imported[1]["dropped"]} == {
        "other effects of Bite": "a unit's attack only deals damage",
        "Ash Breath": "it is not a roll to hit for damage",
        "Innate Spellcasting": "a unit has no spells",
        "legendary actions (Wing Beat)": "a unit has no legendary actions",
        "resistances (fire)": "a unit has no resistances",
        "walk speed": "a unit has one speed",
    }


@pytest.mark.parametrize(
    ("hit", "listed", "mean"),
    [
        ("1 piercing damage.", ["1"], 1),
        ("7 (2d6) piercing damage plus 5 (2d4) fire damage.", [], 12),
        ("7 (2d6) piercing damage, or 9 (2d8) piercing damage if used with two hands.", ["2d6", "2d8"], 9),
        ("7 (2d6) piercing damage, or 3 (1d6) piercing damage if it has half of its hit points.", ["2d6"], 7),
        ("1 piercing damage, and it must succeed on a saving throw or take 7 (2d6) poison damage.", ["1"], 4.5),
        ("1 piercing damage. A saving throw, taking 7 (2d6) poison damage on a failed save, or half as much", [], 6.25),
    ],
)
def test_the_damage_of_a_hit(hit, listed, mean):
    damage = [{"damage_dice": dice, "damage_type": {"name": "Piercing"}} for dice in listed]
    assert creature(attack("Sting", hit, damage=damage)).melee.damage == mean


@pytest.mark.parametrize(
    ("multiattack", "melee", "ranged"),
    [
        ({"actions": [blow("Roar", 1), blow("Axes", 2), blow("Dart", 1)]}, 17, 3),
        ({"actions": [blow("Bite", "1d4")]}, 12.5, 3),
        ({"actions": [blow("Bite", "Number of Heads")]}, 25, 3),
        ({"action_options": {"from": {"options": [{"items": [blow("Axe", 2)]}, blow("Dart", 3, "ranged")]}}}, 14, 9),
        ({"options": {"from": [[{"name": "Bite", "count": 2}]]}}, 10, 3),
        ({"desc": "It makes three attacks: one with its bite and two with its axe."}, 19, 3),
        ({"desc": "It makes three melee attacks or two ranged attacks."}, 21, 6),
    ],
)
def test_a_turn_is_the_best_multiattack(multiattack, melee, ranged):
    heads = [{"name": "Many Heads", "desc": "It has five heads."}]
    brute = creature({"name": "Multiattack", **multiattack}, AXE, BITE, DART, special_abilities=heads)
    assert (brute.melee.damage, brute.ranged.damage) == (melee, ranged)


def test_a_bow_is_preferred_to_a_dart_that_hits_as_hard():
    bow = attack("Bow", "3 (1d5) piercing damage.", "Ranged", "range 150/600 ft.")
    assert creature(DART, bow).ranged.main.range == (150, 600)


def test_an_attack_that_needs_an_opening_is_not_made_every_turn():
    stomp = attack("Stomp", "21 (6d6) bludgeoning damage.", reach="reach 5 ft., if prone")
    brute = creature(AXE, stomp)
    assert (brute.melee.damage, brute.dropped[0].reason) == (7, "it cannot be used every turn")


@pytest.mark.parametrize(
    ("target", "damage"),
    [
        ("one target not grappled by the brute", 12),
        ("one creature that isn\u2019t prone or restrained", 12),
        ("one target (with advantage if the target is grappled)", 12),
        ("one target except a creature that it has grappled", 12),
        ("one creature, even if it is prone", 12),
        ("one target. It cannot be used while grappling", 12),
        ("one target. It cannot be used unless the target is prone", 7),
        ("one creature grappled by the brute", 7),
        ("one creature that the brute is grappling", 7),
        ("one target, or one grappled creature", 12),
        ("one creature grappled by the brute or one target", 12),
        ("one target or grappled creature", 12),
        ("one target; or a creature that it holds", 12),
        ("one target, grappled or not", 12),
        ("one creature held in its claws", 7),
        ("one creature that it is holding", 7),
        ("one creature in the brute's jaws", 7),
        ("one Medium or smaller creature that is prone or restrained", 7),
        ("one prone creature, or one creature that it has seized", 7),
        ("one willing creature, or a creature that is grappled by the brute, incapacitated, or restrained", 7),
        ("one target, or one grappled creature. It cannot be used unless the target is prone", 7),
        ("one paralyzed creature that is not undead", 7),
    ],
)
def test_only_a_demand_for_a_held_target_keeps_an_attack_out_of_a_turn(target, damage):
    tail = {"name": "Tail", "desc": f"Melee Weapon Attack: +4 to hit, reach 5 ft., {target}. Hit: 5 fire damage."}
    both = {"name": "Multiattack", "actions": [blow("Axe", 1), blow("Tail", 1)]}
    assert creature(both, AXE, tail).melee.damage == damage


@pytest.mark.parametrize(
    ("hit", "listed", "mean"),
    [
        ("2d6 + 3 piercing damage.", [], 10),
        ("(2d6+3) magical piercing damage and 1d4 points of fire damage.", [], 12.5),
        ("7 (2d6) damage + 5 (2d4) fire damage.", [], 12),
        ("7 (2d6) piercing damage plus 5 (2d4) cold or fire damage (its choice).", [], 12),
        ("7 (2d6) piercing damage plus 5 (2d4) fire damage.", ["2d6"], 12),
        ("7 (2d6) piercing damage, and the target takes an extra 5 (2d4) fire damage.", [], 12),
        ("7 (2d6) piercing damage, plus 5 (2d4) fire damage if the roll had advantage.", [], 7),
        ("7 (2d6) piercing damage. When dry, it takes 5 (2d4) acid damage every 10 minutes.", ["2d6", "2d4"], 7),
        ("7 (2d6) piercing damage, or 9 (2d8) piercing damage plus 2 fire damage while enraged.", [], 7),
        ("7 (2d6) fire damage, or 9 (2d8) fire damage if used with two hands, plus 2 cold damage.", [], 11),
        ("7 (2d6) piercing damage, 9 (2d8) piercing damage when held in both hands.", [], 9),
        ("1 piercing damage. It makes a saving throw. On a failed save, it takes 7 (2d6) poison damage.", [], 4.5),
        ("1 piercing damage. Failure: 7 (2d6) poison damage. Success: Half damage.", [], 6.25),
        ("1 fire damage. It must pass a saving throw or take 7 (2d6) fire damage at the start of each turn.", [], 1),
    ],
)
def test_only_the_damage_that_every_hit_may_deal_is_counted(hit, listed, mean):
    damage = [{"damage_dice": dice, "damage_type": {"name": "Piercing"}} for dice in listed]
    assert creature(attack("Sting", hit, damage=damage)).melee.damage == mean


def test_an_unknown_damage_type_is_listed():
    assert [part.name for part in creature(attack("Wail", "5 sonic damage.")).dropped] == ["sonic damage of Wail"]


def test_a_weapon_may_deal_less_when_thrown():
    hit = "9 (2d8) piercing damage in melee or 5 (2d4) piercing damage at range."
    brute = creature(attack("Spear", hit, "Melee or Ranged", "reach 5 ft. or range 30/120 ft."))
    assert (brute.melee.damage, brute.ranged.damage, brute.dropped) == (9, 5, [])


@pytest.mark.parametrize(
    ("kind", "reach", "feet"),
    [
        ("Ranged", "reach 80/320 ft.", (80, 320)),
        ("Ranged", "range 80 ft./320 ft.", (80, 320)),
        ("Ranged", "range 300/1,200 feet", (300, 1200)),
        ("Ranged", "range of 90 ft.", (90, 90)),
        ("Melee", "range 5 ft.", None),
    ],
)
def test_the_range_of_an_attack(kind, reach, feet):
    ranged = creature(attack("Bolt", "5 fire damage.", kind, reach)).ranged
    assert (ranged and ranged.main.range) == feet


def test_a_range_in_metres_is_refused_and_a_missing_one_is_listed(refused):
    assert "not a distance in feet" in refused(
        "units", monster(attack("Bow", "5 fire damage.", "Ranged", "range 24/96 m"))
    )
    (part,) = creature(attack("Rock", "5 fire damage.", "Ranged", "far off")).dropped
    assert (part.name, part.reason) == ("range of Rock", "its text gives no range, so it is taken as 20/60 ft.")


@pytest.mark.parametrize(
    "speed",
    [
        "30 ft. (fly 60 ft.)",
        {"Walk": 30, "Flying": "60 ft. (hover)"},
        {"walk": "30 ft. (40 ft. in rat form)", "fly": 60},
    ],
)
def test_a_monsters_flight_is_found(speed):
    assert creature(AXE, speed=speed).speeds == {"walk": 30, "fly": 60}


@pytest.mark.parametrize("document", [monster(AXE), {"results": [monster(AXE)]}])
def test_a_monster_may_come_alone_or_wrapped(imported, document):
    assert imported("units", document).units["brute"]["hp"] == 60


def test_a_faulty_monster_costs_only_itself(imported):
    faulty = [7, monster(AXE, hit_points=None), monster(AXE, speed={"walk": "fast"}), monster(AXE, actions=[3])]
    result = imported("units", [*faulty, monster(AXE)])
    assert list(result.units) == ["brute"]
    assert [one["reason"] for one in result.skipped] == [
        "should be an object",
        "hit_points: missing",
        "speed: 'fast' is not a distance in feet",
        "actions[0]: should be an object",
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [("[{", "not valid JSON"), ("[" * 100_000, "nested too deeply"), ({"a": 1}, "expected a 5e SRD monster")],
    ids=["cut short", "deep", "other"],
)
def test_other_json_is_refused(refused, content, message):
    assert message in refused("units", content)


def test_real_monsters_import_and_keep_their_order_of_strength(imported, samples):
    source = samples / "monsters" / "5e-srd-monsters.json"
    ratings = {one["name"]: one["challenge_rating"] for one in json.loads(source.read_bytes())}
    units = imported("units", source).imported
    assert len(units) >= 0.95 * len(ratings)
    assert spearmanr([(unit["cost"], ratings[unit["name"]]) for unit in units])[0] > 0.9
