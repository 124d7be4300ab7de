"""The equilibrium of the game of choosing a strategy, by repeated best reply to the equilibrium so far."""

import itertools
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from warenv.core.errors import InputError
from warenv.evaluation.armies import ANY, Terms
from warenv.evaluation.balance.survey import NO_ARMY, Survey, fit
from warenv.evaluation.nash import maximin
from warenv.evaluation.probe.ground import Ground, Mixture, Pairing, Strategy, steady_merits
from warenv.evaluation.probe.replies import best_replies
from warenv.game.design import Army

_ACTIVE = 8
_SLIGHT = 0.05


def promising(ground: Ground, survey: Survey) -> list[Strategy]:
    """Armies built of the units that did best in a survey: a start for searches, the likeliest first."""
    exposures, recruiter = survey.exposures, ground.recruiter()
    fitted = fit(exposures[:, 0] - exposures[:, 1], survey.merits - 0.5, ridge=10)
    gains = dict(zip(recruiter.design.parts, fitted, strict=True))
    for key, part in recruiter.design.parts.items():
        gains[part.owner or key] += gains[key] * bool(part.owner)
    size, armies = len(survey.pairs[-1][1].units), []
    for faction in recruiter.design.rosters:
        ranked = sorted(recruiter.open_to(faction, "unit"), key=lambda unit: -gains[unit])[:8]
        for skipped in range(min(len(ranked), 3)):
            wish = tuple(unit for unit in ranked[skipped:] + ranked[:skipped] for _ in range(size))
            armies.append(recruiter.nearest(Army(faction, wish)))
    by_gain = sorted(filter(None, armies), key=lambda army: -sum(gains[one] for one in (army.faction, *army.units)))
    # The best army of each main unit comes before the second best of any.
    seen: Counter[str] = Counter()
    rank = {army: seen.update([main_unit(army)]) or seen[main_unit(army)] for army in dict.fromkeys(by_gain)}
    return [Strategy(army, ground.general.name) for army in sorted(rank, key=rank.__getitem__)]


def main_unit(army: Army) -> str:
    return Counter(army.units).most_common(1)[0][0]


@dataclass
class Metagame:
    ground: Ground
    starts: list[Strategy]
    """Every strategy that has been a best reply, the latest first, and then the guesses that the search began with."""
    terms: Terms = ANY
    """For both sides."""
    mixture: Mixture = field(default_factory=dict)
    spent: int = 0
    """Battles."""
    _active: list[Strategy] = field(default_factory=list)
    _cells: dict[tuple[Strategy, Strategy], tuple[int, float]] = field(default_factory=dict)

    def solve(self, rounds: int, effort: float) -> Mixture:
        """Each round adds the best reply, and for variety the best that does without the commonest unit."""
        ground, before = self.ground, self.ground.referee.played
        armies = ((ground.recruiter().conform(start.army, self.terms), start.general) for start in self.starts)
        self._admit([Strategy(army, general) for army, general in itertools.islice(armies, 12) if army][:4], effort)
        for _ in range(rounds):
            commonest = main_unit(max(self.mixture, key=self.mixture.__getitem__).army)
            wanted = [self.terms, self.terms.banning(commonest)]
            self._admit(list(self.replies(wanted, 0.75 * effort).values()), 0.25 * effort)
        self.spent += ground.referee.played - before
        return self.mixture

    def replies(self, wanted: Sequence[Terms], effort: float) -> dict[Terms, Strategy]:
        """The best reply to the equilibrium under each of the terms that can be met."""
        if not wanted:
            return {}
        found = best_replies(self.ground, self.mixture, wanted, effort, [*self.mixture, *self.starts])
        return {terms: reply for terms, reply in zip(wanted, found, strict=True) if reply}

    def _admit(self, strategies: Sequence[Strategy], effort: float) -> None:
        self.starts = list(dict.fromkeys([*strategies, *self.starts]))
        self._active = list(dict.fromkeys([*self.mixture, *strategies, *self._active]))[:_ACTIVE]
        if not self._active:
            raise InputError(NO_ARMY)
        pairs = list(itertools.combinations(sorted(self._active), 2))
        self._measure([pair for pair in pairs if pair not in self._cells], 0.6 * effort)
        self._settle()
        # A strategy may owe its place to a lucky cell, so those that matter are measured again.
        self._measure([pair for pair in pairs if set(pair) <= {*self.mixture, *strategies}], 0.4 * effort)
        self._settle()

    def _measure(self, pairs: list[tuple[Strategy, Strategy]], effort: float) -> None:
        if pairs:
            battles = 2 * max(round(effort / len(pairs) / 2), 4)
            results = self.ground.play(
                [Pairing(self.ground.system, {one: 1}, {other: 1}) for one, other in pairs], battles
            )
            for pair, merits in zip(pairs, steady_merits(results), strict=True):
                count, total = self._cells.get(pair, (0, 0.0))
                self._cells[pair] = count + battles, total + float((merits - 0.5).sum())

    def _settle(self) -> None:
        payoffs = np.zeros((len(self._active),) * 2)
        for (row, one), (column, other) in itertools.permutations(enumerate(self._active), 2):
            count, total = self._cells.get((one, other), (1, 0.0))
            payoffs[row, column] += total / count
        shares = maximin(payoffs - payoffs.T)
        kept = sorted(zip(self._active, shares.tolist(), strict=True), key=lambda entry: -entry[1])
        total = sum(share for _, share in kept if share >= _SLIGHT)
        self.mixture = {strategy: share / total for strategy, share in kept if share >= _SLIGHT}
