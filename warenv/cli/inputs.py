"""What commands make of their arguments, before the work begins."""

import secrets
from argparse import Namespace
from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path

from warenv.agents import General
from warenv.agents.lookup import general_for
from warenv.agents.saved import FILE_NAME
from warenv.core.errors import InputError
from warenv.core.files import Source, blame
from warenv.core.names import BuiltIn
from warenv.core.writing import make_writable
from warenv.game.battles import Battles
from warenv.game.catalogue import load_system, locate_file, rules_files, saved_system
from warenv.game.design import Design
from warenv.game.features import Features
from warenv.game.saved_battles import is_saved_battle, read_battle
from warenv.game.system import System
from warenv.game.variants import Variants


def general_in_character(general: General, arguments: Namespace) -> General:
    """The general with the difficulty and the temperament that the arguments give."""
    for trait in filter(None, (arguments.difficulty, arguments.temperament)):
        general = general.with_trait(trait)
    return general


def studied(arguments: Namespace) -> tuple[System, General]:
    """The system and the general of a command that needs all the parts for balancing."""
    system = load_system(arguments.scenario, arguments.rules)
    for part in (Design, Variants, Features):
        part.class_in(system)
    return system, general_for(system, arguments.general)


def given_or_fresh(seed: int | None) -> int:
    return secrets.randbelow(1_000_000) if seed is None else seed


def names_saved_battle(arguments: Namespace) -> bool:
    return is_saved_battle(locate_file(arguments.file, "scenario", "saved battle"))


def opened_position(arguments: Namespace) -> Battles:
    if not names_saved_battle(arguments):
        return Battles.one(load_system(arguments.file, arguments.rules, keep_log=True), arguments.seed)
    if arguments.rules:
        raise InputError(f"--rules: {arguments.file} is a saved battle, which has its own rules")
    saved = read_battle(arguments.file)
    return Battles.copy_of(system := saved_system(saved), saved.restore(system))


def missing_for_training() -> str | None:
    return next(
        (name for name in ("torch", "stable_baselines3", "tensorboard", "filelock") if not find_spec(name)), None
    )


def files_named(*sources: Source | None) -> list[Path]:
    """The paths that these arguments may stand for, with the general's file in each that is a run's folder."""
    typed = [source for source in sources if source and not isinstance(source, BuiltIn)]
    return [Path(source, inside) for source in typed for inside in ("", FILE_NAME)]


def files_read(arguments: Namespace, *others: Source | None) -> list[Path]:
    """The files that are read by a command that takes a scenario and rules."""
    return files_named(arguments.scenario, *others) + rules_files(arguments.scenario, arguments.rules)


def refuse_unused(arguments: Namespace, options: Iterable[str], reason: str) -> None:
    """Raise `InputError` if the user gave one of these options, which would have no effect."""
    if given := [option for option in options if option in arguments.given]:
        raise InputError(f"{given[0]} would have no effect: {reason}")


def check_free(out: Path, overwrite: bool, inputs: Iterable[Path] = ()) -> None:
    with blame(out):
        if out.is_dir():
            raise InputError("this is a folder; give the name of a file")
        if out.exists() and any(path.exists() and path.samefile(out) for path in inputs):
            raise InputError("the command reads this file; choose another name for what it writes")
    if out.exists() and not overwrite:
        raise InputError(f"{out} already exists; choose another name, or give --overwrite")


def make_folder(folder: Path) -> None:
    """Make a folder for output now, so that a fault shows before the long job and not after it."""
    with blame(folder):
        make_writable(folder)
