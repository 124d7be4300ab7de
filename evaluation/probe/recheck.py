"""Playing a finding's battles again, from the probe's JSON."""

from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from warenv.core.errors import InputError
from warenv.core.files import blame, complaint, read_json
from warenv.core.limits import MAX_BATTLES, MAX_SEED
from warenv.evaluation.intervals import Estimate, estimate
from warenv.evaluation.probe.evaluator import Evaluator
from warenv.evaluation.probe.findings import Finding, as_reported, mixture_of
from warenv.evaluation.probe.hypotheses import Hypothesis
from warenv.evaluation.probe.run import Probe


def read_finding(path: Path, number: int, general: str | None = None) -> Finding:
    """Read one finding. They count from 1, and blind spots follow. A `general` that is named must be the probe's."""
    table = read_json(path)
    with blame(path):
        try:
            probe = TypeAdapter(Probe).validate_python(table)
        except ValidationError as errors:
            error = errors.errors()[0]
            raise complaint(error["loc"], f"this is not what `warenv probe` writes: {error['msg']}") from None
        if general not in (None, probe.general):
            raise InputError(
                f"--general would have no effect: the findings are played by {probe.general} and the others that "
                f"they name; to see what {general} finds, probe again"
            )
        findings = probe.findings + probe.blind_spots
        if not 1 <= number <= len(findings):
            raise InputError(f"there is no finding {number}; it has {len(findings)}")
        finding = findings[number - 1]
        sides = finding.heroes, finding.foes
        if not (
            0 < finding.battles <= MAX_BATTLES
            and 0 <= finding.first_battle <= MAX_SEED // 2
            and 0 < finding.tests < 1e6
            and finding.seat in (None, 0, 1)
            and all(sides)
            and all(0 < one.share <= 1 for side in sides for one in side)
        ):
            raise InputError(f"finding {number} is damaged")
    return finding


def recheck(evaluator: Evaluator, finding: Finding) -> Estimate:
    """Play a finding's battles again. The probe's own seed and rules give the finding's figure exactly."""
    design = evaluator.design
    for member in finding.heroes + finding.foes:
        roster, army = design.rosters.get(member.army.faction, ()), member.army
        parts = [(unit, "unit") for unit in army.units] + [(work, "work") for work in army.bans]
        known = all(key in roster and design.parts[key].kind == kind for key, kind in parts)
        if not (known and len(army.units) == design.size and design.allows(army)):
            raise InputError(f"this scenario and these rules do not allow the army {member.text}")
    if finding.kind == "unused" and finding.subject not in design.parts:
        raise InputError(f"these rules have no {finding.subject}")
    heroes, foes = mixture_of(finding.heroes), mixture_of(finding.foes)
    hypothesis = Hypothesis(finding.kind, finding.subject, heroes, foes, seat=finding.seat)
    evaluator.next_battle = finding.first_battle
    (results,) = evaluator.play([hypothesis.pairing(evaluator.system)], finding.battles, watched=True)
    return as_reported(hypothesis, estimate(hypothesis.values(results), finding.tests))
