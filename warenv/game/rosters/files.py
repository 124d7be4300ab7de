"""What the scenario and rules files of every system of rosters may say."""

import re
from enum import Enum
from typing import Annotated, Any, ClassVar, Self

from pydantic import BeforeValidator, Field, model_validator

from warenv.core.errors import InputError
from warenv.core.names import shown
from warenv.core.schema import Count, Name, Section, Text, Whole, at_most, ids_of, lines_of, one_of
from warenv.game.entries import RANDOM_FACTION, check_factions
from warenv.game.rosters.records import MAX_FACTIONS, MAX_FIELD, MAX_KINDS, MAX_SIDE
from warenv.game.status import SIDES
from warenv.game.system import BaseRules, BaseScenario

Length = Annotated[Whole, Field(ge=2), at_most(MAX_FIELD, "a side of the map, in this system")]
Side = Annotated[str, one_of("side", *SIDES)]


def member_of(what: str, choices: type[Enum]) -> Any:
    """Marks a field as the name of one of an enum's members."""
    return one_of(what, *(one.name.lower() for one in choices))


class FactionTable(Section):
    name: Text = ""


class UnitTable(Section):
    name: Text = ""
    faction: Name = ""
    cap: Annotated[Count, at_most(MAX_SIDE, "units a side")] = MAX_SIDE


def entries_of(what: str, schema: type[Section]) -> tuple[Any, Any]:
    """Marks a rules file's table of units or factions."""
    return ids_of(what, schema), at_most(MAX_KINDS if what == "unit" else MAX_FACTIONS, f"{what}s")


class RulesFile(BaseRules):
    options: Any
    factions: Any
    units: Any

    @model_validator(mode="after")
    def _factions_exist(self) -> Self:
        check_factions(self.factions, ((f"units.{key}.faction", unit.faction) for key, unit in self.units.items()))
        return self


def short_for(key: str, what: str) -> BeforeValidator:
    """Marks a table that may be given as just the text of one key."""

    def widen(value: Any) -> Any:
        if not isinstance(value, str | dict):
            raise InputError(f"should be {what} or a table, not {shown(value)}")
        return {key: value} if isinstance(value, str) else value

    return BeforeValidator(widen)


def faces_of(value: Any, others: str = "", *more: str) -> int:
    """The faces of one of the usual dice, written as "d8", "1d8" or 8."""
    if (text := re.sub("^1?d", "", str(value).strip().lower())) not in ("4", "6", "8", "10", "12", *more):
        raise InputError(f"should be d4, d6, d8, d10 or d12{others}, not {shown(value)}")
    return int(text)


_ListedUnit = Annotated[dict[str, Any], short_for("kind", "a unit's id")]


class SideTable(Section):
    """One side of a scenario. Each of its `units` is an id, or a table with the id as `kind` and what differs."""

    faction: Name = RANDOM_FACTION
    units: Annotated[list[_ListedUnit], at_most(MAX_SIDE, "units a side")] | None = None
    size: Annotated[Whole, Field(ge=1), at_most(MAX_SIDE, "units a side")] | None = None

    @model_validator(mode="after")
    def _has_units(self) -> Self:
        if (self.units is None) == (self.size is None):
            raise InputError("give either `units`, or a `size` for the seed to draw")
        return self

    @property
    def count(self) -> int:
        """How many agents the side has. A side with no units still has one."""
        return self.size or len(self.units or ()) or 1


class ScenarioFile(BaseScenario):
    red: Any
    blue: Any

    @property
    def sides(self) -> tuple[Any, Any]:
        return self.red, self.blue


class MapTable(Section):
    signs: ClassVar[dict[str, str]]
    """The terrain that each sign stands for."""

    rows: Annotated[list[str], BeforeValidator(lines_of)] = Field(default_factory=list)
    width: Length | None = None
    height: Length | None = None

    @property
    def layout(self) -> list[str]:
        return checked_rows(self.rows, self.width, self.height, self.signs)

    def encode(self, field: Any) -> None:
        """Set a record's `width`, `height` and `terrain`, in which each sign is its place in `signs`."""
        rows, signs = self.layout, list(self.signs)
        field.width, field.height = len(rows[0]), len(rows)
        field.terrain[: field.width * field.height] = [signs.index(sign) for sign in "".join(rows)]


def checked_rows(rows: list[str], width: int | None, height: int | None, signs: dict[str, str]) -> list[str]:
    """A map's rows, which may have spaces between their signs; or an empty map of that size."""
    if not rows and not (width and height):
        raise InputError("give `rows`, or both `width` and `height`")
    rows = ["".join(row.split()) for row in rows] or ["." * (width or 0)] * (height or 0)
    if not (2 <= len(rows[0]) <= MAX_FIELD and 2 <= len(rows) <= MAX_FIELD):
        raise InputError(f"it is {len(rows[0])} x {len(rows)}; the limit in this system is 2 to {MAX_FIELD} a side")
    if (width or len(rows[0]), height or len(rows)) != (len(rows[0]), len(rows)):
        raise InputError(f"`rows` is {len(rows[0])} x {len(rows)}, which is not the `width` and `height` given")
    for y, row in enumerate(rows):
        if len(row) != len(rows[0]):
            raise InputError(f"rows[{y}] is {len(row)} long, but rows[0] is {len(rows[0])}")
        if strange := set(row) - signs.keys():
            meanings = ", ".join(f"{sign} ({meaning})" for sign, meaning in signs.items())
            raise InputError(f"rows[{y}]: {min(strange)!r} is not terrain; use {meanings}")
    return rows
