"""The rule systems that are installed: warenv's own, and those of the entry point group `warenv.systems`.

A system is imported on first use, so that one costs another nothing. Its files are found without importing it.
"""

import functools
from collections.abc import Iterable
from importlib.metadata import EntryPoint, entry_points
from importlib.util import find_spec
from pathlib import Path
from traceback import extract_tb
from typing import TYPE_CHECKING, TypeVar, cast

from warenv.core.errors import InputError
from warenv.core.names import BuiltIn, fold, resolve

if TYPE_CHECKING:
    from warenv.game.system import System

GROUP = "warenv.systems"
DEFAULT_SYSTEM = "war-scene"

Item = TypeVar("Item")

_OWN = {
    "war-scene": "war_scene.system:WarScene",
    "demon-lord": "demon_lord.system:DemonLord",
    "army-clash": "army_clash.system:ArmyClash",
    "stamina": "stamina.system:Stamina",
    "hordes": "hordes.system:Hordes",
}


@functools.cache
def systems() -> dict[str, EntryPoint]:
    """The entry points by name, warenv's own first. A plug-in cannot take the name of one of those."""
    own = [EntryPoint(name, f"warenv.systems.{place}", GROUP) for name, place in _OWN.items()]
    plugins = sorted(entry_points(group=GROUP), key=lambda entry: entry.name)
    return first_of_each_name((entry.name, entry) for entry in (*own, *plugins))


def first_of_each_name(named: Iterable[tuple[str, Item]]) -> dict[str, Item]:
    """Of names that users cannot tell apart, keep the first, so that no plug-in hides what warenv brings."""
    firsts: dict[str, tuple[str, Item]] = {}
    for name, item in named:
        firsts.setdefault(fold(name), (name, item))
    return dict(firsts.values())


def is_plugin(system: str) -> bool:
    return system not in _OWN


def system_class(name: str) -> "type[System]":
    """Import an installed system."""
    entry = systems()[resolve("system", name, systems())]
    try:
        found = entry.load()
    except Exception as error:  # whatever another package's code raises
        frames = [one for one in extract_tb(error.__traceback__) if one.name == "<module>"]
        inside = [one for one in frames if Path(one.filename).is_relative_to(data_folder(entry.name).parent)]
        where = "".join(f" ({one.filename}, line {one.lineno})" for one in inside[-1:])
        cause = f"{type(error).__name__}: {error}{where}"
        raise InputError(f"the system {entry.name} cannot be loaded from {entry.value}: {cause}") from error
    if getattr(found, "name", None) != entry.name:
        raise InputError(f"{entry.value} should be a System whose name is that of its entry point, {entry.name!r}")
    return cast("type[System]", found)


@functools.cache
def data_folder(system: str) -> Path:
    """The folder `data`, in the package that holds the module of the system's entry point."""
    top, *rest = systems()[system].value.partition(":")[0].strip().split(".")
    spec = find_spec(top) if top.isidentifier() else None
    if spec is None:
        return Path(top, "missing").absolute()
    module = Path(next(iter(spec.submodule_search_locations or [spec.origin or ""])), *rest)
    return (module if module.is_dir() else module.parent) / "data"


def built_in(kind: str, system: str | None = None, suffix: str = ".toml") -> dict[str, Path]:
    """The "scenarios", "rules", "campaigns" or "generals" that come with one system or with any, by name."""
    folders = map(data_folder, [system] if system else systems())
    paths = (path for folder in folders for path in sorted(folder.glob(f"{kind}/*{suffix}")))
    return first_of_each_name((BuiltIn(path.stem), path) for path in paths)
