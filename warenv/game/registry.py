"""The rule systems that are installed: warenv's own, and those of the entry point group `warenv.systems`.

A system is imported on first use, so that one costs another nothing. Its files are found without importing it.
"""

import functools
from importlib.metadata import EntryPoint, entry_points
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, cast

from warenv.core.errors import InputError
from warenv.core.names import BuiltIn, resolve

if TYPE_CHECKING:
    from warenv.game.system import System

GROUP = "warenv.systems"
DEFAULT_SYSTEM = "war-scene"

_OWN = {
    "war-scene": "war_scene.system:WarScene",
    "demon-lord": "demon_lord.system:DemonLord",
    "army-clash": "army_clash.system:ArmyClash",
    "stamina": "stamina.system:Stamina",
    "hordes": "hordes.system:Hordes",
}


@functools.cache
def systems() -> dict[str, EntryPoint]:
    """By name, warenv's own first. A plug-in cannot take the name of one of those."""
    own = {name: EntryPoint(name, f"warenv.systems.{place}", GROUP) for name, place in _OWN.items()}
    return own | {entry.name: entry for entry in entry_points(group=GROUP) if entry.name not in own}


def system_class(name: str) -> "type[System]":
    entry = systems()[resolve("system", name, systems())]
    try:
        found = entry.load()
    except (ImportError, AttributeError) as error:
        raise InputError(f"the system {entry.name} cannot be loaded from {entry.value}: {error}") from None
    if getattr(found, "name", None) != entry.name:
        raise InputError(f"{entry.value} should be a System whose name is that of its entry point, {entry.name!r}")
    return cast("type[System]", found)


@functools.cache
def data_folder(system: str) -> Path:
    """`data`, in the package that holds the module of the system's entry point."""
    top, *rest = systems()[system].module.split(".")
    spec = find_spec(top)
    if spec is None:
        return Path(top, "missing")
    module = Path(next(iter(spec.submodule_search_locations or [spec.origin or ""])), *rest)
    return (module if module.is_dir() else module.parent) / "data"


def built_in(kind: str, system: str | None = None, suffix: str = ".toml") -> dict[str, Path]:
    """The "scenarios", "rules", "campaigns" or "generals" that come with one system or with any, by name."""
    found: dict[str, Path] = {}
    for name in [system] if system else systems():
        for path in sorted(data_folder(name).glob(f"{kind}/*{suffix}")):
            found.setdefault(BuiltIn(path.stem), path)
    return found
