"""What commands show. Results go to stdout and progress to stderr. Users' names are never read as markup."""

import json
import math
import secrets
import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from rich import box
from rich.console import Console, RenderableType
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn
from rich.table import Column, Table

from warenv.agents import General, load_general
from warenv.core.battles import Battles
from warenv.core.errors import InputError
from warenv.core.files import blame, locate, make_writable
from warenv.core.saved_battles import is_saved_battle, read_battle
from warenv.evaluation.intervals import Estimate
from warenv.evaluation.match import Match, Outcomes
from warenv.evaluation.referee import Referee, refereeing
from warenv.systems.catalogue import built_in_scenarios, load_system, saved_system

_SECONDS_A_LINE = 15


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


@contextmanager
def referee_with_progress(arguments: Namespace, battles: int | None, minutes: float | None = None) -> Iterator[Referee]:
    """The bar fills with the battles or with the minutes, whichever are further on. A log gets a line now and then."""
    with progress_bar() as bar, refereeing(arguments.threads, cluster=arguments.cluster, minutes=minutes) as referee:
        task, logged = bar.add_task("starting", total=1), 0.0

        def progress(_: int) -> None:
            nonlocal logged
            done = max(referee.played / (battles or math.inf), referee.seconds_spent / 60 / (minutes or math.inf))
            bar.update(task, completed=done, description=f"{referee.played:,} battles")
            if not bar.console.is_terminal and referee.seconds_spent > logged + _SECONDS_A_LINE:
                logged = referee.seconds_spent
                print(f"{min(done, 1):.0%}: {referee.played:,} battles", file=sys.stderr, flush=True)

        referee.progress = progress
        yield referee
        bar.update(task, completed=1)


def play_with_progress(matches: Sequence[Match], arguments: Namespace) -> list[Outcomes]:
    with referee_with_progress(arguments, sum(match.battles for match in matches)) as referee:
        return referee.play(matches)


def general_in_character(arguments: Namespace) -> General:
    general = load_general(arguments.general)
    for trait in filter(None, (arguments.difficulty, arguments.temperament)):
        general = general.with_trait(trait)
    return general


def given_or_fresh(seed: int | None) -> int:
    return secrets.randbelow(1_000_000) if seed is None else seed


def opened_position(arguments: Namespace) -> Battles:
    if not is_saved_battle(path := locate("scenario or saved battle", arguments.file, built_in_scenarios())):
        battles = Battles(load_system(arguments.file, arguments.rules, keep_log=True), 1)
        battles.start(battles.rows, arguments.seed, 0)
        return battles
    if arguments.rules:
        raise InputError(f"--rules: {path} is a saved battle, which has its own rules")
    saved = read_battle(path)
    battles = Battles(saved_system(saved), 1)
    battles.memory[:] = saved.restore(battles.system)
    return battles


def missing_for_training() -> str | None:
    return next((name for name in ("torch", "stable_baselines3", "tensorboard") if not find_spec(name)), None)


def check_free(out: Path, overwrite: bool) -> None:
    if out.is_dir():
        raise InputError(f"{out}: this is a folder; give the name of a file")
    if out.exists() and not overwrite:
        raise InputError(f"{out} already exists; choose another name, or give --overwrite")


def make_folder(folder: Path) -> None:
    """Fail now, and not after the long job whose result was to go there."""
    with blame(folder):
        make_writable(folder)
