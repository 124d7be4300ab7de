"""Encoding a scenario's sides and the rules' rosters in the setup record."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from warenv.core.errors import InputError
from warenv.core.files import blame
from warenv.core.names import resolve_entry, title_of
from warenv.core.schema import Section, validate
from warenv.core.tables import overlay
from warenv.engine.records import R, annotations_of
from warenv.game.entries import RANDOM_FACTION
from warenv.game.rosters.files import RulesFile, ScenarioFile, SideTable, UnitTable
from warenv.game.rosters.records import ABSENT, DRAWN, MAX_KINDS, MAX_SIDE, Contingent, RosterSetup
from warenv.game.status import SIDES

Rosters = dict[str, list[str]]
"""The units that each faction can draw."""


def record_from(kind: type[R], table: Section, **others: Any) -> R:
    """A record with these fields, and the rest copied from the table's keys of the same names."""
    return kind(**{key: getattr(table, key) for key in annotations_of(kind) if key not in others}, **others)


@dataclass(frozen=True)
class Kind:
    """One of the rules' units, or one that a scenario lists."""

    label: str
    """The unit's id, or for a listed unit its agent's name."""
    origin: str
    """The id that the unit is based on, or "" if there is none."""
    table: Any
    place: str

    @property
    def name(self) -> str:
        return title_of(self.origin or "unit", self.table.name)


def _seat_kind(side: int, place: int) -> int:
    return MAX_KINDS + side * MAX_SIDE + place


def kinds_of(scenario: ScenarioFile, rules: RulesFile, seated: type[UnitTable]) -> dict[int, Kind]:
    kinds = {
        number: Kind(key, key, seated.model_construct(**dict(table)), f"units.{key}")
        for number, (key, table) in enumerate(rules.units.items())
    }
    for side, table in enumerate(scenario.sides):
        for place, entry in enumerate(table.units or ()):
            where, changes = f"{SIDES[side]}.units[{place}]", dict(entry)
            with blame(where):
                origin = resolve_entry("unit", changes.pop("kind"), rules.units) if "kind" in changes else ""
            stats = overlay(rules.units[origin].model_dump(mode="json") if origin else {}, changes)
            listed = validate(seated, stats, (SIDES[side], "units", place))
            kinds[_seat_kind(side, place)] = Kind(f"({SIDES[side]}_{place})", origin, listed, where)
    return kinds


def encode_faction(name: str, side: int, rules: RulesFile, contingent: Contingent) -> str:
    with blame("faction"):
        faction = resolve_entry("faction", name, rules.factions, RANDOM_FACTION)
    contingent.faction = DRAWN if faction == RANDOM_FACTION else list(rules.factions).index(faction)
    contingent.draw = side
    return faction


def _encode_side(table: SideTable, side: int, rules: RulesFile, rosters: Rosters, contingent: Contingent) -> None:
    faction, contingent.count = encode_faction(table.faction, side, rules, contingent), table.count
    for place in range(table.count):
        contingent.kinds[place] = DRAWN if table.units is None else _seat_kind(side, place) if table.units else ABSENT
    for key in rules.factions if table.units is None else ():
        room = sum(rules.units[unit].cap for unit in rosters[key])
        if faction in (key, RANDOM_FACTION) and room < table.count:
            raise InputError(f"size: the rules' caps leave {key} only {room} units")
    listed = Counter(
        resolve_entry("unit", entry["kind"], rules.units) for entry in table.units or () if "kind" in entry
    )
    for key, count in listed.items():
        if count > rules.units[key].cap:
            raise InputError(f"units: {count} of {key} is past its cap of {rules.units[key].cap}")


def encode_rosters(rules: RulesFile, rosters: Rosters, setup: RosterSetup) -> None:
    numbers = {key: number for number, key in enumerate(rules.units)}
    setup.faction_count = len(rules.factions)
    for key, number in numbers.items():
        setup.caps[number] = rules.units[key].cap
    for number, faction in enumerate(rules.factions):
        roster = setup.rosters[number]
        for key in rosters[faction]:
            roster.kinds[roster.count] = numbers[key]
            roster.count += 1


def encode_sides(scenario: ScenarioFile, rules: RulesFile, rosters: Rosters, setup: RosterSetup) -> None:
    for side, table in enumerate(scenario.sides):
        with blame(SIDES[side], "."):
            _encode_side(table, side, rules, rosters, setup.sides[side])
