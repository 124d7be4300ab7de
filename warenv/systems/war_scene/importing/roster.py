"""Imported units among those that the rules already have: their ids, their factions and the limits on both."""

import itertools
from collections.abc import Container, Sequence
from dataclasses import dataclass, field

from warenv.core.errors import InputError
from warenv.core.files import Table, blame
from warenv.core.names import fold, nearest, shown
from warenv.core.schema import validate
from warenv.game.entries import RANDOM_FACTION
from warenv.importers.report import ImportedUnit, Report
from warenv.importers.rows import SheetUnit
from warenv.importers.units import SourceUnit
from warenv.systems.war_scene.files.rules_file import RulesFile, UnitTable, apply_changes
from warenv.systems.war_scene.importing.costs import estimate_cost
from warenv.systems.war_scene.importing.statistics import statistics_of
from warenv.systems.war_scene.rulebook import MAX_FACTIONS, MAX_UNIT_TYPES

_INITIATIVE = 4  # the middle of the built-in factions'
_LONGEST_ID = 190  # leaves room for a number
_FAULTS_SHOWN = 5


@dataclass
class Roster:
    """The tables of the new rules file."""

    factions: Table = field(default_factory=dict)
    units: Table = field(default_factory=dict)
    imported: list[ImportedUnit] = field(default_factory=list)


def build_roster(units: Sequence[SourceUnit], prefix: str, base: RulesFile, report: Report) -> Roster:
    roster = Roster()
    names = {_id_of(f"{prefix} {given.name}") for given in units}
    for given in units:
        with report.skipping(given.name, given.place):
            table, dropped = statistics_of(given)
            unit = validate(UnitTable, table)
            table.setdefault("cost", estimate_cost(unit))
            key = _unit_id(given, prefix, roster, {*names, *base.units}, report)
            if isinstance(given, SheetUnit) and given.faction:
                table |= {"faction": _join(given.faction, roster, base, report), "common": True}
            if key in base.units:
                table = _in_place_of(base.units[key], table)
                report.notes.append(f"{shown(given.name)} replaces the rules' own {key}; --prefix keeps both")
            roster.units[key] = table
            roster.imported.append(ImportedUnit(key, given.name, table.get("faction", ""), table["cost"], dropped))
        _check_limits(roster, base)
    if not roster.units:
        faults = "".join(f"\n  {omission}" for omission in report.skipped[:_FAULTS_SHOWN])
        raise InputError(f"no unit can be imported:{faults}" if faults else "it lists no units")
    _check_whole(roster, base)
    _note_mixed_costs(units, report)
    return roster


def _note_mixed_costs(units: Sequence[SourceUnit], report: Report) -> None:
    unpriced = [given.name for given in units if not isinstance(given, SheetUnit) or given.cost is None]
    if 0 < len(unpriced) < len(units):
        report.notes.append(f"these have no Cost, so theirs is an estimate, on our scale: {', '.join(unpriced)}")


def _id_of(name: str) -> str:
    """The folded name, so that a scenario can spell the unit as its source does."""
    return fold(fold(name)[:_LONGEST_ID])


def _numbered(key: str, *taken: Container[str]) -> str:
    keys = (fold(f"{key} {number}") for number in itertools.count(2))
    return next(key for key in keys if not any(key in some for some in taken))


def _unit_id(given: SourceUnit, prefix: str, roster: Roster, reserved: set[str], report: Report) -> str:
    key = _id_of(f"{prefix} {given.name}")
    if not key:
        raise InputError("its name has no letter or digit")
    if key in roster.units:
        key = _numbered(key, roster.units, reserved)
        report.notes.append(f"{shown(given.name)} ({given.place}) has the name of an earlier unit, so it is {key}")
    return key


def _join(name: str, roster: Roster, base: RulesFile, report: Report) -> str:
    """The id of the faction of this name, which is made if there is none."""
    key = _id_of(name)
    if key in ("", RANDOM_FACTION):
        raise InputError(f"Faction: {shown(name)} cannot name a faction; choose another name")
    if key not in base.factions and key not in roster.factions:
        alike = nearest(key.replace("ves", "f"), [*base.factions, *roster.factions], 0.8)
        report.notes.append(f"{key} is a new faction" + (f", apart from {alike}" if alike else ""))
        roster.factions[key] = {"name": name[:_LONGEST_ID], "initiative": _INITIATIVE}
    return key


def _in_place_of(old: UnitTable, table: Table) -> Table:
    """A rules file changes only what it names, so the rest of the old unit has to be undone."""
    defaults = {key: UnitTable.model_fields[key].default for key in old.model_dump(exclude_defaults=True)}
    undone = {key: False if default is None else default for key, default in defaults.items() if key not in table}
    for key in ("melee", "ranged"):
        if key in table and (weapon := getattr(old, key)):
            fields = type(weapon).model_fields
            kept = [name for name in weapon.model_dump(exclude_defaults=True) if name not in table[key]]
            undone[key] = table[key] | {name: fields[name].default for name in kept}
    return table | undone


def _check_limits(roster: Roster, base: RulesFile) -> None:
    if len(base.units | roster.units) > MAX_UNIT_TYPES:
        raise InputError(
            f"with the rules' own {len(base.units)}, the units are past the limit of {MAX_UNIT_TYPES} unit types; "
            "pick some with --only"
        )
    if len(base.factions) + len(roster.factions) > MAX_FACTIONS:
        raise InputError(
            f"with the rules' own {len(base.factions)}, the factions are past the limit of {MAX_FACTIONS} factions"
        )


def _check_whole(roster: Roster, base: RulesFile) -> None:
    changes = {"factions": roster.factions, "units": roster.units}
    with blame("the imported rules would not be valid"):
        validate(RulesFile, apply_changes(base.model_dump(exclude_unset=True), changes))
