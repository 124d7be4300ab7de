"""The equilibrium of the game of choosing a strategy, by PSRO: each round adds a best response to the last one."""

import itertools
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from warenv.core.errors import InputError
from warenv.evaluation.armies import ANY, Constraints
from warenv.evaluation.balance.survey import NO_ARMY, Survey, fit
from warenv.evaluation.nash import maximin
from warenv.evaluation.probe.best_responses import best_responses
from warenv.evaluation.probe.evaluator import Evaluator, Mixture, Pairing, Strategy, adjusted_margins
from warenv.game.design import Army

_ACTIVE = 8
_SLIGHT = 0.05


def promising(evaluator: Evaluator, survey: Survey) -> list[Strategy]:
    """Armies built of the units that did best in a survey: a start for searches, the likeliest first."""
    exposures, sampler = survey.exposures, evaluator.sampler
    fitted = fit(exposures[:, 0] - exposures[:, 1], survey.margins - 0.5, ridge=10)
    gains = dict(zip(evaluator.design.parts, fitted, strict=True))
    for key, part in evaluator.design.parts.items():
        gains[part.owner or key] += gains[key] * bool(part.owner)
    size, armies = evaluator.design.size, []
    for faction in evaluator.design.rosters:
        ranked = sorted(sampler.open_to(faction, "unit"), key=lambda unit: -gains[unit])[:8]
        for skipped in range(min(len(ranked), 3)):
            wanted = tuple(unit for unit in ranked[skipped:] + ranked[:skipped] for _ in range(size))
            armies.append(sampler.nearest(Army(faction, wanted)))
    by_gain = sorted(filter(None, armies), key=lambda army: -sum(gains[one] for one in (army.faction, *army.units)))
    # The best army of each main unit comes before the second best of any.
    seen: Counter[str] = Counter()
    rank = {army: seen.update([main_unit(army)]) or seen[main_unit(army)] for army in dict.fromkeys(by_gain)}
    return [evaluator.plain(army) for army in sorted(rank, key=rank.__getitem__)]


def main_unit(army: Army) -> str:
    return Counter(army.units).most_common(1)[0][0]


@dataclass
class Metagame:
    evaluator: Evaluator
    starts: list[Strategy]
    """Every best response so far, the latest first, and then the guesses that the search began with."""
    constraints: Constraints = ANY
    """The constraints on both sides' armies."""
    mixture: Mixture = field(default_factory=dict)
    spent: int = 0
    """How many battles the search has played."""
    _active: list[Strategy] = field(default_factory=list)
    _cells: dict[tuple[Strategy, Strategy], tuple[int, float]] = field(default_factory=dict)

    def solve(self, rounds: int, effort: float) -> Mixture:
        """Each round adds the best response, and for variety the best that does without the commonest unit."""
        evaluator, before = self.evaluator, self.evaluator.runner.played
        armies = ((evaluator.sampler.repair(start.army, self.constraints), start.general) for start in self.starts)
        self._admit([Strategy(army, general) for army, general in itertools.islice(armies, 12) if army][:4], effort)
        for _ in range(rounds):
            commonest = main_unit(max(self.mixture, key=self.mixture.__getitem__).army)
            wanted = [self.constraints, self.constraints.banning(commonest)]
            self._admit(list(self.responses(wanted, 0.75 * effort).values()), 0.25 * effort)
        self.spent += evaluator.runner.played - before
        return self.mixture

    def responses(self, wanted: Sequence[Constraints], effort: float) -> dict[Constraints, Strategy]:
        """The best response to the equilibrium under each of the constraints that can be met."""
        if not wanted:
            return {}
        pairing = Pairing(self.evaluator.system, {}, self.mixture)
        found = best_responses(self.evaluator, pairing, wanted, effort, [*self.mixture, *self.starts])
        return {constraints: response for constraints, response in zip(wanted, found, strict=True) if response}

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
            results = self.evaluator.play(
                [Pairing(self.evaluator.system, {one: 1}, {other: 1}) for one, other in pairs], battles
            )
            for pair, margins in zip(pairs, adjusted_margins(results), strict=True):
                count, total = self._cells.get(pair, (0, 0.0))
                self._cells[pair] = count + battles, total + float((margins - 0.5).sum())

    def _settle(self) -> None:
        payoffs = np.zeros((len(self._active),) * 2)
        for (row, one), (column, other) in itertools.permutations(enumerate(self._active), 2):
            count, total = self._cells.get((one, other), (1, 0.0))
            payoffs[row, column] += total / count
        shares = maximin(payoffs - payoffs.T)
        kept = sorted(zip(self._active, shares.tolist(), strict=True), key=lambda entry: -entry[1])
        total = sum(share for _, share in kept if share >= _SLIGHT)
        self.mixture = {strategy: share / total for strategy, share in kept if share >= _SLIGHT}
