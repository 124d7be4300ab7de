"""A confirmed hypothesis in plain words, from what happened in its battles."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from warenv.evaluation.armies import army_text
from warenv.evaluation.intervals import Estimate
from warenv.evaluation.match import Match
from warenv.evaluation.probe.blame import Blame
from warenv.evaluation.probe.evaluator import Mixture, Results, Strategy
from warenv.evaluation.probe.hypotheses import Hypothesis, Kind
from warenv.game.design import HABITS, Army, Design

_MILD: tuple[Kind, ...] = ("useless", "unused")


@dataclass(frozen=True)
class Member:
    """A strategy of a mixture, as a report gives it."""

    army: Army
    general: str
    share: float
    text: str = ""


def members_of(design: Design, mixture: Mixture) -> list[Member]:
    return [Member(one.army, one.general, share, army_text(design, one.army)) for one, share in mixture.items()]


def mixture_of(members: list[Member]) -> Mixture:
    return {Strategy(member.army, member.general): member.share for member in members}


@dataclass
class Finding:
    kind: Kind
    subject: str
    summary: str
    score: float
    """The figure that the summary gives."""
    low: float
    high: float
    styles: list[str]
    """Those of "kiting", "lock" and "stalling" that the battles show."""
    heroes: list[Member]
    foes: list[Member]
    given: list[str]
    """Parts that both sides did without."""
    seat: int | None
    first_battle: int
    battles: int
    tests: int
    """How many intervals this one holds together with."""
    culprits: list[str]
    blames: list[Blame] = field(default_factory=list)
    added: float = 0.0
    """What the first culprit adds in log odds, if it is the rules file's own edit. A weakness counts half."""
    command: str = ""

    def explain(self, blames: list[Blame]) -> None:
        self.blames, self.culprits = blames, list(dict.fromkeys([*(one.culprit for one in blames), *self.culprits]))
        if blames and blames[0].is_own:
            self.added = blames[0].shift * (0.5 if self.kind in _MILD else 1)

    def severity(self) -> tuple[float, bool, int, float]:
        """What the file's own edits cause counts as worse than what it inherits, and by how much they add."""
        return self.added, self.kind not in _MILD, -len(self.given), abs(self.score - 0.5 * (self.kind != "stalling"))


def as_reported(hypothesis: Hypothesis, figure: Estimate) -> Estimate:
    """The figure as a summary gives it: for a part that is no use, its side's score or how often it is used."""
    return figure.opposite() if hypothesis.kind in _MILD else figure


def _styles(hypothesis: Hypothesis, results: Results) -> list[str]:
    columns = {habit: place - len(HABITS) for place, habit in enumerate(HABITS)}
    own, theirs = (
        {habit: results.counted(column, foes).sum() for habit, column in columns.items()} for foes in (False, True)
    )
    shown = {
        "kiting": own["attacks_while_leaving"] > 0.4 * own["attacks"] > 0.5 * theirs["attacks"],
        "lock": theirs["turns_lost"] > 0.25 * theirs["turns"],
        "stalling": results.outcomes.timed_out(results.matches[0].system).mean() > 0.4,
    }
    return [style for style, seen in shown.items() if seen and hypothesis.kind not in _MILD]


_STYLE_TEXTS = {
    "kiting": " It kites: most of its attacks come with a step away, and the enemy strikes back less often.",
    "lock": " It is a lock: the enemy's units lose many of their turns.",
    "stalling": " Many of the battles run out of time.",
}


def _side_text(design: Design, mixture: Mixture, general: str, is_drawn: bool) -> str:
    best = max(mixture, key=mixture.__getitem__)
    policy = "" if best.general == general else f", played by {best.general}"
    if is_drawn:
        common = Counter(unit for one in mixture for unit in one.army.units)
        ((unit, count),) = common.most_common(1)
        massed = count > 0.6 * common.total()
        return f"armies mostly of {design.parts[unit].name}{policy}" if massed else f"drawn armies{policy}"
    return f"{'mostly ' * (len(mixture) > 1)}{army_text(design, best.army)}{policy}"


def _sentence(design: Design, hypothesis: Hypothesis, figure: Estimate, general: str) -> str:
    part, share = design.parts.get(hypothesis.subject), f"{figure.score:.0%}"
    name = f"the {part.name} faction" if part and part.kind == "faction" else part.name if part else ""
    heroes, foes = (
        _side_text(design, side, general, hypothesis.foe_constraints is None and len(side) > 1)
        for side in (hypothesis.heroes, hypothesis.foes)
    )
    sentences: dict[Kind, str] = {
        "dominant": f"no army can do without {name}: {heroes} scores {share} against the best army without it, {foes}",
        "lopsided": f"it pays too well to field {name}: {heroes} can score {share} with it against {foes}",
        "fortress": f"it is a fortress: {name and f'with {name}, '}{heroes} can defend at {share} against {foes}",
        "stalling": f"{share} of the battles run out of time, between {heroes} and {foes}",
        "first strike": f"the side that moves first scores {share}, between {heroes} and {foes}",
        "useless": f"it never pays to field {name}: the best such army, {foes}, scores {share}"
        if hypothesis.foe_constraints
        else f"it does not pay to field {name}: {foes} can score only {share} with it against {heroes}",
        "unused": f"{name} is never worth using: the way of playing that does best uses it in {share} of its battles",
        "blind spot": f"{heroes} scores {share} against the same army played by {general}",
    }
    given = " or ".join(design.parts[one].name for one in hypothesis.given)
    sentence = f"{given and f'without {given} on either side, '}{sentences[hypothesis.kind]}."
    return sentence[0].upper() + sentence[1:]


def describe(hypothesis: Hypothesis, results: Results, figure: Estimate, tests: int, general: str) -> Finding:
    design = Design.of(results.matches[0].system)
    styles, told = _styles(hypothesis, results), as_reported(hypothesis, figure)
    remarks = [_STYLE_TEXTS[style] for style in styles if style != hypothesis.kind]
    return Finding(
        hypothesis.kind,
        hypothesis.subject,
        _sentence(design, hypothesis, told, general) + "".join(remarks),
        **vars(told),
        styles=styles,
        heroes=members_of(design, hypothesis.heroes),
        foes=members_of(design, hypothesis.foes),
        given=list(hypothesis.given),
        seat=hypothesis.seat,
        first_battle=results.matches[0].first,
        battles=len(results.seats),
        tests=tests,
        culprits=[hypothesis.subject] * bool(hypothesis.subject),
    )


def typical_battle(hypothesis: Hypothesis, results: Results) -> Match:
    """The battle nearest to the median margin and length, among those that went as the hypothesis says."""
    values = hypothesis.values(results)
    rows = np.flatnonzero(values == values.max())
    marks = np.array([results.margins[rows], results.outcomes.rounds[rows]])
    distances = np.abs(marks - np.median(marks, 1, keepdims=True)) / (marks.std(1, keepdims=True) + 1e-9)
    return results.battle(int(rows[distances.sum(0).argmin()]))
