"""Edits that are not a matter of degree: a cap, a price list, an option, or a line put back as it was."""

from collections.abc import Callable

from warenv.core.tables import value_at
from warenv.evaluation.armies import ANY
from warenv.evaluation.balance.survey import survey_worth, unit_worths
from warenv.evaluation.probe.best_responses import successive_halving
from warenv.evaluation.probe.evaluator import Evaluator, adjusted_margins
from warenv.evaluation.probe.hypotheses import Hypothesis
from warenv.evaluation.tune.metrics import Metric
from warenv.evaluation.tune.plan import EDIT
from warenv.game.design import Changes, Design

_WORTH_TRYING = 0.15
"""A miss that is smaller than this is left to the parameters."""

_SWITCH_COST = 4.0
"""What a new limit or a flipped option costs beyond its lines, since it changes how the game is played."""


def price_of(design: Design, changes: Changes) -> float:
    restores = all(value == value_at(design.base_rules, line) for line, value in changes.items())
    return EDIT * len(changes) + _SWITCH_COST * (not restores)


def _offers(evaluator: Evaluator, unit: str, battles: float) -> list[Changes]:
    design, pairs = evaluator.design, round(battles / 2)
    survey = survey_worth(evaluator.runner, evaluator.system, evaluator.general, pairs, evaluator.seed, 10**9)
    costs = {worth.unit: worth.cost / 100 for worth in unit_worths(survey)}
    ablations = evaluator.ablations
    restored = [one.changes for one in ablations if one.changes == {one.line: value_at(design.base_rules, one.line)}]
    return [*restored, *design.caps(unit), design.pricing(costs) if costs else {}, *design.switches()]


def best_switch(
    evaluator: Evaluator, metrics: list[Metric], permits: Callable[[Changes], bool], battles: float
) -> Changes:
    """The switch that takes most from the most dominant unit for its price, if it is worth the price."""
    worst = max((metric for metric in metrics if metric.subject), key=lambda metric: metric.miss, default=None)
    if not (worst and worst.pairing and worst.miss > _WORTH_TRYING):
        return {}
    hypothesis = Hypothesis("dominant", worst.subject, worst.pairing.heroes, worst.pairing.foes, ANY, ANY)
    design, switches, pairings = evaluator.design, [], []
    for changes in _offers(evaluator, worst.subject, 0.3 * battles):
        if changes and permits(changes) and (one := hypothesis.under(evaluator, rules := design.with_changes(changes))):
            switches.append(changes)
            pairings.append(one.pairing(rules))
    places = successive_halving(evaluator, pairings, 0.3 * battles, 6, adjusted_margins, sign=-1)
    played = evaluator.play([worst.pairing, *(pairings[at] for at in places)], max(round(0.4 * battles / 7), 20))
    before, *afters = (100 * abs(margins.mean() - 0.5) for margins in adjusted_margins(played))
    gains = {at: before - after - price_of(design, switches[at]) for at, after in zip(places, afters, strict=True)}
    best = max(gains, key=gains.__getitem__, default=None)
    return switches[best] if best is not None and gains[best] > before / 10 else {}
