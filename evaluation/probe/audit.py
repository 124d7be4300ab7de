"""Hypotheses about a rules file's own edits. Ordinary armies show faults that the best would hide behind worse."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from warenv.evaluation.ablations import Ablation
from warenv.evaluation.armies import ANY, Constraints
from warenv.evaluation.lines import holder_of
from warenv.evaluation.probe.blame import LEAST_SHIFT, log_odds, trials_of
from warenv.evaluation.probe.evaluator import Evaluator, Mixture
from warenv.evaluation.probe.hypotheses import Hypothesis, figures_of, refit
from warenv.evaluation.probe.proposals import drawn, of_the_game, only_work
from warenv.game.design import Army

_MASSES, _MOST_MASSES, _MOST_SUBJECTS, _FINALISTS = 12, 5, 30, 6
_LEAST_LOOK, _LEAST_TRIAL = 24, 16
_FAIR_COSTS = 0.1
"""Armies whose costs differ by a greater share than this are not compared."""


class Audit:
    def __init__(self, evaluator: Evaluator) -> None:
        self._evaluator = evaluator
        self.edits: dict[str, list[Ablation]] = {}
        """The ablations of the edits, by their unit, faction or work, or by "" for the rules of the whole game."""
        for ablation in (one for one in evaluator.ablations if one.edited):
            self.edits.setdefault(holder_of(evaluator.design, ablation.line), []).append(ablation)
        self.raised = 0

    def hypotheses(self, likeliest: list[str], effort: float) -> list[Hypothesis]:
        """The hypotheses to which one edit adds most, the greatest first. `likeliest` ranks units and factions."""
        if not (hypotheses := list(islice(self._views(likeliest), max(round(0.5 * effort / _LEAST_LOOK), _FINALISTS)))):
            return []
        self.raised = len(hypotheses)
        figures = figures_of(self._evaluator, hypotheses, max(round(0.25 * effort / len(hypotheses)), _LEAST_LOOK))
        oriented = (
            (one.inverted(), 1 - figure) if one.kind == "lopsided" and figure < 0.5 else (one, figure)
            for one, figure in zip(hypotheses, figures, strict=True)
        )
        hypotheses = [one for one, figure in oriented if figure > one.threshold - 0.04]
        for share in (0.45, 0.3):
            shifts = self._shifts(hypotheses, share * effort)
            greatest = np.argsort(shifts)[::-1][:_FINALISTS]
            hypotheses = [hypotheses[at] for at in greatest if shifts[at] > LEAST_SHIFT / 2]
        return hypotheses

    def _views(self, likeliest: list[str]) -> Iterator[Hypothesis]:
        """A rule of the whole game may favour any part, so then all are looked at, though less closely."""
        evaluator = self._evaluator
        everyone, masses = drawn(evaluator), {key: self._massed(key) for key in evaluator.design.parts}
        populations = [everyone, *[one for one in masses.values() if one][:_MOST_MASSES]]
        subjects = [key for key in dict.fromkeys([*likeliest, *self.edits]) if key in self.edits or "" in self.edits]
        views: list[Hypothesis] = []
        for key in sorted(subjects, key=lambda key: key not in self.edits or bool(key))[:_MOST_SUBJECTS]:
            for population in populations if key in self.edits else [everyone]:
                views += [replace(one, narrow=population is not everyone) for one in self._among(population, key)]
            if masses.get(key):
                views.append(Hypothesis("lopsided", key, masses[key], drawn(evaluator, ANY.banning(key)), narrow=True))
        yield from (replace(hypothesis, if_own=True) for hypothesis in views if self._is_fair(hypothesis))

    def _among(self, population: Mixture, key: str) -> Iterator[Hypothesis]:
        """Hypotheses that set much the same armies against each other, with the part and without it."""
        sampler, design = self._evaluator.sampler, self._evaluator.design
        if not key:
            yield from of_the_game(design, population)
        elif design.parts[key].kind != "work":
            holders = refit(sampler, population, Constraints(key))
            others = holders if design.parts[key].kind == "unit" else population
            yield Hypothesis("lopsided", key, holders, refit(sampler, others, ANY.banning(key)))
        elif seats := design.seats_for(key):
            having = refit(sampler, population, only_work(design, key))
            yield Hypothesis("fortress", key, having, refit(sampler, having, ANY), seat=seats[0])

    def _massed(self, key: str) -> Mixture:
        """Armies with as many of a unit as they may have, if that is most of the army."""
        sampler, constraints = self._evaluator.sampler, Constraints(key)
        some = (sampler.draw(constraints) for _ in range(_MASSES * (sampler.design.parts[key].kind == "unit")))
        wanted = (Army(one.faction, (key,) * len(one.units) + one.units) for one in some if one)
        armies = Counter(filter(None, (sampler.nearest(army, constraints) for army in wanted)))
        return {
            self._evaluator.plain(army): count / armies.total()
            for army, count in armies.items()
            if 2 * army.units.count(key) > len(army.units)
        }

    def _is_fair(self, hypothesis: Hypothesis) -> bool:
        if not (hypothesis.heroes and hypothesis.foes):
            return False
        sides = hypothesis.heroes, hypothesis.foes
        costs = [np.mean([self._evaluator.design.cost(one.army) for one in side]) for side in sides]
        return bool(min(costs) >= (1 - _FAIR_COSTS) * max(costs))

    def _shifts(self, hypotheses: list[Hypothesis], effort: float) -> list[float]:
        """For each hypothesis, roughly the most that one edit adds to its edge, in log odds."""
        evaluator, found = self._evaluator, []
        suspects = [[edit for key in {one.subject, ""} for edit in self.edits.get(key, ())] for one in hypotheses]
        # A file with very many edits has only its first hypotheses tried, which leaves time for the search.
        while len(suspects) > 1 and _LEAST_TRIAL * sum(len(one) + 1 for one in suspects) > 2 * effort:
            suspects.pop()
        battles = max(round(effort / (sum(len(one) + 1 for one in suspects) or 1)), _LEAST_TRIAL)
        for hypothesis, ablations in zip(hypotheses, suspects, strict=False):
            undone = [fitted.pairing(system) for _, system, fitted in trials_of(evaluator, hypothesis, ablations)]
            played = evaluator.play([hypothesis.pairing(evaluator.system), *undone], battles)
            now, *others = (values.mean() for values in hypothesis.adjusted_values(played))
            found.append(log_odds(now) - log_odds(max(min(others, default=now), hypothesis.baseline)))
        return found
