"""Which rule a hypothesis rests on: ablate each, let both sides adapt, and see what is lost."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field
from scipy.special import logit

from warenv.evaluation.ablations import Ablation
from warenv.evaluation.intervals import Estimate, mean_of
from warenv.evaluation.lines import owner_of
from warenv.evaluation.probe.best_responses import successive_halving
from warenv.evaluation.probe.evaluator import Evaluator, Strategy
from warenv.evaluation.probe.hypotheses import Hypothesis
from warenv.game.design import id_of
from warenv.game.system import System

_MOST_SUSPECTS, _FINALISTS = 80, 2
_LEAST_SHARE, _OWN_SHARE = 0.1, 0.3
LEAST_SHIFT, _GREAT_SHIFT = 0.15, 0.5

Trial = tuple[Ablation, System, Hypothesis]
"""An ablation, the system with it, and a hypothesis as it stands under that system."""


@dataclass(frozen=True)
class Blame:
    culprit: str
    ablation: Annotated[str, Field(alias="remedy")]
    edited: bool
    """Whether the rules file changes this line of its base."""
    explains: float
    """The share of the strategy's edge that the ablation takes away, counting how clearly battles are won."""
    shift: float
    """What the ablation takes away in log odds, which can be compared between findings."""
    loss: Estimate
    """What the hypothesis's own figure loses."""

    @property
    def is_own(self) -> bool:
        """Whether the rules file itself brings the fault in."""
        return self.edited and self.shift >= (LEAST_SHIFT if self.explains >= _OWN_SHARE else _GREAT_SHIFT)


def _is_of(hypothesis: Hypothesis, culprit: str) -> bool:
    return f"{culprit}.".startswith(f"{hypothesis.subject}.")


def _suspects(evaluator: Evaluator, hypothesis: Hypothesis) -> list[Ablation]:
    """The file's own edits, the rules of the whole game, the subject's lines, and what else the strategies lean on."""
    design, sampler = evaluator.design, evaluator.sampler
    is_one_sided = hypothesis.subject or hypothesis.seat is not None
    sides = [hypothesis.heroes] if is_one_sided else [hypothesis.heroes, hypothesis.foes]
    shares = defaultdict[str, float](float)
    for strategy, share in (entry for side in sides for entry in side.items()):
        for part in sampler.part_counts(strategy.army):
            shares[part] += share / len(sides)
    fielded = {part for one in (*hypothesis.heroes, *hypothesis.foes) for part in sampler.part_counts(one.army)}

    def is_suspect(ablation: Ablation) -> bool:
        part = design.parts.get(owner := owner_of(design, ablation.line))
        if hypothesis.kind == "useless":
            return hypothesis.subject in (owner, part and part.owner) or (ablation.edited and not part)
        if not part or hypothesis.subject in (owner, part.owner):
            return True
        if ablation.edited:
            return owner in fielded
        if part.kind == "work":
            return owner in shares
        return shares.get(owner, 0) >= (0.25 if part.kind == "ability" else 0.9 if hypothesis.subject else 0.5)

    suspects = filter(is_suspect, evaluator.ablations)
    return sorted(suspects, key=lambda one: (not _is_of(hypothesis, id_of(one.line)), not one.edited))[:_MOST_SUSPECTS]


def trials_of(evaluator: Evaluator, hypothesis: Hypothesis, ablations: Sequence[Ablation]) -> list[Trial]:
    """A trial for each ablation, less those that would make the rules invalid or leave a side no army."""
    systems = ((one, system) for one in ablations if (system := evaluator.ablated(one)))
    return [(one, system, fitted) for one, system in systems if (fitted := hypothesis.under(evaluator, system))]


def _finalists(evaluator: Evaluator, hypothesis: Hypothesis, trials: list[Trial], effort: float) -> list[int]:
    """The subject's lines race apart from the rest, and so do the file's own, so that the best of each get through."""
    places, kinds = [], [(ablation.edited, _is_of(hypothesis, id_of(ablation.line))) for ablation, _, _ in trials]
    for kind in sorted(set(kinds)):
        group = [place for place, other in enumerate(kinds) if other == kind]
        pairings = [trials[place][2].pairing(trials[place][1]) for place in group]
        share, keep = effort * len(group) / len(trials), _FINALISTS + kind[1]
        best = successive_halving(evaluator, pairings, share, keep, hypothesis.adjusted_values, sign=-1)
        places += [group[at] for at in best]
    return places


def blame(evaluator: Evaluator, hypothesis: Hypothesis, effort: float, starts: Sequence[Strategy]) -> list[Blame]:
    """The rules to blame: first any line of the file's own that explains much, and then what explains most."""
    if not (trials := trials_of(evaluator, hypothesis, _suspects(evaluator, hypothesis))):
        return []
    trials = [trials[place] for place in _finalists(evaluator, hypothesis, trials, 0.3 * effort)]
    pairings, share = [hypothesis.pairing(evaluator.system)], 0.2 * effort / len(trials)
    for _, system, fitted in trials:
        if fitted.hero_constraints is not None:
            fitted = fitted.adapt_heroes(evaluator, system, share, starts)
            fitted = fitted.adapt_foes(evaluator, system, share, starts)
        pairings.append(fitted.pairing(system))
    battles = max(round(0.3 * effort / len(pairings)), 40)
    played = evaluator.play(pairings, battles)
    (before, *afters), (adjusted, *ablated) = map(hypothesis.values, played), hypothesis.adjusted_values(played)
    edge = max(log_odds(adjusted.mean()) - log_odds(hypothesis.baseline), 0.1)
    blames = [
        Blame(
            id_of(ablation.line),
            ablation.text,
            ablation.edited,
            (shift := min(log_odds(adjusted.mean()) - log_odds(weakened.mean()), edge)) / edge,
            shift,
            mean_of(before - after, len(trials)),
        )
        for (ablation, _, _), after, weakened in zip(trials, afters, ablated, strict=True)
        if mean_of(adjusted - weakened, len(trials)).low > 0
    ]
    blames = [one for one in blames if one.explains >= _LEAST_SHARE]
    # Strengthening any other unit also takes a unit's edge away, but the fault is more likely its own.
    ranks = {one: one.explains + 0.5 * _is_of(hypothesis, one.culprit) for one in blames}
    return sorted(blames, key=lambda one: (one.is_own, ranks[one], one.loss.score), reverse=True)


def log_odds(share: float) -> float:
    """On the scale of log odds a rout differs from a worse rout, though both are won every time."""
    return float(logit(np.clip(share, 0.005, 0.995)))
