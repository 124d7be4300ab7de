"""What of a user's scenario a study or a mirrored match does not play as it is written."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from warenv.core.errors import InputError
from warenv.game.system import System
from warenv.game.variants import Variants

_LEFT_TO_CHANCE = (None, "random")
_MOST_NAMED = 12


def replaced_in(system: System, variants: Iterable[System]) -> list[str]:
    """The keys of the scenario that any of its variants has changed, spelt like `battalions[0].units`."""
    written = system.documents()[0]
    changed = [variant.documents()[0] for variant in variants]
    places = (
        place
        for key, value in written.items()
        for other in changed
        for place in _changed(value, other[key], key, numbered=True)
    )
    return sorted(set(places))


def replaced_by_drawn_armies(system: System) -> list[str]:
    """The keys of the scenario that give way to drawn factions and armies."""
    # A side can have only one of two factions already, so two show every key.
    return replaced_in(system, islice(_with_each_faction(system), 2))


def drawn_armies_note(places: list[str]) -> str:
    return f"Factions and armies are drawn for this study, in place of the scenario's {_listed(places)}."


def mirror_note(places: list[str]) -> str:
    instead = f", in place of the scenario's {_listed(places)}" if places else ""
    return f"Mirrored: blue has a copy of red's forces{instead}."


def _listed(places: list[str]) -> str:
    more = len(places) - _MOST_NAMED
    return ", ".join(places[:_MOST_NAMED]) + f" and {more} more keys" * (more > 0)


def _with_each_faction(system: System) -> Iterator[System]:
    variants = Variants.of(system)
    for faction in variants.factions:
        with suppress(InputError):  # it may have no legal army of this size
            yield variants.with_factions(faction, faction, False)


def _changed(old: Any, new: Any, place: str, numbered: bool = False) -> Iterator[str]:
    """The places that differ. Only a top-level list has its tables numbered, so that a long army is named once."""
    if old == new or old in _LEFT_TO_CHANCE:
        return
    if isinstance(old, dict) and isinstance(new, dict):
        for key, value in old.items():
            yield from _changed(value, new.get(key), f"{place}.{key}")
    elif _is_tables(old) and _is_tables(new) and len(old) == len(new):
        for number, pair in enumerate(zip(old, new, strict=True)):
            yield from _changed(pair[0], pair[1], f"{place}[{number}]" if numbered else place)
    else:
        yield place


def _is_tables(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, dict) for item in value)
