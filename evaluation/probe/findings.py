"""A confirmed claim in plain words, from what happened in its battles."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from warenv.evaluation.armies import army_text
from warenv.evaluation.intervals import Estimate
from warenv.evaluation.match import Match
from warenv.evaluation.probe.blame import Blame
from warenv.evaluation.probe.claims import Claim, Kind
from warenv.evaluation.probe.ground import Mixture, Results, Strategy
from warenv.game.design import HABITS, Army, Design

_MILD: tuple[Kind, ...] = ("useless", "unused")


@dataclass(frozen=True)
class Member:
    """Of a mixture."""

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
    """Any of "kiting", "lock" and "stalling" that the battles show."""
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
    """If the first culprit is the rules file's own edit: what it adds, in log odds; half of that for a weakness."""
    command: str = ""

    def explain(self, blames: list[Blame]) -> None:
        self.blames, self.culprits = blames, list(dict.fromkeys([*(one.culprit for one in blames), *self.culprits]))
        if blames and blames[0].is_own:
            self.added = blames[0].shift * (0.5 if self.kind in _MILD else 1)

    def severity(self) -> tuple[float, bool, int, float]:
        """What the file's own edits cause counts as worse than what it inherits, and by how much they add."""
        return self.added, self.kind not in _MILD, -len(self.given), abs(self.score - 0.5 * (self.kind != "stalling"))


def as_told(claim: Claim, figure: Estimate) -> Estimate:
    """Of a part that is no use, the summary gives its own side's score, or how often it is used."""
    return figure.opposite() if claim.kind in _MILD else figure


def _styles(claim: Claim, results: Results) -> list[str]:
    columns = {habit: place - len(HABITS) for place, habit in enumerate(HABITS)}
    own, theirs = (
        {habit: results.counted(column, foes).sum() for habit, column in columns.items()} for foes in (False, True)
    )
    shown = {
        "kiting": own["attacks_while_leaving"] > 0.4 * own["attacks"] > 0.5 * theirs["attacks"],
        "lock": theirs["turns_lost"] > 0.25 * theirs["turns"],
        "stalling": results.outcomes.timed_out(results.matches[0].system).mean() > 0.4,
    }
    return [style for style, seen in shown.items() if seen and claim.kind not in _MILD]


_STYLE_TEXTS = {
    "kiting": " It kites: most of its attacks come with a step away, and the enemy strikes back less often.",
    "lock": " It is a lock: the enemy's units lose many of their turns.",
    "stalling": " Many of the battles run out of time.",
}


def _side_text(design: Design, mixture: Mixture, general: str, is_drawn: bool) -> str:
    best = max(mixture, key=mixture.__getitem__)
    manner = "" if best.general == general else f", played by {best.general}"
    if is_drawn:
        common = Counter(unit for one in mixture for unit in one.army.units)
        ((unit, count),) = common.most_common(1)
        massed = count > 0.6 * common.total()
        return f"armies mostly of {design.parts[unit].name}{manner}" if massed else f"drawn armies{manner}"
    return f"{'mostly ' * (len(mixture) > 1)}{army_text(design, best.army)}{manner}"


def _sentence(design: Design, claim: Claim, figure: Estimate, general: str) -> str:
    part, share = design.parts.get(claim.subject), f"{figure.score:.0%}"
    name = f"the {part.name} faction" if part and part.kind == "faction" else part.name if part else ""
    heroes, foes = (
        _side_text(design, side, general, claim.foe_terms is None and len(side) > 1)
        for side in (claim.heroes, claim.foes)
    )
    sentences: dict[Kind, str] = {
        "dominant": f"no army can do without {name}: {heroes} scores {share} against the best army without it, {foes}",
        "lopsided": f"it pays too well to field {name}: {heroes} can score {share} with it against {foes}",
        "fortress": f"it is a fortress: {name and f'with {name}, '}{heroes} can defend at {share} against {foes}",
        "stalling": f"{share} of the battles run out of time, between {heroes} and {foes}",
        "first strike": f"the side that moves first scores {share}, between {heroes} and {foes}",
        "useless": f"it never pays to field {name}: the best such army, {foes}, scores {share}"
        if claim.foe_terms
        else f"it does not pay to field {name}: {foes} can score only {share} with it against {heroes}",
        "unused": f"{name} is never worth using: the way of playing that does best uses it in {share} of its battles",
        "blind spot": f"{heroes} scores {share} against the same army played by {general}",
    }
    given = " or ".join(design.parts[one].name for one in claim.given)
    sentence = f"{given and f'without {given} on either side, '}{sentences[claim.kind]}."
    return sentence[0].upper() + sentence[1:]


def describe(claim: Claim, results: Results, figure: Estimate, tests: int, general: str) -> Finding:
    design, styles, told = Design.of(results.matches[0].system), _styles(claim, results), as_told(claim, figure)
    remarks = [_STYLE_TEXTS[style] for style in styles if style != claim.kind]
    return Finding(
        claim.kind,
        claim.subject,
        _sentence(design, claim, told, general) + "".join(remarks),
        **vars(told),
        styles=styles,
        heroes=members_of(design, claim.heroes),
        foes=members_of(design, claim.foes),
        given=list(claim.given),
        seat=claim.seat,
        first_battle=results.matches[0].first,
        battles=len(results.seats),
        tests=tests,
        culprits=[claim.subject] * bool(claim.subject),
    )


def typical_battle(claim: Claim, results: Results) -> Match:
    """Of those that went as the claim says, the one nearest to their median margin and length."""
    values = claim.values(results)
    rows = np.flatnonzero(values == values.max())
    marks = np.array([results.merits[rows], results.outcomes.rounds[rows]])
    distances = np.abs(marks - np.median(marks, 1, keepdims=True)) / (marks.std(1, keepdims=True) + 1e-9)
    return results.battle(int(rows[distances.sum(0).argmin()]))
