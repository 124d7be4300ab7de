"""A balance report as files: JSON, and one HTML page that needs nothing else."""

import dataclasses
import json
from pathlib import Path

import jinja2

from warenv.core.files import write_atomically
from warenv.evaluation.balance import Balance

PAGE, FIGURES = "balance.html", "balance.json"


def write_report(balance: Balance, folder: Path) -> None:
    pages = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=jinja2.StrictUndefined
    )
    pages.filters["percent"] = "{:.1%}".format
    write_atomically(folder / FIGURES, json.dumps(dataclasses.asdict(balance), indent=2).encode())
    page = pages.get_template("balance.html.jinja").render(balance=balance)
    write_atomically(folder / PAGE, page.encode(errors="replace"))
