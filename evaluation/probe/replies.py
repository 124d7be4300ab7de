"""Best replies: racing varied strategies against a mixture, and giving more battles to those that do well."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

import numpy as np

from warenv.evaluation.armies import Terms
from warenv.evaluation.probe.ground import Ground, Mixture, Pairing, Results, Strategy, Values, steady_merits
from warenv.game.system import System

_BREEDING_STEPS, _STEPS = 5, 7
_SPREAD = 0.15
"""Of one battle's merit, roughly."""

_PLAINNESS = 0.005
"""The least merit by which another way of playing must beat the general's own."""


class _Race:
    def __init__(self, ground: Ground, system: System, foes: Mixture, seat: int | None) -> None:
        self.ground, self.system, self.foes, self.seat = ground, system, foes, seat
        self.recruiter = ground.recruiter(system)
        self.records: dict[Strategy, tuple[int, float]] = {}
        self.runners: dict[Terms, list[Strategy]] = {}

    def run(self, strategies: Iterable[Strategy], budget: float) -> dict[Strategy, Values]:
        if not (strategies := list(dict.fromkeys(strategies))):
            return {}
        battles = 2 * max(round(budget / len(strategies) / 2), 1)
        pairings = [Pairing(self.system, {strategy: 1}, self.foes, self.seat) for strategy in strategies]
        played = dict(zip(strategies, steady_merits(self.ground.play(pairings, battles)), strict=True))
        for strategy, merits in played.items():
            if strategy not in self.records:
                for terms, runners in self.runners.items():
                    runners += [strategy] * self.recruiter.meets(strategy.army, terms)
            count, total = self.records.get(strategy, (0, 0.0))
            self.records[strategy] = count + battles, total + float(merits.sum())
        self.ground.tried.update(strategies)
        return played

    def winners(self, budget: float) -> list[Strategy | None]:
        """An odd way of playing is kept only if it beats the plain one on the same fields, and not by chance."""
        best = {terms: leaders[0] for terms in self.runners if (leaders := self.leaders(terms, 1, -1))}
        plain = {
            terms: Strategy(
                replace(one.army, shuns=tuple(sorted(terms.bans & {*one.army.shuns}))), self.ground.general.name
            )
            for terms, one in best.items()
        }
        odd = [terms for terms in best if best[terms] != plain[terms]]
        played = self.run((one for terms in odd for one in (best[terms], plain[terms])), budget)
        for terms in odd:
            gains = played[best[terms]] - played[plain[terms]]
            if gains.mean() < _PLAINNESS + 0.7 * gains.std() / math.sqrt(len(gains)):
                best[terms] = plain[terms]
        return [best.get(terms) for terms in self.runners]

    def leaders(self, terms: Terms, count: int, hope: float) -> list[Strategy]:
        def promise(strategy: Strategy) -> float:
            battles, total = self.records[strategy]
            oddity = (strategy.general != self.ground.general.name) + len(set(strategy.army.shuns) - terms.bans)
            return total / battles + hope * _SPREAD / math.sqrt(battles) - _PLAINNESS * oddity

        return sorted(self.runners[terms], key=promise, reverse=True)[:count]

    def newcomers(self, terms: Terms, count: int, starts: Sequence[Strategy]) -> list[Strategy]:
        """Known strategies made to fit the terms, then variations on the leaders, and a few drawn afresh."""
        recruiter, generator, found = self.recruiter, self.ground.generator, dict[Strategy, None]()
        parents = self.leaders(terms, 3, -0.5)
        for attempt in range(len(starts) + 4 * count):
            general = self.ground.general.name
            if attempt < len(starts):
                army, general = recruiter.conform(starts[attempt].army, terms), starts[attempt].general
            elif not parents or generator.random() < 0.15:
                army = recruiter.draw(terms, run=int(generator.choice([2, 3, 20])))
            else:
                parent = parents[min(generator.integers(len(parents), size=2))]
                restyled = generator.random() < 0.3
                army = parent.army if restyled else recruiter.vary(parent.army, terms)
                general = recruiter.pick(self.ground.manners) if restyled else parent.general
            if army and Strategy(army, general) not in self.records:
                found[Strategy(army, general)] = None
            if len(found) == count:
                break
        return list(found)


def best_replies(
    ground: Ground,
    foes: Mixture,
    wanted: Sequence[Terms],
    effort: float,
    starts: Sequence[Strategy],
    system: System | None = None,
    seat: int | None = None,
) -> list[Strategy | None]:
    """The best strategy that about `effort` battles find, for each of several terms. They share their candidates."""
    race = _Race(ground, system or ground.system, foes, seat)
    race.runners = {terms: [] for terms in wanted}
    budget = effort / (_STEPS + 1)
    trial = min(max(math.sqrt(budget / len(wanted)) / 2, 3), 24)
    for step in range(_STEPS):
        share = 1.0 if step == 0 else 0.6 if step < _BREEDING_STEPS else 0.0
        if count := math.ceil(share * budget / trial / len(wanted)):
            # The first step is the only sure chance of the known strategies, so it takes a few of them at any effort.
            count, known = (max(count, 3), starts[: max(2 * count // 3, 3)]) if step == 0 else (count, ())
            race.run((one for terms in wanted for one in race.newcomers(terms, count, known)), share * budget)
        if share < 1:
            width = 2 if step == _STEPS - 1 else 4
            race.run((one for terms in wanted for one in race.leaders(terms, width, 0.5)), (1 - share) * budget)
    return race.winners(budget)


def halve(
    ground: Ground,
    pairings: Sequence[Pairing],
    effort: float,
    worth: Callable[[Sequence[Results]], list[Values]] = steady_merits,
    keep: int = 1,
) -> list[int]:
    """The places of the pairings whose worth is highest, best first. The worse half drops out after each rung."""
    alive, totals = list(range(len(pairings))), np.zeros(len(pairings))
    rungs = math.ceil(math.log2(max(len(alive) / keep, 1)))
    for _ in range(rungs):
        battles = 2 * max(round(effort / rungs / len(alive) / 2), 2)
        totals[alive] += [values.sum() for values in worth(ground.play([pairings[at] for at in alive], battles))]
        alive = sorted(alive, key=lambda at: -totals[at])[: max(-(-len(alive) // 2), keep)]
    return alive


def best_manner(ground: Ground, pairing: Pairing, effort: float) -> Mixture:
    """The heroes' armies as they are, all played in whichever way does best."""
    mixtures = [pairing.heroes] + [
        {Strategy(strategy.army, manner): share for strategy, share in pairing.heroes.items()}
        for manner in ground.manners[1:]
    ]
    finalists = halve(ground, [replace(pairing, heroes=mixture) for mixture in mixtures], 0.7 * effort, keep=2)
    finalists = list(dict.fromkeys([0, *finalists]))
    (best,) = halve(ground, [replace(pairing, heroes=mixtures[at]) for at in finalists], 0.3 * effort)
    return mixtures[finalists[best]]
