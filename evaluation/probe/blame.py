"""Which rule a claim rests on: take each out or make it ordinary, let both sides adapt, and see what is lost."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from warenv.core.design import id_of
from warenv.core.errors import InputError
from warenv.core.system import System
from warenv.evaluation.edits import Remedy, owner_of, remedies_of
from warenv.evaluation.intervals import Estimate, mean_of
from warenv.evaluation.probe.claims import Claim, adapt_foes, adapt_heroes, under
from warenv.evaluation.probe.ground import Ground, Strategy
from warenv.evaluation.probe.replies import halve

_FINALISTS = 3
_LEAST_LOSS = 0.03


@dataclass(frozen=True)
class Blame:
    culprit: str
    remedy: str
    edited: bool
    """Whether the rules file changes this line of its base."""
    after: float
    """The claim's figure under the remedy."""
    loss: Estimate


def _suspects(ground: Ground, claim: Claim) -> list[Remedy]:
    """The file's own edits, the rules of the whole game, the subject's lines, and what else the strategies lean on."""
    design, recruiter = ground.system.design, ground.recruiter()
    sides = [claim.heroes] if claim.subject or claim.seat is not None else [claim.heroes, claim.foes]
    shares: dict[str, float] = {}
    for strategy, share in (entry for side in sides for entry in side.items()):
        for part in recruiter.ingredients(strategy.army):
            shares[part] = shares.get(part, 0) + share / len(sides)

    def is_suspect(remedy: Remedy) -> bool:
        part = design.parts.get(owner := owner_of(design, remedy.line))
        if claim.kind == "useless":
            return claim.subject in (owner, part and part.owner)
        if remedy.edited or not part or claim.subject in (owner, part.owner):
            return True
        if part.kind == "work":
            return design.defender is not None and owner in shares
        return shares.get(owner, 0) >= (0.25 if part.kind == "ability" else 0.9 if claim.subject else 0.5)

    return [remedy for remedy in remedies_of(design) if is_suspect(remedy)]


def _finalists(ground: Ground, claim: Claim, trials: list[tuple[Remedy, System, Claim]], effort: float) -> list[int]:
    """The file's own edits race apart from the rest, so that the best of each get through."""
    places = []
    for edited in (True, False):
        group = [place for place, (remedy, _, _) in enumerate(trials) if remedy.edited == edited]
        pairings = [trials[place][2].pairing(trials[place][1]) for place in group]
        share = effort * len(group) / len(trials)
        best = halve(
            ground, pairings, share, lambda results: [-one for one in claim.steady_values(results)], _FINALISTS
        )
        places += [group[at] for at in best]
    return places


def blame(ground: Ground, claim: Claim, effort: float, starts: Sequence[Strategy]) -> list[Blame]:
    """The greatest loss first; but a line that the file edits comes before the rest, if it explains half as much."""
    trials = []
    for remedy in _suspects(ground, claim):
        with suppress(InputError):
            system = ground.system.design.with_changes(remedy.changes)
            if fitted := under(ground, claim, system):
                trials.append((remedy, system, fitted))
    if not trials:
        return []
    trials = [trials[place] for place in _finalists(ground, claim, trials, 0.3 * effort)]
    pairings, share = [claim.pairing(ground.system)], 0.2 * effort / len(trials)
    for _, system, fitted in trials:
        if fitted.hero_terms is not None:
            fitted = adapt_heroes(ground, fitted, system, share, starts)
            fitted = adapt_foes(ground, fitted, system, share, starts)
        pairings.append(fitted.pairing(system))
    battles = max(round(0.3 * effort / len(pairings)), 40)
    before, *afters = (claim.values(results) for results in ground.play(pairings, battles))
    blames = [
        Blame(id_of(remedy.line), remedy.text, remedy.edited, float(after.mean()), mean_of(before - after, len(trials)))
        for (remedy, _, _), after in zip(trials, afters, strict=True)
    ]
    blames = [one for one in blames if one.loss.low > 0 and one.loss.score >= _LEAST_LOSS]
    most = max((one.loss.score for one in blames), default=0)
    return sorted(blames, key=lambda one: (not (one.edited and 2 * one.loss.score >= most), -one.loss.score))
