"""Each ability's and work's use and worth, from the same battles played with it and without it."""

from dataclasses import dataclass

import numpy as np

from warenv.agents import General
from warenv.evaluation.armies import ArmySampler, Constraints
from warenv.evaluation.intervals import Estimate, mean_of, with_control_variate
from warenv.evaluation.match import Match
from warenv.evaluation.runner import MatchRunner
from warenv.game.design import Design
from warenv.game.system import System


@dataclass(frozen=True)
class Usage:
    part: str
    name: str
    kind: str
    used_in: float
    """The share of the battles in which it was used, of those in which its side had it."""
    uses: float
    """The mean number of uses in a battle."""
    worth: Estimate
    """What its side's score gains by it."""


def _plan(system: System, general: General, key: str, count: int, seed: int) -> tuple[list[list[Match]], list[int]]:
    """Battles in which only one side has the part, first with it and then without; and that side's seat in each."""
    design = Design.of(system)
    part, usable = design.parts[key], design.seats_for(key) or (0, 1)
    sampler, without = ArmySampler(design, np.random.default_rng(seed)), design.with_changes(part.ban)
    others = Constraints(bans=frozenset([part.owner] * bool(part.owner)))
    armies, seats = [], []
    for number in range(count):
        own, other = sampler.draw(Constraints(part.owner or key)), sampler.draw(others)
        seat = usable[number % len(usable)]
        if own and other:
            armies.append((other, own) if seat else (own, other))
            seats.append(seat)
    return [
        [Match(rules, general, general, 1, seed, number, pair) for number, pair in enumerate(armies)]
        for rules in (system, without)
    ], seats


def measure_parts(runner: MatchRunner, system: System, general: General, count: int, seed: int) -> list[Usage]:
    """Measure each ability and work, in a scenario that is changed where it leaves them out."""
    design = Design.of(system)
    tried = (key for key, part in design.parts.items() if part.ban)
    plans = {key: _plan(design.with_in_play(key), general, key, count, seed) for key in tried}
    if not (groups := {key: both for key, (both, seats) in plans.items() if len(seats) > 1}):
        return []
    played = runner.play_groups([half for both in groups.values() for half in both], watched=True)

    # Margins vary much less than scores, so gains are measured in margin, and converted at the rate between the two.
    every = np.hstack([[one.red_scores, one.red_margins] for one in played]) - 0.5
    rate = float(every[0] @ every[1] / (every[1] @ every[1] + 1e-9))
    usages = []
    for key, having, lacking in zip(groups, played[::2], played[1::2], strict=True):
        seats = np.array(plans[key][1])
        assert having.counts is not None
        uses = having.counts[np.arange(len(seats)), seats, list(design.parts).index(key)]
        gains = with_control_variate(having.red_margins - lacking.red_margins, having.red_luck - lacking.red_luck)
        part, worth = design.parts[key], mean_of(rate * (gains * (1 - 2 * seats)))
        usages.append(Usage(key, part.name, part.kind, float(np.mean(uses > 0)), float(uses.mean()), worth))
    return sorted(usages, key=lambda usage: (usage.kind, -usage.worth.score))
