"""Playing a finding's battles again, from the probe's JSON."""

from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from warenv.core.errors import InputError
from warenv.core.files import blame, complaint, read_json
from warenv.core.limits import MAX_BATTLES, MAX_SEED
from warenv.evaluation.armies import ANY
from warenv.evaluation.intervals import Estimate, estimate
from warenv.evaluation.probe.claims import Claim
from warenv.evaluation.probe.findings import Finding, as_told, mixture_of
from warenv.evaluation.probe.ground import Ground
from warenv.evaluation.probe.hunt import Probe
from warenv.game.design import Design


def read_finding(path: Path, number: int, general: str | None = None) -> Finding:
    """Findings count from 1, and blind spots follow them. If a `general` is named, it must be the probe's."""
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
        counts = (
            0 < finding.battles <= MAX_BATTLES
            and 0 <= finding.first_battle <= MAX_SEED // 2
            and 0 < finding.tests < 1e6
        )
        if not (
            counts
            and finding.seat in (None, 0, 1)
            and all(sides)
            and all(0 < one.share <= 1 for side in sides for one in side)
        ):
            raise InputError(f"finding {number} is damaged")
    return finding


def recheck(ground: Ground, finding: Finding) -> Estimate:
    """With the probe's own seed and rules this gives the finding's figure exactly."""
    design, recruiter = Design.of(ground.system), ground.recruiter()
    size = len(army.units) if (army := recruiter.draw(ANY)) else 0
    for member in finding.heroes + finding.foes:
        roster, army = design.rosters.get(member.army.faction, ()), member.army
        parts = [(unit, "unit") for unit in army.units] + [(work, "work") for work in army.shuns]
        known = all(key in roster and design.parts[key].kind == kind for key, kind in parts)
        if not (known and len(army.units) == size and design.allows(army)):
            raise InputError(f"this scenario and these rules do not allow the army {member.text}")
    if finding.kind == "unused" and finding.subject not in design.parts:
        raise InputError(f"these rules have no {finding.subject}")
    claim = Claim(
        finding.kind, finding.subject, mixture_of(finding.heroes), mixture_of(finding.foes), seat=finding.seat
    )
    ground.next_battle = finding.first_battle
    (results,) = ground.play([claim.pairing(ground.system)], finding.battles, watched=True)
    return as_told(claim, estimate(claim.values(results), finding.tests))
