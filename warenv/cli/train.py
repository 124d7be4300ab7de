"""`warenv train`."""

import importlib.util
from argparse import Namespace
from pathlib import Path
from typing import Any

from warenv.agents import load_general
from warenv.agents.saved import FILE_NAME
from warenv.cli.terminal import make_folder, progress_bar, show
from warenv.core.errors import InputError
from warenv.core.system import System
from warenv.systems.catalogue import load_system


def run(arguments: Namespace) -> None:
    system = load_system(arguments.scenario, arguments.rules)
    about = train_with_progress(system, arguments.opponent or system.scripts, arguments.out, arguments)
    show(arguments.json, {"general": str(arguments.out), **about}, summary(about, arguments.out))


def summary(about: dict[str, Any], out: Path) -> str:
    return f"Trained on {about['samples']:,} orders in {about['battles']:,} battles. The general is in {out}"


def train_with_progress(system: System, names: Any, out: Path, arguments: Namespace) -> dict[str, Any]:
    opponents = [load_general(name) for name in names]
    for package in ("torch", "stable_baselines3", "tensorboard"):
        if importlib.util.find_spec(package) is None:
            raise InputError(f"training needs {package}; install warenv with its extra 'train'")
    make_folder(out)
    if (out / FILE_NAME).exists() and not arguments.overwrite:
        raise InputError(f"{out} already holds a general; choose another --out, or give --overwrite")
    from warenv.training.learner import train

    with progress_bar() as bar:
        task = bar.add_task("training", total=60 * arguments.minutes)

        def progress(seconds: float, scores: dict[str, float]) -> None:
            hardest = min(scores, key=scores.__getitem__, default=None)
            note = f", {scores[hardest]:.0%} against {hardest}" if hardest else ""
            bar.update(task, completed=seconds, description=f"training{note}")

        about = train(system, opponents, arguments.minutes, out, arguments.seed, arguments.threads, progress=progress)
        bar.update(task, completed=60 * arguments.minutes)
    return about
