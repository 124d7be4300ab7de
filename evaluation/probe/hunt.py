"""A probe from start to end, paced to its time. Whenever it is stopped, what it has confirmed so far stands."""

from collections.abc import Callable
from dataclasses import dataclass, field

from warenv.agents import General
from warenv.evaluation.armies import Terms
from warenv.evaluation.balance.survey import Survey, draw_pairs, plan_pairs
from warenv.evaluation.intervals import estimate
from warenv.evaluation.match import Match, Outcomes
from warenv.evaluation.probe import suspicions
from warenv.evaluation.probe.audit import Audit
from warenv.evaluation.probe.blame import blame
from warenv.evaluation.probe.claims import Claim, adapt_foes
from warenv.evaluation.probe.findings import Finding, Member, describe, members_of, typical_battle
from warenv.evaluation.probe.ground import Ground, Strategy
from warenv.evaluation.probe.metagame import Metagame, promising
from warenv.evaluation.replaced import replaced_by_drawn_armies
from warenv.game.design import Design
from warenv.game.system import System

Exploiter = Callable[[System, float], General]
"""Given a system and some seconds, trains a general to beat the probe's own there."""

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
    """The worst first."""
    blind_spots: list[Finding] = field(default_factory=list)
    equilibrium: list[Member] = field(default_factory=list)
    archive: list[Member] = field(default_factory=list)
    battles: int = 0
    strategies: int = 0
    claims: int = 0
    seconds: float = 0.0
    complete: bool = False
    """Whether every claim was tested before the time ran out."""

    def budget_text(self) -> str:
        return (
            f"{self.strategies:,} strategies and {self.claims} suspicions were tried, "
            f"in {self.battles:,} battles and {self.seconds / 60:.1f} minutes"
        )


def survey_ground(ground: Ground, battles: float) -> Survey:
    """Half of the armies are drawn unit by unit, and half in runs of one unit, as the best armies tend to be."""
    pairs = draw_pairs(ground.recruiter(), max(round(battles / 2), 2), (1, 3))
    matches = plan_pairs(ground.system, ground.general, pairs, ground.seed, ground.next_battle)
    ground.next_battle += len(pairs)
    return Survey(ground.recruiter(), pairs, Outcomes.joined(ground.referee.play(matches, watched=True)))


def battles_left(ground: Ground) -> float:
    """From a short trial. Its first battles may have to compile, so they are not timed."""
    referee = ground.referee
    survey_ground(ground, 4)
    played, spent = referee.played, referee.seconds_spent
    survey_ground(ground, min(2 * _PILOT * referee.threads, ground.general.battles_a_job * referee.threads))
    return (referee.played - played) / (referee.seconds_spent - spent) * referee.seconds_left


class Hunt:
    def __init__(self, ground: Ground, exploiter: Exploiter | None = None) -> None:
        self.ground, self._exploiter, system = ground, exploiter, ground.system
        self.probe = Probe(system.scenario_name, system.rules_name, system.rules_hash, ground.general.name, ground.seed)
        self.probe.replaced = replaced_by_drawn_armies(system)
        self.battles: dict[int, Match] = {}
        """A typical battle of each finding, by the finding's first battle."""
        self._games: list[Metagame] = []
        self._effort = 0.0

    def run(self) -> Probe:
        referee, probe, design = self.ground.referee, self.probe, Design.of(self.ground.system)
        played, spent = referee.played, referee.seconds_spent
        try:
            self._hunt()
            probe.complete = True
        except KeyboardInterrupt:
            pass
        probe.findings.sort(key=Finding.severity, reverse=True)
        if self._games:
            probe.equilibrium = members_of(design, self._games[0].mixture)
            probe.archive = members_of(design, dict.fromkeys((one for game in self._games for one in game.starts), 0))
        probe.battles, probe.seconds = referee.played - played, referee.seconds_spent - spent
        probe.strategies = len(self.ground.tried)
        return probe

    def _hunt(self) -> None:
        ground, referee = self.ground, self.ground.referee
        self._effort = max(battles_left(ground) / _SHARES, _LEAST_EFFORT)
        played, spent = referee.played, referee.seconds_spent

        def pace(shares_left: int) -> float:
            share = (referee.played - played) / (referee.seconds_spent - spent) * referee.seconds_left / shares_left
            self._effort = max(share, _LEAST_EFFORT)
            return share

        survey = survey_ground(ground, 7 * self._effort)
        self._audit(survey, 30 * pace(_SHARES - 7))
        pace(_SHARES - 7)
        game = Metagame(ground, promising(ground, survey))
        self._games.append(game)
        game.solve(8, 1.5 * self._effort)
        pace(_SHARES - 20)
        claims = suspicions.from_equilibrium(game, 3 * self._effort) + suspicions.from_survey(ground, survey)
        self._try(claims, game, 6)

        # One fault can hide the next, and makes nearly every other unit look useless.
        for shares_left in (75, 50):
            pace(shares_left)
            dominant = [one.subject for one in self.probe.findings if one.kind == "dominant"]
            terms = Terms(bans=frozenset(key for key in dominant if Design.of(ground.system).parts[key].kind == "unit"))
            if terms == game.terms or not ground.recruiter().draw(terms):
                break
            game = Metagame(ground, game.starts, terms)
            self._games.append(game)
            game.solve(4, self._effort)
            self._try(suspicions.from_equilibrium(game, 2 * self._effort), game, 1)
        pace(35)
        self._try(suspicions.useless_parts(game, survey, 6 * self._effort), game, 12)
        pace(20)
        self._try(suspicions.unused_parts(ground, survey), game, 6)
        game = self._games[0]
        self._try(suspicions.blind_spots(ground, [*self._exploit(game), *game.mixture, *game.starts]), game, 3)

    def _audit(self, survey: Survey, effort: float) -> None:
        """It comes first and takes up to half of the time, since a designer's question is what their edit has done."""
        audit, holders = Audit(self.ground), suspicions.holders_scores(survey)
        if not audit.edits:
            return
        claims = audit.claims(sorted(holders, key=lambda key: -abs(holders[key] - 0.5)), effort)
        self.probe.claims += audit.raised
        self._test_worst(claims, Metagame(self.ground, []), 3)

    def _exploit(self, game: Metagame) -> list[Strategy]:
        seconds, army = 0.6 * self.ground.referee.seconds_left, next(iter(game.mixture)).army
        if not self._exploiter or seconds < 15:
            return []
        general = self._exploiter(Design.of(self.ground.system).with_armies(army, army), seconds)
        self.ground.generals[general.name] = general
        self.ground.manners.append(general.name)
        return [Strategy(army, general.name)]

    def _try(self, claims: list[Claim], game: Metagame, most: int) -> None:
        """Two quick looks, and then the full test of the `most` worst."""
        if not claims:
            return
        ground = self.ground
        self.probe.claims += len(claims)
        excess: dict[int, float] = dict.fromkeys(range(len(claims)), 0.0)
        for battles, slack in ((self._effort / 6, 0.15), (self._effort / 3, 0)):
            looks = ground.play([claims[at].pairing(ground.system) for at in excess], max(round(battles), 24), True)
            figures = {at: claims[at].values(results).mean() for at, results in zip(excess, looks, strict=True)}
            excess = {at: (figure - claims[at].bar) / (1 - claims[at].bar) for at, figure in figures.items()}
            excess = {at: figure for at, figure in excess.items() if figure > -slack}
        self._test_worst([claims[at] for at in sorted(excess, key=lambda at: -excess[at])], game, most)

    def _test_worst(self, claims: list[Claim], game: Metagame, most: int) -> None:
        for claim in claims:
            known = any(self._repeats(claim, finding) for finding in self.probe.findings)
            if not known and most:
                most -= 1
                self._test(claim, game)

    def _repeats(self, claim: Claim, finding: Finding) -> bool:
        if claim.kind == "dominant" and finding.kind != "dominant":
            return False
        return finding.subject == claim.subject and (bool(claim.subject) or finding.kind == claim.kind)

    def _test(self, claim: Claim, game: Metagame) -> None:
        """The other side adapts with as many battles as found the strategy. Then fresh battles decide."""
        ground, effort, probe = self.ground, self._effort, self.probe
        minor = claim.kind in ("useless", "unused", "blind spot") and not claim.if_own
        if claim.kind != "blind spot":
            budget = 1.5 * effort if minor else 4 * effort if claim.foe_terms is None else game.spent
            claim = adapt_foes(ground, claim, ground.system, budget, game.starts)
        (results,) = ground.play([claim.pairing(ground.system)], max(round(effort * (0.6 if minor else 2)), 100), True)
        figure = estimate(claim.values(results), probe.claims)
        if figure.low <= claim.bar:
            return
        finding = describe(claim, results, figure, probe.claims, ground.general.name)
        if not minor:
            finding.explain(blame(ground, claim, (7 if claim.if_own else 10) * effort, game.starts))
        if claim.if_own and not finding.added:
            return
        self.battles[finding.first_battle] = typical_battle(claim, results)
        if claim.kind == "blind spot":
            probe.blind_spots.append(finding)
        else:
            self._admit(finding)

    def _admit(self, finding: Finding) -> None:
        """Of findings with one first culprit, one is kept: a dominant one, or else the worst."""
        findings = self.probe.findings
        findings.append(finding)
        twins = [one for one in findings if one.culprits[:1] == finding.culprits[:1] != []]
        twins.sort(key=lambda one: (one.kind == "dominant", one.severity()))
        for twin in twins[:-1]:
            twins[-1].added = max(twins[-1].added, twin.added)
            findings.remove(twin)
