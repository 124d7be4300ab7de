"""Finding a general by name or path."""

from pathlib import Path

from warenv.agents.general import General
from warenv.agents.saved import read_general
from warenv.agents.scripted import RandomGeneral, Script
from warenv.core.files import Source, locate
from warenv.core.names import fold

SCRIPTS = ("greedy", "tactician", "kiter", "turtle")


def load_general(source: Source) -> General:
    """A built-in general by name, or a saved one by path. A name wins: write "./greedy" for a folder of that name."""
    if isinstance(source, str) and fold(source) in SCRIPTS:
        return Script(fold(source))
    if isinstance(source, str) and fold(source) == RandomGeneral.name:
        return RandomGeneral()
    return read_general(locate("general", source, dict.fromkeys((RandomGeneral.name, *SCRIPTS), Path())))
