import numpy as np
import pytest

import warenv
from tests.playing import positions
from warenv.agents import load_general
from warenv.evaluation.intervals import estimate
from warenv.evaluation.match import Match
from warenv.evaluation.runner import play_matches
from warenv.game.battles import Battles
from warenv.game.catalogue import load_system
from warenv.game.features import Features, script_names
from warenv.game.variants import Variants
from warenv.systems.war_scene.actions import Order, kind_of
from warenv.systems.war_scene.state import Phase, battle_at
from warenv.systems.war_scene.system import WarScene

SCRIPTS = script_names("war-scene")


def score(system, first, second, battles):
    pair = (load_general(first), load_general(second))
    as_red, as_blue = play_matches([Match(system, *seats, battles) for seats in (pair, pair[::-1])], threads=2)
    return estimate((as_red.red_scores + 1 - as_blue.red_scores) / 2)


def orders_given(name, scenario, steps):
    """The text of one example of each sort of order that a general gives."""
    many, general, texts = warenv.batch(scenario, num_envs=64, seed=0), load_general(name), {}
    many.reset()
    battles = [battle_at(many.battles.memory, row) for row in range(64)]
    for _ in range(steps):
        actions = general.act(many)
        for row in np.flatnonzero((actions > 0) & ((actions < Order.MOVE) | (actions >= Order.SELECT))):
            battle, action = battles[row], int(actions[row])
            kind = Order(kind_of(action))
            detail = {
                Order.SPECIAL: battle.units[max(battle.actor, 0)].kind,
                Order.FEATURE: battle.battalions[battle.agent].faction,
                Order.TRAP: action,
            }.get(kind, battle.traps[battle.subject].kind if battle.phase == Phase.TRAP else 0)
            if (kind, battle.phase, detail) not in texts:
                texts[kind, battle.phase, detail] = str(many.system.card(many.battles.memory[row : row + 1], action))
        many.step(actions)
    return texts


@pytest.mark.parametrize("other", [name for name in SCRIPTS if name != Features.of(WarScene).baseline])
def test_tactician_beats_each_other_script(other):
    assert score(Variants.of(load_system("skirmish")).mirrored(), "tactician", other, 2000).score >= 0.55


@pytest.mark.parametrize("scenario", ["skirmish", "war"])
@pytest.mark.parametrize("name", SCRIPTS)
def test_each_script_plays_to_win(name, scenario):
    assert score(load_system(scenario), name, "random", 60).score >= 0.95


@pytest.mark.parametrize("name", [*SCRIPTS, "random"])
def test_identical_armies_and_generals_score_half_from_either_seat(name):
    general = load_general(name)
    (outcomes,) = play_matches(
        [Match(Variants.of(load_system("skirmish")).mirrored(), general, general, 3000)], threads=2
    )
    red = estimate(outcomes.red_scores)
    # A 99.9% interval: of five 95% ones, one would too often miss by chance.
    assert abs(red.score - 0.5) <= 3.29 / 1.96 * (red.high - red.low) / 2


@pytest.mark.parametrize("name", SCRIPTS)
def test_each_script_uses_every_ability_feature_and_trap(name):
    rules = load_system("skirmish").rules
    said = "\n".join(orders_given(name, "defence", 2500).values())
    abilities = [unit.special for unit in rules.units.values()] + [
        faction.feature for faction in rules.factions.values()
    ]
    expected = [f"use {ability.name}" for ability in abilities if ability]
    expected += [f"lay {trap.name}" for trap in rules.traps.values()]
    expected += [f"set off {trap.name}" for trap in rules.traps.values() if trap.effect in ("blast", "fire", "rocks")]
    assert [text for text in (*expected, "build a blockade", "challenge", ": join ") if text not in said] == []
    assert "flee" not in said


def test_every_kind_of_order_occurs_in_random_play(tmp_path):
    path = tmp_path / "crowded.toml"
    battalions = [f'[[battalions]]\nside = "{side}"\nfaction = "random"\nsize = 4\n' for side in 2 * ("red", "blue")]
    path.write_text(
        'defender = "blue"\nprep_time = 16\ndeploy = true\n[map]\nwidth = 10\nheight = 8\n' + "".join(battalions)
    )
    given = orders_given("random", path, 3000)
    assert {kind for kind, _, _ in given} == set(Order) - {Order.PASS, Order.MOVE, Order.CONCEDE}
    assert {phase for _, phase, _ in given} == set(Phase) - {Phase.REACT}


@pytest.mark.parametrize("seed", range(5))
def test_greedy_takes_the_best_attack_at_hand(seed):
    env, greedy, attacks = warenv.env("skirmish", observation="tactical"), load_general("greedy"), 0
    is_attack, is_feature, damage = map(
        Features.of(env.system).order_features.index, ("is_attack", "is_feature", "damage")
    )
    for _ in positions(env, seed, greedy):
        orders, action = env.observe(env.agent_selection)["orders"], greedy.act(env)
        best = (orders[:, is_attack] * orders[:, damage]).max()
        assert action != Order.CONCEDE
        # A feature is a bonus action, which leaves the attack still to make.
        if best > 0 and not orders[action, is_feature]:
            attacks += 1
            assert (orders[action, is_attack], orders[action, damage]) == (1, pytest.approx(best, abs=1e-3))
    assert attacks > 10


def test_scripts_read_the_live_rules(tmp_path):
    path = tmp_path / "targets.toml"
    path.write_text(
        "[map]\nwidth = 8\nheight = 3\n"
        '[[battalions]]\nside = "red"\nfaction = "mixed"\nunits = ["archer"]\nat = [[0, 1]]\n'
        'commander = false\n[[battalions]]\nside = "blue"\nfaction = "mixed"\nunits = ["fighter", "cavalry"]\n'
        "at = [[5, 0], [5, 2]]\ncommander = false\n"
    )
    for soft, name in (("fighter", "Fighters"), ("cavalry", "Cavalry")):
        (tmp_path / "rules.toml").write_text(f"[units.{soft}]\nac = 2\n")
        env = warenv.env(path, rules=tmp_path / "rules.toml")
        env.reset(seed=0)
        while env.agent_selection != "red_0":
            env.step(0)
        assert f"shoot the {name}" in env.order_text(load_general("greedy").act(env))


def walled(tmp_path, head, rows, red, blue):
    path = tmp_path / "walled.toml"
    battalions = [
        f'[[battalions]]\nside = "{side}"\nfaction = "mixed"\nunits = {["fighter"] * len(at)}\nat = {at}\n'
        for side, at in (("red", red), ("blue", blue))
    ]
    path.write_text(f"{head}\n[map]\nrows = {rows}\n" + "".join(battalions))
    return load_system(path)


@pytest.mark.parametrize("name", [*SCRIPTS, "veteran"])
def test_a_known_trap_in_the_only_gap_does_not_stop_an_attack(name, tmp_path):
    rows = ["..........#......"] * 3 + ["." * 17] + ["..........#......"] * 3
    system = walled(tmp_path, 'defender = "blue"\nprep_time = 8', rows, [[0, y] for y in range(1, 6)], [[13, 3]])
    (outcomes,) = play_matches([Match(system, load_general(name), load_general("turtle"), 200)])
    assert outcomes.red_scores.mean() > 0.9


@pytest.mark.parametrize("name", [*SCRIPTS, "veteran", "recruit"])
def test_generals_walk_round_a_wall_to_an_objective(name, tmp_path):
    rows = ["..........#."] + ["....#.....#."] * 6
    system = walled(tmp_path, "objectives = [[6, 6]]", rows, [[0, 6]], [[11, 0]])
    (outcomes,) = play_matches([Match(system, load_general(name), load_general(name), 10)])
    assert outcomes.red_scores.mean() == 1


@pytest.mark.parametrize("scenario", ["skirmish", "defence", "war"])
@pytest.mark.parametrize("name", ["tactician", "veteran"])
def test_a_whole_turn_at_once_is_the_same_as_order_by_order(name, scenario):
    """Routes are kept from one order of a turn to the next."""
    system, general = load_system(scenario), load_general(name)
    at_once, by_order = Battles(system, 40), Battles(system, 40)
    for battles in (at_once, by_order):
        battles.start(battles.rows, 5, battles.rows)
    at_once.play(at_once.rows, [general.play], np.zeros((40, 2), int))
    actions = np.zeros(40, np.int64)
    while len(rows := by_order.ongoing(by_order.rows)):
        general.choose(by_order, rows, actions)
        system.apply(by_order.memory, rows, actions)
    assert np.array_equal(at_once.memory, by_order.memory)
