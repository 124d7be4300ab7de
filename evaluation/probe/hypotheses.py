"""A hypothesis about the rules, as a pairing and a figure; and letting the sides adapt to each other."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, Self

from warenv.evaluation.armies import ANY, ArmySampler, Constraints
from warenv.evaluation.probe.best_responses import best_heroes, best_policy, best_responses
from warenv.evaluation.probe.evaluator import Evaluator, Mixture, Pairing, Results, Strategy, Values, adjusted_margins
from warenv.game.design import Design
from warenv.game.system import System

Kind = Literal["dominant", "lopsided", "fortress", "stalling", "first strike", "useless", "unused", "blind spot"]

THRESHOLDS: dict[Kind, float] = {
    "dominant": 0.6,
    "lopsided": 0.65,
    "fortress": 0.7,
    "stalling": 0.25,
    "first strike": 0.7,
    "useless": 0.6,
    "unused": 0.9,
    "blind spot": 0.55,
}
"""A hypothesis is confirmed when the whole interval of its figure is above the threshold for its kind."""

_OWN_EDGE = 0.06
_OF_THE_GAME: tuple[Kind, ...] = ("stalling", "first strike")


@dataclass(frozen=True)
class Hypothesis:
    kind: Kind
    subject: str
    """The id of the part that it is about, or ""."""
    heroes: Mixture
    foes: Mixture
    hero_constraints: Constraints | None = None
    """The armies that the heroes may change to. With None they keep theirs, and change only how they play."""
    foe_constraints: Constraints | None = None
    seat: int | None = None
    given: tuple[str, ...] = ()
    """Parts that both sides do without."""
    if_own: bool = False
    """Whether it counts only if the rules file's own edit proves to be the cause. A milder figure is then enough."""
    narrow: bool = False
    """Whether its armies are massed from one unit. Small things decide such battles, so the figure must be greater."""

    @property
    def threshold(self) -> float:
        if not self.if_own:
            return THRESHOLDS[self.kind]
        return self.baseline + _OWN_EDGE * (3 if self.narrow else 1) + _OWN_EDGE * (self.kind in _OF_THE_GAME)

    @property
    def baseline(self) -> float:
        """The figure under sound rules."""
        return 0.05 if self.kind == "stalling" else 0.5

    def inverted(self) -> Self:
        """The opposite hypothesis: that the subject is too weak, and not too strong."""
        return replace(self, kind="useless", heroes=self.foes, foes=self.heroes)

    def swapped(self) -> Self:
        """The same battles, with the foes as the heroes."""
        turned = replace(self, heroes=self.foes, foes=self.heroes, seat=None if self.seat is None else 1 - self.seat)
        return replace(turned, hero_constraints=self.foe_constraints, foe_constraints=self.hero_constraints)

    def pairing(self, system: System) -> Pairing:
        return Pairing(system, self.heroes, self.foes, self.seat)

    def values(self, results: Results) -> Values:
        """A value for each battle, whose mean is the hypothesis's figure."""
        system = results.matches[0].system
        if self.kind == "stalling":
            return results.outcomes.timed_out(system).astype(float)
        if self.kind == "first strike":
            return results.outcomes.first_mover_scores
        if self.kind == "unused":
            unused: Values = 1.0 * (results.counted(list(Design.of(system).parts).index(self.subject), foes=True) == 0)
            return unused
        return results.scores

    def adjusted_values(self, results: Sequence[Results]) -> list[Values]:
        """Values that rise and fall with the figure, and have less variance."""
        if self.kind in (*_OF_THE_GAME, "unused"):
            return [self.values(one) for one in results]
        return adjusted_margins(results)

    def under(self, evaluator: Evaluator, system: System) -> Self | None:
        """The hypothesis with its armies made legal under other rules, if they can be."""
        sampler = evaluator.sampler_for(system)
        heroes = refit(sampler, self.heroes, self.hero_constraints)
        foes = refit(sampler, self.foes, self.foe_constraints)
        return replace(self, heroes=heroes, foes=foes) if heroes and foes else None

    def adapt_heroes(self, evaluator: Evaluator, system: System, effort: float, starts: Sequence[Strategy]) -> Self:
        """The hypothesis with the heroes' best response to the foes, as far as their constraints let them change."""
        pairing, known = self.pairing(system), [*self.heroes, *starts]
        if self.hero_constraints is None:
            return replace(self, heroes=best_policy(evaluator, pairing, effort))
        (best,) = best_responses(evaluator, pairing, [self.hero_constraints], 0.75 * effort, known)
        # The winner of a short race may be no better than what the side had.
        choices = [self.heroes, *([{best: 1.0}] if best and {best: 1.0} != self.heroes else [])]
        return replace(self, heroes=choices[best_heroes(evaluator, pairing, choices, 0.25 * effort)[0]])

    def adapt_foes(self, evaluator: Evaluator, system: System, effort: float, starts: Sequence[Strategy]) -> Self:
        return self.swapped().adapt_heroes(evaluator, system, effort, starts).swapped()


def figures_of(evaluator: Evaluator, hypotheses: list[Hypothesis], battles: int, watched: bool = False) -> list[float]:
    """Measure each hypothesis's figure, with no interval."""
    played = evaluator.play([one.pairing(evaluator.system) for one in hypotheses], battles, watched)
    return [one.values(results).mean() for one, results in zip(hypotheses, played, strict=True)]


def refit(sampler: ArmySampler, mixture: Mixture, constraints: Constraints | None) -> Mixture:
    """The mixture with each army repaired to meet the constraints, less those that cannot be."""
    fitted: Mixture = {}
    for strategy, share in mixture.items():
        if army := sampler.repair(strategy.army, constraints or ANY):
            fitted[Strategy(army, strategy.general)] = fitted.get(Strategy(army, strategy.general), 0) + share
    return fitted
