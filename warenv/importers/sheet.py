"""A spreadsheet's table of units, wherever it starts and however its columns are spelt."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import TypeVar

from openpyxl.utils.cell import get_column_letter

from warenv.core.errors import InputError
from warenv.core.files import blame
from warenv.core.names import shown
from warenv.importers import measures
from warenv.importers.grids import DELIMITERS, Grid, read_csv
from warenv.importers.report import Omission, Report

# Each column's spellings, the best first.
_COLUMNS = {
    "Name": ("name", "unitname", "unit"),
    "AC": ("ac", "armorclass", "armourclass"),
    "HP": ("hp", "hitpoints", "health"),
    "Speed": ("speed", "movement", "move"),
    "Attack Bonus": ("attackbonus", "atkbonus", "tohit", "hitbonus", "attack", "atk", "bonus"),
    "Damage": ("damage", "dmg", "damagedice"),
    "Range": ("range", "attackrange"),
    "Faction": ("faction",),
}
_REQUIRED = tuple(_COLUMNS)[:6]
_NOTHING = re.compile(r"[\u2010-\u2015-]*|n/?a|none|null", re.IGNORECASE)
_MELEE = re.compile(r"(melee|touch|reach)( ?\(?\d\d? ?(ft\.?|feet)?\)?)?", re.IGNORECASE)
_MONTH = "jan|feb|m[aä]r|apr|ma[yi]|jun|jul|aug|sep|o[ck]t|nov|de[cz]"
_DATE = re.compile(rf"\d+([-/.])\d+\1\d+.*|\d+[-. ]+({_MONTH})\w*|({_MONTH})\w*[-. ]+\d+", re.IGNORECASE)
_LONGEST_REACH = 15
_LONGEST_CELL = 1000
_MOST_LINES_ABOVE = 1000

Value = TypeVar("Value")


@dataclass(frozen=True)
class SheetUnit:
    """A row, with distances in feet."""

    name: str
    place: str
    ac: int
    hp: int
    speeds: dict[str, int]
    bonus: int
    damage: measures.Damage
    range: tuple[int, int] | None
    faction: str


def csv_grid(text: str) -> Grid:
    """Split at the delimiter that gives the best header."""
    lines = list(islice(filter(str.strip, text.splitlines()), _MOST_LINES_ABOVE))

    def columns_found(delimiter: str) -> int:
        return max((len(_columns_in(line.split(delimiter))) for line in lines), default=0)

    return read_csv(text, max(DELIMITERS, key=columns_found))


def read_sheets(grids: list[Grid], report: Report) -> list[SheetUnit]:
    units: list[SheetUnit] = []
    without_table = [grid for grid in grids if not any(map(_is_header, grid.rows.values()))]
    if len(without_table) == len(grids):
        raise InputError(_why_no_header(grids))
    for grid in grids:
        if grid not in without_table:
            units += _read_grid(grid, report)
        elif grid.rows:
            report.skipped.append(Omission(f"sheet {grid.sheet!r}", _why_no_header([grid])))
    return units


def _columns_in(cells: list[str]) -> dict[str, list[int]]:
    """Where each column is, under the best of its spellings that the row has."""
    heads = [re.sub(r"\([^()]*\)|\[[^][]*]|\b(in )?(ft|feet)\b|[\W_]", "", cell.casefold()) for cell in cells]
    return {
        column: [index for index, head in enumerate(heads) if head == spelling]
        for column, spellings in _COLUMNS.items()
        for spelling in reversed(spellings)
        if spelling in heads
    }


def _is_header(cells: list[str]) -> bool:
    return _columns_in(cells).keys() >= set(_REQUIRED)


def _why_no_header(grids: list[Grid]) -> str:
    rows = [(grid.place(number), _columns_in(cells)) for grid in grids for number, cells in grid.rows.items()]
    if not rows:
        return "the sheet is empty"
    place, found = max(rows, key=lambda row: len(row[1]))
    if len(found) < 2:
        return f"no row is a header with the columns {', '.join(_REQUIRED)}"
    return f"{place}: the header has no column for {', '.join(name for name in _REQUIRED if name not in found)}"


def _read_grid(grid: Grid, report: Report) -> Iterator[SheetUnit]:
    """A further header starts a further table."""
    header: list[str] = []
    columns: dict[str, int] = {}
    for number, cells in grid.rows.items():
        place = grid.place(number)
        if _is_header(cells):
            header, columns = cells, _read_header(cells, place, report)
        elif not header:
            report.notes.append(f"{place} is above the header, and is not read: {shown(' '.join(cells).strip())}")
        else:
            row = {column: cells[index] if index < len(cells) else "" for column, index in columns.items()}
            with report.skipping(row["Name"] or shown(" ".join(cells).strip()), place):
                if not grid.sheet and any(cells[len(header) :]):
                    raise InputError("it has more cells than the header; quote any cell that holds the separator")
                yield _read_row(row, place)


def _read_header(cells: list[str], place: str, report: Report) -> dict[str, int]:
    columns = {}
    for column, (index, *others) in _columns_in(cells).items():
        if others:
            letters = " and ".join(get_column_letter(one + 1) for one in (index, others[0]))
            raise InputError(f"{place}: columns {letters} are both {column}; remove or rename one")
        if column in ("Speed", "Range") and re.search(r"\b(m|met(er|re)s|squares|sq)\b", cells[index].lower()):
            raise InputError(f"{place}: the column {shown(cells[index])} is not in feet; give distances in feet")
        columns[column] = index
    if unused := [shown(cell) for index, cell in enumerate(cells) if cell and index not in columns.values()]:
        report.notes.append(f"{place}: these columns are not read: {', '.join(unused)}")
    return columns


def _read_row(row: dict[str, str], place: str) -> SheetUnit:
    if empty := [column for column in _REQUIRED if not row[column]]:
        raise InputError(f"it has no {', '.join(empty)}")
    return SheetUnit(
        name=_read_cell(row, "Name", str),
        place=place,
        ac=_read_cell(row, "AC", measures.whole_number),
        hp=_read_cell(row, "HP", measures.whole_number),
        speeds=_read_cell(row, "Speed", measures.speeds),
        bonus=_read_cell(row, "Attack Bonus", measures.whole_number),
        damage=_read_cell(row, "Damage", measures.damage),
        range=_read_cell(row, "Range", _range),
        faction=_read_cell(row, "Faction", lambda text: "" if _NOTHING.fullmatch(text) else text.rstrip(".")),
    )


def _read_cell(row: dict[str, str], column: str, read: Callable[[str], Value]) -> Value:
    text = row.get(column, "")
    with blame(column):
        if len(text) > _LONGEST_CELL:
            raise InputError(f"the cell is past the limit of {_LONGEST_CELL:,} characters")
        if re.match(r"=.*[A-Z]|#[A-Z/0]+[?!]$|#N/A$", text):
            raise InputError(f"the formula {shown(text)} has no result; mend it, or save the sheet again in Excel")
        if column not in ("Name", "Faction") and _DATE.fullmatch(text):
            raise InputError(f"the spreadsheet made a date of it, {shown(text)}; format the cell as text and retype it")
        return read(text)


def _range(text: str) -> tuple[int, int] | None:
    """None for melee, which people also write as a dash, a word or a reach."""
    if _NOTHING.fullmatch(text) or _MELEE.fullmatch(text):
        return None
    normal, long = measures.weapon_range(text)
    return None if normal == long <= _LONGEST_REACH else (normal, long)
