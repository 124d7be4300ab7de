"""Proposing hypotheses from an equilibrium, and from battles between drawn armies. Nothing here is evidence yet."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from warenv.evaluation.armies import ANY, Constraints
from warenv.evaluation.balance.survey import Survey, by_pair
from warenv.evaluation.probe.evaluator import Evaluator, Mixture, Strategy
from warenv.evaluation.probe.hypotheses import Hypothesis
from warenv.evaluation.probe.metagame import Metagame
from warenv.game.design import Design

_DRAWN, _TRIES = 32, 6
MOST_UNITS = 24
"""Of all the units that an equilibrium leaves out, this many are tried: those that did worst in the survey."""


def drawn(evaluator: Evaluator, constraints: Constraints = ANY, dearest: bool = True) -> Mixture:
    """Drawn armies. Each is the dearest of some tries, since one with points unspent says nothing of its units."""
    sampler, cost = evaluator.sampler, evaluator.design.cost
    tries = _TRIES if dearest and (first := sampler.draw(constraints)) and cost(first) else 1
    draws = ([sampler.draw(constraints) for _ in range(tries)] for _ in range(_DRAWN))
    armies = [max(filter(None, some), key=cost) for some in draws if any(some)]
    return {evaluator.plain(army): armies.count(army) / len(armies) for army in armies}


def of_the_game(design: Design, mixture: Mixture, constraints: Constraints | None = None) -> Iterator[Hypothesis]:
    """Hypotheses that are about no one part, for a mixture against itself."""
    given = tuple(sorted((constraints or ANY).bans))
    yield (stalling := Hypothesis("stalling", "", mixture, mixture, constraints, constraints, given=given))
    yield replace(stalling, kind="first strike")
    if design.defender is not None:
        yield replace(stalling, kind="fortress", seat=design.defender)


def from_equilibrium(game: Metagame, effort: float) -> list[Hypothesis]:
    """Whatever most of an equilibrium's strategies have in common may be something that nobody can do without."""
    evaluator, bans = game.evaluator, game.constraints.bans
    has = [(evaluator.sampler.part_counts(strategy.army), share) for strategy, share in game.mixture.items()]
    wholes = (key for key, part in evaluator.design.parts.items() if not part.owner)
    common = [key for key in wholes if sum(share for parts, share in has if key in parts) > 0.7]
    wanted, given = {game.constraints.banning(key): key for key in common}, tuple(sorted(bans))
    dominant = [
        Hypothesis("dominant", key, game.mixture, {response: 1}, Constraints(key, bans), constraints, given=given)
        for constraints, response in game.responses(list(wanted), effort).items()
        for key in [wanted[constraints]]
    ]
    return [*dominant, *of_the_game(evaluator.design, game.mixture, game.constraints)]


def holders_scores(survey: Survey) -> dict[str, float]:
    """The score of armies with each unit or faction against those without, shrunk towards even where few had it."""
    has, scores = survey.exposures > 0, by_pair(survey.outcomes.red_scores) - 0.5
    lead = has[:, 0].astype(float) - has[:, 1]
    means = 0.5 + scores @ lead / (np.abs(lead).sum(0) + 4)
    parts = survey.sampler.design.parts.items()
    return {key: mean for (key, part), mean in zip(parts, means, strict=True) if part.kind in ("unit", "faction")}


def only_work(design: Design, work: str) -> Constraints:
    return Constraints(work, frozenset(design.ids_of("work")) - {work})


def from_survey(evaluator: Evaluator, survey: Survey) -> list[Hypothesis]:
    """Faults that ordinary armies meet, even if the best armies have a still better trick."""
    design, everyone = evaluator.design, drawn(evaluator)
    hypotheses = list(of_the_game(design, everyone))
    if own := design.own_armies():
        seat = design.defender or 0
        first, second = ({evaluator.plain(own[side]): 1.0} for side in (seat, 1 - seat))
        hypotheses += [replace(hypothesis, heroes=first, foes=second, seat=seat) for hypothesis in hypotheses]
    holders = holders_scores(survey)
    for key in sorted(holders, key=holders.__getitem__, reverse=True)[:5]:
        if holders[key] > 0.55:
            having, lacking = drawn(evaluator, Constraints(key)), drawn(evaluator, ANY.banning(key))
            hypotheses.append(Hypothesis("lopsided", key, having, lacking))
    if design.defender is not None:
        seat, red = design.defender, survey.outcomes.red_scores
        defenders = np.array([pair[seat ^ swapped].faction for pair in survey.pairs for swapped in (0, 1)])
        held = {key: np.mean([0.5, *(1 - red if seat else red)[defenders == key]]) for key in design.rosters}
        best = max(held, key=held.__getitem__)
        hypotheses.append(Hypothesis("fortress", best, drawn(evaluator, Constraints(best)), everyone, seat=seat))
    for key in design.ids_of("work"):
        if seats := design.seats_for(key):
            having = drawn(evaluator, only_work(design, key))
            hypotheses.append(Hypothesis("fortress", key, having, everyone, seat=seats[0]))
    return [hypothesis for hypothesis in hypotheses if hypothesis.heroes and hypothesis.foes]


def useless_parts(game: Metagame, survey: Survey, effort: float) -> list[Hypothesis]:
    """The units that an equilibrium leaves out may be useless."""
    bans, given, holders = game.constraints.bans, tuple(sorted(game.constraints.bans)), holders_scores(survey)
    fielded = {unit for one in game.mixture for unit in one.army.units} | bans
    left_out = [key for key in game.evaluator.design.ids_of("unit") if key not in fielded]
    wanted = [Constraints(key, bans) for key in sorted(left_out, key=holders.__getitem__)[:MOST_UNITS]]
    return [
        Hypothesis("useless", having.needs, game.mixture, {response: 1}, game.constraints, having, given=given)
        for having, response in game.responses(wanted, effort).items()
    ]


def unused_parts(evaluator: Evaluator, survey: Survey) -> list[Hypothesis]:
    """Abilities and works that the general passed over in nearly every battle of the survey where it had them."""
    design, counts = evaluator.design, survey.outcomes.counts
    assert counts is not None
    has = survey.exposures > 0
    had = np.stack([has, has[:, ::-1]], 1).reshape(-1, 2, len(design.parts))
    hypotheses = []
    for column, (key, part) in enumerate(design.parts.items()):
        seats = list(design.seats_for(key))
        uses = counts[:, seats, column][had[:, seats, column]]
        if part.ban and len(uses) >= 10 and np.mean(uses > 0) < 0.05:
            seat = 1 - seats[0] if len(seats) == 1 else None
            everyone, having = drawn(evaluator), drawn(evaluator, Constraints(part.owner or key))
            hypotheses.append(Hypothesis("unused", key, everyone, having, seat=seat))
    return [hypothesis for hypothesis in hypotheses if hypothesis.foes]


def blind_spots(evaluator: Evaluator, strategies: Sequence[Strategy]) -> list[Hypothesis]:
    """Ways of playing that were a best response, each against the general as it is with the same army."""
    policies = {one.general: one for one in reversed(strategies) if one.general != evaluator.general.name}
    last = list(policies.values())[-4:]
    return [Hypothesis("blind spot", "", {one: 1}, {evaluator.plain(one.army): 1}) for one in last]
