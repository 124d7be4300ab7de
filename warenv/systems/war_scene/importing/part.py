"""The War Scene's part for imports. Every command loads this module, so it imports the others only on use."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from warenv.game.importing import Importing
from warenv.importers.report import ImportedUnit, Report
from warenv.systems.war_scene.core import WarSceneCore

if TYPE_CHECKING:
    from warenv.importers.maps import TerrainMap
    from warenv.importers.units import SourceUnit


class WarSceneImporting(Importing[WarSceneCore]):
    scenario = "skirmish"

    def rules_text(
        self, units: "Sequence[SourceUnit]", prefix: str, base: str, source: str, report: Report
    ) -> tuple[str, list[ImportedUnit]]:
        from warenv.systems.war_scene.importing.roster import build_roster
        from warenv.systems.war_scene.importing.roster_text import rules_text

        roster = build_roster(units, prefix, self.system.rules, report)
        return rules_text(roster, base, source, report), roster.imported

    def scenario_text(self, terrain: "TerrainMap", base: str, source: str, report: Report) -> str:
        from warenv.systems.war_scene.importing.battlefield import scenario_text

        return scenario_text(terrain, base, source, report)
