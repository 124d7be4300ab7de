"""A Tiled map as flat layers of tiles and objects, each where Tiled draws it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from warenv.core.errors import InputError
from warenv.core.files import Table, blame
from warenv.core.limits import MAX_MAP_SIDE
from warenv.core.names import shown
from warenv.importers.report import Report
from warenv.importers.tiled_data import Cells, Unpacker
from warenv.importers.tiled_format import Layer, MapFile, Pair
from warenv.importers.tiled_grid import Grid
from warenv.importers.tiled_objects import MapObject, ObjectReader
from warenv.importers.tiled_tilesets import Tile, Tilesets

_DEEPEST_GROUP = 100
_REFUSED = {
    "hexagonal": "this is a hexagonal (hex) map",
    "staggered": "this is a staggered isometric map, whose rows are offset",
}


class Box(NamedTuple):
    left: int
    top: int
    width: int
    height: int

    def holds(self, squares: NDArray[np.int64]) -> NDArray[np.bool_]:
        xs, ys = (squares - self[:2]).T
        inside: NDArray[np.bool_] = (xs >= 0) & (xs < self.width) & (ys >= 0) & (ys < self.height)
        return inside


@dataclass
class PlacedLayer:
    """A layer, with what it holds."""

    lineage: tuple[Layer, ...]
    """The layer and its groups, innermost first."""
    offset: Pair = (0, 0)
    """The layer's offset on the screen, with that of its groups."""
    tiles: list[tuple[Tile, NDArray[np.int64]]] = field(default_factory=list)
    """Each tile, with the column and row of every square on which it is drawn."""
    objects: list[MapObject] = field(default_factory=list)  # from the bottom up

    @property
    def layer(self) -> Layer:
        return self.lineage[0]

    @property
    def name(self) -> str:
        return f"layer {shown(self.layer.name)}"

    @property
    def visible(self) -> bool:
        return all(layer.visible for layer in self.lineage)


@dataclass(frozen=True)
class TiledMap:
    box: Box
    grid: Grid
    layers: list[PlacedLayer]  # from the bottom up


def read_tiled(root: Table, folder: Path, report: Report) -> TiledMap:
    _check_kind(root)
    file, tilesets = MapFile.read(root), Tilesets(report)
    size = Box(0, 0, file.width, file.height)
    if not file.infinite:
        _check_size(size)
    grid = Grid((file.tilewidth, file.tileheight), root.get("orientation") == "isometric")
    tilesets.of_map = tilesets.read(file.tilesets, folder)
    layers, unpacker, reader = list(_flatten(file.layers, ())), Unpacker(), ObjectReader(folder, tilesets)
    for placed in layers:
        with blame(placed.name):
            placed.offset = _offset(placed, grid, report)
            cells = unpacker.cells(placed.layer)
            if not file.infinite and not size.holds(cells[:, :2]).all():
                raise InputError("it has tiles outside the map")
            placed.tiles = [(tile, at + grid.shift(tile, placed.offset)) for tile, at in _by_tile(cells, tilesets)]
            placed.objects = list(map(reader.read, placed.layer.objects))
        if placed.layer.draworder == "topdown":
            placed.objects.sort(key=lambda thing: grid.to_screen(thing.position)[1])
    box = (file.infinite and _painted_part(layers)) or size
    _check_size(box)
    return TiledMap(box, grid, layers)


def _check_kind(root: Table) -> None:
    kind = root.get("type", "map" if "layers" in root else "")
    if kind in ("tileset", "template"):
        raise InputError(f"this is a {kind}; give the map that uses it")
    if kind != "map":
        cause = f"its type is {shown(kind)}, not 'map'" if kind else "it has no layers"
        raise InputError(f"not a Tiled map: {cause}")
    orientation = str(root.get("orientation", "orthogonal"))
    if orientation not in ("orthogonal", "isometric"):
        what = _REFUSED.get(orientation, f"the orientation is {shown(orientation)}")
        raise InputError(f"orientation: {what}; battles are fought on squares, so use an orthogonal or isometric map")


def _check_size(box: Box) -> None:
    if not (1 <= box.width <= MAX_MAP_SIDE and 1 <= box.height <= MAX_MAP_SIDE):
        raise InputError(f"the map is {box.width} x {box.height}; the limit is 1 to {MAX_MAP_SIDE} squares a side")


def _flatten(tables: list[Table], groups: tuple[Layer, ...]) -> Iterator[PlacedLayer]:
    if len(groups) > _DEEPEST_GROUP:
        raise InputError(f"groups are nested past the limit of {_DEEPEST_GROUP}")
    for table in tables:
        with blame(f"layer {shown(table.get('name', ''))}"):
            layer = Layer.read(table)
        if layer.type == "group":
            yield from _flatten(layer.layers, (layer, *groups))
        else:
            yield PlacedLayer((layer, *groups))


def _offset(placed: PlacedLayer, grid: Grid, report: Report) -> Pair:
    x, y = sum(layer.offsetx for layer in placed.lineage), sum(layer.offsety for layer in placed.lineage)
    # Tiled has no heights, so the storeys of an isometric map are layers that are drawn further up.
    if grid.isometric and x == 0 and y < 0 and placed.layer.type == "tilelayer":
        report.notes.append(f"{placed.name} is drawn higher up, as an upper storey is; its tiles keep their squares")
        return 0, 0
    return x, y


def _by_tile(cells: Cells, tilesets: Tilesets) -> Iterator[tuple[Tile, NDArray[np.int64]]]:
    cells = cells[cells[:, 2].argsort()]
    gids, starts = np.unique(cells[:, 2], return_index=True)
    return zip(map(tilesets.tile, gids.tolist()), np.split(cells[:, :2], starts[1:]), strict=False)


def _painted_part(layers: list[PlacedLayer]) -> Box | None:
    parts = [squares for placed in layers for _, squares in placed.tiles]
    if not parts:
        return None
    xs, ys = np.concatenate(parts).T
    return Box(int(xs.min()), int(ys.min()), int(np.ptp(xs)) + 1, int(np.ptp(ys)) + 1)
