"""The user's tile-to-terrain table, which comes before anything that the map suggests."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, NamedTuple

from pydantic import Field, PlainValidator

from warenv.core.errors import InputError
from warenv.core.names import fold, shown
from warenv.core.schema import Name, Section, read_section
from warenv.importers.report import Omission
from warenv.importers.terrain_words import Ground
from warenv.importers.tiled_tilesets import Tile


class _Span(NamedTuple):
    tileset: str
    """The tileset's name, which is empty where the numbers are those in the map's own data."""
    first: int
    last: int

    def __str__(self) -> str:
        numbers = f"{self.first}-{self.last}" if self.last > self.first else str(self.first)
        return f"{self.tileset}:{numbers}" if self.tileset else numbers

    def holds(self, tile: Tile) -> bool:
        number = tile.entry.id if self.tileset else tile.gid
        named = self.tileset in ("", fold(tile.tileset.name))
        return named and number is not None and self.first <= number <= self.last


def _span(entry: object) -> _Span:
    found = re.fullmatch(r"(?:(.+):)? *(\d{1,9})(?: *- *(\d{1,9}))?", str(entry).strip())
    if not found:
        raise InputError(f'{shown(entry)} is not a tile; write it like "desert:4", "desert:4-7" or 5')
    return _Span(fold(found[1] or ""), *sorted((int(found[2]), int(found[3] or found[2]))))


class _Members(Section):
    tiles: list[Annotated[_Span, PlainValidator(_span)]] = Field(default_factory=list)
    classes: list[Name] = Field(default_factory=list)
    layers: list[Name] = Field(default_factory=list)


class _TableFile(Section):
    open: _Members = _Members()
    difficult: _Members = _Members()
    impassable: _Members = _Members()


@dataclass
class _Rule:
    key: str
    entry: _Span | str
    ground: Ground
    used: bool = False

    def __str__(self) -> str:
        return f"{self.ground.word}.{self.key} {shown(str(self.entry))}"


@dataclass
class TerrainTable:
    rules: list[_Rule] = field(default_factory=list)

    @classmethod
    def read(cls, path: Path) -> "TerrainTable":
        file = read_section(_TableFile, path)
        sections = [(ground, getattr(file, ground.word)) for ground in Ground]
        return cls([_Rule(key, one, ground) for ground, members in sections for key, some in members for one in some])

    def for_tile(self, tile: Tile) -> Ground | None:
        rules = [rule for rule in self.rules if isinstance(rule.entry, _Span) and rule.entry.holds(tile)]
        return _agreed(rules, f"tile {tile}")

    def for_name(self, key: str, name: str) -> Ground | None:
        """The terrain that the table gives a name, where `key` is "classes" or "layers"."""
        return _agreed([rule for rule in self.rules if (rule.key, rule.entry) == (key, fold(name))], shown(name))

    def unused(self) -> Iterator[Omission]:
        for rule in self.rules:
            if not rule.used:
                yield Omission(f"the terrain table's {rule}", "it decides nothing on this map")


def _agreed(rules: list[_Rule], subject: str) -> Ground | None:
    for rule in rules:
        rule.used = True
        if rule.ground != rules[0].ground:
            raise InputError(f"the terrain table gives {subject} two terrains: {rules[0]} and {rule}")
    return rules[0].ground if rules else None
