"""CSV files and Excel workbooks as rows of text."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any, NamedTuple

import openpyxl
from openpyxl.utils.cell import range_boundaries

from warenv.core.errors import InputError
from warenv.core.limits import MAX_FILE_BYTES
from warenv.core.names import one_line
from warenv.importers.report import Omission, Report

DELIMITERS = ",;\t|"

_EXCELS_ROWS = 2**20


class Grid(NamedTuple):
    sheet: str
    """Empty for a CSV file."""
    rows: dict[int, list[str]]
    """Those that are not empty, by number from 1."""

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
        grid = Grid(results.title, dict(_rows(results, typed)))
        # In read-only mode openpyxl does not list merged cells.
        for area in re.findall(rb'mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"', archive.read(results._worksheet_path)):
            _fill_down(grid, area.decode())
        yield grid


def _rows(results: Any, typed: Any) -> Iterator[tuple[int, list[str]]]:
    for sheet in (results, typed):
        sheet.reset_dimensions()  # some programs declare the wrong size
    for number, (values, entries) in enumerate(zip(results.values, typed.values, strict=True), 1):
        if number > _EXCELS_ROWS:
            raise InputError(f"sheet {results.title!r} is past Excel's limit of {_EXCELS_ROWS:,} rows")
        if any(cells := list(map(_cell_text, values, entries))):
            yield number, cells


def _cell_text(value: object, entry: object) -> str:
    # "+20/60" typed into Excel is a division, whose formula still holds the range.
    if isinstance(entry, str) and (division := re.fullmatch(r"=\+?(\d+/\d+)", entry)):
        return division[1]
    # A formula that was never worked out must not pass for an empty cell.
    value = entry if value is None else value
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else one_line(str(value))


def _fill_down(grid: Grid, area: str) -> None:
    """A cell merged over several rows, such as a faction's, belongs to each of them."""
    left, top, _, bottom = (bound or 1 for bound in range_boundaries(area))
    merged = grid.rows.get(top, [])[left - 1 : left]
    for number in range(top + 1, min(bottom, top + len(grid.rows)) + 1):
        if merged and (cells := grid.rows.get(number)):
            cells += [""] * (left - len(cells))
            cells[left - 1] = merged[0]
