"""A spreadsheet's tables of units, wherever they start."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from warenv.core.errors import InputError
from warenv.core.files import blame
from warenv.core.names import shown
from warenv.importers import headers
from warenv.importers.distances import FEET, OTHER_UNIT, PLACE
from warenv.importers.grids import DELIMITERS, Grid, read_csv
from warenv.importers.headers import REQUIRED, Header, columns_in, missing_from
from warenv.importers.report import Omission, Report
from warenv.importers.rows import SheetUnit, read_row, row_of, unread_cells

_MOST_LINES_ABOVE = 1000
_IN_OTHER_UNITS = re.compile(
    rf"\b(distance|speed|range|move|movement|measure|measurement|value)s?\b((?!{FEET})[^.;]){{0,40}}(\bin\s|:\s?|\()"
    rf"{OTHER_UNIT}|\b(units|scale):\s?{OTHER_UNIT}|\bmetric\b"
)
_RULE = r"\b(cannot|can not|can['\u2019]t|may|(do|does|must) not|no|never|half|halved?|doubled?|reduced|slowed)\b"
_STATED = r"(?<!are )(?<!is )(?<!given )(?<!measured )(?<!counted )(?<!distances )(?<!measurements )"
_WHICH = (
    r"(with|without|of (?!one|two|five|ten|thirty)[a-z]+|that|which|where|next|near|beside|adjacent|containing"
    r"|occupied|held|marked|shaded|covered|under)\b(?! diagonal)"
)
# In "cannot move in tiles" and "speed in squares with mud" the words mean places, and "a rough metric" is no unit.
_NO_UNIT = re.compile(
    rf"{_RULE}[^.,;:()\t]{{0,60}}\bin {PLACE}\b|{_STATED}\bin {PLACE} {_WHICH}"
    r"|\b(a|our) (\w+ )?metric\b(?! (unit|system|scale|sheet|list))"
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
    with_table = [grid for grid in grids if not all(map(missing_from, grid.rows.values()))]
    if not with_table:
        raise InputError(_why_no_header(grids))
    units: list[SheetUnit] = []
    for grid in grids:
        if grid in with_table:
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
            fresh = last if last and not (last.rows or last.header.fault) else None
            if fresh and (joined := headers.second_line(fresh.header, cells)):
                tables[-1] = fresh._replace(header=headers.read_header(joined, fresh.place))
            elif fresh and headers.is_legend(fresh.header, cells):
                headers.check_legend(fresh.header, cells)
                fresh.rows[number] = cells
            elif not missing_from(cells) or (last and headers.starts_another_table(last.header, cells)):
                tables.append(_Table(place, headers.read_header(cells, place), {}))
            elif last:
                last.rows[number] = cells
            else:
                report.notes.append(f"{place} is above the header, and is not read: {_quoted(cells)}")
    return tables


def _check_caption(cells: list[str]) -> None:
    """Refuse a title or a footnote that gives every distance a unit other than feet."""
    filled = list(filter(None, cells))
    if len(filled) < len(REQUIRED) and _IN_OTHER_UNITS.search(_NO_UNIT.sub(";", "\t".join(filled).casefold())):
        raise InputError(f"{_quoted(cells)} says that distances are not in feet; give them in feet, and remove it")


def _read_table(table: _Table, grid: Grid, report: Report) -> Iterator[SheetUnit]:
    header = table.header
    if header.fault and not table.rows:
        report.skipped.append(Omission(_quoted(header.cells), "it has words where a unit has numbers", table.place))
    elif header.unread and not header.fault:
        unread = ", ".join(map(shown, header.unread.values()))
        report.notes.append(f"{table.place}: these columns are not read: {unread}")
    unit = None
    for number, cells in table.rows.items():
        place = grid.place(number)
        own = ["" if (number, index) in grid.inherited else cell for index, cell in enumerate(cells)]
        if _is_further_line(header, cells, own):
            if unit:
                unit.dropped.extend(unread_cells(dict(enumerate(header.cells)), own, "only a unit's first row is read"))
            continue
        unit = None
        with report.skipping(row_of(header, cells).get("Name") or _quoted(cells), place):
            if header.fault:
                raise InputError(header.fault)
            if not grid.sheet and any(cells[len(header.cells) :]):
                raise InputError("it has more cells than the header; quote any cell that holds the separator")
            yield (unit := read_row(header, cells, place, report))


def _is_further_line(header: Header, cells: list[str], own: list[str]) -> bool:
    """Whether a row goes on with the unit above: one name is merged over both, and it has no AC or HP of its own."""
    is_named = row_of(header, cells).get("Name") and not header.fault
    return bool(is_named and not any(map(row_of(header, own).get, ("Name", "AC", "HP"))))


def _quoted(cells: list[str]) -> str:
    return shown(" ".join(filter(None, cells)))
