"""What turning each dial does, learnt from battles in which all the dials are turned at random.

A dial belongs to a part, and acts in proportion to how many more of that part a side has. So every battle tells of
every dial of the units in it, where trying edits one at a time would need a tournament for each.
"""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.linalg import lsqr

from warenv.core.errors import InputError
from warenv.engine.records import Ints
from warenv.evaluation.balance.survey import Survey, draw_pairs, plan_pairs
from warenv.evaluation.dials import Dial
from warenv.evaluation.lines import owner_of
from warenv.evaluation.match import Outcomes
from warenv.evaluation.probe.ground import Ground
from warenv.game.design import Changes, Design

_PAIRS_A_TRIAL = 12
_SHAKE = 2

# In merit: the noise of a pair of battles, and beforehand the likely size of a part's worth, of the slope of a kind of
# dial, and of one dial's difference from its kind.
_NOISE, _PART, _KIND, _DIAL = 0.09, 0.1, 0.02, 0.002

Slopes = NDArray[np.float64]


def changes_for(dials: list[Dial], turns: Ints) -> Changes:
    return {dial.line: dial.turned(steps) for dial, steps in zip(dials, turns.tolist(), strict=True) if steps}


def _keep_valid(design: Design, dials: list[Dial], turns: Ints, places: Ints) -> None:
    """Zero the turns at `places` that the rules file's own limits refuse, found by halving."""
    try:
        design.with_changes(changes_for([dials[place] for place in places], turns[places]))
    except InputError:
        if len(places) == 1:
            turns[places] = 0
        for half in np.array_split(places, 2) if len(places) > 1 else ():
            _keep_valid(design, dials, turns, half)


class Slopemeter:
    def __init__(self, ground: Ground, dials: list[Dial]) -> None:
        design = Design.of(ground.system)
        self.dials = dials
        self.owners = np.array([list(design.parts).index(owner_of(design, dial.line)) for dial in dials], np.int64)
        self.limits = np.array([dial.limits for dial in dials], np.int64).reshape(-1, 2).T
        self.notches = np.array([max(round(dial.size / 14), 1) for dial in dials], np.int64)
        """How many steps make a change that can be felt."""
        for end in self.limits:
            _keep_valid(design, dials, end, np.arange(len(dials)))
        patterns = np.unique([dial.pattern for dial in dials], return_inverse=True)[1]
        self._kinds = sparse.csr_array((np.ones(len(dials)), (np.arange(len(dials)), patterns)))
        self._surveys: list[tuple[Ints, Survey]] = []

    def gather(self, ground: Ground, turns: Ints, battles: float) -> None:
        """Around `turns`, at which the ground's own rules stand."""
        trials, matches = [], []
        for _ in range(max(round(battles / 2 / _PAIRS_A_TRIAL), 2)):
            shaken = np.clip(
                turns + _SHAKE * self.notches * ground.generator.choice([-1, 0, 1], len(turns), p=[0.4, 0.2, 0.4]),
                *self.limits,
            )
            changes = {dial.line: dial.turned(steps) for dial, steps in zip(self.dials, shaken.tolist(), strict=True)}
            pairs = draw_pairs(ground.recruiter(), _PAIRS_A_TRIAL, (1, 1, 2))
            system = Design.of(ground.system).with_changes(changes)
            matches.append(plan_pairs(system, ground.general, pairs, ground.seed, ground.next_battle))
            ground.next_battle += len(pairs)
            trials.append((shaken, pairs))
        for (shaken, pairs), outcomes in zip(trials, ground.referee.play_groups(matches), strict=True):
            self._surveys.append((shaken, Survey(ground.recruiter(), pairs, outcomes)))

    def fit(self) -> tuple[Slopes, Slopes]:
        """For each step of each dial and each part more: the change in the log-odds of a score, and in draws."""
        turns = np.repeat([shaken for shaken, _ in self._surveys], _PAIRS_A_TRIAL, 0)
        pairs, recruiter = [pair for _, one in self._surveys for pair in one.pairs], self._surveys[0][1].recruiter
        survey = Survey(recruiter, pairs, Outcomes.joined([one.outcomes for _, one in self._surveys]))
        exposures, outcomes = survey.exposures, survey.outcomes
        merits, scores = outcomes.red_merits - 0.5, outcomes.red_scores - 0.5
        log_odds_a_merit = 4 * (merits @ scores) / (merits @ merits + 1e-9)
        draws = (scores == 0).reshape(-1, 2).mean(1)
        return (
            log_odds_a_merit * self._regress(exposures[:, 0] - exposures[:, 1], turns, survey.merits - 0.5),
            self._regress(exposures.sum(1), turns, draws),
        )

    def _regress(self, parts: NDArray[np.float64], turns: Ints, values: NDArray[np.float64]) -> Slopes:
        """Ridge regression, in which the dials of a kind lend each other their evidence."""
        pulls = sparse.csr_array(parts[:, self.owners] * turns)
        columns = sparse.hstack([_DIAL * pulls, _KIND * pulls @ self._kinds, _PART * sparse.csr_array(parts)])
        fitted = lsqr(columns, values, damp=_NOISE)[0]
        own, shared = np.split(fitted[: sum(self._kinds.shape)], [len(self.dials)])
        slopes: Slopes = _DIAL * own + _KIND * self._kinds @ shared
        return slopes
