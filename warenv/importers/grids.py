"""CSV files and Excel workbooks as rows of text."""

import csv
import io
import re
import warnings
import zipfile
from bisect import bisect
from collections.abc import Container, Iterator
from typing import Any, NamedTuple

import openpyxl
from openpyxl.utils.cell import range_boundaries

from warenv.core.errors import InputError
from warenv.core.limits import MAX_FILE_BYTES
from warenv.core.names import one_line
from warenv.importers.report import Omission, Report

DELIMITERS = ",;\t|"

_EXCELS_ROWS = 2**20
_MERGED = rb"""mergeCell\s+ref=["']([$A-Z]+\d+:[$A-Z]+\d+)"""


class Grid(NamedTuple):
    sheet: str
    """The sheet's name, which is empty for a CSV file."""
    rows: dict[int, list[str]]
    """The rows that are not empty, by number from 1."""
    inherited: Container[tuple[int, int]] = ()
    """The row and the column of each cell that is the lower part of a merged one."""

    def place(self, number: int) -> str:
        return f"sheet {self.sheet!r}, row {number}" if self.sheet else f"line {number}"


def read_csv(text: str, delimiter: str) -> Grid:
    # The added empty line comes out as the last row, unless an open quote swallows it.
    lines = io.StringIO(f"{text}\n\n", newline=None)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    rows, start, row = {}, 1, [""]
    try:
        for row in reader:
            if any(cells := [one_line(cell) for cell in row]):
                rows[start] = cells
            start = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"line {start}: not valid CSV: {error}") from None
    if row:
        raise InputError(f"line {max(rows, default=1)}: a quotation mark is opened and never closed")
    return Grid("", rows)


def read_workbook(content: bytes, report: Report) -> list[Grid]:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive, warnings.catch_warnings():
            warnings.simplefilter("ignore")  # openpyxl warns of styles and extensions that it does not keep
            _check_archive(archive)
            return list(_sheets(content, archive, report))
    except InputError:
        raise
    except Exception as error:  # a damaged workbook fails in openpyxl with errors of every kind
        raise InputError(f"not a readable Excel workbook: {one_line(str(error.__cause__ or error))}") from None


def _check_archive(archive: zipfile.ZipFile) -> None:
    # zipfile never unpacks more than an entry declares.
    if sum(entry.file_size for entry in archive.infolist()) > MAX_FILE_BYTES:
        raise InputError(f"unpacked, the workbook is larger than the limit of {MAX_FILE_BYTES // 1_000_000} MB")
    if "[Content_Types].xml" not in archive.namelist():
        raise InputError("this archive is not an Excel workbook; save the sheet as .xlsx or CSV")


def _sheets(content: bytes, archive: zipfile.ZipFile, report: Report) -> Iterator[Grid]:
    books: list[Any] = [
        openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=results) for results in (True, False)
    ]
    for results, typed in zip(*(book.worksheets for book in books), strict=True):
        if results.sheet_state != "visible":
            report.skipped.append(Omission(f"sheet {results.title!r}", "it is hidden"))
            continue
        rows = dict(_rows(results, typed))
        # In read-only mode openpyxl does not list merged cells.
        areas = [area.decode() for area in re.findall(_MERGED, archive.read(results._worksheet_path))]
        yield Grid(results.title, rows, _fill_down(rows, areas))


def _rows(results: Any, typed: Any) -> Iterator[tuple[int, list[str]]]:
    for sheet in (results, typed):
        sheet.reset_dimensions()  # some programs declare the wrong size
    for number, (saved, entries) in enumerate(zip(results.rows, typed.values, strict=True), 1):
        if number > _EXCELS_ROWS:
            raise InputError(f"sheet {results.title!r} is past Excel's limit of {_EXCELS_ROWS:,} rows")
        if any(cells := list(map(_cell_text, saved, entries))):
            yield number, cells


def _cell_text(cell: Any, entry: object) -> str:
    """A cell as text. `cell` holds the saved result, and `entry` is what was typed."""
    entry = getattr(entry, "text", entry)  # an array formula comes as an object
    # "+20/60" typed into Excel is a division, whose formula still holds the range.
    division = re.fullmatch(r"=\+?(\d{1,9})/(\d{1,9})", entry) if isinstance(entry, str) else None
    if division and int(division[1]) <= int(division[2]):
        return f"{division[1]}/{division[2]}"
    if cell.value is None:
        # A result of "" is marked as text. A formula that was never worked out must not pass for an empty cell.
        return "" if entry is None or cell.data_type in ("str", "s", "inlineStr") else one_line(str(entry))
    if isinstance(cell.value, int | float):
        return f"{str(cell.value).removesuffix('.0')} {_unit_shown(cell.number_format)}".strip()
    return one_line(str(cell.value))


def _unit_shown(number_format: str) -> str:
    """The words of a number format, as a remark. One such as `0 "m"` shows a unit that the number does not hold."""
    literal = "".join(map("".join, re.findall(r'"([^"]*)"|\\(.)', number_format.partition(";")[0])))
    return f"({one_line(literal).strip('()')})" if re.search(r'[^\W\d]|"', literal) else ""


def _fill_down(rows: dict[int, list[str]], areas: list[str]) -> set[tuple[int, int]]:
    """Copy a cell that is merged over several rows, such as a faction's, to each. Returns the cells so filled."""
    numbers, filled = list(rows), set()
    for area in areas:
        left, top, _, bottom = (bound or 1 for bound in range_boundaries(area))
        merged = rows.get(top, [])[left - 1 : left]
        for number in numbers[bisect(numbers, top) : bisect(numbers, bottom)] if merged else ():
            cells = rows[number]
            cells += [""] * (left - len(cells))
            cells[left - 1] = merged[0]
            filled.add((number, left - 1))
    return filled
