"""A probe from start to end, paced to its time. Whenever it is stopped, what it has confirmed so far stands."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Annotated, Any

from pydantic import Field, TypeAdapter

from warenv.agents import General
from warenv.evaluation.armies import Constraints
from warenv.evaluation.balance.survey import Survey, draw_pairs, plan_pairs
from warenv.evaluation.intervals import estimate
from warenv.evaluation.match import Match
from warenv.evaluation.probe import proposals
from warenv.evaluation.probe.audit import Audit
from warenv.evaluation.probe.blame import blame
from warenv.evaluation.probe.evaluator import Evaluator, Strategy
from warenv.evaluation.probe.findings import Finding, Member, describe, members_of, typical_battle
from warenv.evaluation.probe.hypotheses import Hypothesis, figures_of
from warenv.evaluation.probe.metagame import Metagame, promising
from warenv.evaluation.replaced import replaced_by_drawn_armies
from warenv.game.system import System

Exploiter = Callable[[System, float], General]
"""A function that trains a general to beat the probe's own, in a system and for some seconds."""

_SHARES = 150
"""The time is cut into so many shares, and one share's battles are the unit in which effort is given out."""

_LEAST_EFFORT = 40
_PILOT = 32


@dataclass
class Probe:
    scenario: str
    rules: str
    rules_hash: str
    general: str
    seed: int
    replaced: list[str] = field(default_factory=list)
    """The keys of the scenario that gave way to the strategies' factions and armies."""
    findings: list[Finding] = field(default_factory=list)
    """The worst finding comes first."""
    blind_spots: list[Finding] = field(default_factory=list)
    equilibrium: list[Member] = field(default_factory=list)
    archive: list[Member] = field(default_factory=list)
    battles: int = 0
    strategies: int = 0
    hypotheses: Annotated[int, Field(alias="claims")] = 0
    seconds: float = 0.0
    complete: bool = False
    """Whether every hypothesis was tested before the time ran out."""

    def figures(self) -> dict[str, Any]:
        """The probe as its JSON file has it."""
        figures: dict[str, Any] = TypeAdapter(Probe).dump_python(self, by_alias=True)
        return figures

    def budget_text(self) -> str:
        return (
            f"{self.strategies:,} strategies and {self.hypotheses} suspicions were tried, "
            f"in {self.battles:,} battles and {self.seconds / 60:.1f} minutes"
        )


def survey_armies(evaluator: Evaluator, battles: float) -> Survey:
    """Survey armies of which half are drawn unit by unit, and half in runs of one unit, as the best tend to be."""
    pairs = draw_pairs(evaluator.sampler, max(round(battles / 2), 2), (1, 3))
    matches = plan_pairs(evaluator.system, evaluator.general, pairs, evaluator.seed, evaluator.reserve(len(pairs)))
    return Survey(evaluator.sampler, pairs, evaluator.runner.play_joined(matches, watched=True))


def battles_left(evaluator: Evaluator) -> float:
    """How many battles there is time for, from a short trial. The first may have to compile, and are not timed."""
    runner = evaluator.runner
    survey_armies(evaluator, 4)
    played, spent = runner.played, runner.seconds_spent
    survey_armies(evaluator, min(2 * _PILOT * runner.threads, evaluator.general.battles_a_job * runner.threads))
    return (runner.played - played) / (runner.seconds_spent - spent) * runner.seconds_left


class ProbeRun:
    def __init__(self, evaluator: Evaluator, exploiter: Exploiter | None = None) -> None:
        self.evaluator, self._exploiter, system = evaluator, exploiter, evaluator.system
        names = system.scenario_name, system.rules_name, system.rules_hash, evaluator.general.name
        self.probe = Probe(*names, evaluator.seed, replaced_by_drawn_armies(system))
        self.battles: dict[int, Match] = {}
        """A typical battle of each finding, by the finding's first battle."""
        self._games: list[Metagame] = []
        self._effort = 0.0

    def run(self) -> Probe:
        runner, probe, design = self.evaluator.runner, self.probe, self.evaluator.design
        played, spent = runner.played, runner.seconds_spent
        with suppress(KeyboardInterrupt):
            self._search()
            probe.complete = True
        probe.findings.sort(key=Finding.severity, reverse=True)
        if self._games:
            probe.equilibrium = members_of(design, self._games[0].mixture)
            probe.archive = members_of(design, dict.fromkeys((one for game in self._games for one in game.starts), 0))
        probe.battles, probe.seconds = runner.played - played, runner.seconds_spent - spent
        probe.strategies = len(self.evaluator.tried)
        return probe

    def _search(self) -> None:
        evaluator, runner = self.evaluator, self.evaluator.runner
        self._effort = max(battles_left(evaluator) / _SHARES, _LEAST_EFFORT)
        played, spent = runner.played, runner.seconds_spent

        def pace(shares_left: int) -> float:
            share = (runner.played - played) / (runner.seconds_spent - spent) * runner.seconds_left / shares_left
            self._effort = max(share, _LEAST_EFFORT)
            return share

        survey = survey_armies(evaluator, 7 * self._effort)
        self._audit(survey, 30 * pace(_SHARES - 7))
        pace(_SHARES - 7)
        game = Metagame(evaluator, promising(evaluator, survey))
        self._games.append(game)
        game.solve(8, 1.5 * self._effort)
        pace(_SHARES - 20)
        hypotheses = proposals.from_equilibrium(game, 3 * self._effort) + proposals.from_survey(evaluator, survey)
        self._try(hypotheses, game, 6)

        # One fault can hide the next, and makes nearly every other unit look useless.
        for shares_left in (75, 50):
            pace(shares_left)
            dominant = frozenset(one.subject for one in self.probe.findings if one.kind == "dominant")
            constraints = Constraints(bans=dominant.intersection(evaluator.design.ids_of("unit")))
            if constraints == game.constraints or not evaluator.sampler.draw(constraints):
                break
            game = Metagame(evaluator, game.starts, constraints)
            self._games.append(game)
            game.solve(4, self._effort)
            self._try(proposals.from_equilibrium(game, 2 * self._effort), game, 1)
        pace(35)
        self._try(proposals.useless_parts(game, survey, 6 * self._effort), game, 12)
        pace(20)
        self._try(proposals.unused_parts(evaluator, survey), game, 6)
        game = self._games[0]
        self._try(proposals.blind_spots(evaluator, [*self._exploit(game), *game.mixture, *game.starts]), game, 3)

    def _audit(self, survey: Survey, effort: float) -> None:
        """The audit comes first and takes up to half of the time, since a designer asks what their edit has done."""
        audit, holders = Audit(self.evaluator), proposals.holders_scores(survey)
        if not audit.edits:
            return
        hypotheses = audit.hypotheses(sorted(holders, key=lambda key: -abs(holders[key] - 0.5)), effort)
        self.probe.hypotheses += audit.raised
        self._test_worst(hypotheses, Metagame(self.evaluator, []), 3)

    def _exploit(self, game: Metagame) -> list[Strategy]:
        seconds, army = 0.6 * self.evaluator.runner.seconds_left, next(iter(game.mixture)).army
        if not self._exploiter or seconds < 15:
            return []
        general = self._exploiter(self.evaluator.design.with_armies(army, army), seconds)
        self.evaluator.generals[general.name] = general
        self.evaluator.policies.append(general.name)
        return [Strategy(army, general.name)]

    def _try(self, hypotheses: list[Hypothesis], game: Metagame, most: int) -> None:
        """Screen the hypotheses in two quick rounds, and then give the `most` worst the full test."""
        if not hypotheses:
            return
        self.probe.hypotheses += len(hypotheses)
        for battles, slack in ((self._effort / 6, 0.15), (self._effort / 3, 0)):
            figures = figures_of(self.evaluator, hypotheses, max(round(battles), 24), watched=True)
            excesses = (
                (one, (figure - one.threshold) / (1 - one.threshold))
                for one, figure in zip(hypotheses, figures, strict=True)
            )
            kept = [(one, excess) for one, excess in excesses if excess > -slack]
            hypotheses = [one for one, _ in kept]
        self._test_worst([one for one, _ in sorted(kept, key=lambda entry: -entry[1])], game, most)

    def _test_worst(self, hypotheses: list[Hypothesis], game: Metagame, most: int) -> None:
        for hypothesis in hypotheses:
            known = any(self._repeats(hypothesis, finding) for finding in self.probe.findings)
            if not known and most:
                most -= 1
                self._test(hypothesis, game)

    def _repeats(self, hypothesis: Hypothesis, finding: Finding) -> bool:
        if hypothesis.kind == "dominant" and finding.kind != "dominant":
            return False
        return finding.subject == hypothesis.subject and (bool(hypothesis.subject) or finding.kind == hypothesis.kind)

    def _test(self, hypothesis: Hypothesis, game: Metagame) -> None:
        """Let the other side adapt with as many battles as found the strategy, and then let fresh battles decide."""
        evaluator, effort, probe = self.evaluator, self._effort, self.probe
        minor = hypothesis.kind in ("useless", "unused", "blind spot") and not hypothesis.if_own
        if hypothesis.kind != "blind spot":
            budget = 1.5 * effort if minor else 4 * effort if hypothesis.foe_constraints is None else game.spent
            hypothesis = hypothesis.adapt_foes(evaluator, evaluator.system, budget, game.starts)
        battles = max(round(effort * (0.6 if minor else 2)), 100)
        (results,) = evaluator.play([hypothesis.pairing(evaluator.system)], battles, watched=True)
        figure = estimate(hypothesis.values(results), probe.hypotheses)
        if figure.low <= hypothesis.threshold:
            return
        finding = describe(hypothesis, results, figure, probe.hypotheses, evaluator.general.name)
        if not minor:
            finding.explain(blame(evaluator, hypothesis, (7 if hypothesis.if_own else 10) * effort, game.starts))
        if hypothesis.if_own and not finding.added:
            return
        self.battles[finding.first_battle] = typical_battle(hypothesis, results)
        if hypothesis.kind == "blind spot":
            probe.blind_spots.append(finding)
        else:
            self._admit(finding)

    def _admit(self, finding: Finding) -> None:
        """Of findings with one first culprit, one is kept: a dominant one, or else the worst."""
        findings = self.probe.findings
        findings.append(finding)
        duplicates = [one for one in findings if one.culprits[:1] == finding.culprits[:1] != []]
        duplicates.sort(key=lambda one: (one.kind == "dominant", one.severity()))
        for duplicate in duplicates[:-1]:
            duplicates[-1].added = max(duplicates[-1].added, duplicate.added)
            findings.remove(duplicate)
