"""What commands show. Results go to stdout and progress to stderr. Users' names are never read as markup."""

import json
import math
import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from rich import box
from rich.console import Console, RenderableType
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn
from rich.table import Column, Table

from warenv.evaluation.intervals import Estimate
from warenv.evaluation.match import Match, Outcomes
from warenv.evaluation.runner import MatchRunner, match_runner

_SECONDS_A_LINE = 15
_FILE_WIDTH = 1000
"""Tables are folded only to fit a terminal."""


def show(as_json: bool, figures: dict[str, Any], *parts: RenderableType) -> None:
    if as_json:
        print(json.dumps(figures, indent=2))
        return
    console = Console(markup=False, emoji=False, highlight=False, width=None if sys.stdout.isatty() else _FILE_WIDTH)
    for part in parts:
        console.print(part, soft_wrap=isinstance(part, str))


@contextmanager
def shown_after_writing(
    as_json: bool, figures: dict[str, Any], *parts: RenderableType
) -> Iterator[list[RenderableType]]:
    """Show the result when the block ends, even if it fails to write its files. It may add lines to the list.

    The files come first, so that they are not lost to a closed pipe either.
    """
    lines = list(parts)
    try:
        yield lines
    finally:
        show(as_json, figures, *lines)


def tell_kept(earlier: Path, new: Path) -> None:
    """Say on stderr, where it is seen with --json too, that a result did not go to its usual place."""
    if new != earlier:
        print(f"warenv: {earlier} is kept, since this result is less complete; see {new}", file=sys.stderr)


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


@contextmanager
def runner_with_progress(
    arguments: Namespace, battles: int | None, minutes: float | None = None
) -> Iterator[MatchRunner]:
    """A runner whose bar fills with the battles or the minutes, whichever are further on. A log gets a few lines."""
    with progress_bar() as bar, match_runner(arguments.threads, cluster=arguments.cluster, minutes=minutes) as runner:
        task, logged = bar.add_task("starting", total=1), 0.0

        def progress() -> None:
            nonlocal logged
            done = max(runner.played / (battles or math.inf), runner.seconds_spent / 60 / (minutes or math.inf))
            bar.update(task, completed=done, description=f"{runner.played:,} battles")
            if not bar.console.is_terminal and runner.seconds_spent > logged + _SECONDS_A_LINE:
                logged = runner.seconds_spent
                print(f"{min(done, 1):.0%}: {runner.played:,} battles", file=sys.stderr, flush=True)

        runner.progress = progress
        yield runner
        bar.update(task, completed=1)


def play_with_progress(matches: Sequence[Match], arguments: Namespace) -> list[Outcomes]:
    with runner_with_progress(arguments, sum(match.battles for match in matches)) as runner:
        return runner.play(matches)
