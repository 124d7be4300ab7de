"""The fewest and smallest turns of the dials that the slopes say will meet the targets: an integer programme."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.optimize import Bounds, LinearConstraint, milp
from scipy.special import logit

from warenv.core.records import Ints
from warenv.evaluation.edits import size_of
from warenv.evaluation.tune.gauges import Gauge
from warenv.evaluation.tune.slopes import Slopemeter

EDIT = 0.4
"""What one more edited line costs, in points by which a target is missed."""

_DOUBLING = 2.0
"""And what doubling a number would."""

_AIM = 0.6
"""Plans aim at this share of the room that a target leaves, since what they start from is measured with error."""

_POINTS = 25
"""Of a score near even, for a unit of log-odds."""


def step_prices(meter: Slopemeter) -> NDArray[np.float64]:
    return np.array([_DOUBLING * dial.step / max(abs(size_of(dial.value)), 10) for dial in meter.dials])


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


def plan_turns(meter: Slopemeter, readings: Sequence[tuple[Ints, list[Gauge]]], around: Ints, stride: int) -> Ints:
    """`readings` are gauges with the turns at which they were read. No dial goes more than `stride` from `around`."""
    slopes, rows, bounds, weights = meter.fit(), [], [], []
    for age, (turns, gauges) in enumerate(reversed(readings)):
        for gauge in gauges:
            rows.append((100 * slopes[1] if gauge.of_draws else _POINTS * slopes[0]) * gauge.exposure[meter.owners])
            figure, least, most = _in_points(gauge)
            bounds.append(np.array([least, most]) - figure + rows[-1] @ turns)
            weights.append(0.6**age / (1 + 25 * (gauge.figure.high - gauge.figure.low) ** 2 * 4))

    # For each dial: its turn, the size of that, and whether it is turned. For each gauge: its miss.
    dials, ones, misses = len(meter.dials), sparse.eye_array(len(meter.dials)), sparse.eye_array(len(rows))
    low, high = np.maximum(meter.limits[0], around - stride), np.minimum(meter.limits[1], around + stride)
    furthest, pulls, (least, most) = (
        sparse.diags_array(np.maximum(-low, high) * 1.0),
        sparse.csr_array(rows),
        np.transpose(bounds),
    )
    matrix = sparse.block_array(
        [
            [ones, ones, None, None],
            [-ones, ones, None, None],
            [None, -ones, furthest, None],
            [pulls, None, None, misses],
            [-pulls, None, None, misses],
        ]
    )
    solution = milp(
        np.concatenate([np.zeros(dials), step_prices(meter), np.full(dials, EDIT), weights]),
        integrality=np.repeat([1, 0, 1, 0], [dials, dials, dials, len(rows)]),
        bounds=Bounds(
            np.concatenate([low, np.zeros(2 * dials + len(rows))]),
            np.concatenate([high, np.repeat([np.inf, 1, np.inf], [dials, dials, len(rows)])]),
        ),
        constraints=LinearConstraint(matrix, np.concatenate([np.zeros(3 * dials), least, -most])),
        options={"time_limit": 2, "mip_rel_gap": 0.03},
    )
    return around if solution.x is None else np.rint(solution.x[:dials]).astype(np.int64)
