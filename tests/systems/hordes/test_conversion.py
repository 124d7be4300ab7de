from collections import Counter
from fractions import Fraction

import numpy as np
import pytest

import warenv
from tests.kit import Bout, refused
from tests.systems.hordes.field import END, Field, at, hero, place
from tests.tabletop import load
from warenv.engine.dice import fix_rolls
from warenv.systems.hordes.conversion import aftermath_of, element_of, level_of
from warenv.systems.hordes.files import CharacterTable
from warenv.systems.hordes.play.champions import fate_for
from warenv.systems.hordes.play.muster import generalship_for, roll_generalship, wield_gem
from warenv.systems.hordes.state import Fate, Place

RULES = warenv.env("hordes").system.rules


def chances(rule, modifier, kinds):
    seen = Counter(rule(face + modifier) for face in range(1, 21))
    return " ".join(str(Fraction(seen[kind], 20)) for kind in kinds)


def test_exact_chances_of_generalship():
    assert {skill: chances(generalship_for, skill, (1, 0, -1)) for skill in (-2, 0, 2, 4, 6, 8, 12, 16)} == {
        -2: "1/10 2/5 1/2",
        0: "1/5 2/5 2/5",
        2: "3/10 2/5 3/10",
        4: "2/5 2/5 1/5",
        6: "1/2 2/5 1/10",
        8: "3/5 2/5 0",
        12: "4/5 1/5 0",
        16: "1 0 0",
    }


def test_exact_chances_of_fate():
    assert {by: chances(fate_for, by, reversed(Fate)) for by in (7, 4, 0, -2, -4, -6, -10, -15)} == {
        7: "0 0 0 1",
        4: "0 0 3/20 17/20",
        0: "1/20 3/20 3/20 13/20",
        -2: "3/20 3/20 3/20 11/20",
        -4: "1/4 3/20 3/20 9/20",
        -6: "7/20 3/20 3/20 7/20",
        -10: "11/20 3/20 3/20 3/20",
        -15: "4/5 3/20 1/20 0",
    }


@pytest.mark.parametrize(
    ("keys", "scale", "level", "element"),
    [
        ({"classes": {"fighter": 9}}, "battle", 9, ""),
        ({"classes": {"fighter": 9}}, "skirmish", 9, "hero"),
        ({"classes": {"fighter": 9}, "item_price": 1000}, "battle", 10, "hero"),
        ({"classes": {"fighter": 9}, "item_price": 19_999, "flying": True}, "battle", 11, "hero"),
        ({"classes": {"paladin": 9}, "item_price": 20_000, "flying": True}, "battle", 12, "aerial_hero"),
        ({"classes": {"paladin": 10}}, "battle", 10, "paladin"),
        ({"classes": {"paladin": 3}}, "battle", 3, ""),
        ({"classes": {"fighter": 3, "sorcerer": 6}}, "battle", 9, "magician"),
        ({"classes": {"druid": 13}}, "war", 13, "cleric"),
        ({"classes": {"bard": 8}}, "battle", 8, "sneakers"),
    ],
)
def test_a_character_converts_by_class_level_items_and_scale(keys, scale, level, element):
    character = CharacterTable(name="Ada", **keys)
    assert (level_of(character, RULES), element_of(character, RULES, scale)) == (level, element)


def test_any_character_may_lead_but_not_any_element():
    field = Field([], [], red_keys={"characters": [{"name": "Ada", "classes": {"rogue": 9}, "general": True}]})
    assert field.battle.types[field.red[field.battle.commands[0].general].kind].sneaks
    with refused("may lead"):
        Field(["paladin"], [], red_keys={"general": 0})


def test_half_an_army_must_be_cheap_but_not_half_of_allies():
    with refused("16 of its 28 points"):
        Field(["hero"] * 4, [])
    with refused("room for one character"):
        Field(["blades"], [], red_keys={"characters": [hero(), hero(name="Bo")]})
    assert Field([], [], red_keys={"commands": [{"ally": True, "elements": ["hero"]}]}).battle.command_count == 3


def test_drawn_armies_have_their_points_and_keep_to_the_half():
    env = load(
        {"system": "hordes", "red": {}, "blue": {"points": 16}}, 'system = "hordes"\noptions.generalship = false'
    )
    for seed in range(50):
        env.reset(seed=seed)
        battle = env.system.record_of(env.battles.memory)
        for side, points in enumerate((24, 16)):
            costs = np.array(
                [battle.types[one.kind].cost for one in battle.units[slice(*battle.side_start[side : side + 2])]]
            )
            assert points - 1 <= costs.sum() <= points
            assert 2 * costs[costs > 2].sum() <= points


def waiting(**keys):
    """A field before its armies have deployed."""
    field = Field([], [], **keys)
    for one in (*field.red, *field.blue):
        one.place = Place.WAITING
    return field


def cut_off(field):
    return [sum(one.place == Place.CUT_OFF for one in side) for side in (field.red, field.blue)]


@pytest.mark.parametrize(
    ("faces", "passes", "cut"),
    [((9, 16), 0, [0, 0]), ((17, 9), 1, [0, 1]), ((8, 9), 1, [1, 0]), ((17, 17), 0, [0, 0]), ((8, 17), 2, [2, 0])],
)
def test_generalship_nets_errors_against_advantages(faces, passes, cut):
    field = waiting()
    sixes = [1, *[6] * (passes - 1)] * passes if passes < 2 else [1, 6, 1]
    fix_rolls(field.battle.dice, *faces, *sixes, *[6] * ((0, 4, 6)[passes]))
    roll_generalship(field.battle)
    assert (cut_off(field), field.battle.dice.fixed_left) == (cut, 0)


def test_a_subordinate_affects_only_his_own_command_and_the_sword_adds_eight():
    field = waiting(red_keys={"commands": [{"elements": ["riders", "riders"]}], "artefacts": ["sword"]})
    fix_rolls(field.battle.dice, 1, 20, 9, 1)
    roll_generalship(field.battle)
    assert (cut_off(field), field.battle.dice.fixed_left) == ([0, 0], 1)
    fix_rolls(field.battle.dice, 1, 8, 9, 1)
    roll_generalship(field.battle)
    assert [one.command for one in field.red if one.place == Place.CUT_OFF] == [1]


def test_the_gem_takes_whole_elements_worth_its_roll_but_no_general_and_they_are_no_losses():
    for dice, count in (((2, 3), 3), ((6, 6), 5)):
        fix_rolls((field := waiting()).battle.dice, *dice)
        wield_gem(field.battle, 1)
        assert (cut_off(field), field.blue[0].place) == ([0, count], Place.WAITING)
    field = Field([], [], red_keys={"artefacts": ["gem"]})
    assert (field.battle.totals[1] < 24, field.battle.losses[1]) == (True, 0)


def test_the_ring_brings_an_aerial_hero_as_an_ally():
    field = Field([], [], red_keys={"artefacts": ["ring"]})
    assert any("Lord of the Genies: arrive" in line for line in field.fight(6))


def test_the_hammer_takes_one_element_within_1200_paces_for_six_pips_and_leaves_a_pit():
    keys = {"red_keys": {"artefacts": ["hammer"]}, "blue_keys": {"general": 0}}
    foes = [at("hero", 13), at("blades", 14)]
    assert "strike the Hammer" not in Field([], foes, pips=5, **keys).options()
    assert "strike the Hammer" not in Field([], foes, rules="hammer_spares_generals = true", **keys).options()
    (field := Field([], foes, **keys)).give("strike the Hammer")
    assert len(field.options()) == 2
    field.give("open a pit under")
    assert (field.result, field.battle.terrain[5 * 20 + 13], field.battle.commands[0].artefacts) == ("red", 3, 0)


@pytest.mark.parametrize(("die", "side"), [(4, 0), (3, 1)])
def test_the_talisman_enslaves_on_any_higher_total_and_is_spent_either_way(die, side):
    field = Field([at("magician", 5)], [at("spears", 11)], red_keys={"artefacts": ["talisman"]})
    field.give("use the Talisman", "enslave")
    field.fight(die, 3)
    assert (field.blue[0].side, field.battle.losses[1], field.battle.commands[0].artefacts) == (side, 4 - 4 * side, 0)


def test_an_enslaved_ally_still_counts_half_in_the_army_that_lost_it():
    allies = {"commands": [{"ally": True, "elements": [at("spears", 11)]}]}
    field = Field([at("magician", 5)], [], red_keys={"artefacts": ["talisman"]}, blue_keys=allies)
    total = field.battle.totals[1]
    field.give("use the Talisman", "enslave")
    field.fight(6, 3)
    assert (field.battle.totals[1], field.battle.losses[1]) == (total, 4)


def test_the_horn_moves_one_feature_200_paces_a_pip_and_displaces_those_who_cannot_stay():
    field = Field([], [at("artillery", 12)], {(8, 5): "T", (8, 6): "T"}, red_keys={"artefacts": ["horn"]})
    field.give("wind the Horn", "take the woods", "move it east", "move it east", "leave it")
    assert [square for square in range(240) if field.battle.terrain[square]] == [112, 132]
    assert (field.pips, field.blue[0].out, "wind the Horn" in field.options()) == (4, False, False)
    assert place(field.blue[0]) != (12, 5)


def champion(kind="blades", foe="blades", level=5, **settings):
    return Field([at(kind, 9)], [at(foe, 10)], red_keys={"characters": [hero(level)]}, **settings)


def valiant(modifier):
    return f"have Ada try a Valiant Action at {modifier:+}"


def test_a_valiant_action_is_declared_after_the_dice_rerolls_for_good_and_costs_a_fate_roll_at_its_modifier():
    (field := champion()).fight(3, 4)
    assert len(field.options()) == 1 + 11
    field.give(valiant(-3), dice=[8, 6, 10])
    assert (place(field.blue[0]), field.battle.characters[0].fate) == ((11, 5), Fate.UNCONSCIOUS)
    (field := champion()).fight(5, 4)
    field.give(valiant(0), dice=[5, 1, 8])
    assert (place(field.red[0]), field.battle.characters[0].fate) == ((8, 5), Fate.UNHARMED)
    (field := champion()).fight(4, 4)
    field.give(valiant(-3), dice=[9, 4])
    assert (place(field.red[0]), field.battle.characters[0].fate) == ((9, 5), Fate.SLAIN)


def test_the_literal_modifier_has_no_bounds():
    (field := champion(rules="valiant_least = -20\nvaliant_most = 20")).fight(3, 4)
    assert {valiant(-20), valiant(20)} <= set(field.options())


def test_the_side_whose_bound_it_is_declares_first():
    (field := champion(blue_keys={"characters": [hero(name="Bo")]})).fight(3, 3)
    assert field.agent == "red_0"
    field.give("let the roll stand")
    assert field.agent == "blue_0"


@pytest.mark.parametrize(
    ("kind", "foe", "by"), [("blades", "blades", 0), ("sneakers", "blades", -2), ("blades", "warband", -4)]
)
def test_fate_is_rolled_once_after_a_recoil_a_flight_or_destruction(kind, foe, by):
    (field := champion(kind, foe)).fight(3, 6)
    assert [line for line in field.give("let the roll", dice=[8]) if "fate" in line] == [
        f"Ada: fate (8{by:+}); {('unharmed', 'unconscious', 'captured')[-by // 2]}"
    ]


def own_element(foe):
    """Ada as a hero, in contact."""
    field = Field([], [at(foe, 10)], red_keys={"characters": [{"name": "Ada", "classes": {"fighter": 10}}]})
    field.order(ada := field.red[6])
    field.give("hold")
    field.battle.occupants[ada.y * 20 + ada.x], field.battle.occupants[109], ada.x, ada.y = 0, 7, 9, 5
    return field, ada


def test_a_characters_own_element_rolls_no_fate_to_recoil_and_dies_on_seven_or_less():
    field, ada = own_element("blades")
    field.fight(1, 4)
    assert not any("fate" in line for line in field.give("let the roll"))
    assert place(ada) == (8, 5)
    for face, outcome in ((7, "destroyed"), (8, (9, 5))):
        field, ada = own_element("blades")
        field.fight(1, 3)
        field.give(valiant(0), dice=[20, face])
        assert place(ada) == outcome


def test_a_destroyed_character_may_live_and_ensorcelment_forces_no_roll():
    field, ada = own_element("hero")
    field.fight(1, 4)
    field.give("let the roll", dice=[12])
    assert (place(ada), field.battle.characters[0].fate) == ("destroyed", Fate.UNHARMED)
    field, ada = own_element("magician")
    field.fight(1, 4)
    assert not any("fate" in line for line in field.give("let the roll"))
    assert place(ada) == "ensorcelled"


@pytest.mark.parametrize(("face", "recognised"), [(4, True), (5, False)])
def test_experience_plunder_and_recognition(face, recognised):
    (field := champion(foe="paladin", round_limit=1)).fight(1, 1)
    field.give(valiant(-4), dice=[1, 6, 20])
    log = field.give(END, dice=[face, 3, 1, 1, 1])
    after = aftermath_of(field.battle, 0)
    assert (after.experience, after.plunder_rolls, after.plunder_level, after.recognised) == (4, 3, 8, recognised)
    assert log[-2].startswith("Ada: unharmed; experience x 4; 3 treasure rolls at level 8")


def test_a_captive_of_the_winner_is_ransomed_and_a_destroyed_element_earns_half():
    (field := champion(foe="warband", round_limit=1)).fight(1, 6)
    field.give("let the roll", dice=[7])
    assert (
        field.give(END, dice=[20, 1, 2, 1, 1])[-2] == "Ada: captured (ransom 10,000 gp); experience x 1/2; no plunder"
    )


def led(*characters, **keys):
    """Red's general and skill, and each character's element, among two blades and what the characters add."""
    red = {"elements": ["blades", "blades"], "characters": list(characters)} | keys
    battle = Bout("hordes", red, {"points": 4}, 'system = "hordes"\noptions.generalship = false').battle
    command = battle.commands[0]
    return command.general, command.skill, [one.element for one in battle.characters[: len(characters)]]


def test_characters_never_share_an_element():
    conan = {"name": "Conan", "classes": {"fighter": 12}, "generalship": 7}
    prince, squire = ({"name": name, "classes": {"fighter": 2}} for name in ("Prince", "Squire"))
    assert led(conan) == (2, 7, [2])
    assert led(conan, prince | {"general": True}) == (0, 0, [2, 0])
    assert led(squire | {"element": 0}, prince | {"general": True}) == (1, 0, [0, 1])
    assert led(prince | {"general": True, "element": 1}) == (1, 0, [1])
    assert led(prince, squire) == (0, 0, [1, 0])
    with pytest.raises(warenv.InputError, match="room for one character"):
        led(squire | {"element": 0}, prince | {"general": True}, general=0)


def test_a_champion_who_is_out_of_the_battle_earns_nothing_more():
    field = Field([at("blades", 9)], [at("hordes", 10)], red_keys={"characters": [hero()]})
    field.battle.characters[0].fate = Fate.CAPTURED
    field.fight(6, 1)
    assert place(field.blue[0]) == "destroyed"
    assert aftermath_of(field.battle, 0).experience == 0


@pytest.mark.parametrize(("line", "cause"), [("", "could stand nowhere"), ("good = 2", "distances are in paces")])
def test_an_element_needs_a_move(line, cause):
    ogres = f'[units.ogres]\ncost = 2\narm = "foot"\nagainst_foot = 4\nagainst_others = 4\n{line}'
    with pytest.raises(warenv.InputError, match=cause):
        Field([], [], rules=ogres)


def test_listed_armies_need_no_faction_that_can_be_drawn_and_placed_allies_are_there():
    allies = {"commands": [{"ally": True, "elements": [at("riders", 4), "riders"]}]}
    field = Field([], [], rules='[factions.giants]\nunits = ["behemoth"]', red_keys=allies)
    assert [one.out for one in field.red if one.command == 1] == [False, False]
