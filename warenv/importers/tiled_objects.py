"""The objects on a Tiled map, each with what it takes from its template."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from warenv.core.errors import InputError
from warenv.core.files import Table, blame
from warenv.core.names import one_line, shown
from warenv.importers.tiled_files import load, referred_to
from warenv.importers.tiled_format import ObjectEntry, Pair, TemplateFile
from warenv.importers.tiled_tilesets import Tile, Tilesets


class Shape(NamedTuple):
    name: str
    points: tuple[Pair, ...] = ()
    """The corners of a polygon or a polyline, in pixels from the object's position."""


@dataclass(frozen=True)
class MapObject:
    id: int = 0
    name: str = ""
    kind: str = ""
    properties: Table = field(default_factory=dict)
    position: Pair = (0, 0)
    size: Pair = (0, 0)
    rotation: float = 0
    """The angle in degrees, clockwise on the screen, about the object's position."""
    visible: bool = True
    shape: Shape = Shape("rectangle")  # noqa: RUF009
    tile: Tile | None = None

    def __str__(self) -> str:
        label = self.name or self.kind
        return f"object {self.id} {shown(label)}" if label else f"object {self.id}"


@dataclass
class ObjectReader:
    folder: Path
    tilesets: Tilesets
    _templates: dict[str, MapObject] = field(default_factory=dict)

    def read(self, table: Table) -> MapObject:
        with blame(f"object {one_line(str(table.get('id', 0)))}"):
            entry = ObjectEntry.read(table)
            base = self._template(entry.template) if entry.template else MapObject()
        return _overridden(base, entry, self.tilesets.tile(entry.gid) if entry.gid else None)

    def _template(self, source: str) -> MapObject:
        if source not in self._templates:
            with blame(f"template {shown(source)}"):
                self._templates[source] = self._read_template(referred_to(source, self.folder))
        return self._templates[source]

    def _read_template(self, path: Path) -> MapObject:
        if not path.is_file():
            raise InputError("the file is missing; put it back, or export the map from Tiled with templates detached")
        file = TemplateFile.read(load(path))
        entry, numbering = file.object, self.tilesets.read([file.tileset] if file.tileset else [], path.parent)
        if entry.template:
            raise InputError("a template cannot have a template of its own")
        if entry.gid and not any(first <= entry.gid for first in numbering):
            raise InputError(f"it has no tileset for its tile {entry.gid}")
        return _overridden(MapObject(), entry, self.tilesets.tile(entry.gid, numbering) if entry.gid else None)


def _overridden(base: MapObject, entry: ObjectEntry, tile: Tile | None) -> MapObject:
    """What the entry states replaces what `base` has. As in Tiled, empty text and a size of 0 state nothing."""
    return MapObject(
        id=entry.id,
        name=entry.name or base.name,
        kind=entry.kind or base.kind,
        properties=base.properties | entry.properties,
        position=(entry.x, entry.y),
        size=(entry.width or base.size[0], entry.height or base.size[1]),
        rotation=base.rotation if entry.rotation is None else entry.rotation,
        visible=base.visible if entry.visible is None else entry.visible,
        shape=_shape_of(entry) or base.shape,
        tile=tile or base.tile,
    )


def _shape_of(entry: ObjectEntry) -> Shape | None:
    for name, points in (("polygon", entry.polygon), ("polyline", entry.polyline)):
        if points is not None:
            return Shape(name, tuple((point.x, point.y) for point in points))
    flags = {"ellipse": entry.ellipse, "capsule": entry.capsule, "point": entry.point, "text": entry.text is not None}
    return next((Shape(name) for name, given in flags.items() if given), None)
