"""Which rule a claim rests on: take each out or make it ordinary, let both sides adapt, and see what is lost."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from scipy.special import logit

from warenv.core.design import id_of
from warenv.core.errors import InputError
from warenv.core.system import System
from warenv.evaluation.edits import Remedy, owner_of, remedies_of
from warenv.evaluation.intervals import Estimate, mean_of
from warenv.evaluation.probe.claims import Claim, adapt_foes, adapt_heroes, under
from warenv.evaluation.probe.ground import Ground, Strategy
from warenv.evaluation.probe.replies import halve

_FINALISTS = 3
_LEAST_SHARE, _OWN_SHARE = 0.1, 0.3


@dataclass(frozen=True)
class Blame:
    culprit: str
    remedy: str
    edited: bool
    """Whether the rules file changes this line of its base."""
    explains: float
    """The share of the strategy's edge that the remedy takes away, counting how clearly battles are won."""
    loss: Estimate
    """What the claim's own figure loses."""

    @property
    def is_own(self) -> bool:
        """Whether the rules file itself brings the fault in."""
        return self.edited and self.explains >= _OWN_SHARE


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
            ground, pairings, share, lambda results: [-one for one in claim.steady_values(results)], _FINALISTS + edited
        )
        places += [group[at] for at in best]
    return places


def blame(ground: Ground, claim: Claim, effort: float, starts: Sequence[Strategy]) -> list[Blame]:
    """What explains most comes first; but before it, any line of the file's own that explains much."""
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
    played = ground.play(pairings, battles)
    (before, *afters), (firm, *firms) = map(claim.values, played), claim.steady_values(played)
    edge = max(_log_odds(firm.mean()) - _log_odds(claim.par), 0.1)
    blames = [
        Blame(
            id_of(remedy.line),
            remedy.text,
            remedy.edited,
            min((_log_odds(firm.mean()) - _log_odds(weakened.mean())) / edge, 1),
            mean_of(before - after, len(trials)),
        )
        for (remedy, _, _), after, weakened in zip(trials, afters, firms, strict=True)
        if mean_of(firm - weakened, len(trials)).low > 0
    ]
    blames = [one for one in blames if one.explains >= _LEAST_SHARE]
    return sorted(blames, key=lambda one: (one.is_own, one.explains, one.loss.score), reverse=True)


def _log_odds(share: float) -> float:
    """On this scale a rout differs from a worse rout, though both are won every time."""
    return float(logit(np.clip(share, 0.005, 0.995)))
