"""Where claims come from: an equilibrium, and battles between drawn armies. Nothing here is evidence yet."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from warenv.evaluation.armies import ANY, Terms
from warenv.evaluation.balance.survey import Survey, by_pair
from warenv.evaluation.probe.claims import Claim
from warenv.evaluation.probe.ground import Ground, Mixture, Strategy
from warenv.evaluation.probe.metagame import Metagame
from warenv.game.design import Design

_DRAWN, _TRIES = 32, 6
MOST_UNITS = 24
"""Of all the units that an equilibrium leaves out, this many are tried: those that did worst in the survey."""


def drawn(ground: Ground, terms: Terms = ANY, dearest: bool = True) -> Mixture:
    """Each is the dearest of some tries, since an army that leaves points unspent says nothing of its units."""
    tries = (
        _TRIES if dearest and (first := ground.recruiter().draw(terms)) and Design.of(ground.system).cost(first) else 1
    )
    draws = ([ground.recruiter().draw(terms) for _ in range(tries)] for _ in range(_DRAWN))
    armies = [max(filter(None, some), key=Design.of(ground.system).cost) for some in draws if any(some)]
    return {Strategy(army, ground.general.name): armies.count(army) / len(armies) for army in armies}


def of_the_game(ground: Ground, mixture: Mixture, terms: Terms | None, given: tuple[str, ...]) -> Iterator[Claim]:
    yield Claim("stalling", "", mixture, mixture, terms, terms, given=given)
    yield Claim("first strike", "", mixture, mixture, terms, terms, given=given)
    if (defender := Design.of(ground.system).defender) is not None:
        yield Claim("fortress", "", mixture, mixture, terms, terms, defender, given)


def from_equilibrium(game: Metagame, effort: float) -> list[Claim]:
    """Whatever most of its strategies have in common may be something that nobody can do without."""
    ground, design, given = game.ground, Design.of(game.ground.system), tuple(sorted(game.terms.bans))
    has = [(ground.recruiter().ingredients(strategy.army), share) for strategy, share in game.mixture.items()]
    common = [
        key
        for key, part in design.parts.items()
        if not part.owner
        if sum(share for parts, share in has if key in parts) > 0.7
    ]
    wanted = {game.terms.banning(key): key for key in common}
    return [
        *(
            Claim("dominant", key, game.mixture, {reply: 1}, Terms(key, game.terms.bans), terms, given=given)
            for terms, reply in game.replies(list(wanted), effort).items()
            for key in [wanted[terms]]
        ),
        *of_the_game(ground, game.mixture, game.terms, given),
    ]


def holders_scores(survey: Survey) -> dict[str, float]:
    """Of the armies that had each unit or faction, against those that did not; drawn towards even where few did."""
    has, scores = survey.exposures > 0, by_pair(survey.outcomes.red_scores) - 0.5
    lead = has[:, 0].astype(float) - has[:, 1]
    means = 0.5 + scores @ lead / (np.abs(lead).sum(0) + 4)
    parts = survey.recruiter.design.parts.items()
    return {key: mean for (key, part), mean in zip(parts, means, strict=True) if part.kind in ("unit", "faction")}


def only_work(design: Design, work: str) -> Terms:
    return Terms(work, frozenset(key for key, part in design.parts.items() if part.kind == "work") - {work})


def from_survey(ground: Ground, survey: Survey) -> list[Claim]:
    """Faults that ordinary armies meet, even if the best armies have a still better trick."""
    design, everyone = Design.of(ground.system), drawn(ground)
    claims = list(of_the_game(ground, everyone, None, ()))
    if own := design.own_armies():
        seat = design.defender or 0
        first, second = ({Strategy(own[side], ground.general.name): 1.0} for side in (seat, 1 - seat))
        claims += [replace(claim, heroes=first, foes=second, seat=seat) for claim in claims]
    holders = holders_scores(survey)
    for key in sorted(holders, key=holders.__getitem__, reverse=True)[:5]:
        if holders[key] > 0.55:
            claims.append(Claim("lopsided", key, drawn(ground, Terms(key)), drawn(ground, ANY.banning(key))))
    if design.defender is not None:
        seat, red = design.defender, survey.outcomes.red_scores
        defenders = np.array([pair[seat ^ swapped].faction for pair in survey.pairs for swapped in (0, 1)])
        held = {key: np.mean([0.5, *(1 - red if seat else red)[defenders == key]]) for key in design.rosters}
        best = max(held, key=held.__getitem__)
        claims.append(Claim("fortress", best, drawn(ground, Terms(best)), everyone, seat=seat))
        for key in (key for key, part in design.parts.items() if part.kind == "work"):
            claims.append(Claim("fortress", key, drawn(ground, only_work(design, key)), everyone, seat=seat))
    return [claim for claim in claims if claim.heroes and claim.foes]


def useless_parts(game: Metagame, survey: Survey, effort: float) -> list[Claim]:
    """The units that an equilibrium leaves out."""
    ground, holders = game.ground, holders_scores(survey)
    fielded = {key for one in game.mixture for key in (one.army.faction, *one.army.units)} | game.terms.bans
    units = {key for key, part in Design.of(ground.system).parts.items() if part.kind == "unit"}
    left_out = [key for key in holders if key in units and key not in fielded]
    wanted = [Terms(key, game.terms.bans) for key in sorted(left_out, key=holders.__getitem__)[:MOST_UNITS]]
    return [
        Claim("useless", terms.needs, game.mixture, {reply: 1}, game.terms, terms, given=tuple(sorted(game.terms.bans)))
        for terms, reply in game.replies(wanted, effort).items()
    ]


def unused_parts(ground: Ground, survey: Survey) -> list[Claim]:
    """Abilities and works that the general passed over in nearly every battle of the survey where it had them."""
    design, counts = Design.of(ground.system), survey.outcomes.counts
    assert counts is not None
    has = survey.exposures > 0
    had = np.stack([has, has[:, ::-1]], 1).reshape(-1, 2, len(design.parts))
    claims = []
    for column, (key, part) in enumerate(design.parts.items()):
        seats = [0, 1] if part.owner or design.defender is None else [design.defender]
        uses = counts[:, seats, column][had[:, seats, column]]
        if part.ban and len(uses) >= 10 and np.mean(uses > 0) < 0.05:
            seat = None if part.owner else 1 - seats[0]
            claims.append(Claim("unused", key, drawn(ground), drawn(ground, Terms(part.owner or key)), seat=seat))
    return [claim for claim in claims if claim.foes]


def blind_spots(ground: Ground, strategies: Sequence[Strategy]) -> list[Claim]:
    """Ways of playing that were a best reply, each against the general as it is with the same army."""
    manners = {one.general: one for one in reversed(strategies) if one.general != ground.general.name}
    return [
        Claim("blind spot", "", {one: 1}, {Strategy(one.army, ground.general.name): 1})
        for one in list(manners.values())[-4:]
    ]
