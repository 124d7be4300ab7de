"""Rounds of measuring, planning and trying. Whenever it is stopped, the best rules measured so far stand."""

from dataclasses import dataclass, replace

import numpy as np

from warenv.core.errors import InputError
from warenv.core.files import blame
from warenv.core.tables import Line, value_at, with_values
from warenv.engine.records import Ints
from warenv.evaluation.lines import find_lines, owner_of
from warenv.evaluation.parameters import parameters_of
from warenv.evaluation.probe.evaluator import Evaluator, Strategy
from warenv.evaluation.probe.metagame import Metagame, promising
from warenv.evaluation.probe.run import battles_left, survey_armies
from warenv.evaluation.tune.metrics import Metric, army_metrics, faction_metrics
from warenv.evaluation.tune.plan import plan_offsets, price_of_offsets
from warenv.evaluation.tune.slopes import SlopeModel, changes_for
from warenv.evaluation.tune.switches import best_switch, price_of
from warenv.evaluation.tune.targets import Targets
from warenv.game.design import Changes

_FEWEST_ROUNDS, _MOST_ROUNDS = 5, 12
_BATTLES_A_ROUND = 15_000
"""With fewer battles, a round measures mostly noise."""

_MOST_SWITCHES = 3
_RADII = (3, 3, 2, 2, 2, 1)
"""The trust region: how many increments a parameter may move, round by round."""

_PENALTIES = (1, 1, 1.5, 2, 3)
"""What a point of miss weighs beside the edits. It grows, so that the plainest edits are found first."""

_NUMBERS_A_ROUND = 10**7


@dataclass(frozen=True)
class Trial:
    changes: Changes
    metrics: list[Metric]
    price: float

    @property
    def miss(self) -> float:
        """How far the targets are missed in all, in points."""
        return 100 * sum(metric.miss for metric in self.metrics)

    @property
    def loss(self) -> float:
        return 100 * _PENALTIES[-1] * sum(metric.clear_miss for metric in self.metrics) + self.price


class Tuner:
    def __init__(self, evaluator: Evaluator, targets: Targets) -> None:
        self.evaluator, self.targets = evaluator, targets
        with blame("lock"):
            self._locked = {line for pattern in targets.lock for line in find_lines(evaluator.design, pattern)}
        self.trials: list[Trial] = []
        self._starts: list[Strategy] = []
        self._confirmed: Trial | None = None

    @property
    def best(self) -> Trial:
        return min(self.trials, key=lambda trial: trial.loss)

    @property
    def result(self) -> Trial:
        """The best trial was partly the luckiest, so if there was time it has been measured again."""
        return self._confirmed or self.best

    @property
    def _is_done(self) -> bool:
        return self.best.loss == self.best.price

    def run(self, share: float) -> None:
        """Spend this share of the time that is left, or less if the targets are met."""
        evaluator, runner = self.evaluator, self.evaluator.runner
        total = share * battles_left(evaluator)
        battles = max(total / min(max(total / _BATTLES_A_ROUND, _FEWEST_ROUNDS), _MOST_ROUNDS), 300)
        end = runner.seconds_spent + share * runner.seconds_left
        self._starts = promising(evaluator, survey_armies(evaluator, battles / 8))
        self._try({}, 0, 0.7 * battles)
        while len(self.trials) <= _MOST_SWITCHES and runner.seconds_spent < end / 2:
            best = self.best
            switch = best_switch(self.fresh_evaluator(best.changes), best.metrics, self._permits, battles / 4)
            if not switch:
                break
            price = best.price + price_of(evaluator.design, switch)
            if self._try({**best.changes, **switch}, price, 0.7 * battles) is not self.best:
                break
        self._tune_parameters(self.best, battles, end)
        if (best := self.best).changes:
            self._confirmed = self._measure(best.changes, best.price, battles)

    def _tune_parameters(self, start: Trial, battles: float, end: float) -> None:
        evaluator = self.fresh_evaluator(start.changes)
        design, runner = evaluator.design, evaluator.runner
        free = (one for one in parameters_of(design) if self._is_free(one.line))
        if not (parameters := [one for one in free if design.is_in_play(owner_of(design, one.line))]):
            return
        model, offsets, seconds = SlopeModel(evaluator, parameters), np.zeros(len(parameters), np.int64), 0.0
        measurements: list[tuple[Ints, list[Metric]]] = [(offsets, start.metrics)]
        while not self._is_done and runner.seconds_spent + 1.6 * seconds < end:
            started, done = runner.seconds_spent, len(measurements) - 1
            model.gather(self.fresh_evaluator(start.changes), offsets, battles * (0.7 if done == 0 else 0.25))
            radius, penalty = _RADII[: done + 1][-1], _PENALTIES[: done + 1][-1]
            offsets = plan_offsets(model, measurements[-4:], offsets, radius, penalty)
            shifted, price = changes_for(parameters, offsets), start.price + price_of_offsets(model, offsets)
            measurements.append((offsets, self._try({**start.changes, **shifted}, price, 0.75 * battles).metrics))
            seconds = runner.seconds_spent - started

    def _is_free(self, line: Line) -> bool:
        """Whether a line is neither locked, nor a table with a locked line in it."""
        return not any(locked[: len(line)] == line for locked in self._locked)

    def _permits(self, changes: Changes) -> bool:
        try:
            self.evaluator.design.with_changes({**self.best.changes, **changes}, as_file=True)
        except InputError:
            return False
        return all(map(self._is_free, changes))

    def fresh_evaluator(self, changes: Changes, as_file: bool = False) -> Evaluator:
        """An evaluator for the rules with these changes, on fields that no other has played."""
        self.evaluator.reserve(_NUMBERS_A_ROUND)
        system = self.evaluator.design.with_changes(changes, as_file)
        return replace(self.evaluator, system=system, tried=set(), parent_generator=self.evaluator.generator)

    def _try(self, changes: Changes, price: float, battles: float) -> Trial:
        self.trials.append(self._measure(changes, price, battles))
        return self.trials[-1]

    def _measure(self, changes: Changes, price: float, battles: float) -> Trial:
        evaluator, old = self.fresh_evaluator(changes), self.evaluator.design.rules
        game = Metagame(evaluator, self._starts)
        armies = 0.55 * (self.targets.best_army < 100 or self.targets.worst_unit > 0)
        metrics = faction_metrics(evaluator, self.targets, (1 - armies) * battles)
        metrics += army_metrics(game, self.targets, armies * battles) if armies else []
        self._starts = game.starts
        # A table that was replaced may have had a parameter in it changed since.
        new, outermost = with_values(old, changes), [line for line in changes if line[:-1] not in changes]
        net = {line: value_at(new, line) for line in outermost if value_at(new, line) != value_at(old, line)}
        return Trial(net, metrics, price)
