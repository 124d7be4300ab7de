import numpy as np
import pytest

from warenv.evaluation.nash import maximin


@pytest.mark.parametrize(
    ("payoffs", "shares"),
    [
        ([[0]], [1]),
        ([[0, -1, 2], [1, 0, -1], [-2, 1, 0]], [0.25, 0.5, 0.25]),
        ([[-3, -1, 0], [-1, -7, 0]], [0.75, 0.25]),
    ],
)
def test_the_mixture_makes_the_worst_case_best(payoffs, shares):
    assert maximin(np.array(payoffs, float)) == pytest.approx(shares)
