import numpy as np
import pytest

from warenv.evaluation.intervals import estimate, samples_for


@pytest.mark.parametrize("chances", [(0.5, 0, 0.5), (0.1, 0.6, 0.3), (0.02, 0, 0.98)], ids=str)
def test_about_95_in_100_intervals_hold_the_true_score(chances):
    generator, true = np.random.default_rng(0), np.dot(chances, [0, 0.5, 1])
    estimates = [estimate(generator.choice([0, 0.5, 1], 300, p=chances)) for _ in range(2000)]
    assert 0.935 < np.mean([one.low <= true <= one.high for one in estimates]) < 0.985


def test_a_clean_sweep_still_has_an_interval():
    sweep = estimate(np.ones(20))
    assert (sweep.score, sweep.high) == (1, 1)
    assert 0.75 < sweep.low < 0.9


def test_enough_samples_give_the_precision_even_for_a_coin():
    coin = estimate(np.arange(samples_for(0.03)) % 2)
    assert 0.029 < (coin.high - coin.low) / 2 <= 0.03
