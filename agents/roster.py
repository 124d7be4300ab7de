"""Finding a general by name or path."""

import re
from collections.abc import Callable
from pathlib import Path

from warenv.agents.general import General
from warenv.agents.saved import read_general
from warenv.agents.scripted import RandomGeneral, Script
from warenv.agents.search import Search
from warenv.agents.shipped import Shipped
from warenv.core.files import Source, blame, locate
from warenv.core.names import fold

_BUILT_IN: dict[str, Callable[[str], General]] = {
    "random": lambda _: RandomGeneral(),
    **dict.fromkeys(("greedy", "tactician", "kiter", "turtle"), Script),
    "search": Search,
    **dict.fromkeys(("recruit", "veteran"), Shipped),
    "champion": lambda name: Search(name, Shipped("veteran")),
}
BUILT_IN_NAMES = tuple(_BUILT_IN)


def load_general(source: Source, folder: Path = Path()) -> General:
    """A built-in general by name, or a saved one by path. A name wins: write "./greedy" for a folder of that name.

    Traits may follow either, as in "veteran:cautious".
    """
    if isinstance(source, str) and (found := re.fullmatch(r"(.+):([\w -]+)", source)):
        with blame(source):
            whole_path = (folder / source).exists()
        if not whole_path:
            return load_general(found[1], folder).with_trait(found[2])
    if isinstance(source, str) and fold(source) in _BUILT_IN:
        return _BUILT_IN[fold(source)](fold(source))
    path = locate("general", source, dict.fromkeys(_BUILT_IN, Path()), folder)
    return read_general(path, f"./{path}" if fold(str(path)) in _BUILT_IN else None)
