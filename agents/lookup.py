"""Finding a general by name or path."""

import functools
import re
from collections.abc import Callable
from pathlib import Path

from warenv.agents.general import General
from warenv.agents.saved import holds_general, read_general
from warenv.agents.scripted import RandomGeneral, Script
from warenv.agents.search import Search
from warenv.agents.shipped import Shipped, shipped_files
from warenv.core.files import Source, blame, built_in_name, locate, refuse_if_ambiguous
from warenv.core.names import BUILT_IN_PREFIX, BuiltIn, fold
from warenv.game.features import Features, script_names
from warenv.game.registry import first_of_each_name, systems
from warenv.game.system import System

_WITH_TRAIT = re.compile(rf"(?!{BUILT_IN_PREFIX}[^:]*$)(.+):([\w -]+)", re.IGNORECASE)


@functools.cache
def built_in_generals(system: str | None = None) -> dict[str, Callable[[str], General]]:
    """A factory for each built-in general, by name, with the scripts and networks of one system or of all."""
    if system is None:
        return first_of_each_name(named for one in systems() for named in built_in_generals(one).items())
    return {
        "random": lambda _: RandomGeneral(),
        **dict.fromkeys(script_names(system), Script),
        "search": Search,
        **dict.fromkeys(map(fold, shipped_files(system)), Shipped),
        "champion": lambda name: Search(name, Shipped("veteran")),
    }


def usual_general(system: System) -> General:
    """The general that plays when none is named: `veteran`, or failing that the best script, or `random`."""
    if "veteran" in shipped_files(system.name):
        return Shipped("veteran")
    return Script(Features.of(system).baseline) if Features.is_in(system) else RandomGeneral()


def general_for(system: System, source: Source) -> General:
    """Load a general. A default that this system does not have gives way to its usual general."""
    own = built_in_generals(system.name) if Features.is_in(system) else ()
    if isinstance(source, BuiltIn) and source.partition(":")[0] not in own:
        return usual_general(system)
    return load_general(source)


def load_general(source: Source, folder: Path = Path()) -> General:
    """A built-in general by name, or a saved one by path. Traits may follow either, as in "veteran:cautious".

    Beside a run that has a built-in's name, write "./veteran" for the run and "builtin:veteran" for the built-in.
    """
    if isinstance(source, str) and (found := _WITH_TRAIT.fullmatch(source)):
        if _starts_built_in(source):
            refuse_if_ambiguous("general", source, folder, holds_general)
        with blame(source):
            whole_path = not _starts_built_in(source) and (folder / source).exists()
        if not whole_path:
            first = BuiltIn(found[1]) if isinstance(source, BuiltIn) else found[1]
            return load_general(first, folder).with_trait(found[2])
    if name := built_in_name("general", source, built_in_generals(), folder, holds_general):
        return built_in_generals()[name](name)
    path = locate("general", source, dict.fromkeys(built_in_generals(), Path()), folder)
    return read_general(path, f"./{path}" if _starts_built_in(str(path)) else None)


def general_named(name: str) -> General:
    """The general with this `name`, which warenv chose or stored. A saved general's is never that of a built-in."""
    return load_general(unambiguous(name))


def unambiguous(name: str) -> str:
    """A general's `name`, in a form that no file can make ambiguous."""
    return BuiltIn(name) if _starts_built_in(name) else name


def _starts_built_in(name: str) -> bool:
    return name.lower().startswith(BUILT_IN_PREFIX) or fold(name.partition(":")[0]) in built_in_generals()
