"""Red's dice are rolled before blue's. Unless a test moves them, the armies start together at C3."""

from collections import Counter

import numpy as np
import pytest

import warenv
from tests.kit import Bout, refused
from warenv.agents import load_general
from warenv.game.battles import Battles
from warenv.game.catalogue import load_system
from warenv.game.drawing import Drawing
from warenv.game.events import events_of
from warenv.systems.army_clash.state import EventKind, Order

LITERAL, NO_EXPLOSIONS = 'base = "literal"', "options.explosion_limit = 0"
STRAIT = {"rows": [".....", "..#..", ".:~~.", ".....", "....."]}


def army(size=3, quality=6, at=(2, 2), **keys):
    return {"level": 8, "size": size, "quality": quality, "at": at} | keys


def war(red, blue, rules="", **settings):
    sides = ([side] if "size" in side else side for side in (red, blue))
    return Bout("army-clash", *sides, rules, **{"map": {"width": 6, "height": 6}} | settings)


def clash(red, blue, rules="", **settings):
    """At the first question of the clash."""
    bout = war(red, blue, rules, **settings)
    bout.give(*["hold"] * len(bout.units))
    return bout


def sizes(bout):
    return [(one.size, one.ready) for one in bout.units]


def moves(bout, verb="move"):
    return {deed.split()[-1] for deed in bout.options() if deed.startswith(verb)}


def test_the_four_armies_of_the_text():
    units = load_system("four-aces").rules.units
    assert [
        (one.ace.split()[0], one.level, one.size, one.quality, one.movement) for one in units.values() if one.ace
    ] == [
        ("Gustav", 15, 10, 12, "land"),
        ("Cervantes", 8, 5, 4, "land"),
        ("Morzan", 12, 10, 10, "air"),
        ("Cassius", 16, 15, 12, "land"),
    ]


@pytest.mark.parametrize(
    ("movement", "reached"), [("land", "A3 A2 B2 A4 B4"), ("sea", "C3"), ("air", "A3 C3 A2 B2 A4 B4")]
)
def test_land_sea_and_air_only_limit_terrain(movement, reached):
    assert moves(war(army(at=(1, 2), movement=movement), army(at=(4, 4)), map=STRAIT)) == set(reached.split())


def test_orders_are_carried_out_together_and_sharing_a_hex_is_a_clash():
    bout = war(army(at=(1, 2)), army(at=(3, 2)))
    assert bout.give("move to C3") == []
    assert bout.give("move to C3")[-1] == "A clash at C3"


def test_armies_that_would_exchange_hexes_meet_in_that_of_the_lower_morale():
    assert war(army(at=(1, 2), level=9), army()).give("move to C3", "move to B3")[-1] == "A clash at C3"


def test_pools_are_paired_from_the_top_and_surplus_dice_neither_win_nor_die():
    bout = clash(army(4), army(3))
    bout.give("commit 3", "commit 2", dice=[1, 5, 2, 3, 4])
    bout.give("use no", "use no")
    assert sizes(bout) == [(3, 1), (2, 1)]


def test_at_least_one_die_is_committed():
    assert list(clash(army(3), army()).options()) == ["commit 1d6", "commit 2d6", "commit 3d6"]


@pytest.mark.parametrize(
    ("rules", "level", "dice", "wins"),
    [("", 9, [3, 3], 1), ("", 20, [2, 3], 0), (LITERAL, 10, [2, 3], 1), ("", 8, [3, 3], 0)],
)
def test_morale_breaks_ties_or_literally_is_added_to_each_die(rules, level, dice, wins):
    bout = clash(army(level=level), army(), rules)
    bout.give("commit 1", "commit 1", dice=dice)
    assert (bout.units[0].wins, bout.units[0].losses) == (wins, int(level == 20))


def test_a_full_tie_goes_to_the_army_that_stood():
    bout = war(army(at=(1, 2)), army())
    assert bout.give("move to C3", "hold", "commit 1", "commit 1", dice=[4, 4])[-1].endswith("blue wins")


def test_a_die_explodes_up_to_the_limit_and_losing_the_new_one_costs_no_size():
    bout = clash(army(), army())
    log = bout.give("commit 1", "commit 2", dice=[6, 1, 5, 4])
    assert log[-1] == "red_0 1 (exploded) against blue_0 4: blue wins"
    assert [one.losses for one in bout.units] == [0, 1]
    bout = clash(army(), army())
    bout.give("commit 1", "commit 1", dice=[6, 6, 6, 6, 1])
    assert bout.units[0].wins == 1


def test_spent_dice_come_back_only_with_rest_and_lost_ones_never():
    bout = clash(army(), army())
    bout.give("commit 3", "commit 1", dice=[1, 1, 1, 5])
    bout.give("use no", "move to B3", "hold")
    assert sizes(bout) == [(2, 0), (3, 3)]
    bout.give("hold", "hold")
    assert sizes(bout) == [(2, 2), (3, 3)]


def test_with_all_dice_spent_a_stand_in_rolls_a_step_lower_and_losses_cost_size():
    bout = war(army(), army())
    bout.units[0].ready = 0
    log = bout.give("hold", "hold", "commit 1", dice=[2, 5])
    assert log[1].endswith("roll 1d4 as a stand-in")
    bout.give("use no")
    assert (bout.units[0].size, bout.units[0].quality) == (2, 2)


def test_with_no_dice_left_losses_lower_the_quality_until_it_is_defeated():
    bout = clash(army(1), army(4))
    bout.give("commit 1", dice=[1, 5])
    assert bout.give("use Frontal")[-1].endswith("lose 2, now 0d4")
    bout.give("hold", "hold", "commit 1", dice=[1, 5])
    bout.give("use no")
    assert bout.result == "blue"


def test_an_individual_is_a_fixed_1_and_falls_at_its_first_loss():
    bout = clash(army(1, 1, level=20), army())
    bout.give("commit 1", dice=[1])
    assert bout.units[1].size == 2
    bout.give("hold", "hold", "commit 1", dice=[2])
    bout.give("use no")
    assert bout.result == "blue"
    assert (
        clash(army(1, 1, level=20), army(), LITERAL)
        .give("commit 1", dice=[5])[2]
        .endswith("21 against blue_0 13: red wins")
    )


def test_wants_weakness_and_fatigue_each_cost_a_step_down_to_a_fixed_1():
    def die(quality=10, reds=None, blues=None, tags=()):
        red = {"units": [army(quality=quality, wants="gold", weakness="fire")]} | (reds or {})
        return next(iter(clash(red, {"units": [army(tags=list(tags))]} | (blues or {})).options()))

    assert die() == die(reds={"fights_for": ["Gold", "glory"]}) == "commit 1d10"
    assert die(reds={"fights_for": "glory"}) == die(blues={"exploits": "fire"}) == die(tags=["fire"]) == "commit 1d8"
    assert die(reds={"fights_for": "glory"}, tags=["fire"]) == "commit 1d6"
    assert die(4, reds={"fights_for": "glory"}, tags=["fire"]) == "commit 1 x a fixed 1"


def test_a_forced_march_goes_two_hexes_and_costs_a_step_until_a_rest():
    bout = war(army(at=(0, 2), tactics="forced march"), army())
    assert not moves(war(army(at=(0, 2)), army()), "force")
    bout.give("force-march to C3", "hold", "commit 1d4", "commit 1", dice=[1, 1])
    bout.give("use no", "move to B3", "hold")
    assert bout.units[0].fatigued
    bout.give("hold", "hold")
    assert not bout.units[0].fatigued


def test_a_forced_march_cannot_pass_through_an_enemy():
    assert "D3" not in moves(war(army(at=(1, 2), tactics="forced march"), army()), "force")


def test_settling_improves_a_die_next_turn_but_worsens_one_if_attacked():
    bout = war(army(at=(1, 2)), army())
    log = bout.give("settle", "hold", "move to C3", "settle", "commit 2", "commit 2", dice=[7, 1, 3, 1])
    assert [line.split(", ")[-1] for line in log if "roll" in line] == ["one die better", "one die worse"]


def test_a_duel_needs_both_aces_and_moves_one_die_each_way():
    red, blue = army(2, 12, level=12, tactics="duel"), army(2, 4)
    assert not [line for line in clash(red, blue).give("offer", "refuse") if "duel" in line]
    bout = clash(red, blue)
    bout.give("offer", "offer", dice=[7, 10])
    assert bout.give("commit 1", "commit 1")[-1] == "red_0 12 against blue_0 1: red wins"


def test_each_win_buys_one_tactic_and_each_is_used_once():
    bout = clash(army(), army(5))
    bout.give("commit 2", "commit 2", dice=[5, 5, 1, 1])
    bout.give("use Frontal")
    assert list(bout.options()) == ["use no more tactics", "use Defend", "use Retire"]
    bout.give("use Defend")
    assert (bout.battle.round, sizes(bout)) == (2, [(3, 1), (2, 2)])


@pytest.mark.parametrize(("tactic", "size", "stays"), [("no", 3, True), ("Defend", 4, True), ("Retire", 3, False)])
def test_defend_saves_a_die_and_retire_pays_one_to_escape_the_enemys_tactics(tactic, size, stays):
    bout = clash(army(), army(5))
    bout.give("commit 2", "commit 2", dice=[5, 1, 4, 3])
    bout.give("use Frontal", f"use {tactic}")
    assert (bout.units[1].size, (bout.units[1].x, bout.units[1].y) == (2, 2)) == (size, stays)


def test_allies_pool_their_dice_and_a_diversion_gives_one_a_tactic_that_it_cannot_pass_on():
    helper = army(tactics="diversion")
    bout = clash([helper, helper], army(5))
    bout.give("commit 1", "commit 1", "commit 1", dice=[2, 5, 3])
    assert bout.agent == "red_1"
    bout.give("use Diversion")
    assert (bout.agent, "use Diversion" in bout.options()) == ("red_0", False)
    bout.give("use Frontal")
    assert bout.units[2].size == 3


def test_an_army_knows_as_many_tactics_as_its_faces_and_at_a_d4_its_aces_besides():
    def known(quality):
        bout = clash(army(quality=quality, ace_tactic="wildfire", tactics=["press on", "dive attack"]), army())
        bout.give("commit 1", "commit 1", dice=[3, 1])
        return [deed[4:] for deed in bout.options()][4:]

    assert [known(4), known(6), known(8)] == [
        ["Wildfire"],
        ["Wildfire", "Press On"],
        ["Wildfire", "Press On", "Dive Attack"],
    ]


def test_a_tactic_is_data():
    bout = clash(army(ace_tactic="volley"), army(6), 'tactics.volley = { timing = "clash", inflicts = 3, pays = 1 }')
    bout.give("commit 1", "commit 1", dice=[3, 1])
    bout.give("use Volley")
    assert [one.size for one in bout.units] == [2, 2]


def test_a_retreat_can_be_pursued_where_the_pursuer_can_go():
    for movement, caught in (("land", True), ("air", False)):
        bout = war(army(at=(1, 2)), army(at=(1, 2), movement=movement), map=STRAIT)
        log = bout.give("stay with", "move to A3" if caught else "move to C3")
        assert any("clash" in line for line in log) == caught


def test_an_ace_of_too_low_a_level_loses_size_and_quality_after_each_clash():
    bout = clash(army(6, 8, level=5), army())
    bout.give("commit 1", "commit 1", dice=[3, 1])
    assert bout.give("use no")[-1].endswith("now 5d6")


def test_the_limits_on_aces():
    with refused("an Ace needs at least 4"):
        war(army(level=3), army())
    aces = [army(level=level, player="Caius") for level in (5, 4)]
    assert len(war({"units": aces, "players": {"caius": 9}}, army()).units) == 3
    with refused("caius has 8 levels, and Aces of 9"):
        war({"units": aces, "players": {"caius": 8}}, army())


def test_surrender_and_objectives_decide_a_campaign():
    bout = war(army(at=(0, 0)), army())
    bout.give("surrender", "hold")
    assert bout.result == "blue"
    for objectives, result in (([[0, 0]], "red"), ([[0, 0], [2, 2]], "draw")):
        bout = war(army(at=(0, 0)), army(), objectives=objectives, round_limit=1)
        bout.give("hold", "hold")
        assert bout.result == result


def test_no_secret_answer_shows_in_what_the_other_side_sees_or_imagines():
    env, twin, phases = *(warenv.env("army-clash", observation="tactical") for _ in range(2)), Counter()
    greedy, search, generator = load_general("greedy"), load_general("search:quick"), np.random.default_rng(0)
    for seed in range(6):
        env.reset(seed=seed), twin.reset(seed=seed)
        while not env.battles.first.result:
            before = env.system.record_of(env.battles.memory).phase, env.battles.first.clock, env.battles.first.side
            twin.battles.memory[:], twin.agent_selection = env.battles.memory, env.agent_selection
            twin.step(generator.choice(twin.battles.first.orders[: twin.battles.first.playable_count]))
            env.step(greedy.act(env))
            if before[2] == 0 and all(
                one.battles.status[["clock", "side", "result"]][0].item() == (before[1], 1, 0) for one in (env, twin)
            ):
                seen, other = env.observe(env.agent_selection), twin.observe(env.agent_selection)
                assert [key for key in seen if not np.array_equal(seen[key], other[key])] == []
                assert (env.log(), Drawing.of(env.system).scene(env.battles.memory)) == (
                    twin.log(),
                    Drawing.of(twin.system).scene(twin.battles.memory),
                )
                assert phases[before[0]] > 8 or search.act(env) == search.act(twin)
                phases[before[0]] += 1
            if twin.battles.first.result:
                twin.reset(seed=seed)
    assert len(phases) == 4


@pytest.mark.parametrize(
    ("red", "stands", "rules", "exact"),
    [
        (army(3), True, NO_EXPLOSIONS, (1445 / 3888, 0, 2611 / 7776, 0, 0, 2275 / 7776)),
        (army(2), False, NO_EXPLOSIONS, (295 / 1296, 55 / 324, 25 / 162, 11 / 216, 55 / 324, 295 / 1296)),
        (army(3), False, NO_EXPLOSIONS, (1445 / 3888, 515 / 2592, 533 / 3888, 127 / 2592, 305 / 2592, 979 / 7776)),
        (army(2, 8), False, NO_EXPLOSIONS, (313 / 768, 91 / 576, 35 / 192, 11 / 384, 55 / 576, 295 / 2304)),
        (
            army(2, level=9),
            False,
            f"{LITERAL}\n{NO_EXPLOSIONS}",
            (581 / 1296, 55 / 324, 25 / 162, 5 / 144, 5 / 54, 65 / 648),
        ),
        (
            army(2, level=10),
            False,
            f"{LITERAL}\n{NO_EXPLOSIONS}",
            (47 / 72, 23 / 162, 17 / 162, 7 / 324, 7 / 162, 23 / 648),
        ),
        (army(3), False, "", (6193 / 15552, 671 / 3888, 337 / 3888, 2671 / 46656, 2759 / 23328, 487 / 2916)),
    ],
)
def test_the_top_two_pairs_come_out_as_the_exact_values_say(red, stands, rules, exact):
    system, count = war(red | {"at": (2 - stands, 2)}, army(2), rules).env.system, 12_000
    battles = Battles(system, count)
    battles.start(battles.rows, 0, battles.rows)
    for action in (Order.MOVE * stands, 0, Order.COMMIT + red["size"] - 2, Order.COMMIT):
        system.apply(battles.memory, battles.rows, np.full(count, action))
    seen = Counter()
    for row in range(count):
        events = events_of(system.record_of(battles.memory[row : row + 1]))
        winners = [event.numbers[2] for event in events if event.kind == EventKind.PAIR][:2]
        seen[winners.count(0), winners.count(1)] += 1 / count
    assert [seen[key] for key in ((2, 0), (1, 0), (1, 1), (0, 0), (0, 1), (0, 2))] == pytest.approx(exact, abs=0.015)
