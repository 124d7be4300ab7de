"""Edits that are not a matter of degree: a cap, a price list, an option, or a line put back as it was."""

from collections.abc import Callable

from warenv.core.tables import value_at
from warenv.evaluation.armies import ANY
from warenv.evaluation.balance.survey import survey_worth, unit_worths
from warenv.evaluation.dials import switches_of
from warenv.evaluation.probe.claims import Claim, under
from warenv.evaluation.probe.ground import Ground, steady_merits
from warenv.evaluation.probe.replies import halve
from warenv.evaluation.remedies import remedies_of
from warenv.evaluation.tune.gauges import Gauge
from warenv.evaluation.tune.plan import EDIT
from warenv.game.design import Changes, Design

_WORTH_TRYING = 0.15
"""A miss that is smaller than this is left to the dials."""

_UPHEAVAL = 4.0
"""What a new limit or a flipped option costs beyond its lines, since it changes how the game is played."""


def price_of(ground: Ground, changes: Changes) -> float:
    restores = all(value == value_at(Design.of(ground.system).base_rules, line) for line, value in changes.items())
    return EDIT * len(changes) + _UPHEAVAL * (not restores)


def _offers(ground: Ground, unit: str, battles: float) -> list[Changes]:
    design = Design.of(ground.system)
    survey = survey_worth(ground.referee, ground.system, ground.general, round(battles / 2), ground.seed, 10**9)
    costs = {worth.unit: worth.cost / 100 for worth in unit_worths(survey)}
    restored = [
        remedy.changes
        for remedy in remedies_of(design)
        if remedy.changes == {remedy.line: value_at(design.base_rules, remedy.line)}
    ]
    return [*restored, *design.caps(unit), design.pricing(costs) if costs else {}, *switches_of(design)]


def best_switch(ground: Ground, gauges: list[Gauge], permits: Callable[[Changes], bool], battles: float) -> Changes:
    """The one that takes most, for its price, from the most dominant unit; if it is worth the price."""
    worst = max((gauge for gauge in gauges if gauge.subject), key=lambda gauge: gauge.miss, default=None)
    if not (worst and worst.pairing and worst.miss > _WORTH_TRYING):
        return {}
    claim, trials = Claim("dominant", worst.subject, worst.pairing.heroes, worst.pairing.foes, ANY, ANY), []
    for changes in _offers(ground, worst.subject, 0.3 * battles):
        if changes and permits(changes):
            system = Design.of(ground.system).with_changes(changes)
            trials += [(changes, fitted.pairing(system)) for fitted in [under(ground, claim, system)] if fitted]
    pairings = [pairing for _, pairing in trials]
    places = halve(ground, pairings, 0.3 * battles, lambda played: [-one for one in steady_merits(played)], 6)
    played = ground.play([worst.pairing, *(pairings[at] for at in places)], max(round(0.4 * battles / 7), 20))
    before, *afters = (100 * abs(merits.mean() - 0.5) for merits in steady_merits(played))
    gains = {at: before - after - price_of(ground, trials[at][0]) for at, after in zip(places, afters, strict=True)}
    best = max(gains, key=gains.__getitem__, default=None)
    return trials[best][0] if best is not None and gains[best] > before / 10 else {}
