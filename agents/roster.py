"""Finding a general by name or path."""

import re
from collections.abc import Callable
from pathlib import Path

from warenv.agents.general import General
from warenv.agents.saved import holds_general, read_general
from warenv.agents.scripted import RandomGeneral, Script
from warenv.agents.search import Search
from warenv.agents.shipped import Shipped
from warenv.core.files import Source, blame, built_in_name, locate, refuse_if_ambiguous
from warenv.core.names import BUILT_IN_PREFIX, BuiltIn, fold

_BUILT_IN: dict[str, Callable[[str], General]] = {
    "random": lambda _: RandomGeneral(),
    **dict.fromkeys(("greedy", "tactician", "kiter", "turtle"), Script),
    "search": Search,
    **dict.fromkeys(("recruit", "veteran"), Shipped),
    "champion": lambda name: Search(name, Shipped("veteran")),
}
BUILT_IN_NAMES: tuple[str, ...] = tuple(map(BuiltIn, _BUILT_IN))

_WITH_TRAIT = re.compile(rf"(?!{BUILT_IN_PREFIX}[^:]*$)(.+):([\w -]+)", re.IGNORECASE)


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
    if name := built_in_name("general", source, _BUILT_IN, folder, holds_general):
        return _BUILT_IN[name](name)
    path = locate("general", source, dict.fromkeys(_BUILT_IN, Path()), folder)
    return read_general(path, f"./{path}" if _starts_built_in(str(path)) else None)


def general_named(name: str) -> General:
    """The general with this `name`, which warenv chose or stored. A saved general's is never that of a built-in."""
    return load_general(settled(name))


def settled(name: str) -> str:
    """A general's `name`, in a form that no file can make ambiguous."""
    return BuiltIn(name) if _starts_built_in(name) else name


def _starts_built_in(name: str) -> bool:
    return name.lower().startswith(BUILT_IN_PREFIX) or fold(name.partition(":")[0]) in _BUILT_IN
