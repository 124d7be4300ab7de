import numpy as np

import warenv
from warenv.agents import load_general
from warenv.evaluation.match import Match
from warenv.evaluation.referee import play_matches
from warenv.systems.catalogue import load_system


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
