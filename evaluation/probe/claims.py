"""A suspicion about the rules, as a pairing and a figure; and letting the sides adapt to each other."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from warenv.evaluation.armies import Terms
from warenv.evaluation.probe.ground import Ground, Mixture, Pairing, Results, Strategy, Values, steady_merits
from warenv.evaluation.probe.replies import best_manner, best_replies, halve
from warenv.game.design import Design
from warenv.game.system import System

Kind = Literal["dominant", "lopsided", "fortress", "stalling", "first strike", "useless", "unused", "blind spot"]

BARS: dict[Kind, float] = {
    "dominant": 0.6,
    "lopsided": 0.65,
    "fortress": 0.7,
    "stalling": 0.25,
    "first strike": 0.7,
    "useless": 0.6,
    "unused": 0.9,
    "blind spot": 0.55,
}
"""A claim is confirmed when the whole interval of its figure is above this."""

_OWN_MARGIN = 0.06
_OF_THE_GAME: tuple[Kind, ...] = ("stalling", "first strike")


@dataclass(frozen=True)
class Claim:
    kind: Kind
    subject: str
    """The id of the part that it is about, or ""."""
    heroes: Mixture
    foes: Mixture
    hero_terms: Terms | None = None
    """The armies that the heroes may change to. With None they keep theirs, and change only how they play."""
    foe_terms: Terms | None = None
    seat: int | None = None
    given: tuple[str, ...] = ()
    """Parts that both sides do without."""
    if_own: bool = False
    """Whether it counts only if the rules file's own edit proves to be the cause. A milder figure is then enough."""
    narrow: bool = False
    """Whether its armies are massed from one unit. Small things decide such battles, so the figure must be greater."""

    @property
    def bar(self) -> float:
        if not self.if_own:
            return BARS[self.kind]
        return self.par + _OWN_MARGIN * (3 if self.narrow else 1) + _OWN_MARGIN * (self.kind in _OF_THE_GAME)

    @property
    def par(self) -> float:
        """The figure under sound rules."""
        return 0.05 if self.kind == "stalling" else 0.5

    def turned(self) -> "Claim":
        """That the subject is too weak, and not too strong."""
        return replace(self, kind="useless", heroes=self.foes, foes=self.heroes)

    def pairing(self, system: System) -> Pairing:
        return Pairing(system, self.heroes, self.foes, self.seat)

    def values(self, results: Results) -> Values:
        """Its figure is the mean of these."""
        system = results.matches[0].system
        if self.kind == "stalling":
            return results.outcomes.timed_out(system).astype(float)
        if self.kind == "first strike":
            return results.outcomes.first_mover_scores
        if self.kind == "unused":
            unused: Values = 1.0 * (results.counted(list(Design.of(system).parts).index(self.subject), foes=True) == 0)
            return unused
        return results.scores

    def steady_values(self, results: Sequence[Results]) -> list[Values]:
        """What rises and falls with the figure, and is easier to measure."""
        if self.kind in (*_OF_THE_GAME, "unused"):
            return [self.values(one) for one in results]
        return steady_merits(results)


def refit(ground: Ground, system: System, mixture: Mixture, terms: Terms | None) -> Mixture:
    recruiter, fitted = ground.recruiter(system), dict[Strategy, float]()
    for strategy, share in mixture.items():
        if army := recruiter.conform(strategy.army, terms or Terms()):
            fitted[Strategy(army, strategy.general)] = fitted.get(Strategy(army, strategy.general), 0) + share
    return fitted


def under(ground: Ground, claim: Claim, system: System) -> Claim | None:
    """The claim with its armies made legal under other rules, if they can be."""
    heroes, foes = (
        refit(ground, system, claim.heroes, claim.hero_terms),
        refit(ground, system, claim.foes, claim.foe_terms),
    )
    return replace(claim, heroes=heroes, foes=foes) if heroes and foes else None


def _reply(ground: Ground, pairing: Pairing, terms: Terms | None, effort: float, starts: Sequence[Strategy]) -> Mixture:
    if terms is None:
        return best_manner(ground, pairing, effort)
    known = [*pairing.heroes, *starts]
    (best,) = best_replies(ground, pairing.foes, [terms], 0.75 * effort, known, pairing.system, pairing.seat)
    # The winner of a short race may be no better than what the side had.
    choices = [pairing.heroes, *([{best: 1.0}] if best and {best: 1.0} != pairing.heroes else [])]
    return choices[halve(ground, [replace(pairing, heroes=choice) for choice in choices], 0.25 * effort)[0]]


def adapt_foes(ground: Ground, claim: Claim, system: System, effort: float, starts: Sequence[Strategy]) -> Claim:
    turned = Pairing(system, claim.foes, claim.heroes, None if claim.seat is None else 1 - claim.seat)
    return replace(claim, foes=_reply(ground, turned, claim.foe_terms, effort, starts))


def adapt_heroes(ground: Ground, claim: Claim, system: System, effort: float, starts: Sequence[Strategy]) -> Claim:
    return replace(claim, heroes=_reply(ground, claim.pairing(system), claim.hero_terms, effort, starts))
