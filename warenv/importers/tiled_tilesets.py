"""The tiles that the numbers in a Tiled map or template stand for."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from warenv.core.files import Table, blame
from warenv.core.names import shown
from warenv.importers.report import Omission, Report
from warenv.importers.tiled_files import load, referred_to
from warenv.importers.tiled_format import Pair, TileEntry, TilesetFile, TilesetReference


@dataclass(frozen=True)
class Tile:
    tileset: TilesetFile
    entry: TileEntry
    gid: int | None
    """The tile's number in the map's data, or None if only a template uses its tileset."""

    def __str__(self) -> str:
        return f"{self.tileset.name}:{self.entry.id}" if self.tileset.name else str(self.gid or self.entry.id)

    @property
    def names(self) -> tuple[str, str]:
        """The tile's class, and the name of its own image."""
        return self.entry.kind, referred_to(self.entry.image, Path()).stem

    def size(self, default: Pair) -> Pair:
        """The size of the tile's picture in pixels, or `default` if the tileset does not say."""
        entry, tileset = self.entry, self.tileset
        width = entry.width or entry.imagewidth or tileset.tilewidth or default[0]
        return width, entry.height or entry.imageheight or tileset.tileheight or default[1]


@dataclass
class Tilesets:
    """A map's tilesets and those of its templates. Each file is read once."""

    report: Report
    of_map: dict[int, TilesetFile] = field(default_factory=dict)
    """The map's own tilesets, by the number of their first tile."""
    _files: dict[str, TilesetFile] = field(default_factory=dict)

    def read(self, entries: list[Table], folder: Path) -> dict[int, TilesetFile]:
        """The tilesets that a map or a template lists, by the number of their first tile."""
        tilesets = {}
        for entry in entries:
            with blame(f"tileset {shown(entry.get('source') or entry.get('name', ''))}"):
                reference = TilesetReference.read(entry)
                source = reference.source
                tileset = self._external(source, folder) if source else TilesetFile.read(entry)
            tilesets[reference.firstgid] = tileset
        return tilesets

    def tile(self, gid: int, numbering: dict[int, TilesetFile] | None = None) -> Tile:
        """The tile that has this number in the map, or in a template's own `numbering`."""
        tilesets = numbering or self.of_map
        first = max((first for first in tilesets if first <= gid), default=None)
        if first is None:
            return Tile(TilesetFile(), TileEntry(id=gid), gid)
        tileset, index = tilesets[first], gid - first
        in_map = next((start + index for start, other in self.of_map.items() if other is tileset), None)
        return Tile(tileset, tileset.entries.get(index) or TileEntry(id=index), in_map if numbering else gid)

    def _external(self, source: str, folder: Path) -> TilesetFile:
        path = referred_to(source, folder)
        key = os.path.normpath(path)
        if key not in self._files:
            if not (exists := path.is_file()):
                why = "the file is missing, so its tiles have no classes or properties"
                self.report.skipped.append(Omission(f"tileset {shown(source)}", why))
            self._files[key] = TilesetFile.read(load(path) if exists else {"name": path.stem})
        return self._files[key]
