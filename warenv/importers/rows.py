"""One row of a spreadsheet as a unit."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from warenv.core.errors import InputError
from warenv.core.files import blame
from warenv.core.names import resolve, shown
from warenv.importers import distances, measures
from warenv.importers.headers import REQUIRED, Header
from warenv.importers.report import Omission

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


def read_row(header: Header, cells: list[str], place: str) -> SheetUnit:
    row = row_of(header, cells)
    if empty := [column for column in REQUIRED if not row.get(column)]:
        raise InputError(f"it has no {', '.join(empty)}")
    return SheetUnit(
        name=_read_cell(row, "Name", str),
        place=place,
        ac=_number(row, "AC"),
        hp=_number(row, "HP"),
        speeds=_speeds(row),
        bonus=_number(row, "Attack Bonus"),
        damage=_damage(row),
        range=_range(row),
        faction=_optional(row, "Faction", lambda text: text.rstrip(".")) or "",
        cost=_number(row, "Cost") if _is_given(row.get("Cost", "")) else None,
        dropped=[*_unread_cells(header, cells), *_unread_remarks(row)],
    )


def unlike_feet(row: Row) -> list[str]:
    """The columns whose bare number is so small and odd that it may count squares or metres."""
    bare = {column: int(text) for column in ("Speed", "Range") if re.fullmatch(r"\d\d?", text := row.get(column, ""))}
    return [column for column, feet in bare.items() if 1 < feet < _LONGEST_REACH and feet % distances.STEP]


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


def _optional(row: Row, column: str, read: Callable[[str], Value]) -> Value | None:
    return _read_cell(row, column, read) if _is_given(row.get(column, "")) else None


def _number(row: Row, column: str) -> int:
    return _read_cell(row, column, partial(measures.whole_number, label=_LABELS[column]))


def _speeds(row: Row) -> dict[str, int]:
    speeds = _read_cell(row, "Speed", distances.speeds)
    if (flight := _optional(row, "Fly Speed", distances.feet)) and speeds.setdefault("fly", flight) != flight:
        raise InputError("Speed and Fly Speed give two flying speeds")
    return speeds


def _damage(row: Row) -> measures.Damage:
    roll, kind = _read_cell(row, "Damage", measures.damage)
    plus = _optional(row, "Damage Bonus", measures.whole_number)
    named = _optional(row, "Damage Type", lambda text: resolve("damage type", text, measures.DAMAGE_TYPES))
    if plus and roll.plus:
        raise InputError("Damage and Damage Bonus both add a number; give it in one of them")
    if named and kind not in ("", named):
        raise InputError(f"Damage says {kind}, and Damage Type says {named}")
    return measures.Damage(roll._replace(plus=plus or roll.plus), named or kind)


def _range(row: Row) -> tuple[int, int] | None:
    """The normal and the long range, or None for melee, which people also write as a dash, a word or a reach."""
    usual, far = (_optional(row, column, _distances) for column in ("Range", "Long Range"))
    if usual and far and usual[1] not in (usual[0], far[1]):
        raise InputError("Range and Long Range give two long ranges")
    given = [feet for pair in (usual, far) for feet in pair or ()]
    return None if not given or given[0] == given[-1] <= _LONGEST_REACH else (given[0], given[-1])


def _distances(text: str) -> tuple[int, int] | None:
    pair = None if _MELEE.fullmatch(text) else distances.weapon_range(text)
    return None if pair == (0, 0) else pair


def _unread_cells(header: Header, cells: list[str]) -> Iterator[Omission]:
    for index, heading in header.unread.items():
        if index < len(cells) and _is_given(cells[index]):
            yield Omission(f"{heading} ({shown(cells[index])})", "the column is not read")


def _unread_remarks(row: Row) -> Iterator[Omission]:
    """Second values, such as the 17 in "15 (17 with a shield)"."""
    for column in (*_LABELS, "Speed"):
        for remark in measures.REMARK.findall(row.get(column, "")):
            figure = re.search(r"\d", remark) and not (column == "HP" and re.search(r"\dd\d", remark.lower()))
            if distances.is_conditional_speed(remark) if column == "Speed" else figure:
                yield Omission(f"remark on {column} ({remark})", f"a unit has one {column}")
