from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from tests.systems.hordes.field import END, Field, at, place
from warenv.systems.hordes.play.outcomes import verdict
from warenv.systems.hordes.state import Outcome

# Cost, against foot, against others.
TYPES = """god 4 6 6, dragon 4 6 6, airboat 3 5 3, flyer 2 2 2, aerial_hero 6 5 5, hero 4 5 5, paladin 4 6 6,
knights 2 3 4, riders 2 3 3, behemoth 4 4 5, beasts 2 3 4, blades 2 5 3, spears 2 4 4, shooters 2 3 4, warband 2 3 3,
artillery 3 4 4, hordes 1 2 2, lurkers 1 2 2, sneakers 3 5 3, magician 4 4 4, cleric 3 4 4, stronghold 0 6 6"""
BOTH = {(9, 5): "~", (10, 5): "~"}


def test_costs_and_factors():
    units = Field([], []).env.system.rules.units
    assert [f"{key} {one.cost} {one.against_foot} {one.against_others}" for key, one in units.items()] == [
        line.strip() for line in TYPES.split(",")
    ]


@pytest.mark.parametrize(
    ("own", "theirs", "chances"),
    [
        (2, 2, "1/9 11/36 1/6 11/36 1/9"),
        (3, 3, "1/18 13/36 1/6 13/36 1/18"),
        (4, 4, "1/36 7/18 1/6 7/18 1/36"),
        (5, 5, "0 5/12 1/6 5/12 0"),
        (5, 3, "0 1/6 1/9 5/9 1/6"),
        (5, 2, "0 1/12 1/12 1/2 1/3"),
        (4, 6, "1/9 11/18 1/9 1/6 0"),
        (5, 6, "1/36 5/9 5/36 5/18 0"),
        (6, 6, "0 5/12 1/6 5/12 0"),
    ],
)
def test_exact_chances_of_opposed_dice(own, theirs, chances):
    field = Field([at("blades", 9)], [at("blades", 10)])
    field.fight(3, 3)
    totals = list(product(range(own + 1, own + 7), range(theirs + 1, theirs + 7)))
    seen = Counter(
        (verdict(field.battle, 0, one, other), verdict(field.battle, 1, other, one)) for one, other in totals
    )
    kinds = [(Outcome.DESTROYED, 0), (Outcome.RECOIL, 0), (0, 0), (0, Outcome.RECOIL), (0, Outcome.DESTROYED)]
    assert [str(Fraction(seen[kind], 36)) for kind in kinds] == chances.split()


@pytest.mark.parametrize(
    ("red", "blue", "terrain", "factors"),
    [
        ([at("blades", 9)], [at("knights", 10)], {}, (3, 3)),
        ([at("blades", 9)], [at("spears", 10)], {(9, 5): "n"}, (6, 4)),
        ([at("blades", 9)], [at("spears", 10)], {(10, 5): "="}, (6, 2)),
        ([at("blades", 9)], [at("warband", 10)], BOTH, (3, 3)),
        ([at("knights", 9)], [at("shooters", 10)], {(10, 5): "T"}, (1, 4)),
        ([at("spears", 9), at("spears", 8)], [at("spears", 10)], {}, (5, 4)),
        ([at("blades", 9), at("blades", 8)], [at("spears", 10)], {}, (5, 4)),
        ([at("blades", 9), at("blades", 9, 4), at("blades", 9, 6)], [at("spears", 10)], {}, (5, 2)),
        ([at("blades", 9), at("blades", 9, 4), at("blades", 10, 4, "south")], [at("spears", 10)], {}, (5, 3)),
        ([at("blades", 9), at("blades", 11, 5, "west")], [at("spears", 10)], {}, (5, 3)),
    ],
    ids=["foe", "hill", "bank", "bad", "charge", "ranks", "no-ranks", "overlaps", "flank", "rear"],
)
def test_close_combat_modifiers(red, blue, terrain, factors):
    assert Field(red, blue, terrain).factors() == factors


def test_a_general_adds_one():
    assert Field([at("blades", 9)], [at("spears", 10)], red_keys={"general": 0}).factors() == (6, 4)


def lose(loser, winner, doubled=False, terrain=None):
    """Red's element loses in close combat, by the least that the case allows."""
    pair = [at(loser, 9)], [at(winner, 10)], terrain
    own, theirs = Field(*pair).factors()
    rolls = [(one, other) for one in range(1, 7) for other in range(6, 0, -1) if one + own < other + theirs]
    field = Field(*pair)
    field.fight(*next(roll for roll in rolls if (2 * (roll[0] + own) <= roll[1] + theirs) == doubled))
    return place(field.red[0])


@pytest.mark.parametrize(
    ("outcome", "pairs"),
    [
        ((8, 5), "blades spears, knights blades, hero blades, warband blades, magician blades, beasts blades"),
        ((9, 5), "god blades, blades sneakers"),
        ((3, 5), "airboat magician, flyer magician, behemoth artillery, behemoth dragon, sneakers blades"),
        ("quit", "god cleric, god magician, god god, dragon blades"),
        ("ensorcelled", "hero magician, aerial_hero magician, magician magician"),
        ("destroyed", "dragon hero, dragon paladin, hero hero, hero paladin, hero artillery, paladin blades"),
        ("destroyed", "knights behemoth, beasts riders, blades warband, spears warband, spears knights"),
        ("destroyed", "shooters riders, warband behemoth, warband knights, artillery blades, hordes warband"),
        ("destroyed", "hordes knights, cleric warband, cleric knights, magician hero, magician god"),
    ],
)
def test_what_being_beaten_does(outcome, pairs):
    assert {pair: lose(*pair.split()) for pair in pairs.split(", ")} == dict.fromkeys(pairs.split(", "), outcome)


def test_bad_going_kills_beaten_horsemen_and_saves_foot_from_knights():
    assert lose("riders", "warband", terrain=BOTH) == lose("knights", "warband", terrain=BOTH) == "destroyed"
    assert lose("spears", "knights", terrain=BOTH) == (8, 5)


def test_being_doubled_destroys_but_for_heroes_and_flyers():
    assert lose("hordes", "blades", True) == lose("flyer", "shooters", True) == "destroyed"
    assert lose("flyer", "spears", True) == (3, 5)
    assert lose("hero", "magician", True, {(9, 5): "~"}) == "ensorcelled"


@pytest.mark.parametrize(("charges", "outcome"), [(True, "destroyed"), (False, (8, 5))])
def test_knights_die_to_shooters_only_in_the_bound_of_their_charge(charges, outcome):
    field = Field([at("knights", 9 - charges)], [at("shooters", 10)])
    if charges:
        field.order(field.red[0])
        field.give("move to J6", "hold")
    field.fight(3, 3)
    assert place(field.red[0]) == outcome


@pytest.mark.parametrize(("die", "dead"), [(2, True), (3, False)])
def test_heroes_kill_each_other_on_an_odd_tie(die, dead):
    field = Field([at("hero", 9)], [at("hero", 10)])
    field.fight(die, die)
    assert (field.red[0].out, field.blue[0].out) == (dead, dead)


def test_a_recoil_pushes_a_friend_and_kills_if_blocked_or_flanked():
    def recoil(friends=(), foes=(), terrain=None):
        field = Field([at("blades", 9), *friends], [at("blades", 10), *foes], terrain)
        field.fight(3, 4)
        return [place(one) for one in field.red[: 1 + len(friends)]]

    assert recoil([at("riders", 8)]) == [(8, 5), (7, 5)]
    assert recoil([at("riders", 8, 5, "north")]) == ["destroyed", (8, 5)]
    assert recoil(terrain={(8, 5): "#"}) == recoil(foes=[at("hordes", 9, 4, "south")]) == ["destroyed"]


def test_a_second_rank_dies_with_the_first_and_warband_pursue():
    field = Field([at("spears", 9), at("spears", 8)], [at("warband", 10)])
    field.fight(1, 4)
    assert [place(one) for one in (*field.red[:2], field.blue[0])] == ["destroyed", "destroyed", (9, 5)]


def test_an_element_touched_only_in_the_flank_turns_to_face():
    field = Field([at("blades", 10, 4, "south")], [at("blades", 10)])
    assert (field.factors(), field.blue[0].facing) == ((5, 5), 3)


def shots(field, *dice):
    return [line for line in field.fight(*dice) if "shoot" in line]


@pytest.mark.parametrize(
    ("red", "x", "terrain", "told"),
    [
        ([at("shooters", 9)], 11, {}, "(1+3 against 6+4)"),
        ([at("shooters", 9)], 11, {(11, 5): "T"}, "(1+3 against 6+4)"),
        ([at("shooters", 9, y) for y in (4, 5, 6)], 11, {}, "(1+3 against 6+2)"),
        ([at("artillery", 9)], 14, {}, "(1+4 against 6+4)"),
        ([at("shooters", 9)], 12, {}, None),
        ([at("shooters", 9)], 11, {(10, 5): "T"}, None),
        ([at("shooters", 9, 5, "north")], 11, {}, None),
    ],
)
def test_shooting_by_range_arc_sight_cover_and_help_and_never_harms_an_unanswered_shooter(red, x, terrain, told):
    field = Field(red, [at("spears", x)], terrain)
    lines = shots(field, *(1, 6) * bool(told))
    assert [line[line.index("(") :] for line in lines] == [told] * bool(told)
    assert field.red[0].x == 9
    assert not field.red[0].out


def test_shooters_answer_and_shoot_in_either_bound_but_artillery_only_unmoved_in_its_own():
    field = Field([at("shooters", 9)], [at("shooters", 11)])
    assert (len(shots(field, 3, 4)), place(field.red[0])) == (1, (8, 5))
    assert shots(Field([at("blades", 9)], [at("shooters", 11)]))
    assert not shots(Field([at("blades", 9)], [at("artillery", 12)]))
    field = Field([at("artillery", 9)], [at("blades", 13)])
    field.order(field.red[0])
    field.give("move to K6", "hold")
    assert not shots(field)


def cast(field, *dice):
    field.set_pips(6)
    field.order(field.red[0])
    field.give("bespell")
    assert field.pips == 4
    field.fight(*dice)
    return tuple(field.battle.fight.factors)


def test_a_spell_reaches_600_paces_and_is_warded_by_clerics_and_water():
    far = Field([at("magician", 5)], [at("spears", 12)])
    far.order(far.red[0])
    assert not any("bespell" in words for words in far.options())
    caster, spears = [at("magician", 5)], at("spears", 11)
    assert cast(Field(caster, [spears]), 3, 3) == (4, 4)
    assert cast(Field(caster, [spears, at("cleric", 17)]), 3, 3) == (4, 6)
    assert cast(Field(caster, [spears], {(8, 5): "="}), 3, 3) == (4, 6)
    assert cast(Field(caster, [spears], {(8, 5): "="}, rules="wards_hinder_caster = true"), 3, 3) == (2, 4)


def test_a_magician_is_ensorcelled_by_his_second_one_or_by_a_magician_and_freed_for_six_pips():
    field = Field([at("magician", 5)], [at("spears", 11)])
    cast(field, 1, 6, 6)
    assert place(field.red[0]) == (5, 5)
    field.fight(6)
    cast(field, 1, 6, 6)
    assert (place(field.red[0]), field.battle.losses[0]) == ("ensorcelled", 8)
    field.fight(6)
    field.give("undo an ensorcelment")
    assert place(field.red[0]) == (5, 5)
    cast(field := Field([at("magician", 5)], [at("magician", 11)]), 3, 4)
    assert place(field.red[0]) == "ensorcelled"


@pytest.mark.parametrize(("kind", "result"), [("blades", "red"), ("sneakers", "red"), ("airboat", "ongoing")])
def test_taking_the_stronghold_wins_but_fliers_need_help_on_the_ground(kind, result):
    field = Field([at(kind, 19, 6, "north")], [])
    assert place(field.blue[-1]) == (19, 5)
    field.fight(6, 1)
    assert field.result == result


def test_a_stronghold_counts_two_helpers_and_a_hero_flees_from_it():
    assert Field([at("blades", 19, 6, "north"), at("hordes", 19, 4, "south")], []).factors() == (5, 5)
    field = Field([at("hero", 19, 4, "south")], [])
    field.fight(3, 3)
    assert place(field.red[0]) == "quit"


def test_losing_the_general_loses_only_with_the_greater_losses():
    field = Field([at("warband", 9)], [at("blades", 10)], blue_keys={"general": 0})
    field.fight(6, 1)
    assert field.result == "red"
    field = Field(
        [at("warband", 9), at("paladin", 9, 9)], [at("blades", 10), at("blades", 10, 9)], blue_keys={"general": 0}
    )
    field.fight(6, 1, 1, 6)
    assert (field.blue[0].out, field.result) == (True, "ongoing")


@pytest.mark.parametrize(("count", "result"), [(2, "ongoing"), (3, "red")])
def test_losing_half_the_army_loses(count, result):
    rows = (1, 5, 9)[:count]
    field = Field([at("blades", 9, y) for y in rows], [at("paladin", 10, y) for y in rows])
    field.fight(*(6, 1) * count)
    assert field.result == result


def test_at_the_round_limit_the_smaller_losses_win():
    for dice, result in (((6, 1), "red"), ((3, 3), "draw")):
        field = Field([at("blades", 9)], [at("blades" if result == "draw" else "hordes", 10)], round_limit=1)
        field.fight(*dice)
        field.give(END, dice=dice * (result == "draw"))
        assert field.result == result


def test_a_helper_on_the_flank_comes_to_no_harm():
    field = Field([at("blades", 9), at("knights", 10, 4, "south")], [at("spears", 10)])
    field.fight(1, 6)
    assert [place(one) for one in field.red[:2]] == [(8, 5), (10, 4)]


@pytest.mark.parametrize(("square", "factors"), [((9, 5), (5, 3)), ((11, 5), (3, 5))])
def test_woods_shelter_either_side_of_an_exchange_of_shots(square, factors):
    assert Field([at("shooters", 9)], [at("shooters", 11)], {square: "T"}).factors() == factors


def test_bad_going_hampers_those_shot_at_in_it_and_not_fliers_above_its_edge():
    assert Field([at("shooters", 9)], [at("spears", 11)], {(11, 5): "~"}).factors() == (3, 2)
    assert Field([at("flyer", 9)], [at("warband", 10)], {(10, 5): "~"}).factors() == (2, 3)
