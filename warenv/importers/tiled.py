"""A Tiled map as flat layers of tiles and objects."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

import numpy as np
from numpy.typing import NDArray
from pytiled_parser import Layer, LayerGroup, TileLayer, Tileset
from pytiled_parser.parsers.json import layer as json_layer
from pytiled_parser.parsers.json import tileset as json_tileset
from pytiled_parser.parsers.tmx import layer as tmx_layer
from pytiled_parser.parsers.tmx import tileset as tmx_tileset

from warenv.core.errors import InputError
from warenv.core.files import blame
from warenv.core.limits import MAX_MAP_SIDE
from warenv.core.names import one_line, shown
from warenv.importers import tiled_files
from warenv.importers.report import Omission, Report
from warenv.importers.tiled_files import Node

GID_MASK = 0x0FFFFFFF
"""The top four bits of a tile's number say how it is flipped."""

_ENCODING = "utf-8-sig"  # of templates, which the parser opens itself
_REFUSED = {
    "hexagonal": "this is a hexagonal (hex) map",
    "staggered": "this is a staggered isometric map, whose rows are offset",
}


class Box(NamedTuple):
    left: int
    top: int
    width: int
    height: int


@dataclass(frozen=True)
class Tile:
    gid: int
    tileset: str
    id: int
    kind: str = ""
    """Its class, which Tiled also calls its type."""
    image: str = ""
    properties: dict[str, Any] = field(default_factory=dict)

    def __str__(self) -> str:
        return f"{self.tileset}:{self.id}" if self.tileset else str(self.gid)


class Placed(NamedTuple):
    """A layer, with the groups that hold it, innermost first."""

    layer: Layer
    groups: tuple[Layer, ...]

    @property
    def lineage(self) -> tuple[Layer, ...]:
        return self.layer, *self.groups

    @property
    def name(self) -> str:
        return f"layer {shown(self.layer.name)}"

    @property
    def visible(self) -> bool:
        return all(layer.visible for layer in self.lineage)

    @property
    def offset(self) -> tuple[float, float]:
        return sum(layer.offset.x for layer in self.lineage), sum(layer.offset.y for layer in self.lineage)


@dataclass(frozen=True)
class TiledMap:
    box: Box
    tile_size: tuple[int, int]
    isometric: bool
    layers: list[Placed]
    """From the bottom up."""
    tilesets: dict[int, Tileset]

    def tile(self, gid: int) -> Tile:
        first = max((first for first in self.tilesets if first <= gid), default=None)
        if first is None:
            return Tile(gid, "", gid)
        tileset = self.tilesets[first]
        name, tile = one_line(tileset.name), (tileset.tiles or {}).get(gid - first)
        if tile is None:
            return Tile(gid, name, gid - first)
        image = tile.image.stem if tile.image else ""
        return Tile(gid, name, tile.id, one_line(tile.class_ or ""), image, tile.properties or {})

    def gids(self, layer: TileLayer) -> NDArray[np.int64]:
        """The layer's tile on each square, or 0."""
        grid = np.zeros((self.box.height, self.box.width), np.int64)
        for xs, ys, gids in _tiles_in(layer):
            xs, ys = xs - self.box.left, ys - self.box.top
            if xs.max() >= self.box.width or ys.max() >= self.box.height:
                raise InputError(f"layer {shown(layer.name)} has tiles outside the map")
            grid[ys, xs] = gids
        return grid


def read_tiled(root: Node, folder: Path, report: Report) -> TiledMap:
    _check_kind(root)
    infinite = root.get("infinite") in (True, "1")
    size = Box(0, 0, int(_needed(root, "width")), int(_needed(root, "height")))
    if not infinite:
        _check_size(size)
    tiled_files.prepare_layers(root, folder)
    layers = list(_flatten([_parse_layer(layer, folder) for layer in tiled_files.layers_of(root)], ()))
    box = (infinite and _painted_part(layers)) or size
    _check_size(box)
    tile_size = int(_needed(root, "tilewidth")), int(_needed(root, "tileheight"))
    tilesets = [_parse_tileset(tileset, folder, report) for tileset in tiled_files.tilesets_of(root)]
    isometric = root.get("orientation") == "isometric"
    return TiledMap(box, tile_size, isometric, layers, {tileset.firstgid: tileset for tileset in tilesets})


def _needed(node: Node, key: str) -> Any:
    if node.get(key) is None:
        raise InputError(f"`{key}` is missing")
    return node.get(key)


def _check_kind(root: Node) -> None:
    kind = root.tag if isinstance(root, Element) else root.get("type", "map" if "layers" in root else "")
    if kind != "map":
        raise InputError("this is a tileset; give the map that uses it" if kind == "tileset" else "not a Tiled map")
    orientation = root.get("orientation", "orthogonal")
    if orientation not in ("orthogonal", "isometric"):
        what = _REFUSED.get(orientation, f"the orientation is {shown(orientation)}")
        raise InputError(f"orientation: {what}; battles are fought on squares, so use an orthogonal or isometric map")


def _check_size(box: Box) -> None:
    if not (1 <= box.width <= MAX_MAP_SIDE and 1 <= box.height <= MAX_MAP_SIDE):
        raise InputError(f"the map is {box.width} x {box.height}; the limit is 1 to {MAX_MAP_SIDE} squares a side")


def _parse_layer(layer: Any, folder: Path) -> Layer:
    if isinstance(layer, Element):
        return tmx_layer.parse(layer, _ENCODING, folder)
    return json_layer.parse(layer, _ENCODING, folder)


def _parse_tileset(node: Any, folder: Path, report: Report) -> Tileset:
    first = int(_needed(node, "firstgid"))
    if source := node.get("source"):
        path = folder / source.replace("\\", "/")
        with blame(path):
            found = path.is_file()
        if not found:
            why = "the file is missing, so its tiles have no classes or properties"
            report.skipped.append(Omission(f"tileset {shown(source)}", why))
            return Tileset(name=path.stem, tile_width=0, tile_height=0, tile_count=0, columns=0, firstgid=first)
        node = tiled_files.load(path)
    tiled_files.prepare_tileset(node)
    if isinstance(node, Element):
        return tmx_tileset.parse(node, first, _ENCODING)
    return json_tileset.parse(node, first, _ENCODING)


def _flatten(layers: list[Layer], groups: tuple[Layer, ...]) -> Iterator[Placed]:
    for layer in layers:
        if isinstance(layer, LayerGroup):
            yield from _flatten(layer.layers or [], (layer, *groups))
        else:
            yield Placed(layer, groups)


def _tiles_in(layer: TileLayer) -> Iterator[tuple[NDArray[np.int64], ...]]:
    """The columns, rows and numbers of the tiles in each chunk that has any."""
    blocks = [(chunk.coordinates, chunk.size, chunk.data) for chunk in layer.chunks or ()]
    for (left, top), size, rows in [((0, 0), layer.size, layer.data)] if layer.data else blocks:
        if size is None or sum(map(len, rows)) != size.width * size.height:
            raise InputError(f"layer {shown(layer.name)}: its tiles do not fill its width and height")
        gids = np.array(rows, np.int64) & GID_MASK
        ys, xs = gids.nonzero()
        if len(xs):
            yield xs + int(left), ys + int(top), gids[ys, xs]


def _painted_part(layers: list[Placed]) -> Box | None:
    parts = [part for one in layers if isinstance(one.layer, TileLayer) for part in _tiles_in(one.layer)]
    if not parts:
        return None
    xs, ys, _ = map(np.concatenate, zip(*parts, strict=True))
    return Box(int(xs.min()), int(ys.min()), int(np.ptp(xs)) + 1, int(np.ptp(ys)) + 1)
