import time
from dataclasses import replace

import numpy as np
import pytest

import warenv
from warenv.agents import load_general
from warenv.evaluation.match import Match
from warenv.evaluation.runner import MatchRunner, StoppedEarly, play_matches
from warenv.game.catalogue import load_system
from warenv.game.design import Army


def test_outcomes_depend_on_the_seed_and_not_on_the_threads():
    def table(seed, threads):
        match = Match(load_system("defence"), load_general("kiter"), load_general("turtle"), 600, seed)
        return play_matches([match], threads)[0].table

    assert np.array_equal(table(1, 1), table(1, 3))
    assert not np.array_equal(table(1, 1), table(2, 1))


def test_a_battle_of_a_match_can_be_stepped_through():
    generals = {"red": load_general("greedy"), "blue": load_general("kiter")}
    (outcomes,) = play_matches([Match(load_system("skirmish"), *generals.values(), 12, seed=5)])
    env = warenv.env("skirmish", family="test")
    for number in range(12):
        env.reset(seed=5, options={"battle": number})
        while not env.terminations["red_0"]:
            env.step(generals[env.agent_selection.split("_")[0]].act(env))
        assert (env.rewards["red_0"] + 1) / 2 == outcomes.red_scores[number]
        assert env.battles.first.round == outcomes.rounds[number]


def test_short_matches_that_share_a_job_end_as_they_do_alone():
    system, greedy, kiter = load_system("skirmish"), load_general("greedy"), load_general("kiter")
    archers, riders = Army("factions.elf", ("units.archer",) * 5), Army("factions.orc", ("units.cavalry",) * 5)
    matches = [
        Match(system, greedy, kiter, 5, 1, 7, (archers, riders)),
        Match(system, kiter, greedy, 3, 2),
        Match(system, kiter, kiter, 4, 1, 0, (riders, archers)),
    ]
    for match, together in zip(matches, MatchRunner(played=100).play(matches, watched=True), strict=True):
        assert np.array_equal(together.table, play_matches([match])[0].table)


def test_matches_that_are_stopped_have_all_come_about_as_far():
    def interrupt():
        if runner.played > 600:
            raise KeyboardInterrupt

    runner, greedy = MatchRunner(progress=interrupt), load_general("greedy")
    matches = [Match(load_system("skirmish"), greedy, greedy, 5000, seed) for seed in range(2)]
    with pytest.raises(StoppedEarly) as stopped:
        runner.play(matches)
    first, second = stopped.value.outcomes
    assert (len(first), len(second)) == (384, 256)
    assert np.array_equal(second.table, play_matches([replace(matches[1], battles=256)])[0].table)


def test_each_match_has_a_battle_before_any_has_two():
    def interrupt():
        if runner.played >= 5:
            raise KeyboardInterrupt

    runner, greedy = MatchRunner(progress=interrupt), load_general("greedy")
    with pytest.raises(StoppedEarly) as stopped:
        runner.play([Match(load_system("skirmish"), greedy, greedy, 5000, seed) for seed in range(5)])
    assert [len(outcomes) for outcomes in stopped.value.outcomes] == [1] * 5


def test_a_battle_is_called_off_when_the_time_runs_out(monkeypatch):
    def play_late(general, battles, rows):
        if runner.played:
            runner.deadline = 0
            late_turns.append(rows)
        play(general, battles, rows)

    runner, greedy, late_turns = MatchRunner(), load_general("greedy"), []
    play = type(greedy).play
    monkeypatch.setattr(type(greedy), "play", play_late)
    with pytest.raises(StoppedEarly) as stopped:
        runner.play([Match(load_system("skirmish"), greedy, greedy, 2)])
    assert (len(stopped.value.outcomes[0]), len(late_turns)) == (1, 1)


def test_the_clock_stands_still_until_the_first_battle_is_over():
    runner = MatchRunner(started=time.monotonic() - 100, deadline=time.monotonic() - 40)
    assert runner.was_interrupted(False)
    assert len(runner.play([Match(load_system("skirmish"), *[load_general("greedy")] * 2, 4)])[0]) == 4
    assert 0 < runner.seconds_left <= 60.1
