"""What changing each parameter does, learnt from battles in which all of them are perturbed at random.

A parameter belongs to a part, and acts in proportion to how many more of that part a side has. So every battle tells of
every parameter of the units in it, where trying edits one at a time would need a tournament for each.
"""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.linalg import lsqr

from warenv.core.errors import InputError
from warenv.engine.records import Ints
from warenv.evaluation.balance.survey import Survey, draw_pairs, plan_pairs
from warenv.evaluation.lines import owner_of
from warenv.evaluation.match import Outcomes
from warenv.evaluation.parameters import Parameter
from warenv.evaluation.probe.evaluator import Evaluator
from warenv.game.design import Changes, Design

_PAIRS_A_TRIAL = 12
_PERTURBATION = 2

# As margins: the noise of a pair of battles, and the prior sizes of a part's worth, of the slope of a kind of
# parameter, and of one parameter's difference from its kind.
_NOISE, _PART, _KIND, _PARAMETER = 0.09, 0.1, 0.02, 0.002

Slopes = NDArray[np.float64]


def changes_for(parameters: list[Parameter], offsets: Ints) -> Changes:
    return {one.line: one.shifted(steps) for one, steps in zip(parameters, offsets.tolist(), strict=True) if steps}


def _keep_valid(design: Design, parameters: list[Parameter], offsets: Ints, places: Ints) -> None:
    """Zero the offsets at `places` that the rules file's own limits refuse, found by halving."""
    try:
        design.with_changes(changes_for([parameters[place] for place in places], offsets[places]))
    except InputError:
        if len(places) == 1:
            offsets[places] = 0
        for half in np.array_split(places, 2) if len(places) > 1 else ():
            _keep_valid(design, parameters, offsets, half)


class SlopeModel:
    def __init__(self, evaluator: Evaluator, parameters: list[Parameter]) -> None:
        design = evaluator.design
        self.parameters = parameters
        self.owners = np.array([list(design.parts).index(owner_of(design, one.line)) for one in parameters], np.int64)
        self.limits = np.array([parameter.limits for parameter in parameters], np.int64).reshape(-1, 2).T
        self.increments = np.array([max(round(parameter.size / 14), 1) for parameter in parameters], np.int64)
        """How many steps make a change that can be felt."""
        for end in self.limits:
            _keep_valid(design, parameters, end, np.arange(len(parameters)))
        patterns = np.unique([parameter.pattern for parameter in parameters], return_inverse=True)[1]
        self._kinds = sparse.csr_array((np.ones(len(parameters)), (np.arange(len(parameters)), patterns)))
        self._surveys: list[tuple[Ints, Survey]] = []

    def gather(self, evaluator: Evaluator, offsets: Ints, battles: float) -> None:
        """Play rules that are perturbed around `offsets`, at which the evaluator's own rules stand."""
        trials, matches = [], []
        for _ in range(max(round(battles / 2 / _PAIRS_A_TRIAL), 2)):
            signs = evaluator.generator.choice([-1, 0, 1], len(offsets), p=[0.4, 0.2, 0.4])
            perturbed = np.clip(offsets + _PERTURBATION * self.increments * signs, *self.limits)
            shifts = zip(self.parameters, perturbed.tolist(), strict=True)
            pairs = draw_pairs(evaluator.sampler, _PAIRS_A_TRIAL, (1, 1, 2))
            system = evaluator.design.with_changes({one.line: one.shifted(steps) for one, steps in shifts})
            matches.append(plan_pairs(system, evaluator.general, pairs, evaluator.seed, evaluator.reserve(len(pairs))))
            trials.append((perturbed, pairs))
        for (perturbed, pairs), outcomes in zip(trials, evaluator.runner.play_groups(matches), strict=True):
            self._surveys.append((perturbed, Survey(evaluator.sampler, pairs, outcomes)))

    def fit(self) -> tuple[Slopes, Slopes]:
        """What a step of each parameter does, for each part more, to the log odds of a score and to draws."""
        offsets = np.repeat([perturbed for perturbed, _ in self._surveys], _PAIRS_A_TRIAL, 0)
        pairs, sampler = [pair for _, one in self._surveys for pair in one.pairs], self._surveys[0][1].sampler
        survey = Survey(sampler, pairs, Outcomes.joined([one.outcomes for _, one in self._surveys]))
        exposures, outcomes = survey.exposures, survey.outcomes
        margins, scores = outcomes.red_margins - 0.5, outcomes.red_scores - 0.5
        log_odds_a_margin = 4 * (margins @ scores) / (margins @ margins + 1e-9)
        draws = (scores == 0).reshape(-1, 2).mean(1)
        return (
            log_odds_a_margin * self._regress(exposures[:, 0] - exposures[:, 1], offsets, survey.margins - 0.5),
            self._regress(exposures.sum(1), offsets, draws),
        )

    def _regress(self, parts: NDArray[np.float64], offsets: Ints, values: NDArray[np.float64]) -> Slopes:
        """Ridge regression, in which the parameters of a kind lend each other their evidence."""
        pulls = sparse.csr_array(parts[:, self.owners] * offsets)
        columns = sparse.hstack([_PARAMETER * pulls, _KIND * pulls @ self._kinds, _PART * sparse.csr_array(parts)])
        fitted = lsqr(columns, values, damp=_NOISE)[0]
        own, shared = np.split(fitted[: sum(self._kinds.shape)], [len(self.parameters)])
        slopes: Slopes = _PARAMETER * own + _KIND * self._kinds @ shared
        return slopes
