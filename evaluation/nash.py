"""The Nash equilibrium of a zero-sum game."""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linprog


def maximin(payoffs: NDArray[np.float64]) -> NDArray[np.float64]:
    """The mixture of rows whose least payoff against any column is greatest."""
    rows, columns = payoffs.shape
    # The variables are each row's share, and then that least payoff.
    shares: NDArray[np.float64] = linprog(
        [0] * rows + [-1],
        A_ub=np.hstack([-payoffs.T, np.ones((columns, 1))]),
        b_ub=np.zeros(columns),
        A_eq=[[1] * rows + [0]],
        b_eq=1,
        bounds=[(0, None)] * rows + [(None, None)],
    ).x[:-1]
    return shares
