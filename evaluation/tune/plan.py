"""An integer programme finds the fewest and smallest changes that the slopes say will meet the targets."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.optimize import Bounds, LinearConstraint, milp
from scipy.special import logit

from warenv.engine.records import Ints
from warenv.evaluation.tune.metrics import Metric
from warenv.evaluation.tune.slopes import SlopeModel

EDIT = 1.2
"""What one more edited line costs, in points by which a target is missed."""

_DOUBLING = 6.0
"""What doubling a number costs, in points by which a target is missed."""

_EXCESS = 3
"""How much more a step costs once an edit is no longer modest, so that several small ones beat a grotesque one."""

_AIM = 0.7
"""Plans aim at this share of the room that a target leaves, since what they start from is measured with error."""

_POINTS = 25
"""One unit of log odds is this many points of a score that is near even."""


def _step_prices(model: SlopeModel) -> NDArray[np.float64]:
    return np.array([_DOUBLING / max(parameter.size, 10 / parameter.step, 1) for parameter in model.parameters])


def _modest(model: SlopeModel) -> Ints:
    """The steps that each parameter may go at the ordinary price: more if it is far above the rest of its kind."""
    return np.array([max(2, -parameter.to_middle) for parameter in model.parameters])


def price_of_offsets(model: SlopeModel, offsets: Ints) -> float:
    sizes = np.abs(offsets) + _EXCESS * np.maximum(np.abs(offsets) - _modest(model), 0)
    return float(EDIT * np.count_nonzero(offsets) + _step_prices(model) @ sizes)


def _in_points(metric: Metric) -> tuple[float, float, float]:
    """A metric's figure, and the least and the most to aim at, on a scale along which effects add up."""
    if metric.of_draws:
        return 100 * metric.figure.score, -np.inf, 100 * _AIM * metric.most
    least, most = metric.least, metric.most
    middle = (least + most) / 2 if 0 < least < most < 1 else np.clip(0.5, least, most)
    least, most = (edge if edge in (0, 1) else middle + _AIM * (edge - middle) for edge in (least, most))
    figure, least, most = _POINTS * logit([np.clip(metric.figure.score, 0.03, 0.97), least, most])
    return figure, least, most


def plan_offsets(
    model: SlopeModel, measurements: Sequence[tuple[Ints, list[Metric]]], around: Ints, radius: int, penalty: float
) -> Ints:
    """Plan from metrics and the offsets that they were measured at, within `radius` increments of `around`."""
    slopes, rows, bounds, weights = model.fit(), [], [], []
    for age, (offsets, metrics) in enumerate(reversed(measurements)):
        for metric in metrics:
            rows.append((100 * slopes[1] if metric.of_draws else _POINTS * slopes[0]) * metric.exposure[model.owners])
            figure, least, most = _in_points(metric)
            bounds.append(np.array([least, most]) - figure + rows[-1] @ offsets)
            weights.append(penalty * 0.7**age / (1 + (10 * (metric.figure.high - metric.figure.low)) ** 2))

    # For each parameter: its offset, the size of that, the immodest part, and whether it moves. Then each miss.
    count, ones, misses = len(around), sparse.eye_array(len(around)), sparse.eye_array(len(rows))
    low, high = (np.clip(around + way * radius * model.increments, *model.limits) for way in (-1, 1))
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
    (least, most), prices = np.transpose(bounds), _step_prices(model)
    solution = milp(
        np.concatenate([np.zeros(count), prices, _EXCESS * prices, np.full(count, EDIT), weights]),
        integrality=np.repeat([1, 0, 1, 0], [count, 2 * count, count, len(rows)]),
        bounds=Bounds(
            np.concatenate([low, np.zeros(3 * count + len(rows))]),
            np.concatenate([high, np.repeat([np.inf, 1, np.inf], [2 * count, count, len(rows)])]),
        ),
        constraints=LinearConstraint(matrix, np.concatenate([np.zeros(3 * count), -_modest(model), least, -most])),
        options={"time_limit": 2, "mip_rel_gap": 0.03},
    )
    return around if solution.x is None else np.rint(solution.x[:count]).astype(np.int64)
