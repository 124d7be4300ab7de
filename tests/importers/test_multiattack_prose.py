import pytest

from warenv.importers.monsters import read_monsters
from warenv.importers.report import Report

# Each attack has a decimal place to itself, so a turn's damage spells its attacks: 21 is two claws and a bite.
MELEE = {"Bite": 1, "Claws": 10, "Tail Stinger": 100}
RANGED = {"Hurl Flame": 1, "Longbow": 10}


def turn(text, melee=MELEE, name="Marsh Brute", **data):
    """The damage of the best melee and ranged turns, and the report."""
    actions = [{"name": "Multiattack", "desc": text, **data}, {"name": "Dread Gaze", "desc": "A foe is afraid."}]
    for opening, weapons in (("Melee Weapon Attack: +4 to hit", melee), ("Ranged: +4 to hit, range 90 ft", RANGED)):
        actions += [{"name": key, "desc": f"{opening}. Hit: {hurt} fire damage."} for key, hurt in weapons.items()]
    heads = [{"name": "Many Heads", "desc": "It has five heads."}]
    block = {"name": name, "armor_class": 9, "hit_points": 9, "speed": 30, "special_abilities": heads}
    (brute,) = read_monsters(block | {"actions": actions}, report := Report())
    return brute.melee.damage, brute.ranged.damage, report.notes


@pytest.mark.parametrize(
    ("text", "damage"),
    [
        ("The brute attacks once with its stinger and twice with its claws.", 120),
        ("The brute attacks three times: once with its tail and twice with its claws.", 120),
        ("The brute attacks with its stinger once and with its claws three times.", 130),
        ("It attacks twice with its stinger and then once with its bite.", 201),
        ("It bites twice, claws thrice and uses its stinger once.", 132),
        ("The brute makes 2 Claw attacks and 1 Tail Stinger attack.", 120),
        ("She makes a stinger attack and two claw attacks.", 120),
        ("It makes two stinger attacks and a bite.", 201),
        ("It makes two attacks with its claws and uses its stinger.", 120),
        ("It makes one Bite attack, two Claw attacks, and one Tail Stinger attack.", 121),
        ("It makes four attacks\u2014one with its bite; two with its claws; and one with its stinger.", 121),
        ("It makes three attacks (one with its stinger and two with its claws).", 120),
        ("It makes three attacks. One with its stinger and two with its claws.", 120),
        ("It makes three attacks, one with its stinger and the other two with its claws.", 120),
        ("It makes two attacks, one with its stinger and another with its claws.", 110),
        ("It makes two attacks: a stinger and a claw.", 110),
        ("It makes two attacks with its claws and stinger.", 110),
        ("It makes one attack with its stinger and one with each of its two claws.", 120),
        ("It attacks with its stinger and both claws.", 120),
        ("Stinger x2, Claw (x3)", 230),
        ("Claw/claw/stinger", 120),
        ("1 stinger + 2 claws & 1 bite", 121),
        ("It attacks twice with its stinger, then bites.", 201),
        ("It makes two attacks with its claws and a third with its stinger.", 120),
        ("It attacks twice each with its claws and stinger.", 220),
        ("It makes two stinger attacks. If both hit the same target, it can bite.", 201),
        ("It makes 1d4 + 1 stinger attacks.", 350),
        ("It makes as many stinger attacks as it has heads.", 500),
        ("It makes one stinger attack for each of its heads.", 500),
        ("It makes up to three stinger attacks against one target within 10 feet of it.", 300),
        ("It can use its Dread Gaze. It then makes two attacks: one with its bite and one with its stinger.", 101),
        ("It uses Dread Gaze and makes two stinger attacks.", 200),
        ("It makes two stinger attacks, uses Reel, and makes one attack with its bite.", 201),
        ("It makes two attacks: one with its claws and one with its stinger or Dread Gaze.", 110),
        ("It makes two attacks: one with its claws and one with its bite or its stinger.", 110),
        ("It makes two attacks: one with its claws and one with its bite or one with its stinger.", 110),
        ("It makes one bite attack and either two claw attacks or two stinger attacks.", 201),
        ("It makes three attacks, either with its bite or its claws. It can replace one of those with a stinger.", 120),
        ("It makes three claw attacks. It can make one stinger attack in place of two claw attacks.", 110),
        ("It makes three claw attacks. It can use its stinger in place of one claw attack.", 120),
        ("It makes two claw attacks and one bite attack. It can use its stinger instead of its bite.", 120),
        ("It makes three claw attacks, each of which it can replace with one use of its stinger.", 300),
        ("It makes three claw attacks, one of which can be replaced by a stinger attack.", 120),
        ("It makes three attacks, only one of which can be with its stinger.", 120),
        ("It makes three melee attacks. It can use its stinger only once.", 120),
        ("It makes two melee attacks, each one with a different weapon.", 110),
        ("It makes two stinger attacks. If it has a claw free, it can also make a claw attack.", 210),
        ("It makes one stinger attack and one bite attack. It can't make both attacks against the same target.", 101),
        ("It makes two stinger attacks. If both attacks hit a Small target, the target is held by its claws.", 200),
        ("In bear form, it makes two claw attacks. In humanoid form, it makes two stinger attacks.", 200),
        ("It makes three attacks, but can't use its stinger more than once.", 120),
        ("It makes four claw attacks; two of which can be stinger attacks.", 220),
        ("It makes one Stinger attack and two other attacks, using Claw or Bite in any combination.", 120),
        ("It makes two attacks with its +1 stinger.", 200),
        ("It stings twice and bites once.", 201),
        ("It attacks twice.", 200),
    ],
)
def test_each_wording_gives_its_melee_attacks(text, damage):
    melee, _, notes = turn(text)
    assert (melee, notes) == (damage, [])


@pytest.mark.parametrize(
    ("text", "melee", "ranged"),
    [
        ("It makes two stinger attacks or uses its Hurl Flame twelve times.", 200, 12),
        ("It makes two stinger attacks. Alternatively, it can use Longbow twice.", 200, 20),
        ("It makes three attacks, using Bite, Tail Stinger, or Longbow in any combination.", 300, 30),
        ("It makes three Tail Stinger or Longbow attacks.", 300, 30),
        ("It makes three attacks", 300, 30),
        ("It makes two melee or ranged attacks.", 200, 20),
        ("It makes two attacks: one with its bite and one with its stinger or three with its longbow.", 101, 30),
        ("It makes two stinger attacks and one bite. It can use Longbow in place of any melee attack.", 201, 30),
        ("It makes either two melee attacks--one with its bite and one with its tail--or two with its bow.", 101, 20),
    ],
)
def test_a_ranged_turn_is_counted_apart(text, melee, ranged):
    assert turn(text) == (melee, ranged, [])


def test_once_with_its_bite_and_twice_with_its_claws_is_three_attacks():
    assert turn("It attacks once with its bite and twice with its claws.", {"Bite": 1, "Claw": 10})[0] == 21


def test_plurals_and_the_monsters_own_name_do_not_mislead():
    text = "The chain fiend makes two attacks with its hooves and one with its knives."
    assert turn(text, {"Hoof": 1, "Knife": 10, "Chain": 5}, "Chain Fiend")[0] == 12


@pytest.mark.parametrize(
    ("text", "damage", "cause"),
    [
        ("It lashes out in a frenzy.", 100, "does not say which attacks it makes"),
        ("It makes a number of claw attacks equal to half its level.", 100, "does not give the number"),
        ("It makes as many claw attacks as it has arms.", 100, "does not say how many 'arms' is"),
        ("It makes five attacks: one with its stinger and two with its claws.", 100, "gives 5 attacks, and lists 3"),
        ("It makes three attacks with its stinger and claws.", 100, "gives 3 attacks, and lists 2"),
        ("It makes two stinger attacks and two talon attacks.", 200, "talon in Multiattack is not counted"),
        ("It kicks twice and bites once.", 100, "kicks in Multiattack is not counted"),
        ("It makes three attacks with its scythe.", 100, "scythe in Multiattack is not counted"),
    ],
)
def test_what_is_not_understood_is_reported_and_not_guessed(text, damage, cause):
    melee, _, (note,) = turn(text)
    assert melee == damage
    assert note.startswith("Marsh Brute: ")
    assert cause in note


@pytest.mark.parametrize("blow", [{"action_name": "Stinger", "count": "two"}, {"action_name": "Barb", "count": 3}])
def test_data_that_names_an_attack_loosely_or_wrongly_still_gives_the_turn(blow):
    assert turn("It makes two stinger attacks.", actions=[blow]) == (200, 10, [])
