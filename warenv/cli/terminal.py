"""What commands show. Results go to stdout and progress to stderr. Users' names are never read as markup."""

import json
import tempfile
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from rich import box
from rich.console import Console, RenderableType
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn
from rich.table import Column, Table

from warenv.core.files import blame
from warenv.evaluation.intervals import Estimate
from warenv.evaluation.match import Match, Outcomes, play_matches


def show(as_json: bool, figures: dict[str, Any], *parts: RenderableType) -> None:
    if as_json:
        print(json.dumps(figures, indent=2))
        return
    console = Console(markup=False, emoji=False, highlight=False)
    for part in parts:
        console.print(part, soft_wrap=isinstance(part, str))


def table(heads: list[str], rows: list[list[str]]) -> Table:
    made = Table(
        *(Column(head, justify="right", overflow="fold") for head in heads), box=box.SIMPLE_HEAD, collapse_padding=True
    )
    for row in rows:
        made.add_row(*row)
    return made


def score_cell(estimate: Estimate) -> str:
    return f"{100 * estimate.score:.0f} ±{50 * (estimate.high - estimate.low):.1f}"


def progress_bar() -> Progress:
    columns = (TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn(), TimeRemainingColumn())
    return Progress(*columns, console=Console(stderr=True), redirect_stdout=False)


def play_with_progress(matches: Sequence[Match], arguments: Namespace) -> list[Outcomes]:
    total = sum(match.battles for match in matches)
    with progress_bar() as bar:
        task = bar.add_task(f"{total:,} battles", total=total)
        return play_matches(matches, arguments.threads, lambda played: bar.advance(task, played), arguments.cluster)


def make_folder(folder: Path) -> None:
    """Fail now, and not after the long job whose result was to go there."""
    with blame(folder):
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
