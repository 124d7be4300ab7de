"""Unless a test says otherwise, red at C3 has the higher initiative, and blue stands beside it at D3."""

import pytest

from tests.kit import Bout, refused
from warenv.engine.dice import Roll
from warenv.systems.stamina.wind import Grade, fixed_damage

SWORD, BOW = {"bonus": 5, "damage": "2d6+3"}, {"bonus": 5, "damage": "1d8+2", "range": [20, 60]}
ONE_TURN, GRITTY = "options.step_initiative = false", "options.step_initiative = false\noptions.gritty = true"


def one(score, at, **keys):
    return {
        "level": 5,
        "hit_die": 8,
        "hp": 100,
        "ac": 15,
        "modifiers": [0, 0, 1, 0, score, 0],
        "melee": SWORD,
        "at": at,
    } | keys


def fight(red=None, blue=None, rules=ONE_TURN, **settings):
    """A side is a list of characters, a table with `units`, or what differs in its one character."""
    sides = (
        side if isinstance(side, list) or "units" in (side or {}) else [one(score, at) | (side or {})]
        for side, score, at in ((red, 3, (2, 2)), (blue, 2, (3, 2)))
    )
    bout = Bout("stamina", *sides, rules, **{"map": {"width": 16, "height": 6}} | settings)
    if "act next" in bout.options() and len(bout.options()) == 1:
        bout.give("act next")
    return bout


def wind(unit):
    return unit.wind.dice, unit.wind.most


def turns(bout, count):
    """Who acts, as everyone holds."""
    order = []
    while len(order) < count:
        order += [bout.agent] * ("hold" in bout.options())
        bout.env.step(0)
    return " ".join(order).replace("_", "")


def test_fixed_damage_follows_the_examples():
    assert [[fixed_damage(Roll(*dice), grade) for grade in Grade] for dice in ((1, 6, 3), (1, 4, 0), (2, 6, 0))] == [
        [4, 6, 9],
        [1, 2, 4],
        [2, 6, 12],
    ]


def test_initiative_is_the_highest_modifier_with_any_bonus_and_is_not_rolled():
    assert turns(fight(), 4) == "red0 blue0 red0 blue0"
    assert turns(fight(blue={"initiative_bonus": 2}), 2) == "blue0 red0"


def test_step_initiative_gives_three_groups_three_two_and_one_turns():
    sides = [one(4, (0, 0)), one(2, (0, 2))], [one(3, (9, 0))]
    assert turns(fight(*sides, rules=""), 7) == "red0 red0 blue0 red0 blue0 red1 red0"
    assert turns(fight(*sides, rules="options.max_groups = 2"), 5) == "red0 red0 blue0 red1 red0"


@pytest.mark.parametrize("better", [{"level": 6}, {"hit_die": 10}])
def test_within_a_group_the_side_with_the_best_member_leads_and_the_sides_alternate(better):
    reds, blues = [one(2, (0, y)) for y in range(3)], [one(2, (9, 0)), one(2, (9, 2), **better)]
    assert turns(fight(reds, blues), 5) == "blue0 red0 blue1 red1 red2"


def test_a_full_tie_is_rolled_and_a_side_picks_who_goes():
    bout = fight(blue={"modifiers": [3, 0, 0, 0, 0, 0]})
    bout.give("hold")
    bout.give("hold", dice=[7, 7, 3, 12])
    assert bout.agent == "blue_0"
    bout = fight([one(3, (0, 0)), one(3, (0, 2))])
    bout.give("wait for")
    assert turns(bout, 3) == "red1 red0 blue0"


@pytest.mark.parametrize(
    ("face", "damage", "dice", "reacts"), [(10, 9, 4, False), (9, 9, 4, True), (20, 9, 5, False), (1, 5, 3, True)]
)
def test_a_blow_never_misses_and_a_poor_one_lets_its_target_react(face, damage, dice, reacts):
    bout = fight()
    bout.give("attack", dice=[face])
    assert (bout.agent == "blue_0") == reacts
    if reacts:
        bout.give("take the blow")
    assert (100 - bout.units[1].hp, bout.units[0].wind.dice) == (damage, dice)


def test_a_turn_may_cost_no_more_than_the_initiative_score_and_a_20_does_not_count():
    bout = fight()
    for face in (15, 20, 15, 15):
        bout.give("attack", dice=[face])
    assert (bout.agent, bout.units[1].hp) == ("blue_0", 64)


def test_a_natural_1_can_cut_a_turn_short_and_the_cap_is_at_least_1():
    bout = fight()
    bout.give("attack", dice=[15])
    bout.give("attack", dice=[1])
    bout.give("take the blow")
    assert "hold" in bout.options()
    assert bout.agent == "blue_0"
    bout = fight(blue={"modifiers": [-2] * 6})
    bout.give("hold", "attack", dice=[15])
    assert bout.agent == "red_0"


def test_reactions_count_towards_the_cap():
    bout = fight(blue={"modifiers": [1, 0, 0, 0, 0, 0]})
    bout.give("attack", dice=[2])
    bout.give("counter")
    bout.give("attack", dice=[2])
    assert (bout.agent, bout.units[1].hp) == ("red_0", 82)


def test_advantage_is_maximum_damage_disadvantage_minimum_and_they_cancel():
    def damage(keys, face=15, blue_at=(3, 2)):
        bout = fight([one(3, (2, 2), **keys), one(1, (blue_at[0] + 1, 2))], {"at": blue_at, "level": 1, "hit_die": 4})
        bout.give("shoot" if "ranged" in keys else "attack", dice=[face])
        if face == 1:
            bout.give("take")
        return 100 - bout.units[2].hp

    archer, pack = {"melee": False, "ranged": BOW}, {"pack_tactics": True}
    assert [damage(pack), damage(pack, 1), damage(archer), damage(archer | pack)] == [15, 5, 3, 6]
    assert [damage(archer, blue_at=(x, 2)) for x in (6, 7)] == [6, 3]


def test_several_attacks_are_one_roll_and_a_reroll_adds_a_die():
    bout = fight({"melee": SWORD | {"attacks": 2, "rerolls": True}})
    bout.give("attack", dice=[15])
    assert (bout.units[1].hp, bout.units[0].wind.dice) == (76, 4)


@pytest.mark.parametrize(
    ("reaction", "hit_points"),
    [("deflect", [100, 95]), ("counter", [95, 91]), ("dodge to E3", [100, 100]), ("dodge to D2", [100, 91])],
)
def test_each_reaction_costs_a_die(reaction, hit_points):
    bout = fight(blue={"deflects": True})
    bout.give("attack", dice=[2])
    bout.give(reaction)
    assert ([unit.hp for unit in bout.units], bout.units[1].wind.dice, bout.agent) == (hit_points, 4, "red_0")


def test_deflecting_needs_a_shield_and_a_counter_a_weapon_of_the_same_kind():
    for keys, expected in (({}, set()), ({"ranged": BOW}, {"counter"})):
        bout = fight({"ranged": BOW}, {"at": (5, 2)} | keys)
        bout.give("shoot", dice=[2])
        assert {"counter", "deflect"} & bout.options().keys() == expected


def test_a_die_buys_its_speed_in_squares():
    bout = fight({"speed": 15, "at": (0, 0)}, {"at": (15, 5)})
    paid = [5 - bout.units[0].wind.dice for square in "BCDE" if bout.give(f"move to {square}1")]
    assert paid == [1, 1, 1, 2]


def test_within_reach_a_die_buys_one_square_and_leaving_provokes_an_attack():
    bout = fight()
    bout.give("move to C2", "move to B2")
    assert (bout.agent, bout.units[0].wind.dice) == ("blue_0", 3)
    log = bout.give("attack", dice=[15])
    assert (log[-1].endswith("to B2"), bout.units[0].hp, bout.units[1].wind.dice) == (True, 91, 4)


def test_one_die_comes_back_at_the_end_of_a_round_but_not_under_grittier_stamina():
    for rules, dice in ((ONE_TURN, 4), (GRITTY, 3)):
        bout = fight(rules=rules)
        for _ in range(2):
            bout.give("attack", dice=[15])
        bout.give("hold", "hold")
        assert wind(bout.units[0]) == (dice, 5)


def test_straining_lowers_the_maximum_and_the_last_action_resolves_before_it_faints():
    bout = fight({"level": 1})
    bout.give("attack", dice=[15])
    assert wind(bout.units[0]) == (0, 1)
    bout.give("attack", dice=[15])
    assert (wind(bout.units[0]), bout.units[1].hp, bout.result) == ((0, 0), 82, "blue")


@pytest.mark.parametrize(("time", "cost", "round_"), [("action", 1, 1), ("round", 2, 2)])
def test_an_ability_is_paid_for_when_declared_and_aimed_when_released(time, cost, round_):
    bout = fight({"spell": {"effect": "harm", "time": time, "amount": "4d6", "dc": 12, "uses": 1}}, rules="")
    bout.give("prepare")
    assert bout.units[0].wind.dice == 5 - cost
    while not any(deed.startswith("use") for deed in bout.options()):
        bout.give("hold")
    bout.give("use", dice=[11 + (time == "round")])
    assert (bout.battle.round, bout.units[1].hp) == (round_, 88 if time == "action" else 94)
    assert not any(deed.startswith(("prepare", "use")) for deed in bout.options())


def test_a_bonus_action_is_free_once_a_turn_with_a_paid_action_and_healing_gives_dice_back():
    bout = fight({"knack": {"effect": "heal", "time": "bonus", "amount": "2d8+1"}})
    bout.units[0].hp, bout.units[0].wind.dice, bout.units[0].wind.most = 50, 2, 2
    assert not any(deed.startswith("use") for deed in bout.options())
    bout.give("attack", dice=[15])
    bout.give("use")
    assert (bout.units[0].hp, wind(bout.units[0])) == (59, (2, 2))
    assert not any(deed.startswith("use") for deed in bout.options())


def test_surprise_lends_a_die_takes_one_and_skips_the_surprised_for_a_round():
    bout = fight(surprised="red", rules="")
    assert [unit.wind.dice + unit.wind.extra for unit in bout.units] == [4, 6]
    assert turns(bout, 2) == "blue0 red0"
    assert (bout.battle.round, [unit.wind.dice + unit.wind.extra for unit in bout.units]) == (2, [5, 5])
    assert [
        unit.wind.dice + unit.wind.extra for unit in fight({"initiative_edge": 1}, {"initiative_edge": -1}).units
    ] == [6, 4]


def test_the_escalation_die_starts_at_0_stops_at_6_and_is_outside_the_cap():
    bout, costs = (
        fight(
            {"level": 50, "modifiers": [1] * 6}, {"initiative_bonus": -2}, f"{ONE_TURN}\noptions.escalation_die = true"
        ),
        [],
    )
    for _ in range(8):
        before = bout.units[0].wind.dice
        bout.give("attack", dice=[15])
        costs.append(before - bout.units[0].wind.dice)
        bout.give("hold")
    assert costs == [1, 2, 3, 4, 5, 6, 7, 7]


def rested(rest, rules=ONE_TURN, hit_die=8):
    """Red, hurt and strained, has felled the first band."""
    bout = fight({"hit_die": 10}, {"units": [one(2, (3, 2), hp=5)], "fresh": True}, rules, rests=[rest])
    hero = bout.units[0]
    hero.hp, hero.hit_die, hero.wind.dice, hero.wind.most = 50, hit_die, 1, 3
    bout.give("attack", dice=[15])
    return bout, hero


def test_a_short_rest_heals_the_top_face_for_each_die_spent_and_shrinks_the_die_once():
    bout, hero = rested("short")
    bout.give("spend", "spend", "rest")
    assert (hero.hp, wind(hero), hero.hit_die, bout.units[1].hp, bout.battle.fight) == (68, (1, 3), 6, 5, 1)


def test_a_short_rest_that_would_shrink_a_d4_becomes_a_long_one():
    bout, hero = rested("short", hit_die=4)
    bout.give("spend", "rest")
    assert (hero.hp, wind(hero), hero.hit_die) == (55, (5, 5), 4)


@pytest.mark.parametrize(
    ("rest", "rules", "dice", "hit_die"),
    [
        ("long", ONE_TURN, (5, 5), 10),
        ("bad", ONE_TURN, (3, 3), 8),
        ("none", GRITTY, (0, 3), 8),
        ("long", GRITTY, (4, 4), 10),
        ("good", ONE_TURN, (5, 5), 10),
        ("short", GRITTY, (3, 3), 8),
    ],
)
def test_what_each_rest_gives_back_and_none_gives_hit_points_by_itself(rest, rules, dice, hit_die):
    bout, hero = rested(rest, rules)
    if "rest" in bout.options():
        bout.give("rest")
    assert (hero.hp, wind(hero), hero.hit_die) == (50, dice, hit_die)


def test_a_fight_can_break_off_and_the_unconscious_wake_only_after_a_long_rest():
    for rest, awake in (("short", False), ("long", True)):
        bout = fight([one(3, (2, 2), level=1), one(1, (0, 0))], rests=[rest], fight_rounds=1)
        for _ in range(2):
            bout.give("attack", dice=[15])
        while bout.battle.fight == 0:
            bout.env.step(0)
        assert bout.units[0].fainted != awake


def test_a_square_that_cannot_be_stood_on_is_refused():
    with refused(r"blue.units\[0\].at: \[2, 2\] is already taken"):
        fight(blue={"at": (2, 2)})
    with refused("should be d4, d6"):
        fight({"hit_die": "d7"})
