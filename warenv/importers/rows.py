"""One row of a spreadsheet as a unit."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from warenv.core.errors import InputError
from warenv.core.files import blame
from warenv.core.limits import MAX_STAT
from warenv.core.names import resolve, shown
from warenv.importers import distances, measures
from warenv.importers.headers import REQUIRED, Header
from warenv.importers.report import Omission, Report

_NOTHING = re.compile(r"[\u2010-\u2015\u2212-]*|n/?a|no|none|null", re.IGNORECASE)
_MELEE = re.compile(r"(melee|touch|reach)( ?\(?\d\d? ?(ft\.?|feet)?\)?)?", re.IGNORECASE)
_MONTH = "jan|feb|m[aä]r|apr|ma[yi]|jun|jul|aug|sep|o[ck]t|nov|de[cz]"
_DATE = re.compile(rf"\d+([-/.])\d+\1\d+.*|\d+[-. ]+({_MONTH})\w*|({_MONTH})\w*[-. ]+\d+", re.IGNORECASE)
_LABELS = {"AC": "ac", "HP": "hp|hit points", "Attack Bonus": "to hit", "Cost": r"points?|pts?\.?"}
_LONGEST_REACH = 15
_LONGEST_CELL = 1000

Value = TypeVar("Value")
Row = dict[str, str]


@dataclass(frozen=True)
class SheetUnit:
    """A unit as a sheet's row gives it, with distances in feet."""

    name: str
    place: str
    ac: int
    hp: int
    speeds: dict[str, int]
    bonus: int
    damage: measures.Damage
    range: tuple[int, int] | None
    faction: str
    cost: int | None
    dropped: list[Omission]


def row_of(header: Header, cells: list[str]) -> Row:
    # `="150/600"` is how a CSV file keeps a spreadsheet from making a date or a sum of a cell.
    texts = [re.sub(r'^="([^"]*)"$', r"\1", cell) for cell in cells]
    return {column: texts[index] for column, index in header.columns.items() if index < len(texts)}


def read_row(header: Header, cells: list[str], place: str, report: Report) -> SheetUnit:
    row = row_of(header, cells)
    if empty := [column for column in REQUIRED if not row.get(column)]:
        raise InputError(f"it has no {', '.join(empty)}")
    extras, unreadable = _extras(row)
    unit = SheetUnit(
        name=_read_cell(row, "Name", str),
        place=place,
        ac=_number(row, "AC"),
        hp=_number(row, "HP"),
        speeds=_speeds(row, extras.get("Fly Speed")),
        bonus=_number(row, "Attack Bonus"),
        damage=_damage(row, extras.get("Damage Bonus"), extras.get("Damage Type")),
        range=_range(row, extras.get("Long Range")),
        faction=extras.get("Faction", ""),
        cost=extras.get("Cost"),
        dropped=[*unreadable, *unread_cells(header.unread, cells, "the column is not read"), *_unread_remarks(row)],
    )
    report.notes += [f"{unit.name} ({place}): {omission.reason}" for omission in unreadable]
    if odd := _unlike_feet(row):
        report.notes.append(f"{place}: read as feet, not as squares or metres: {', '.join(odd)}")
    return unit


def _extras(row: Row) -> tuple[dict[str, Any], list[Omission]]:
    """The values of the cells that a unit can do without, and those of them that cannot be read."""
    readers: dict[str, Callable[[str], Any]] = {
        "Fly Speed": distances.feet,
        "Damage Bonus": measures.whole_number,
        "Damage Type": partial(resolve, "damage type", valid=measures.DAMAGE_TYPES),
        "Long Range": _distances,
        "Faction": lambda text: text.rstrip("."),
        "Cost": _cost,
    }
    values, unreadable = {}, []
    for column, read in readers.items():
        try:
            if _is_given(row.get(column, "")):
                values[column] = _read_cell(row, column, read)
        except InputError as fault:
            outcome = "the cell is dropped" + ", and the cost is estimated" * (column == "Cost")
            unreadable.append(Omission(f"{column} ({shown(row[column])})", f"{outcome}: {fault}"))
    return values, unreadable


def _cost(text: str) -> int:
    if not 0 <= (cost := measures.whole_number(text, _LABELS["Cost"])) <= MAX_STAT:
        raise InputError(f"{shown(text)} is not from 0 to {MAX_STAT:,}")
    return cost


def _unlike_feet(row: Row) -> list[str]:
    """The distances that name no unit, and are so small and odd that they may count squares or metres."""
    bare = {one: re.fullmatch(r"(\d\d?)( \((?!f|in f)\D*\))?", row.get(one, "")) for one in ("Speed", "Range")}
    small = {column: int(found[1]) for column, found in bare.items() if found and 1 < int(found[1]) < _LONGEST_REACH}
    return [f"{column} {feet}" for column, feet in small.items() if feet % distances.STEP]


def _is_given(text: str) -> bool:
    return not _NOTHING.fullmatch(text)


def _read_cell(row: Row, column: str, read: Callable[[str], Value]) -> Value:
    text = row[column]
    with blame(column):
        if len(text) > _LONGEST_CELL:
            raise InputError(f"the cell is past the limit of {_LONGEST_CELL:,} characters")
        if re.match(r"=.*[A-Z]|#[A-Z/0]+[?!]$|#N/A$|Err:\d+$", text):
            raise InputError(f"the formula {shown(text)} has no result; mend it, or save the sheet again in Excel")
        if column not in ("Name", "Faction") and _DATE.fullmatch(text):
            raise InputError(f"the spreadsheet made a date of it, {shown(text)}; format the cell as text and retype it")
        return read(text)


def _number(row: Row, column: str) -> int:
    return _read_cell(row, column, partial(measures.whole_number, label=_LABELS[column]))


def _speeds(row: Row, flight: int | None) -> dict[str, int]:
    speeds = _read_cell(row, "Speed", distances.speeds)
    if flight and speeds.setdefault("fly", flight) != flight:
        raise InputError("Speed and Fly Speed give two flying speeds")
    return speeds


def _damage(row: Row, plus: int | None, named: str | None) -> measures.Damage:
    roll, kind = _read_cell(row, "Damage", measures.damage)
    if plus and roll.plus:
        raise InputError("Damage and Damage Bonus both add a number; give it in one of them")
    if named and kind not in ("", named):
        raise InputError(f"Damage says {kind}, and Damage Type says {named}")
    return measures.Damage(roll._replace(plus=plus or roll.plus), named or kind)


def _range(row: Row, far: tuple[int, int] | None) -> tuple[int, int] | None:
    """The normal and the long range, or None for melee, which people also write as a dash, a word or a reach."""
    usual = _read_cell(row, "Range", _distances) if _is_given(row.get("Range", "")) else None
    if usual and far and usual[1] not in (usual[0], far[1]):
        raise InputError("Range and Long Range give two long ranges")
    given = [feet for pair in (usual, far) for feet in pair or ()]
    return None if not given or given[0] == given[-1] <= _LONGEST_REACH else (given[0], given[-1])


def _distances(text: str) -> tuple[int, int] | None:
    pair = None if _MELEE.fullmatch(text) else distances.weapon_range(text)
    return None if pair == (0, 0) else pair


def unread_cells(headings: dict[int, str], cells: list[str], why: str) -> Iterator[Omission]:
    for index, heading in headings.items():
        if index < len(cells) and _is_given(cells[index]):
            yield Omission(f"{heading} ({shown(cells[index])})", why)


def _unread_remarks(row: Row) -> Iterator[Omission]:
    """Second values, such as the 17 in "15 (17 with a shield)"."""
    for column in (*_LABELS, "Speed"):
        for remark in measures.REMARK.findall(row.get(column, "")):
            restates = {"HP": r"\dd\d", "Speed": rf"{distances.OTHER_UNIT}|{distances.GAIT}"}.get(column)
            figure = re.search(r"\d", remark) and not (restates and re.search(restates, remark.lower()))
            if figure or (column == "Speed" and distances.is_conditional_speed(remark)):
                yield Omission(f"remark on {column} ({remark})", f"a unit has one {column}")
