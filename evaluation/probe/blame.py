"""Which rule a claim rests on: take each out or make it ordinary, let both sides adapt, and see what is lost."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import logit

from warenv.evaluation.intervals import Estimate, mean_of
from warenv.evaluation.lines import owner_of
from warenv.evaluation.probe.claims import Claim, adapt_foes, adapt_heroes, under
from warenv.evaluation.probe.ground import Ground, Strategy
from warenv.evaluation.probe.replies import halve
from warenv.evaluation.remedies import Remedy
from warenv.game.design import Design, id_of
from warenv.game.system import System

_MOST_SUSPECTS, _FINALISTS = 80, 2
_LEAST_SHARE, _OWN_SHARE = 0.1, 0.3
LEAST_SHIFT, _GREAT_SHIFT = 0.15, 0.5

Trial = tuple[Remedy, System, Claim]
"""The rules with a remedy, and a claim as it stands under them."""


@dataclass(frozen=True)
class Blame:
    culprit: str
    remedy: str
    edited: bool
    """Whether the rules file changes this line of its base."""
    explains: float
    """The share of the strategy's edge that the remedy takes away, counting how clearly battles are won."""
    shift: float
    """The same in log odds, which can be compared between findings."""
    loss: Estimate
    """What the claim's own figure loses."""

    @property
    def is_own(self) -> bool:
        """Whether the rules file itself brings the fault in."""
        return self.edited and self.shift >= (LEAST_SHIFT if self.explains >= _OWN_SHARE else _GREAT_SHIFT)


def _is_of(claim: Claim, culprit: str) -> bool:
    return f"{culprit}.".startswith(f"{claim.subject}.")


def _suspects(ground: Ground, claim: Claim) -> list[Remedy]:
    """The file's own edits, the rules of the whole game, the subject's lines, and what else the strategies lean on."""
    design, recruiter = Design.of(ground.system), ground.recruiter()
    sides = [claim.heroes] if claim.subject or claim.seat is not None else [claim.heroes, claim.foes]
    shares: dict[str, float] = {}
    for strategy, share in (entry for side in sides for entry in side.items()):
        for part in recruiter.ingredients(strategy.army):
            shares[part] = shares.get(part, 0) + share / len(sides)

    fielded = {part for one in (*claim.heroes, *claim.foes) for part in recruiter.ingredients(one.army)}

    def is_suspect(remedy: Remedy) -> bool:
        part = design.parts.get(owner := owner_of(design, remedy.line))
        if claim.kind == "useless":
            return claim.subject in (owner, part and part.owner) or (remedy.edited and not part)
        if not part or claim.subject in (owner, part.owner):
            return True
        if remedy.edited:
            return owner in fielded
        if part.kind == "work":
            return owner in shares
        return shares.get(owner, 0) >= (0.25 if part.kind == "ability" else 0.9 if claim.subject else 0.5)

    suspects = filter(is_suspect, ground.remedies)
    return sorted(suspects, key=lambda one: (not _is_of(claim, id_of(one.line)), not one.edited))[:_MOST_SUSPECTS]


def trials_of(ground: Ground, claim: Claim, remedies: Sequence[Remedy]) -> list[Trial]:
    """Without the remedies that would make the rules invalid, or leave a side no army."""
    systems = ((remedy, ground.remedied(remedy)) for remedy in remedies)
    return [(one, system, fitted) for one, system in systems if system and (fitted := under(ground, claim, system))]


def _finalists(ground: Ground, claim: Claim, trials: list[Trial], effort: float) -> list[int]:
    """The subject's lines race apart from the rest, and so do the file's own, so that the best of each get through."""
    places, kinds = [], [(remedy.edited, _is_of(claim, id_of(remedy.line))) for remedy, _, _ in trials]
    for kind in sorted(set(kinds)):
        group = [place for place, other in enumerate(kinds) if other == kind]
        pairings = [trials[place][2].pairing(trials[place][1]) for place in group]
        share = effort * len(group) / len(trials)
        keep = _FINALISTS + kind[1]
        best = halve(ground, pairings, share, lambda played: [-one for one in claim.steady_values(played)], keep)
        places += [group[at] for at in best]
    return places


def blame(ground: Ground, claim: Claim, effort: float, starts: Sequence[Strategy]) -> list[Blame]:
    """What explains most comes first; but before it, any line of the file's own that explains much."""
    if not (trials := trials_of(ground, claim, _suspects(ground, claim))):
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
    edge = max(log_odds(firm.mean()) - log_odds(claim.par), 0.1)
    blames = [
        Blame(
            id_of(remedy.line),
            remedy.text,
            remedy.edited,
            (shift := min(log_odds(firm.mean()) - log_odds(weakened.mean()), edge)) / edge,
            shift,
            mean_of(before - after, len(trials)),
        )
        for (remedy, _, _), after, weakened in zip(trials, afters, firms, strict=True)
        if mean_of(firm - weakened, len(trials)).low > 0
    ]
    blames = [one for one in blames if one.explains >= _LEAST_SHARE]
    # Strengthening any rival also takes a unit's edge away, but the fault is more likely its own.
    ranks = {one: one.explains + 0.5 * _is_of(claim, one.culprit) for one in blames}
    return sorted(blames, key=lambda one: (one.is_own, ranks[one], one.loss.score), reverse=True)


def log_odds(share: float) -> float:
    """On this scale a rout differs from a worse rout, though both are won every time."""
    return float(logit(np.clip(share, 0.005, 0.995)))
