import numpy as np
import pytest

import warenv
from tests.playing import positions, same
from warenv.agents import Policy


@pytest.mark.parametrize("kind", ["grid", "tactical"])
@pytest.mark.parametrize("scenario", ["defence", "hordes"])
def test_it_sees_what_the_environment_shows(scenario, kind):
    env, shown = warenv.env(scenario, observation=kind), []
    policy = Policy("mine", lambda seen: shown.append(seen) or [0], kind)
    for _ in positions(env, 3, limit=60):
        assert policy.act(env) == 0
        assert same({key: array[0] for key, array in shown[-1].items()}, env.observe(env.agent_selection))


def test_it_is_ranked_on_the_same_battles_as_the_shipped_generals():
    passive = Policy("passive", lambda seen: np.zeros(len(seen["action_mask"]), int))
    ranking = warenv.rank([passive, "veteran", "greedy"], battles=40, mirror=True)
    assert [one.general for one in ranking.standings] == ["veteran", "greedy", "passive"]
    alone = warenv.rank(["veteran", "greedy"], battles=40, mirror=True)
    assert ranking.payoffs["veteran"]["greedy"] == alone.payoffs["veteran"]["greedy"]


def test_an_illegal_order_or_a_wrong_shape_is_refused():
    with pytest.raises(warenv.IllegalOrderError, match="cannot give action 9999"):
        warenv.rank([Policy("mine", lambda seen: [9999] * len(seen["action_mask"])), "greedy"], battles=4)
    with pytest.raises(warenv.IllegalOrderError, match="whole numbers"):
        warenv.rank([Policy("mine", lambda seen: [0.5]), "greedy"], battles=4)
