import numpy as np
import pytest

import warenv
from warenv.agents import load_general
from warenv.evaluation.match import Outcomes
from warenv.evaluation.rank import fit_ranking, plan_ranking, unseen_variants
from warenv.evaluation.runner import play_matches
from warenv.game.catalogue import load_system
from warenv.game.status import Result

GENERALS = [load_general(name) for name in ("random", "greedy", "tactician")]
SYSTEM = load_system("skirmish")


def ranking_of(*scores):
    """From the first general's score in each pair."""
    outcomes = []
    for score in scores:
        won = np.arange(400) < 400 * score
        for red_won in (won, ~won):
            outcomes.append(
                Outcomes(np.rec.fromarrays([np.where(red_won, Result.RED_WINS, Result.BLUE_WINS)], names="result"))
            )
    return fit_ranking(GENERALS, outcomes)


def test_ratings_are_on_the_elo_scale():
    best, middle, worst = ranking_of(0.76, 0.91, 0.76).standings
    assert [best.rating, middle.rating, worst.rating] == pytest.approx([200, 0, -200], abs=3)
    assert best.low < best.rating < best.high < best.low + 100
    assert (best.general, best.nash) == ("random", pytest.approx(1))


def test_a_circle_shows_in_the_mixture_and_not_in_the_ratings():
    standings = ranking_of(0.8, 0.2, 0.8).standings
    assert [one.rating for one in standings] == pytest.approx([0, 0, 0], abs=1)
    assert [one.nash for one in standings] == pytest.approx([1 / 3] * 3)


@pytest.mark.parametrize(("spread", "drawn"), [(0, False), (0.4, False), (0.4, True)])
def test_a_round_robin_orders_real_generals(spread, drawn):
    matches = plan_ranking(unseen_variants(SYSTEM, spread, drawn, True, 0), GENERALS, 500, 0)
    ranking = fit_ranking(GENERALS, play_matches(matches, 2))
    assert [one.general for one in ranking.standings] == ["tactician", "greedy", "random"]
    assert ranking.battles_per_pair == 500
    assert ranking.payoffs["greedy"]["tactician"].score == pytest.approx(
        1 - ranking.payoffs["tactician"]["greedy"].score
    )


def test_it_needs_different_generals():
    for generals in (GENERALS[:1], GENERALS[:1] * 2):
        with pytest.raises(warenv.InputError, match="two or more generals"):
            plan_ranking([SYSTEM], generals, 10, 0)
