"""Where strategies meet. A strategy is an army and a way of playing it; a mixture draws one for each battle."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from warenv.agents import General
from warenv.agents.lookup import general_named
from warenv.agents.network import Network
from warenv.core.errors import InputError
from warenv.core.tables import Line
from warenv.evaluation.armies import Recruiter
from warenv.evaluation.intervals import steadied
from warenv.evaluation.match import Match, Outcomes
from warenv.evaluation.referee import Referee
from warenv.evaluation.remedies import Remedy, remedies_of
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
    """The heroes', if they do not take turns at both."""


@dataclass(frozen=True)
class Results:
    """Of a pairing, battle by battle. Each has its own field and dice, so they are independent samples."""

    matches: list[Match]
    outcomes: Outcomes
    seats: NDArray[np.int64]

    def _for_heroes(self, red: Values) -> Values:
        return np.where(self.seats == 0, red, 1 - red)

    @property
    def scores(self) -> Values:
        return self._for_heroes(self.outcomes.red_scores)

    @property
    def merits(self) -> Values:
        return self._for_heroes(self.outcomes.red_merits)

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
        first = match.first + row - int(ends[place]) + match.battles
        return replace(match, battles=1, first=first)


def steady_merits(results: Sequence[Results]) -> list[Values]:
    """Luck's part is estimated from all of them together, since each may be only a few battles."""
    merits, luck = np.hstack([[one.merits, one.luck] for one in results])
    return np.split(steadied(merits, luck), np.cumsum([len(one.seats) for one in results])[:-1])


@dataclass
class Ground:
    referee: Referee
    system: System
    general: General
    seed: int
    next_battle: int = 0
    """No battle's number is used twice, so every call plays on fresh fields and dice."""
    tried: set[Strategy] = field(default_factory=set)
    generals: dict[str, General] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.generator = np.random.default_rng(self.seed)
        self.generals[self.general.name] = self.general
        self._remedied: dict[Line, System | None] = {}

    @cached_property
    def manners(self) -> list[str]:
        """The ways of playing: the general's own, the general with each trait, and the scripts."""
        traits = Features.of(self.system).traits if isinstance(self.general, Network) else ()
        self.generals |= {varied.name: varied for varied in map(self.general.with_trait, traits)}
        return list(dict.fromkeys([*self.generals, *Features.of(self.system).scripts]))

    def recruiter(self, system: System | None = None) -> Recruiter:
        return (
            self._recruiter if system is None or system is self.system else Recruiter(Design.of(system), self.generator)
        )

    @cached_property
    def _recruiter(self) -> Recruiter:
        return Recruiter(Design.of(self.system), self.generator)

    @cached_property
    def remedies(self) -> list[Remedy]:
        return remedies_of(Design.of(self.system))

    def remedied(self, remedy: Remedy) -> System | None:
        """None if those rules would not be valid."""
        if remedy.line not in self._remedied:
            self._remedied[remedy.line] = None
            with suppress(InputError):
                self._remedied[remedy.line] = Design.of(self.system).with_changes(remedy.changes)
        return self._remedied[remedy.line]

    def commander(self, name: str) -> General:
        if name not in self.generals:
            self.generals[name] = general_named(name)
        return self.generals[name]

    def play(self, pairings: Sequence[Pairing], battles: int, watched: bool = False) -> list[Results]:
        """All pairings get the same fields, dice and draws of the foes, which makes them easier to tell apart."""
        first, self.next_battle = self.next_battle, self.next_battle + battles
        plans = [self._plan(pairing, battles, first) for pairing in pairings]
        played = self.referee.play_groups([matches for matches, _ in plans], watched)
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
            generals = self.commander(red.general), self.commander(blue.general)
            matches.append(
                Match(pairing.system, *generals, count, self.seed, first + len(sides), (red.army, blue.army))
            )
            sides += [seat] * count
        return matches, np.array(sides, np.int64)
