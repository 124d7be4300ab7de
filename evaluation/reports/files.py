"""A report's files. Users' names stay text in all of them."""

import csv
import dataclasses
import io
import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import jinja2

from warenv.render.export import VIEWER

Row = Sequence[str | float]

_HEADS = ("section", "name", "value", "low", "high", "note")


def _cell(value: str | float) -> str | float:
    """A spreadsheet would run text that begins like a formula."""
    return f"'{value}" if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")) else value


def report_files(stem: Path) -> list[Path]:
    return [Path(f"{stem}.{suffix}") for suffix in ("json", "csv", "html")]


def render_report(
    stem: Path, template: str, figures: dict[str, Any], rows: Iterable[Row], **shown: Any
) -> dict[Path, bytes]:
    """The content of `stem` with .json, .csv and .html added, which must be written together."""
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
    return dict(zip(report_files(stem), (text.encode(encoding, "replace") for text, encoding in texts), strict=True))
