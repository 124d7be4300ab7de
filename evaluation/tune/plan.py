"""The fewest and smallest turns of the dials that the slopes say will meet the targets: an integer programme."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.optimize import Bounds, LinearConstraint, milp
from scipy.special import logit

from warenv.engine.records import Ints
from warenv.evaluation.tune.gauges import Gauge
from warenv.evaluation.tune.slopes import Slopemeter

EDIT = 1.2
"""What one more edited line costs, in points by which a target is missed."""

_DOUBLING = 6.0
"""And what doubling a number would."""

_EXCESS = 3
"""How much more a step costs once an edit is no longer modest, so that several small ones beat a grotesque one."""

_AIM = 0.7
"""Plans aim at this share of the room that a target leaves, since what they start from is measured with error."""

_POINTS = 25
"""Of a score near even, for a unit of log-odds."""


def _step_prices(meter: Slopemeter) -> NDArray[np.float64]:
    return np.array([_DOUBLING / max(dial.size, 10 / dial.step, 1) for dial in meter.dials])


def _modest(meter: Slopemeter) -> Ints:
    """The steps that a dial may go at the ordinary price. One that is far above the rest of its kind may go further."""
    return np.array([max(2, -dial.to_middle) for dial in meter.dials])


def price_of_turns(meter: Slopemeter, turns: Ints) -> float:
    sizes = np.abs(turns) + _EXCESS * np.maximum(np.abs(turns) - _modest(meter), 0)
    return float(EDIT * np.count_nonzero(turns) + _step_prices(meter) @ sizes)


def _in_points(gauge: Gauge) -> tuple[float, float, float]:
    """Its figure, and the least and the most to aim at, on a scale along which dials add up."""
    if gauge.of_draws:
        return 100 * gauge.figure.score, -np.inf, 100 * _AIM * gauge.most
    middle = (
        (gauge.least + gauge.most) / 2 if 0 < gauge.least < gauge.most < 1 else np.clip(0.5, gauge.least, gauge.most)
    )
    least, most = (edge if edge in (0, 1) else middle + _AIM * (edge - middle) for edge in (gauge.least, gauge.most))
    figure, least, most = _POINTS * logit([np.clip(gauge.figure.score, 0.03, 0.97), least, most])
    return figure, least, most


def plan_turns(
    meter: Slopemeter, readings: Sequence[tuple[Ints, list[Gauge]]], around: Ints, stride: int, pressure: float
) -> Ints:
    """`readings` are gauges, with the turns that they were read at. Dials stay within `stride` notches of `around`."""
    slopes, rows, bounds, weights = meter.fit(), [], [], []
    for age, (turns, gauges) in enumerate(reversed(readings)):
        for gauge in gauges:
            rows.append((100 * slopes[1] if gauge.of_draws else _POINTS * slopes[0]) * gauge.exposure[meter.owners])
            figure, least, most = _in_points(gauge)
            bounds.append(np.array([least, most]) - figure + rows[-1] @ turns)
            weights.append(pressure * 0.7**age / (1 + (10 * (gauge.figure.high - gauge.figure.low)) ** 2))

    # For each dial: its turn, the size of that, the immodest part of that, and whether it is turned. Then each miss.
    dials, ones, misses = len(meter.dials), sparse.eye_array(len(meter.dials)), sparse.eye_array(len(rows))
    low, high = (np.clip(around + way * stride * meter.notches, *meter.limits) for way in (-1, 1))
    furthest, pulls = sparse.diags_array(np.maximum(-low, high) * 1.0), sparse.csr_array(np.array(rows))
    matrix = sparse.block_array(
        [
            [ones, ones, None, None, None],
            [-ones, ones, None, None, None],
            [None, -ones, None, furthest, None],
            [None, -ones, ones, None, None],
            [pulls, None, None, None, misses],
            [-pulls, None, None, None, misses],
        ]
    )
    (least, most), prices = np.transpose(bounds), _step_prices(meter)
    solution = milp(
        np.concatenate([np.zeros(dials), prices, _EXCESS * prices, np.full(dials, EDIT), weights]),
        integrality=np.repeat([1, 0, 1, 0], [dials, 2 * dials, dials, len(rows)]),
        bounds=Bounds(
            np.concatenate([low, np.zeros(3 * dials + len(rows))]),
            np.concatenate([high, np.repeat([np.inf, 1, np.inf], [2 * dials, dials, len(rows)])]),
        ),
        constraints=LinearConstraint(matrix, np.concatenate([np.zeros(3 * dials), -_modest(meter), least, -most])),
        options={"time_limit": 2, "mip_rel_gap": 0.03},
    )
    return around if solution.x is None else np.rint(solution.x[:dials]).astype(np.int64)
