"""Best responses, by evolutionary search: strategies race against a mixture, and the better get more battles."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

import numpy as np

from warenv.evaluation.armies import Constraints
from warenv.evaluation.probe.evaluator import Evaluator, Mixture, Pairing, Results, Strategy, Values, adjusted_margins

_MUTATING_STEPS, _STEPS = 5, 7
_SPREAD = 0.15
"""This is roughly the standard deviation of one battle's margin."""

_PLAINNESS = 0.005
"""The least margin by which another way of playing must beat the general's own."""

Worth = Callable[[Sequence[Results]], list[Values]]


class _Race:
    def __init__(self, evaluator: Evaluator, pairing: Pairing, wanted: Sequence[Constraints]) -> None:
        self.evaluator, self.pairing, self.sampler = evaluator, pairing, evaluator.sampler_for(pairing.system)
        self.records: dict[Strategy, tuple[int, float]] = {}
        self.candidates: dict[Constraints, list[Strategy]] = {constraints: [] for constraints in wanted}

    def run(self, strategies: Iterable[Strategy], budget: float) -> dict[Strategy, Values]:
        if not (strategies := list(dict.fromkeys(strategies))):
            return {}
        battles = 2 * max(round(budget / len(strategies) / 2), 1)
        pairings = [replace(self.pairing, heroes={strategy: 1}) for strategy in strategies]
        played = dict(zip(strategies, adjusted_margins(self.evaluator.play(pairings, battles)), strict=True))
        for strategy, margins in played.items():
            if strategy not in self.records:
                for constraints, candidates in self.candidates.items():
                    candidates += [strategy] * self.sampler.meets(strategy.army, constraints)
            count, total = self.records.get(strategy, (0, 0.0))
            self.records[strategy] = count + battles, total + float(margins.sum())
        self.evaluator.tried.update(strategies)
        return played

    def winners(self, budget: float) -> list[Strategy | None]:
        """The best under each constraint. An odd way of playing must beat the plain one by more than chance."""
        best = {key: leaders[0] for key in self.candidates if (leaders := self.leaders(key, 1, -1))}
        armies = {key: replace(one.army, bans=tuple(sorted(key.bans & {*one.army.bans}))) for key, one in best.items()}
        plain = {key: self.evaluator.plain(army) for key, army in armies.items()}
        odd = [key for key in best if best[key] != plain[key]]
        played = self.run((one for key in odd for one in (best[key], plain[key])), budget)
        for key in odd:
            gains = played[best[key]] - played[plain[key]]
            if gains.mean() < _PLAINNESS + 0.7 * gains.std() / math.sqrt(len(gains)):
                best[key] = plain[key]
        return [best.get(key) for key in self.candidates]

    def leaders(self, constraints: Constraints, count: int, optimism: float) -> list[Strategy]:
        def confidence_bound(strategy: Strategy) -> float:
            battles, total = self.records[strategy]
            oddity = (strategy.general != self.evaluator.general.name) + len(set(strategy.army.bans) - constraints.bans)
            return total / battles + optimism * _SPREAD / math.sqrt(battles) - _PLAINNESS * oddity

        return sorted(self.candidates[constraints], key=confidence_bound, reverse=True)[:count]

    def new_candidates(self, constraints: Constraints, count: int, starts: Sequence[Strategy]) -> list[Strategy]:
        """Known strategies made to fit the constraints, then variations on the leaders, and a few drawn afresh."""
        sampler, generator, found = self.sampler, self.evaluator.generator, dict[Strategy, None]()
        parents = self.leaders(constraints, 3, -0.5)
        for attempt in range(len(starts) + 4 * count):
            general = self.evaluator.general.name
            if attempt < len(starts):
                army, general = sampler.repair(starts[attempt].army, constraints), starts[attempt].general
            elif not parents or generator.random() < 0.15:
                army = sampler.draw(constraints, run=int(generator.choice([2, 3, 20])))
            else:
                parent = parents[min(generator.integers(len(parents), size=2))]
                restyled = generator.random() < 0.3
                army = parent.army if restyled else sampler.mutate(parent.army, constraints)
                general = sampler.pick(self.evaluator.policies) if restyled else parent.general
            if army and Strategy(army, general) not in self.records:
                found[Strategy(army, general)] = None
            if len(found) == count:
                break
        return list(found)


def best_responses(
    evaluator: Evaluator, pairing: Pairing, wanted: Sequence[Constraints], effort: float, starts: Sequence[Strategy]
) -> list[Strategy | None]:
    """The best hero that about `effort` battles find under each of the constraints, which share their candidates."""
    race = _Race(evaluator, pairing, wanted)
    budget = effort / (_STEPS + 1)
    trial = min(max(math.sqrt(budget / len(wanted)) / 2, 3), 24)
    for step in range(_STEPS):
        share = 1.0 if step == 0 else 0.6 if step < _MUTATING_STEPS else 0.0
        if count := math.ceil(share * budget / trial / len(wanted)):
            # The first step is the only sure chance of the known strategies, so it takes a few of them at any effort.
            count, known = (max(count, 3), starts[: max(2 * count // 3, 3)]) if step == 0 else (count, ())
            race.run((one for each in wanted for one in race.new_candidates(each, count, known)), share * budget)
        if share < 1:
            width = 2 if step == _STEPS - 1 else 4
            race.run((one for each in wanted for one in race.leaders(each, width, 0.5)), (1 - share) * budget)
    return race.winners(budget)


def successive_halving(
    evaluator: Evaluator, pairings: Sequence[Pairing], effort: float, keep: int, worth: Worth, sign: int = 1
) -> list[int]:
    """The places of the `keep` pairings whose worth times `sign` is highest, the best first."""
    alive, totals = list(range(len(pairings))), np.zeros(len(pairings))
    rungs = math.ceil(math.log2(max(len(alive) / keep, 1)))
    for _ in range(rungs):
        battles = 2 * max(round(effort / rungs / len(alive) / 2), 2)
        totals[alive] += [sign * one.sum() for one in worth(evaluator.play([pairings[at] for at in alive], battles))]
        alive = sorted(alive, key=lambda at: -totals[at])[: max(-(-len(alive) // 2), keep)]
    return alive


def best_heroes(
    evaluator: Evaluator, pairing: Pairing, choices: list[Mixture], effort: float, keep: int = 1
) -> list[int]:
    """The places of the choices that do best as a pairing's heroes."""
    pairings = [replace(pairing, heroes=choice) for choice in choices]
    return successive_halving(evaluator, pairings, effort, keep, adjusted_margins)


def best_policy(evaluator: Evaluator, pairing: Pairing, effort: float) -> Mixture:
    """The heroes' armies as they are, all played in whichever way does best."""
    mixtures = [pairing.heroes] + [
        {Strategy(strategy.army, policy): share for strategy, share in pairing.heroes.items()}
        for policy in evaluator.policies[1:]
    ]
    places = dict.fromkeys([0, *best_heroes(evaluator, pairing, mixtures, 0.7 * effort, keep=2)])
    finalists = [mixtures[at] for at in places]
    return finalists[best_heroes(evaluator, pairing, finalists, 0.3 * effort)[0]]
