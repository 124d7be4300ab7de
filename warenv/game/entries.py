"""The entries of a rules file's tables, such as its units and factions, which compiled code knows by number."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

from warenv.core.errors import InputError
from warenv.core.names import name_of, title_of, unknown

RANDOM_FACTION = "random"


def check_factions(factions: Collection[str], named: Iterable[tuple[str, str]]) -> None:
    """Refuse a reserved or an unknown faction. `named` has each place in the file that names one, with the name."""
    if RANDOM_FACTION in factions:
        raise InputError(f"factions.{RANDOM_FACTION}: scenarios use this name for a drawn faction; choose another")
    for place, name in named:
        if name and name not in factions:
            raise InputError(f"{place}: {unknown('faction', name, factions)}")


def name_at(entries: Mapping[str, Any], number: int, as_title: bool = True) -> str:
    """The name of the entry with this number, which by default is made from its id."""
    key, table = list(entries.items())[number]
    return (title_of if as_title else name_of)(key, table.name)
