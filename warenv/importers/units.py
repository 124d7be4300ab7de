"""A file of units or monsters, of whichever kind."""

import re
from collections.abc import Sequence
from pathlib import Path

from warenv.core.errors import InputError
from warenv.core.files import blame, parse_json, read_bytes
from warenv.core.names import fold, resolve
from warenv.importers.grids import read_workbook
from warenv.importers.monsters import Creature, read_monsters
from warenv.importers.report import Report
from warenv.importers.rows import SheetUnit
from warenv.importers.sheet import csv_grid, read_sheets
from warenv.importers.text import decode, decode_as

SourceUnit = SheetUnit | Creature

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def read_units(path: Path, report: Report, encoding: str | None = None) -> Sequence[SourceUnit]:
    """The units of a sheet or of 5e monsters. `encoding` is that of a text file; a workbook states its own."""
    content = read_bytes(path)
    with blame(path):
        if content.startswith(_ZIP):
            return read_sheets(read_workbook(content, report), report)
        if content.startswith(_OLD_EXCEL):
            raise InputError("this is an old .xls workbook, or has a password; save it as plain .xlsx or CSV")
        text, suffix = decode_as(content, encoding) if encoding else decode(content, report), path.suffix.lower()
        if re.search(r"\0[^\0]\0[^\0]\0", text):
            raise InputError("this is not text, or is UTF-16 with no byte-order mark; if so, pass --encoding utf-16-le")
        if suffix == ".json" or (suffix not in (".csv", ".tsv") and text.lstrip().startswith(("[", "{"))):
            return read_monsters(parse_json(text), report)
        return read_sheets([csv_grid(text)], report)


def only(names: list[str], sources: Sequence[SourceUnit], report: Report) -> list[SourceUnit]:
    """The units that the user asked for. The others were not wanted, so they do not count as skipped."""
    known = [source.name for source in sources] + [omission.name for omission in report.skipped]
    wanted = {fold(resolve("unit", name, known)) for name in names}
    report.skipped = [omission for omission in report.skipped if fold(omission.name) in wanted]
    return [source for source in sources if fold(source.name) in wanted]
