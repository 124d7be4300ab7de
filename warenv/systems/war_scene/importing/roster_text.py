"""Imported units as a commented rules file."""

from warenv.core.toml_text import comment, entries, heading
from warenv.importers.report import Report
from warenv.systems.war_scene.importing.roster import Roster


def rules_text(roster: Roster, base: str, source: str, report: Report) -> str:
    first = max(roster.imported, key=lambda unit: bool(unit.faction))
    opening = comment(
        f"Units imported from {source}.",
        "Costs are estimates unless the sheet gave them, and count only if the option points_per_unit is above 0.",
        "A sheet's rows are as given. Monsters are converted by a house rule, ours and not the War Scene author's.",
        "To field them, name this file in a scenario's `rules`, and give a battalion, for example:",
        f'faction = "{first.faction or "mixed"}" and units = ["{first.id}", "{first.id}"]',
        "A unit with no faction is open to every battalion, and so turns up in drawn armies.",
        *(f"Note: {note}" for note in report.notes),
        *(f"Skipped: {omission}" for omission in report.skipped),
    )
    blocks = [opening + entries({"base": base})]
    blocks += [heading("factions", key) + entries(faction) for key, faction in roster.factions.items()]
    for unit in roster.imported:
        dropped = comment(f"Dropped: {'; '.join(part.name for part in unit.dropped)}") if unit.dropped else ""
        blocks.append(heading("units", unit.id) + dropped + entries(roster.units[unit.id]))
    return "\n".join(blocks)
