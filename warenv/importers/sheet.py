"""A spreadsheet's tables of units, wherever they start."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from warenv.core.errors import InputError
from warenv.core.files import blame
from warenv.core.names import shown
from warenv.importers import headers
from warenv.importers.distances import FEET, OTHER_UNIT
from warenv.importers.grids import DELIMITERS, Grid, read_csv
from warenv.importers.headers import REQUIRED, Header, columns_in, missing_from
from warenv.importers.report import Omission, Report
from warenv.importers.rows import SheetUnit, read_row, row_of, unlike_feet

_MOST_LINES_ABOVE = 1000
_IN_OTHER_UNITS = re.compile(
    rf"\b(distance|speed|range|move|movement|measure|measurement|value)s?\b((?!{FEET})[^.;]){{0,40}}(\bin |: ?|\()"
    rf"{OTHER_UNIT}|\b(units|scale): ?{OTHER_UNIT}|\bmetric\b"
)


class _Table(NamedTuple):
    place: str
    header: Header
    rows: dict[int, list[str]]


def csv_grid(text: str) -> Grid:
    """Read CSV text with the delimiter that gives the best header."""
    lines = list(islice(filter(str.strip, text.splitlines()), _MOST_LINES_ABOVE))

    def columns_found(delimiter: str) -> int:
        return max((len(columns_in(line.split(delimiter))) for line in lines), default=0)

    return read_csv(text, max(DELIMITERS, key=columns_found))


def read_sheets(grids: list[Grid], report: Report) -> list[SheetUnit]:
    units: list[SheetUnit] = []
    without_table = [grid for grid in grids if all(map(missing_from, grid.rows.values()))]
    if len(without_table) == len(grids):
        raise InputError(_why_no_header(grids))
    for grid in grids:
        if grid not in without_table:
            units += [unit for table in _tables(grid, report) for unit in _read_table(table, grid, report)]
        elif grid.rows:
            report.skipped.append(Omission(f"sheet {grid.sheet!r}", _why_no_header([grid])))
    return units


def _why_no_header(grids: list[Grid]) -> str:
    rows = [(grid.place(number), cells) for grid in grids for number, cells in grid.rows.items()]
    if not rows:
        return "the sheet is empty"
    place, cells = max(rows, key=lambda row: len(columns_in(row[1])))
    if len(columns_in(cells)) < 2:
        return f"no row is a header with the columns {', '.join(REQUIRED)}"
    return f"{place}: the header has no column for {', '.join(missing_from(cells))}"


def _tables(grid: Grid, report: Report) -> list[_Table]:
    """The tables of a sheet. Each header starts another, which is never read by the columns of the one before."""
    tables: list[_Table] = []
    for number, cells in grid.rows.items():
        place, last = grid.place(number), tables[-1] if tables else None
        with blame(place):
            _check_caption(cells)
            if last and not (last.rows or last.header.fault) and (joined := headers.second_line(last.header, cells)):
                tables[-1] = last._replace(header=_header(joined, last.place))
            elif not missing_from(cells) or (last and headers.starts_another_table(last.header, cells)):
                tables.append(_Table(place, _header(cells, place), {}))
            elif last:
                last.rows[number] = cells
            else:
                report.notes.append(f"{place} is above the header, and is not read: {_quoted(cells)}")
    return tables


def _header(cells: list[str], place: str) -> Header:
    if missing := missing_from(cells):
        name = {"Name": at[0]} if (at := columns_in(cells).get("Name")) else {}
        return Header(cells, name, f"its header ({place}) has no column for {', '.join(missing)}")
    return headers.read_header(cells)


def _check_caption(cells: list[str]) -> None:
    """Refuse a title or a footnote that gives every distance a unit other than feet."""
    filled = list(filter(None, cells))
    if len(filled) < len(REQUIRED) and _IN_OTHER_UNITS.search(" ".join(filled).casefold()):
        raise InputError(f"{_quoted(cells)} says that distances are not in feet; give them in feet, and remove it")


def _read_table(table: _Table, grid: Grid, report: Report) -> Iterator[SheetUnit]:
    header = table.header
    if header.fault and not table.rows:
        report.skipped.append(Omission(_quoted(header.cells), "it has words where a unit has numbers", table.place))
    elif header.unread and not header.fault:
        unread = ", ".join(map(shown, header.unread.values()))
        report.notes.append(f"{table.place}: these columns are not read: {unread}")
    for number, cells in table.rows.items():
        place, row = grid.place(number), row_of(header, cells)
        with report.skipping(row.get("Name") or _quoted(cells), place):
            if header.fault:
                raise InputError(header.fault)
            if not grid.sheet and any(cells[len(header.cells) :]):
                raise InputError("it has more cells than the header; quote any cell that holds the separator")
            yield read_row(header, cells, place)
            if odd := [f"{column} {row[column]}" for column in unlike_feet(row)]:
                report.notes.append(f"{place}: read as feet, not as squares or metres: {', '.join(odd)}")


def _quoted(cells: list[str]) -> str:
    return shown(" ".join(filter(None, cells)))
