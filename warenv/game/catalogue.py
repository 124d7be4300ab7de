"""Finding scenario and rules files, and the rule system that each is for."""

import functools
import os
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

from warenv.core.errors import InputError
from warenv.core.files import Source, Table, blame, locate, read_start, read_toml, skim_toml
from warenv.core.names import BUILT_IN_PREFIX, BuiltIn, fold, nearest, resolve
from warenv.game.campaigns import CHAPTERS, Campaign, Campaigns
from warenv.game.conformance import check_declarations, check_random_play
from warenv.game.registry import (
    DEFAULT_SYSTEM,
    built_in,
    data_folder,
    first_of_each_name,
    is_plugin,
    system_class,
    systems,
)
from warenv.game.saved_battles import FORMAT, SavedBattle, is_saved_battle, read_battle
from warenv.game.system import Document, System

DEFAULT_RULES = BuiltIn("as-written")
"""The preset that every system has, with all of its rules."""

MAX_BASES = 32

_FOLDERS = {"scenario": "scenarios", "rules": "rules", "campaign": "campaigns"}


def built_in_scenarios(system: type[System] | None = None) -> dict[str, Path]:
    return built_in("scenarios", system.name if system else None)


def load_system(scenario: Source, rules: Source | None = None, keep_log: bool = False) -> System:
    """Set up a scenario's system, with `rules` in place of those that the scenario names."""
    return _load(_read_scenario(scenario), rules, keep_log)


def rules_files(scenario: Source, rules: Source | None = None) -> list[Path]:
    """The rules files that `load_system` reads, each based on the one before."""
    _, layers = _system_and_rules(_read_scenario(scenario), rules)
    return [layer.path for layer in layers]


def rules_reference(scenario: Source, rules: Source | None, folder: Path) -> str:
    """How a file in `folder` is to name those rules."""
    path = rules_files(scenario, rules)[-1]
    if _owner(path):
        return name_from(folder, path.stem, "rules")
    return path_from(folder, path)


def name_from(folder: Path, name: str, kind: str) -> str:
    """How a file in `folder` is to name a built-in of this kind."""
    return BUILT_IN_PREFIX * (kind_of(folder / name) == kind) + name


def path_from(folder: Path, path: Path) -> str:
    """How a file in `folder` is to name another, so that it is not taken for a built-in."""
    try:
        relative = Path(os.path.relpath(path.resolve(), folder.resolve()))
    except ValueError:  # on Windows, no relative path leads to another drive
        return path.resolve().as_posix()
    return to_type(relative).replace(os.sep, "/")


def to_type(source: Source) -> str:
    """What a user is to type for this scenario or these rules, here, so that it means nothing else."""
    text = os.fspath(source)
    if isinstance(source, BuiltIn):
        return BUILT_IN_PREFIX * (kind_of(Path(text)) is not None) + text
    looks_built_in = fold(text) in map(fold, built_in("*")) or text.lower().startswith(BUILT_IN_PREFIX)
    return f"./{text}" if looks_built_in and not isinstance(source, str) else text


def locate_file(source: Source, *kinds: str, folder: Path = Path()) -> Path:
    """The file that a name or path stands for, where a "scenario", "rules", "campaign" or "saved battle" is wanted."""
    folders = (_FOLDERS[kind] for kind in kinds if kind in _FOLDERS)
    named = {name: path for one in folders for name, path in _named(one).items()}
    return locate(" or ".join(kinds[:2]), source, named, folder, lambda path: kind_of(path) in kinds)


def kind_of(path: Path) -> str | None:
    """Whether a file is meant as a scenario, rules, a campaign or a saved battle, even if it has faults."""
    if (start := read_start(path)) and is_saved_battle(path):
        return "saved battle" if f'"{FORMAT}"'.encode() in start else None
    table = skim_toml(path)
    if CHAPTERS in table:
        return "campaign"
    system = system_class(DEFAULT_SYSTEM)
    with suppress(InputError):
        system = _checked_class(table.get("system", DEFAULT_SYSTEM))
    lead = _scenario_lead(system, table)
    return "scenario" if lead > 0 else "rules" if lead < 0 else None


def saved_system(saved: SavedBattle) -> System:
    """Set up the scenario and rules that a saved battle holds."""
    with blame(saved.path):
        kind = _checked_class((setup := saved.setup).system)
        # The preset supplies whatever rules have been added since the file was written.
        layers = _rule_layers(kind, _read_rules(kind, DEFAULT_RULES))
        scenario, rules = Document("scenario", saved.path, setup.scenario), Document("rules", saved.path, setup.rules)
        system = kind.load(scenario, [*layers, rules], True)
        system.scenario_name, system.rules_name = setup.scenario_name, setup.rules_name
    return system


def load_campaign(source: Source) -> Campaign[Any]:
    return _campaign(_document(locate_file(source, "campaign")))


def _campaign(document: Document) -> Campaign[Any]:
    """Open a campaign. One that names no system is for the first system that comes with a campaign of its own."""
    default = next((name for name in systems() if built_in("campaigns", name)), DEFAULT_SYSTEM)
    with blame(document.name):
        part: type[Campaigns] = Campaigns.class_in(_checked_class(document.table.get("system", default)))
    return part.load(document)


def check_file(source: Source) -> str:
    """Check a scenario, a rules file, a campaign or a saved battle, and say which it is."""
    if is_saved_battle(path := locate_file(source, "scenario", "rules", "campaign", "saved battle")):
        saved = read_battle(source)
        saved.restore(saved_system(saved))
        return "saved battle"
    document = _document(path)
    if CHAPTERS in document.table:
        _campaign(document)
        return "campaign"
    system = _system_of(document)
    if document.table.keys() <= {"system"} and not is_plugin(system.name):
        raise InputError(f"{document.name}: the file is empty; give a scenario's `map` and `battalions`, or a `base`")
    if _scenario_lead(system, document.table) > 0 or path in built_in_scenarios(system).values():
        loaded = _load(document, None, False)
        if is_plugin(system.name):
            with blame(document.name):
                check_random_play(loaded)
        return "scenario"
    system.check_rules(_rule_layers(system, document))
    return "rules"


def _read(what: str, source: Source, named: dict[str, Path], named_in: Path | None) -> Document:
    """`named_in` is the file that gives the name, which cannot mean itself by it."""

    def is_one(path: Path) -> bool:
        return kind_of(path) == what and not (named_in and path.samefile(named_in))

    path = locate(what, source, named, named_in.parent if named_in else Path(), is_one)
    if is_saved_battle(path):
        raise InputError(
            f"{path}: a {what} file is TOML, not JSON; "
            "a saved battle is for 'warenv advise', 'warenv resolve' and warenv.load_battle"
        )
    return _document(path)


def _owner(path: Path) -> str | None:
    """The system that a file comes with, if any."""
    return next((name for name in systems() if path.is_relative_to(data_folder(name))), None)


def _named(folder: str) -> dict[str, Path]:
    """The built-in files of a kind. A plug-in's name is always a scenario's, so that a missing one is reported."""
    plugins = [name for name in systems() if is_plugin(name) and folder == "scenarios"]
    standard = [(name, data_folder(name) / folder / f"{name}.toml") for name in plugins]
    return first_of_each_name([*built_in(folder).items(), *standard])


def _checked_class(name: str) -> type[System]:
    system = system_class(name)
    if is_plugin(system.name):
        with blame(f"the system {system.name}"):
            check_declarations(system)
            for file in (f"scenarios/{system.name}.toml", f"rules/{DEFAULT_RULES}.toml"):
                if not (path := data_folder(system.name) / file).is_file():
                    raise InputError(f"{path} is missing; is it in the package data of its pyproject.toml?")
    return system


def _document(path: Path) -> Document:
    if not (owner := _owner(path)):
        return Document(str(path), path, read_toml(path))
    if is_plugin(owner):
        _checked_class(owner)
    return Document(path.stem, path, {"system": owner} | read_toml(path))


def _read_scenario(source: Source, named_in: Path | None = None) -> Document:
    return _read("scenario", source, _named("scenarios"), named_in)


def presets_of(system: type[System]) -> dict[str, Path]:
    return built_in("rules", system.name)


def _read_rules(system: type[System], source: Source, named_in: Path | None = None) -> Document:
    return _read("rules", source, presets_of(system), named_in)


def _system_of(document: Document) -> type[System]:
    with blame(document.name):
        return _checked_class(document.table.get("system", DEFAULT_SYSTEM))


@functools.cache
def _votes(system: type[System]) -> dict[str, int]:
    rules_keys, scenario_keys = system.rules_schema.valid_keys(), system.scenario_schema.valid_keys()
    return {key: (key in scenario_keys) - (key in rules_keys) for key in (*rules_keys, *scenario_keys)}


def _scenario_lead(system: type[System], table: Table) -> int:
    """How many more of a file's top-level keys, misspelt or not, are a scenario's than a rules file's."""
    votes = _votes(system)
    return sum(votes.get(nearest(key, votes, 0.75) or "", 0) for key in islice(table, 100))


def _load(document: Document, rules: Source | None, keep_log: bool) -> System:
    system, layers = _system_and_rules(document, rules)
    return system.load(document, layers, keep_log)


def _system_and_rules(document: Document, rules: Source | None) -> tuple[type[System], list[Document]]:
    system = _system_of(document)
    if _scenario_lead(system, document.table) < 0:
        raise InputError(f"{document.name}: this is a rules file, and a scenario is needed")
    document.table.pop("system", None)
    if isinstance(other := document.table.get("map"), str):
        with blame(f"{document.name}: map"):
            table = _read_scenario(other, document.path).table.get("map")
            if not isinstance(table, dict):
                raise InputError(f"{other} has no [map] of its own")
        document.table["map"] = table
    own_rules = document.table.pop("rules", DEFAULT_RULES)
    if rules is None:
        with blame(f"{document.name}: rules"):
            layers = _rule_layers(system, _read_rules(system, own_rules, document.path))
    else:
        layers = _rule_layers(system, _read_rules(system, rules))
    return system, layers


def _rule_layers(system: type[System], document: Document) -> list[Document]:
    """A rules file and all that it is based on, the system's complete preset first."""
    layers = [document]
    while True:
        top = layers[0]
        with blame(top.name):
            if resolve("system", top.table.pop("system", system.name), systems()) != system.name:
                raise InputError(f"these rules are not for {system.name}")
            if top.path == presets_of(system)[DEFAULT_RULES]:
                return layers
            if _scenario_lead(system, top.table) > 0:
                raise InputError("this is a scenario, and a rules file is needed")
            with blame("base"):
                base = _read_rules(system, top.table.pop("base", DEFAULT_RULES), top.path)
                if any(base.path.samefile(layer.path) for layer in layers):
                    raise InputError(f"{base.name} is its own base")
                if len(layers) > MAX_BASES:
                    raise InputError(f"the chain of bases is past the limit of {MAX_BASES} files")
        layers.insert(0, base)
