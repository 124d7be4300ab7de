import pytest

from warenv.agents import load_general
from warenv.core.errors import InputError
from warenv.evaluation.match import Match
from warenv.evaluation.rank import fit_ranking, plan_ranking
from warenv.evaluation.runner import play_matches
from warenv.game.catalogue import load_system
from warenv.game.variants import Variants


@pytest.mark.parametrize(("better", "worse"), [("veteran", "tactician"), ("veteran", "recruit"), ("recruit", "greedy")])
def test_the_shipped_networks_are_as_strong_as_their_names_say(better, worse):
    generals = [load_general(better), load_general(worse)]
    matches = plan_ranking([Variants.of(load_system("skirmish")).mirrored()], generals, 600, seed=1)
    assert fit_ranking(generals, play_matches(matches, 2)).payoffs[better][worse].low > 0.52


def test_a_trait_changes_how_a_network_plays():
    def rounds(name):
        (outcomes,) = play_matches([Match(load_system("skirmish"), load_general(name), load_general(name), 60)])
        return outcomes.rounds.mean()

    assert rounds("veteran:Aggressive") < rounds("veteran:cautious") < rounds("veteran:fleeing")


@pytest.mark.parametrize(
    ("name", "message"),
    [("veteran:carefull", "unknown trait"), ("greedy:cautious", "only one way"), ("search:cautious", "quick")],
)
def test_a_trait_that_a_general_cannot_have_is_refused(name, message):
    with pytest.raises(InputError, match=message):
        load_general(name)


def test_difficulties_differ_in_results_and_temperaments_in_play():
    system = Variants.of(load_system("skirmish")).mirrored()
    names = ("easy", "normal", "hard", "aggressive", "cautious")
    matches = [Match(system, load_general(f"veteran:{name}"), load_general("tactician"), 400) for name in names]
    easy, normal, hard, aggressive, cautious = play_matches(matches, threads=2)
    assert easy.red_scores.mean() + 0.07 < normal.red_scores.mean() < hard.red_scores.mean() - 0.07
    assert aggressive.rounds.mean() + 1 < hard.rounds.mean() < cautious.rounds.mean() - 1
