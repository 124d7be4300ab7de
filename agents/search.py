"""A general that looks ahead: it rolls out a base policy's best few orders, in determinized copies of the battle."""

from dataclasses import dataclass, replace

import numpy as np

from warenv.agents.general import General
from warenv.agents.network import Network
from warenv.agents.scripted import Script
from warenv.core.errors import InputError
from warenv.core.names import fold, unknown
from warenv.engine.records import Floats, Ints
from warenv.game.battles import Battles
from warenv.game.features import Features
from warenv.game.lookahead import Lookahead
from warenv.game.system import System

_QUICK_BUDGET = 250
_USUAL_TURN = 12
_MEMORY = 4_000_000
"""The most bytes that the copies of battles take at a time."""

# A rollout is worth the side's lead in strength, and these are in the same unit.
_VICTORY = 0.1
_PRIOR_SPREAD = 0.02
"""A spread that is added to what has been seen of an order's lead, so that one trial does not look certain."""

_OPTIMISM, _LEAST_GAIN = 0.5, 0.003
"""An order leaves the race when, with this many standard errors added, it leads the first choice by only this much."""

_DECIDED = 2.2
"""When one side is this many times as strong as the other, looking ahead changes too little to be worth the wait."""


@dataclass(frozen=True)
class Search(General):
    """A trial rolls out each order still in the race, on the same dice. The first choice has to be clearly beaten."""

    name: str
    network: Network | None = None
    """The base policy, which plays both sides in a rollout. Without one, the system's best script does."""
    orders: int = 5
    turns: int = 4
    """How far it looks: the rest of this turn, the enemy's, and so on."""
    budget: int = 2000
    """How many orders are given in rollouts for one real one. The trial that passes this is the last."""
    doubt: float = 1.0
    """How many standard errors ahead of the first choice another order must be."""

    battles_a_job = 8

    def check_suits(self, system: System) -> None:
        Lookahead.of(system)
        self._base_policy(system).check_suits(system)

    def with_trait(self, trait: str) -> "Search":
        if fold(trait) == "quick":
            return replace(self, name=f"{self.name}:quick", orders=3, budget=_QUICK_BUDGET)
        if not self.network:
            raise InputError(unknown("trait", trait, ["quick"]))
        return replace(self, name=f"{self.name}:{trait}", network=self.network.with_trait(trait))

    def choose(self, battles: Battles, rows: Ints, actions: Ints) -> None:
        if Lookahead.of(battles.system).is_crowded:
            self.shortlist(battles, rows, actions.reshape(-1, 1))
            return
        shortlists = np.empty((len(battles.rows), self.orders), np.int64)
        self.shortlist(battles, rows, shortlists)
        at_once = max(_MEMORY // (self.orders * battles.memory.shape[1]), 1)
        for start in range(0, len(rows), at_once):
            some = rows[start : start + at_once]
            actions[some] = shortlists[some, self._race(battles, some, shortlists[some])]

    def shortlist(self, battles: Battles, rows: Ints, actions: Ints) -> None:
        self._base_policy(battles.system).shortlist(battles, rows, actions)

    def _base_policy(self, system: System) -> General:
        return self.network or Script(Features.of(system).baseline)

    def _race(self, battles: Battles, rows: Ints, shortlists: Ints) -> Ints:
        """The place of the winner in each shortlist."""
        # Longer turns have more orders to decide, and each order of a rollout costs more too.
        crowding = max(Lookahead.of(battles.system).turn_length / _USUAL_TURN, 1)
        budget, turns = self.budget / crowding**2, self.turns if crowding < 2 else 2
        copies = Battles(battles.system, shortlists.size)
        strength = battles.status["strength"][rows]
        racing = (shortlists >= 0) & (strength.max(1) < _DECIDED * strength.min(1))[:, None]
        spent = np.zeros(len(rows), np.int64)
        total, squares, trials = np.zeros((3, *shortlists.shape))
        lead = error = total
        trial = 0
        while (live := racing & (racing[:, 1:].any(1) & (spent < budget))[:, None]).any():
            positions, worths = live.nonzero()[0], np.zeros(shortlists.shape)
            worths[live], steps = self._roll_out(battles, rows[positions], shortlists[live], copies, trial, turns)
            np.add.at(spent, positions, steps)
            gains = (worths - worths[:, :1]) * live
            total, squares, trials, trial = total + gains, squares + gains**2, trials + live, trial + 1
            lead = total / np.maximum(trials, 1)
            error = np.sqrt((squares - total * lead + _PRIOR_SPREAD**2) / np.maximum(trials, 1) ** 2)
            # An order that comes to exactly the same on the same dice has changed nothing that matters.
            racing[:, 1:] &= ((lead + _OPTIMISM * error > _LEAST_GAIN) & (squares > 0))[:, 1:]
        merit = np.where(racing & (trials > 0), lead - self.doubt * error, -np.inf)
        merit[:, 0] = 0
        winners: Ints = merit.argmax(1)
        return winners

    def _roll_out(
        self, battles: Battles, rows: Ints, actions: Ints, copies: Battles, trial: int, turns: int
    ) -> tuple[Floats, Ints]:
        """What each action leads to for the side that gives it, and how many orders it took to find out."""
        system, used = battles.system, copies.rows[: len(rows)]
        copies.memory[used] = battles.memory[rows]
        Lookahead.of(system).determinize(copies.memory, used, trial, averaged=True)
        system.apply(copies.memory, used, actions)
        sides, policy = battles.side[rows], self._base_policy(system)
        for turn in range(turns):
            policy.play(copies, used[copies.side[used] == (sides + turn) % 2])
        red_lead = np.subtract(*copies.status["strength"][used].T) + _VICTORY * copies.red_rewards(used)
        return red_lead * (1 - 2 * sides), copies.status["steps"][used] - battles.status["steps"][rows]
