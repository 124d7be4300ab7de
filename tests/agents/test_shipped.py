import pytest

from warenv.agents import load_general
from warenv.evaluation.rank import plan_ranking, weigh_ranking
from warenv.evaluation.referee import play_matches
from warenv.systems.catalogue import load_system


@pytest.mark.parametrize(("better", "worse"), [("veteran", "tactician"), ("veteran", "recruit"), ("recruit", "greedy")])
def test_the_shipped_networks_are_as_strong_as_their_names_say(better, worse):
    generals = [load_general(better), load_general(worse)]
    matches = plan_ranking([load_system("skirmish").mirrored()], generals, 600, seed=1)
    assert weigh_ranking(generals, play_matches(matches, 2)).payoffs[better][worse].low > 0.52
