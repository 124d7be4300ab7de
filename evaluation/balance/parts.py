"""Each ability's and work's use and worth, from the same battles played with it and without it."""

from dataclasses import dataclass

import numpy as np

from warenv.agents import General
from warenv.evaluation.armies import Recruiter, Terms
from warenv.evaluation.intervals import Estimate, mean_of, steadied
from warenv.evaluation.match import Match
from warenv.evaluation.referee import Referee
from warenv.game.design import Design
from warenv.game.system import System


@dataclass(frozen=True)
class Usage:
    part: str
    name: str
    kind: str
    used_in: float
    """The share of the battles in which its side could use it."""
    uses: float
    """A battle."""
    worth: Estimate
    """What its side's score gains by it."""


def _plan(system: System, general: General, key: str, count: int, seed: int) -> tuple[list[list[Match]], list[int]]:
    """Battles in which only one side has the part, first with it and then without; and that side's seat in each."""
    design, part = Design.of(system), Design.of(system).parts[key]
    recruiter, without = Recruiter(design, np.random.default_rng(seed)), design.with_changes(part.ban)
    others = Terms(bans=frozenset([part.owner] * bool(part.owner)))
    armies, seats = [], []
    for number in range(count):
        own, other = recruiter.draw(Terms(part.owner or key)), recruiter.draw(others)
        seat = number % 2 if part.owner or design.defender is None else design.defender
        if own and other:
            armies.append((other, own) if seat else (own, other))
            seats.append(seat)
    return [
        [Match(rules, general, general, 1, seed, number, pair) for number, pair in enumerate(armies)]
        for rules in (system, without)
    ], seats


def weigh_parts(referee: Referee, system: System, general: General, count: int, seed: int) -> list[Usage]:
    """Works are tried in the scenario itself if it has preparation, and otherwise with a defender added."""
    design, plans = Design.of(system), {}
    defended = design.with_works() or system
    for key, part in design.parts.items():
        if part.ban:
            plans[key] = _plan(system if part.owner else defended, general, key, count, seed)
    if not (groups := {key: both for key, (both, seats) in plans.items() if len(seats) > 1}):
        return []
    played = referee.play_groups([half for both in groups.values() for half in both], watched=True)

    # Merits vary much less than scores, so gains are measured in merit, and converted at the rate between the two.
    every = np.hstack([[one.red_scores, one.red_merits] for one in played]) - 0.5
    rate = float(every[0] @ every[1] / (every[1] @ every[1] + 1e-9))
    usages = []
    for key, having, lacking in zip(groups, played[::2], played[1::2], strict=True):
        seats = np.array(plans[key][1])
        assert having.counts is not None
        uses = having.counts[np.arange(len(seats)), seats, list(design.parts).index(key)]
        gains = steadied(having.red_merits - lacking.red_merits, having.red_luck - lacking.red_luck) * (1 - 2 * seats)
        part = design.parts[key]
        usages.append(
            Usage(key, part.name, part.kind, float(np.mean(uses > 0)), float(uses.mean()), mean_of(rate * gains))
        )
    return sorted(usages, key=lambda usage: (usage.kind, -usage.worth.score))
