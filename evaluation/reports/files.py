"""Writing a report's files. Users' names stay text in all of them."""

import csv
import dataclasses
import io
import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import jinja2

from warenv.core.writing import write_atomically
from warenv.render.shows import VIEWER

Row = Sequence[str | float]

_HEADS = ("section", "name", "value", "low", "high", "note")


def _cell(value: str | float) -> str | float:
    """A spreadsheet would run text that begins like a formula."""
    return f"'{value}" if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")) else value


def report_files(stem: Path) -> list[Path]:
    return [Path(f"{stem}.{suffix}") for suffix in ("json", "csv", "html")]


def write_report(stem: Path, template: str, figures: dict[str, Any], rows: Iterable[Row], **shown: Any) -> Path:
    """Writes `stem` with .json, .csv and .html added, and returns the last."""
    sheet = io.StringIO()
    csv.writer(sheet).writerows([_HEADS, *([*map(_cell, row), *[""] * (len(_HEADS) - len(row))] for row in rows)])
    folders = Path(__file__).parent, VIEWER
    pages = jinja2.Environment(
        loader=jinja2.FileSystemLoader(folders), autoescape=True, undefined=jinja2.StrictUndefined
    )
    pages.filters |= {
        "percent": "{:.1%}".format,
        "points": lambda share: f"{100 * share:+.1f}",
        "plain": dataclasses.asdict,
    }
    page = pages.get_template(f"{template}.html.jinja").render(**shown)
    texts = (json.dumps(figures, indent=2), "utf-8"), (sheet.getvalue(), "utf-8-sig"), (page, "utf-8")
    for path, (text, encoding) in zip(report_files(stem), texts, strict=True):
        write_atomically(path, text.encode(encoding, "replace"))
    return path
