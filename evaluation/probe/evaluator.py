"""Evaluating strategies. A strategy is an army and a general to play it; a mixture draws one for each battle."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import InitVar, dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from warenv.agents import General
from warenv.agents.lookup import general_named
from warenv.agents.network import Network
from warenv.core.errors import InputError
from warenv.core.tables import Line
from warenv.evaluation.ablations import Ablation, ablations_of
from warenv.evaluation.armies import ArmySampler
from warenv.evaluation.intervals import with_control_variate
from warenv.evaluation.match import Match, Outcomes
from warenv.evaluation.runner import MatchRunner
from warenv.game.design import Army, Design
from warenv.game.features import Features
from warenv.game.system import System

Values = NDArray[np.float64]


@dataclass(frozen=True, order=True)
class Strategy:
    army: Army
    general: str


Mixture = dict[Strategy, float]


@dataclass(frozen=True)
class Pairing:
    system: System
    heroes: Mixture
    foes: Mixture
    seat: int | None = None
    """The heroes' seat, if they do not take turns at both."""


@dataclass(frozen=True)
class Results:
    """A pairing's results, battle by battle. Each has its own field and dice, so they are independent samples."""

    matches: list[Match]
    outcomes: Outcomes
    seats: NDArray[np.int64]

    def _for_heroes(self, red: Values) -> Values:
        return np.where(self.seats == 0, red, 1 - red)

    @property
    def scores(self) -> Values:
        return self._for_heroes(self.outcomes.red_scores)

    @property
    def margins(self) -> Values:
        return self._for_heroes(self.outcomes.red_margins)

    @property
    def luck(self) -> Values:
        return self.outcomes.red_luck * (1.0 - 2 * self.seats)

    def counted(self, column: int, foes: bool = False) -> Values:
        assert self.outcomes.counts is not None
        counts: Values = self.outcomes.counts[np.arange(len(self.seats)), self.seats ^ foes, column].astype(float)
        return counts

    def battle(self, row: int) -> Match:
        ends = np.cumsum([match.battles for match in self.matches])
        place = int(np.searchsorted(ends, row, "right"))
        match = self.matches[place]
        return replace(match, battles=1, first=match.first + row - int(ends[place]) + match.battles)


def adjusted_margins(results: Sequence[Results]) -> list[Values]:
    """The margins of each result, less luck. The control variate is fitted to all, since each may be short."""
    margins, luck = np.hstack([[one.margins, one.luck] for one in results])
    return np.split(with_control_variate(margins, luck), np.cumsum([len(one.seats) for one in results])[:-1])


@dataclass
class Evaluator:
    """Plays mixtures of strategies against each other under one system, and keeps track of what has been played."""

    runner: MatchRunner
    system: System
    general: General
    seed: int
    next_battle: int = 0
    """No battle's number is used twice, so every call plays on fresh fields and dice."""
    tried: set[Strategy] = field(default_factory=set)
    generals: dict[str, General] = field(default_factory=dict)
    parent_generator: InitVar[Generator | None] = None

    def __post_init__(self, parent_generator: Generator | None) -> None:
        self.generator = parent_generator or np.random.default_rng(self.seed)
        self.generals[self.general.name] = self.general
        self.design = Design.of(self.system)
        self.sampler = ArmySampler(self.design, self.generator)
        self._ablated: dict[Line, System | None] = {}

    @cached_property
    def policies(self) -> list[str]:
        """The ways of playing: the general's own, the general with each trait, and the scripts."""
        features = Features.of(self.system)
        traits = features.traits if isinstance(self.general, Network) else ()
        self.generals |= {varied.name: varied for varied in map(self.general.with_trait, traits)}
        return list(dict.fromkeys([*self.generals, *features.scripts]))

    def sampler_for(self, system: System) -> ArmySampler:
        return self.sampler if system is self.system else ArmySampler(Design.of(system), self.generator)

    def plain(self, army: Army) -> Strategy:
        """The strategy in which the study's own general plays this army."""
        return Strategy(army, self.general.name)

    def reserve(self, battles: int) -> int:
        """Set aside the numbers of so many battles, and return the first."""
        self.next_battle += battles
        return self.next_battle - battles

    @cached_property
    def ablations(self) -> list[Ablation]:
        return ablations_of(self.design)

    def ablated(self, ablation: Ablation) -> System | None:
        """The system with this ablation, or None if its rules would not be valid."""
        if ablation.line not in self._ablated:
            self._ablated[ablation.line] = None
            with suppress(InputError):
                self._ablated[ablation.line] = self.design.with_changes(ablation.changes)
        return self._ablated[ablation.line]

    def _general(self, name: str) -> General:
        if name not in self.generals:
            self.generals[name] = general_named(name)
        return self.generals[name]

    def play(self, pairings: Sequence[Pairing], battles: int, watched: bool = False) -> list[Results]:
        """Play the pairings with common random numbers: the same fields, dice and draws of the foes for all."""
        first = self.reserve(battles)
        plans = [self._plan(pairing, battles, first) for pairing in pairings]
        played = self.runner.play_groups([matches for matches, _ in plans], watched)
        return [Results(matches, outcomes, seats) for (matches, seats), outcomes in zip(plans, played, strict=True)]

    def _plan(self, pairing: Pairing, battles: int, first: int) -> tuple[list[Match], NDArray[np.int64]]:
        generator, drawn = np.random.default_rng([self.seed, first]), []
        for mixture in (pairing.foes, pairing.heroes):
            bounds = np.cumsum(list(mixture.values()))
            drawn.append(np.searchsorted(bounds, bounds[-1] * generator.random(battles)).tolist())
        seats = [(first + number) % 2 if pairing.seat is None else pairing.seat for number in range(battles)]
        foes, heroes, matches, sides = list(pairing.foes), list(pairing.heroes), [], list[int]()
        for (foe, seat, hero), count in sorted(Counter(zip(drawn[0], seats, drawn[1], strict=True)).items()):
            red, blue = (foes[foe], heroes[hero]) if seat else (heroes[hero], foes[foe])
            generals = self._general(red.general), self._general(blue.general)
            matches.append(
                Match(pairing.system, *generals, count, self.seed, first + len(sides), (red.army, blue.army))
            )
            sides += [seat] * count
        return matches, np.array(sides, np.int64)
