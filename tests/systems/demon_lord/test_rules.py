"""The four steps. A day's dice are: each antic, then each side's d20 and boons, then each character's fate."""

from fractions import Fraction

import numpy as np
import pytest

import warenv
from tests.kit import Bout, refused
from warenv.agents import load_general
from warenv.game.battles import Battles
from warenv.game.odds import ExactOdds
from warenv.systems.demon_lord.odds import Day, Standing, totals
from warenv.systems.demon_lord.state import AXES, ArmyStatus, Fate
from warenv.systems.demon_lord.tables import fate_for, status_for

PLAIN = {"health": 30}
EVEN = {"faction": "halflings", "defence": 0}


def day(red=(PLAIN,), blue=(), reds=None, blues=None, **settings):
    sides = ({"units": list(units)} | EVEN | (keys or {}) for units, keys in ((red, reds), (blue, blues)))
    return Bout("demon-lord", *sides, **settings)


def boons(bout):
    return [army.boons for army in bout.battle.armies]


def odds_of(bout):
    return ExactOdds.of(bout.env.system).tables(bout.env.battles.memory)


def example(soldiers):
    hrdog = {"kind": "officer", "name": "Hr'dog", "choice": "command"}
    town = [{"kind": "farmer", "name": "Jollyweed", "choice": "command"}, {"name": "Florik", "health": 12}]
    return Bout(
        "demon-lord",
        {"faction": "orcs", "units": [hrdog]},
        {"faction": "halflings", "soldiers": soldiers, "units": town},
    )


def test_the_worked_example_miscounts_jollyweeds_boons():
    """Four to one is also two to one, so she has three. The printed two need just under four to one."""
    assert (boons(example(2000)), boons(example(1999))) == ([0, 0], [1, 0])


def test_the_worked_example_as_printed():
    bout = example(1999)
    bout.give("command")
    log = bout.give("turn coward", dice=[20, 12, 5, 2, 12, 6, 15, 1, 15, 9, 5, 3, 4])
    assert [
        line.split(": ", 1)[1] for line in log if "Florik" in line or (not line[4].isdigit() and "_" not in line)
    ] == [
        "cowardice, roll 20: 1 bane for the army, 2 boons on their fate",
        "battle roll 17 (12+5 for 2 boons)",
        "battle roll 6 (12-6 for 1 bane)",
        "unscathed",
        "loses the day, and is routed",
        "fate roll 14 (9+5 for 2 boons): trauma",
        "Will roll 4: gains 1 insanity",
        "blue's army is broken",
    ]
    assert bout.result == "red"


@pytest.mark.parametrize(("soldiers", "expected"), [(3999, 0), (4000, 1), (7999, 1), (8000, 2), (90_000, 2)])
def test_numbers_count_at_two_and_four_to_one(soldiers, expected):
    assert boons(day(reds={"soldiers": soldiers})) == [expected, 0]


@pytest.mark.parametrize("axis", AXES)
def test_each_axis_gives_one_side_up_to_two_boons_and_the_leader_keeps_the_difference(axis):
    assert [boons(day(reds={axis: 1}, blues={axis: rating})) for rating in (0, 1, 3, 9)] == [
        [1, 0],
        [0, 0],
        [0, 2],
        [0, 2],
    ]
    assert boons(day(reds={"soldiers": 4000}, blues={axis: 2})) == [0, 1]


def test_only_a_commander_with_a_military_profession_adds_a_boon():
    bout = day(["officer", "officer", PLAIN])
    bout.give("command", "assist")
    assert boons(bout) == [1, 0]
    bout = day(["farmer", "officer", PLAIN])
    bout.give("command", "assist")
    assert boons(bout) == [0, 0]


@pytest.mark.parametrize("magic", [False, True])
@pytest.mark.parametrize(
    ("deed", "total", "army", "own"),
    [
        *(
            ("try heroics", *row)
            for row in ((1, -1, -2), (2, 0, -2), (9, 0, -2), (10, 1, -1), (19, 1, -1), (20, 2, -1))
        ),
        *(("turn coward", *row) for row in ((1, 0, 0), (9, 0, 0), (10, 0, 1), (19, 0, 1), (20, -1, 2))),
    ],
)
def test_antics_by_the_modified_total_and_magic_doubles_them(deed, total, army, own, magic):
    modifier = 1 if total > 1 else -1
    bout = day([PLAIN | {"castings": 1, "magic" if magic else "attack": modifier}, PLAIN])
    bout.give(deed + " with magic" * magic, dice=[total - modifier])
    assert (boons(bout)[0], bout.units[0].boons) == ((1 + magic) * army, (1 + magic) * own)


def test_magic_needs_a_casting():
    bout = day([PLAIN | {"castings": 1}], round_limit=2)
    bout.give("try heroics with magic", dice=[10, 10, 1, 1, 11, 20, 1, 1])
    assert not [deed for deed in bout.options() if "magic" in deed]
    with refused("needs `castings`"):
        day([PLAIN | {"choice": "magic heroics"}])


def test_the_tables_of_status_and_fate():
    options = day().battle.options
    statuses = [
        ArmyStatus(status_for(options, total, False)).name[:3] for total in (-3, 0, 1, 4, 5, 9, 10, 14, 15, 19, 20, 26)
    ]
    assert " ".join(statuses) == "MAS MAS ROU ROU SHA SHA COM COM UNS UNS UNS UNS"
    assert [status_for(options, total, True) for total in (0, 4, 19, 20)] == [0, 0, 3, 4]
    assert [fate_for(options, total, False) for total in range(-1, 22)] == [
        1,
        1,
        2,
        3,
        3,
        3,
        4,
        4,
        5,
        5,
        6,
        *[7] * 5,
        *[8] * 5,
        9,
        9,
    ]
    assert fate_for(options, 0, True) == Fate.REALLY_DEAD


@pytest.mark.parametrize(
    ("red", "blue", "result"), [(12, 12, "draw"), (13, 12, "red"), (4, 3, "draw"), (4, 4, "draw"), (9, 14, "blue")]
)
def test_a_tie_drops_nobody_and_two_broken_armies_draw(red, blue, result):
    bout = day()
    bout.give("fight", dice=[red, blue, 15])
    assert bout.result == result
    assert red != 12 or [army.status for army in bout.battle.armies] == [ArmyStatus.COMBAT_READY] * 2


def test_carry_overs_last_one_day_and_follow_the_losers_drop():
    bout = day(round_limit=4)
    bout.give("fight", dice=[20, 14, 10, 1])
    assert (bout.battle.round, boons(bout)) == (2, [1, -1])
    bout.give("fight", dice=[14, 1, 16, 1, 10, 1])
    assert boons(bout) == [0, 0]


def test_fate_uses_will_after_duty_and_the_antics_modifier_after_an_antic():
    character = PLAIN | {"will": 5, "attack": -3}
    assert "fate roll 15 (10+5): veteran" in day([character]).give("fight", dice=[12, 11, 10])[-2]
    assert "(13-3): survived" in day([character]).give("turn coward", dice=[5, 12, 11, 13])[-2]


@pytest.mark.parametrize(
    ("dice", "damage", "insanity", "out"),
    [
        ([8, 1], 1, 0, False),
        ([6, 3, 4], 4, 0, False),
        ([3, 6, 6, 6, 9], 12, 1, True),
        ([9, 10], 0, 0, False),
        ([1], 0, 0, True),
    ],
)
def test_wounds_less_soak_insanity_and_leaving_the_fight(dice, damage, insanity, out):
    bout = day([{"health": 12, "soak": 3}])
    bout.give("fight", dice=[12, 11, *dice])
    assert (bout.units[0].damage, bout.units[0].insanity, bout.units[0].out) == (damage, insanity, out)


@pytest.mark.parametrize(("weight", "reward"), [(0, 1), (0.5, 0.1), (1, -0.8)])
def test_a_setting_weighs_a_characters_fate_against_the_result(weight, reward):
    bout = day(fate_weight=weight)
    bout.give("fight", dice=[12, 11, 1])
    assert bout.env.rewards == {"red_0": pytest.approx(reward), "blue_0": -1}


def test_every_interface_pays_the_same_for_a_fate():
    many, side = warenv.batch("demon-siege", 1, 0, opponent="greedy"), warenv.gym_env("demon-siege")
    vector = warenv.vector_env("demon-siege", 1, seed=0)
    many.reset(), side.reset(seed=0), vector.reset(seed=0)
    while not many.terminated[0]:
        rewards, own, ours = many.step([0])[1][0], side.step(0)[1], vector.step(np.zeros(1, int))[1][0]
    assert own == pytest.approx(ours) == pytest.approx(rewards[:4].mean())
    assert len(set(rewards)) > 2


@pytest.mark.parametrize(
    ("red", "blue", "win", "tie"),
    [
        (2, -1, "7661/9600", "433/14400"),
        (1, 0, "61/96", "33/800"),
        (2, 0, "1949/2880", "559/14400"),
        (3, 0, "60199/86400", "361/9600"),
        (6, 0, "2690009/3732480", "673699/18662400"),
        (14, 0, "4604299820249/6269133127680", "1103475047779/31345665638400"),
        (1, -1, "3673/4800", "13/400"),
    ],
)
def test_exact_chances_of_the_higher_roll(red, blue, win, tie):
    bout = day([])
    bout.battle.armies[0].boons, bout.battle.armies[1].boons = red, blue
    assert list(odds_of(bout)["higher roll"].values())[:2] == [Fraction(win), Fraction(tie)]


def test_exact_statuses_of_the_example_and_floriks_fate():
    bout = day([])
    bout.battle.armies[0].boons, bout.battle.armies[1].boons = 2, -1
    finals = {
        "red army": "197/720 29/120 97/480 539/3200 2927/28800 181/14400",
        "blue army": "0 427/5760 167/1152 2711/14400 1577/7200 269/720",
    }
    assert {key: " ".join(map(str, odds_of(bout)[key].values())) for key in finals} == finals
    fates = [
        sum(chance for total, chance in totals(2).items() if fate_for(bout.battle.options, total, True) == fate)
        for fate in Fate
    ]
    assert " ".join(map(str, fates)) == "0 0 7/360 41/720 1/10 1/20 1/4 1/4 197/720 0"


def test_played_battles_come_out_as_the_exact_odds_say():
    hero = {"kind": "magician", "choice": "magic heroics"}
    bout = day([hero, {"kind": "officer", "choice": "command"}], [{"kind": "rogue", "choice": "cowardice"}])
    odds, battles = odds_of(bout), Battles(bout.env.system, 40_000)
    battles.start(battles.rows, 0, battles.rows)
    battles.system.apply(battles.memory, battles.rows, np.zeros(40_000, np.int64))
    fates = battles.system.records(battles.memory)["units"]["fate"]
    for title, seen in (
        ("result", battles.result - 1),
        ("red_0 Magician: fate", 9 - fates[:, 0]),
        ("blue_0 Rogue: fate", 9 - fates[:, 2]),
    ):
        exact = [float(chance) for chance in odds[title].values()]
        assert np.bincount(seen, minlength=len(exact)) / 40_000 == pytest.approx(exact, abs=0.008)


@pytest.mark.parametrize(("name", "most"), [("veteran", 0.002), ("random", 1)])
def test_the_trained_general_loses_next_to_nothing_to_the_best_choice(name, most):
    env, general, regrets = warenv.env("demon-lord", family="test"), load_general(name), []
    for seed in range(12):
        env.reset(seed=seed)
        solved = Day(battle := env.system.record_of(env.battles.memory))
        for turn in range(6):
            now = Standing(*(tuple(getattr(army, key) for army in battle.armies) for key in ("boons", "has_commander")))
            regrets.append(solved.worth(turn, now, solved.best(turn, now)) - solved.worth(turn, now, general.act(env)))
            env.step(general.act(env))
    assert min(regrets) == 0
    assert (0.01 if name == "random" else 0) <= np.mean(regrets) <= most
