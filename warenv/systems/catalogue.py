"""Finding scenario and rules files, and the rule system that each is for."""

import importlib
from pathlib import Path

from warenv.core.errors import InputError
from warenv.core.files import Source, blame, locate, read_toml
from warenv.core.names import resolve
from warenv.core.system import Document, System

DEFAULT_SYSTEM = "war-scene"
MAX_BASES = 32

# Imported on first use, so that one system costs another nothing.
_SYSTEMS = {"war-scene": ("war_scene", "WarScene")}


def built_in_scenarios() -> dict[str, Path]:
    return _built_in("*", "scenarios")


def system_class(name: str) -> type[System]:
    package, class_name = _SYSTEMS[resolve("system", name, _SYSTEMS)]
    found: type[System] = getattr(importlib.import_module(f"warenv.systems.{package}.system"), class_name)
    return found


def load_system(scenario: Source, rules: Source | None = None, keep_log: bool = False) -> System:
    """Set up a scenario's system, with `rules` in place of those that the scenario names."""
    document = _read("scenario", scenario, built_in_scenarios(), Path())
    with blame(document.name):
        if "base" in document.table:
            raise InputError("this is a rules file, and a scenario is needed")
        system = system_class(document.table.pop("system", DEFAULT_SYSTEM))
    own_rules = document.table.pop("rules", system.default_rules)
    if rules is None:
        with blame(f"{document.name}: rules"):
            layers = _rule_layers(system, own_rules, document.path.parent)
    else:
        layers = _rule_layers(system, rules, Path())
    return system.load(document, layers, keep_log)


def check_file(source: Source) -> str:
    """Check a scenario or a rules file, and say which it is."""
    document = _read("scenario or rules", source, built_in_scenarios() | _built_in("*", "rules"), Path())
    if "base" not in document.table and document.table.keys() & {"map", "battalions", "rules"}:
        load_system(source)
        return "scenario"
    with blame(document.name):
        system = system_class(document.table.get("system", DEFAULT_SYSTEM))
    system.check_rules(_rule_layers(system, source, Path()))
    return "rules"


def _built_in(package: str, kind: str) -> dict[str, Path]:
    return {path.stem: path for path in sorted(Path(__file__).parent.glob(f"{package}/data/{kind}/*.toml"))}


def _read(what: str, source: Source, built_in: dict[str, Path], folder: Path) -> Document:
    path = locate(what, source, built_in, folder)
    return Document(path.stem if path in built_in.values() else str(path), path, read_toml(path))


def _rule_layers(system: type[System], source: Source, folder: Path) -> list[Document]:
    """A rules file and all that it is based on, the system's complete preset first."""
    presets = _built_in(_SYSTEMS[system.name][0], "rules")
    layers = [_read("rules", source, presets, folder)]
    while True:
        top = layers[0]
        with blame(top.name):
            if resolve("system", top.table.pop("system", system.name), _SYSTEMS) != system.name:
                raise InputError(f"these rules are not for {system.name}")
            if top.path == presets[system.default_rules]:
                return layers
            with blame("base"):
                base = _read("rules", top.table.pop("base", system.default_rules), presets, top.path.parent)
                if any(base.path.samefile(layer.path) for layer in layers):
                    raise InputError(f"{base.name} is its own base")
                if len(layers) > MAX_BASES:
                    raise InputError(f"the chain of bases is past the limit of {MAX_BASES} files")
        layers.insert(0, base)
