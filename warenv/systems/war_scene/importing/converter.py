"""The War Scene behind the `Converter` interface."""

from collections.abc import Sequence
from dataclasses import dataclass

from warenv.importers.maps import Field
from warenv.importers.report import ImportedUnit, Report
from warenv.importers.units import Recruit
from warenv.systems.war_scene.importing.battlefield import scenario_text
from warenv.systems.war_scene.importing.roster import enlist
from warenv.systems.war_scene.importing.roster_text import rules_text
from warenv.systems.war_scene.system import WarScene


@dataclass(frozen=True)
class Converter:
    system: WarScene
    rules: str
    """The system's rules, as the written file is to name them."""

    def rules_text(
        self, recruits: Sequence[Recruit], prefix: str, source: str, report: Report
    ) -> tuple[str, list[ImportedUnit]]:
        roster = enlist(recruits, prefix, self.system.rules, report)
        return rules_text(roster, self.rules, source, report), roster.imported

    def scenario_text(self, field: Field, source: str, report: Report) -> str:
        return scenario_text(field, self.rules, source, report)
