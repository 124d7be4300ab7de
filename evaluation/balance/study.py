"""A whole balance study. Its parts are played one after another, so that one that is stopped keeps what it has."""

import dataclasses
import math
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from warenv.agents import General
from warenv.agents.lookup import general_named
from warenv.core.errors import InputError
from warenv.core.tables import Line, value_at
from warenv.evaluation.armies import ANY, ArmySampler, Constraints
from warenv.evaluation.balance.compare import Difference, Sweep, SweepPoint, differences
from warenv.evaluation.balance.matchups import Listed, Matrix, Tournament, listed_matchup, plan_matchups
from warenv.evaluation.balance.parts import Usage, measure_parts
from warenv.evaluation.balance.survey import (
    Flow,
    Worth,
    by_pair,
    draw_pairs,
    flow_of,
    plan_pairs,
    survey_worth,
    unit_worths,
)
from warenv.evaluation.intervals import Estimate, estimate
from warenv.evaluation.lines import holder_of
from warenv.evaluation.match import Match
from warenv.evaluation.replaced import replaced_by_drawn_armies
from warenv.evaluation.runner import MatchRunner, StoppedEarly
from warenv.game.design import Design, id_of
from warenv.game.features import Features
from warenv.game.system import System
from warenv.game.variants import Variants


@dataclass(frozen=True)
class Opinion:
    """A few battles of each match-up, under the study's general and under another."""

    general: str
    battles: int
    differences: list[Difference]


@dataclass
class Balance:
    scenario: str
    rules: str
    rules_hash: str
    general: str
    seed: int
    matrix: Matrix
    battles: int = 0
    complete: bool = False
    replaced: list[str] = field(default_factory=list)
    """The keys of the scenario that gave way to drawn factions and armies."""
    listed: Listed | None = None
    """The result of the scenario as it is written, if any of its keys gave way."""
    units: list[Worth] = field(default_factory=list)
    flow: Flow | None = None
    defence: dict[int, Estimate] = field(default_factory=dict)
    """The defender's score, by its budget."""
    parts: list[Usage] = field(default_factory=list)
    second_opinion: Opinion | None = None
    against: str | None = None
    changes: list[Difference] = field(default_factory=list)
    listed_before: Listed | None = None
    """The scenario as it is written, under the rules that are compared `against`."""
    sweep: Sweep | None = None

    def figures(self) -> dict[str, Any]:
        figures = dataclasses.asdict(self)
        return {**figures.pop("matrix"), **figures}


@dataclass(frozen=True)
class Study:
    """A study's plan. `fields` sizes every part beforehand, so that no interval depends on how the battles went."""

    system: System
    general: General
    fields: int
    seed: int = 0
    thorough: bool = True
    checker: General | None = None
    against: System | None = None
    sweep: tuple[Line, dict[Any, System]] | None = None

    @cached_property
    def _replaced(self) -> list[str]:
        return replaced_by_drawn_armies(self.system)

    @property
    def _matchups(self) -> int:
        return self._pairs + bool(self._replaced)

    @property
    def _pairs(self) -> int:
        return math.comb(len(Variants.of(self.system).factions), 2)

    @property
    def _checked_fields(self) -> int:
        slow = self.checker is not None and self.checker.battles_a_job < General.battles_a_job
        return max(self.fields // (130 if slow else 6), 2)

    def _share(self, divisor: int) -> int:
        return max(self.fields // divisor, 2)

    def planned_battles(self) -> int:
        """How many battles the study will play, near enough for a progress bar."""
        design, battles = Design.of(self.system), 2 * self._matchups * self.fields * (1 + bool(self.against))
        battles += 4 * self._pairs * self._checked_fields * bool(self.checker)
        if self.sweep:
            battles += len(self.sweep[1]) * 2 * (self._matchups * self._share(5) + self._share(2))
        tried = sum(bool(part.ban) for part in design.parts.values())
        return battles + self.thorough * ((4 + len(design.defences()) // 2) * self.fields + 2 * tried * self._share(7))

    def run(self, runner: MatchRunner) -> Balance:
        matches = plan_matchups(self.system, self.general, self.fields, self.seed)
        try:
            outcomes, stopped = runner.play(matches + self._plan_listed(self.system, self.fields)), False
        except StoppedEarly as stop:
            outcomes, stopped = stop.outcomes, True
            if not min(map(len, outcomes)):
                if runner.seconds_left > 0:
                    raise
                raise InputError("--minutes: the time ran out before each match-up had a battle") from None
        tournament, system = Tournament(self.system, outcomes[: len(matches)]), self.system
        names = system.scenario_name, system.rules_name, system.rules_hash, self.general.name
        balance = Balance(*names, self.seed, tournament.matrix(), replaced=self._replaced)
        balance.listed = listed_matchup(outcomes[-1]) if self._replaced else None
        if not stopped:
            with suppress(KeyboardInterrupt):
                self._go_on(runner, balance, tournament)
                balance.complete = True
        balance.battles = runner.played
        return balance

    def _plan_listed(self, system: System, fields: int) -> list[Match]:
        """The scenario as it is written gets as many battles as a match-up, unless it lists no armies."""
        return [Match(system, self.general, self.general, 2 * fields, self.seed)] if self._replaced else []

    def _listed(self, runner: MatchRunner, system: System, fields: int) -> Listed | None:
        return listed_matchup(runner.play(plan)[0]) if (plan := self._plan_listed(system, fields)) else None

    def _listed_with(self, runner: MatchRunner, line: Line, value: Any) -> Listed | None:
        with suppress(InputError):  # the value may make a listed army illegal
            system = Design.of(self.system).with_changes({line: value}, as_file=True)
            return self._listed(runner, system, self._share(5))
        return None

    def _tournament(
        self, runner: MatchRunner, system: System, general: General, fields: int, apart: bool = False
    ) -> Tournament:
        return Tournament(system, runner.play(plan_matchups(system, general, fields, self.seed, 0, apart)))

    def _go_on(self, runner: MatchRunner, balance: Balance, tournament: Tournament) -> None:
        if self.against:
            before = self._tournament(runner, self.against, self.general, self.fields)
            balance.against, balance.changes = self.against.rules_name, differences(before, tournament)
            balance.listed_before = self._listed(runner, self.against, self.fields)
        if self.sweep:
            line, systems = self.sweep
            balance.sweep = Sweep(id_of(line), [])
            for value, system in systems.items():
                matrix = self._tournament(runner, system, self.general, self._share(5)).matrix()
                holder = self._holder(runner, system, line)
                listed = self._listed_with(runner, line, value_at(Design.of(system).rules, line))
                balance.sweep.points.append(
                    SweepPoint(value, matrix.factions, matrix.draw_rate, matrix.mean_rounds, holder, listed)
                )
        if self.thorough:
            survey = survey_worth(runner, self.system, self.general, 3 * self.fields // 2 + 2, self.seed)
            balance.units = unit_worths(survey)
            balance.flow = flow_of(survey, self._skill(runner))
            balance.defence = self._defence(runner)
            balance.parts = measure_parts(runner, self.system, self.general, self._share(7), self.seed)
        if self.checker:
            first, second = (
                self._tournament(runner, self.system, general, self._checked_fields, apart=True)
                for general in (self.general, self.checker)
            )
            battles = 2 * self._pairs * second.fields
            balance.second_opinion = Opinion(self.checker.name, battles, differences(first, second, apart=True))

    def _sampler(self, system: System) -> ArmySampler:
        return ArmySampler(Design.of(system), np.random.default_rng(self.seed))

    def _holder(self, runner: MatchRunner, system: System, line: Line) -> Estimate | None:
        sampler = self._sampler(system)
        if not (owner := holder_of(sampler.design, line)):
            return None
        drawn = [(sampler.draw(Constraints(owner)), sampler.draw(ANY.banning(owner))) for _ in range(self._share(2))]
        if not (pairs := [(one, other) for one, other in drawn if one and other]):
            return None
        return estimate(by_pair(runner.play_joined(plan_pairs(system, self.general, pairs, self.seed, 0)).red_scores))

    def _skill(self, runner: MatchRunner) -> dict[str, Estimate]:
        armies = [army for army, _ in draw_pairs(self._sampler(self.system), self._share(6))]
        features, skill = Features.of(self.system), {}
        opponents = dict.fromkeys(("random", next(iter(features.scripts)), features.baseline))
        for opponent in (general_named(name) for name in opponents if name != self.general.name):
            matches = [
                Match(self.system, *seats, 1, self.seed, number, (army, army))
                for number, army in enumerate(armies)
                for seats in ((self.general, opponent), (opponent, self.general))
            ]
            skill[opponent.name] = estimate(by_pair(runner.play_joined(matches).red_scores))
        return skill

    def _defence(self, runner: MatchRunner) -> dict[int, Estimate]:
        pairs, scores = draw_pairs(self._sampler(self.system), self._share(6)), {}
        for budget, system in Design.of(self.system).defences().items():
            red = runner.play_joined(plan_pairs(system, self.general, pairs, self.seed, 0)).red_scores
            scores[budget] = estimate((1 - red if Design.of(system).defender else red).reshape(-1, 2).mean(1))
        return scores
