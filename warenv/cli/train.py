"""`warenv train`."""

import sys
from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from warenv.cli.inputs import make_folder, missing_for_training, refuse_unused
from warenv.cli.terminal import progress_bar, show
from warenv.core.errors import InputError
from warenv.game.catalogue import load_system
from warenv.game.features import Features
from warenv.game.system import System

if TYPE_CHECKING:
    from warenv.training.league import League

_MINUTES = 2


def run(arguments: Namespace) -> None:
    about = train_with_progress(load_system(arguments.scenario, arguments.rules), arguments.out, arguments)
    show(arguments.json, {"general": str(arguments.out), **about}, summary(about, arguments.out))


def summary(about: dict[str, Any], out: Path) -> str:
    return f"Trained on {about['samples']:,} orders in {about['battles']:,} battles. The general is in {out}"


def train_with_progress(system: System, out: Path, arguments: Namespace) -> dict[str, Any]:
    Features.of(system)
    if package := missing_for_training():
        raise InputError(f"training needs {package}; install warenv with its extra 'train'")
    from warenv.training.lock import locked

    league_for = _resumed if arguments.resume else _new
    if not out.is_dir():
        league_for(system, out, arguments)  # bad arguments leave no folder behind
    make_folder(out)
    # Locked before the checkpoint is read, or this run could go on from one that another is about to replace.
    with locked(out):
        return _train(league_for(system, out, arguments), out, arguments)


def _train(league: "League", out: Path, arguments: Namespace) -> dict[str, Any]:
    from warenv.training.learner import train

    with progress_bar() as bar:
        task = bar.add_task("training", total=league.progress.planned, completed=int(league.progress.spent))

        def after_round(league: "League") -> None:
            given = [opponent for opponent in league.pool if opponent.played and not opponent.bred]
            hardest = min(given, key=lambda opponent: opponent.score, default=None)
            note = f", {hardest.score:.0%} against {hardest.name}" if hardest else ""
            bar.update(task, completed=league.progress.spent, description=f"training{note}")
            if not bar.console.is_terminal:
                print(f"{league.progress.spent:.0f} s of training{note}", file=sys.stderr, flush=True)

        return train(league, out, arguments.threads, arguments.device, arguments.cluster, after_round)


def _new(system: System, out: Path, arguments: Namespace) -> "League":
    from warenv.agents import saved
    from warenv.training import checkpoint
    from warenv.training.learner import new_league
    from warenv.training.settings import read_settings

    if not arguments.overwrite and any((out / part.FILE_NAME).is_file() for part in (saved, checkpoint)):
        resume = "--resume to go on with it, or " * (arguments.command == "train")
        raise InputError(f"{out} already holds a run; choose another --out, or give {resume}--overwrite")
    settings = read_settings(arguments.settings)
    if arguments.opponent:
        settings = settings.model_copy(update={"opponents": arguments.opponent})
    return new_league(system, arguments.minutes or _MINUTES, settings, arguments.seed, arguments.start)


def _resumed(system: System, out: Path, arguments: Namespace) -> "League":
    from warenv.training.checkpoint import load_league

    others = {"--overwrite": arguments.overwrite, "--opponent": arguments.opponent}
    for flag, given in (others | {"--settings": arguments.settings, "--from": arguments.start}).items():
        if given:
            raise InputError(f"{flag} cannot be given with --resume, which keeps the run's own opponents and settings")
    league = load_league(system, out)
    if arguments.seed != league.progress.seed:
        refuse_unused(arguments, ["--seed"], f"--resume goes on with the run's own seed, {league.progress.seed}")
    if arguments.minutes:
        league.progress.planned = league.progress.spent + 60 * arguments.minutes
    return league
