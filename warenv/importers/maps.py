"""A Tiled map as a field of open, difficult and impassable squares."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from warenv.core.errors import InputError
from warenv.core.files import blame
from warenv.core.names import shown
from warenv.importers import tiled_files
from warenv.importers.classification import Classification, Hints, classify
from warenv.importers.report import Omission, Report
from warenv.importers.shapes import covered
from warenv.importers.terrain_table import TerrainTable
from warenv.importers.terrain_words import Ground, is_background
from warenv.importers.tiled import Box, PlacedLayer, TiledMap, read_tiled
from warenv.importers.tiled_objects import MapObject

NO_RULE = "no rule gives its terrain, so it is open unless something else covers the square"


@dataclass(frozen=True)
class ImportedPart:
    """A layer, or one of its tiles or objects."""

    name: str
    place: str
    squares: int
    terrain: str | None = None
    reason: str | None = None


@dataclass
class TerrainMap:
    ground: NDArray[np.int8]
    parts: list[ImportedPart] = field(default_factory=list)

    def paint(self, squares: NDArray[np.bool_], found: Classification, name: str, placed: PlacedLayer) -> None:
        self.ground[squares] = found.ground
        self.parts.append(ImportedPart(name, placed.name, int(squares.sum()), found.ground.word, found.reason))


def read_map(path: Path, table: TerrainTable, report: Report) -> TerrainMap:
    root = tiled_files.load(path)
    with blame(path):
        return _rasterize(read_tiled(root, path.parent, report), table, report)


def _rasterize(tiled: TiledMap, table: TerrainTable, report: Report) -> TerrainMap:
    result = TerrainMap(np.full((tiled.box.height, tiled.box.width), Ground.OPEN, np.int8))
    if tiled.box[:2] != (0, 0):
        report.notes.append(f"square [0, 0] is the map's tile [{tiled.box.left}, {tiled.box.top}]")
    # Collision layers are often hidden, wherever they lie in the stack, so hidden layers go last.
    for placed in sorted(tiled.layers, key=lambda placed: not placed.visible):
        if placed.layer.type == "imagelayer":
            report.skipped.append(Omission(placed.name, "an image has no squares"))
        elif not placed.visible and not classify(Hints(), placed, table):
            report.skipped.append(Omission(placed.name, "it is hidden, and no rule gives it a terrain"))
        elif placed.layer.type == "tilelayer":
            _lay_tiles(tiled.box, placed, table, result, report)
        else:
            for thing in placed.objects:
                _lay_object(tiled, placed, thing, table, result, report)
    report.skipped += table.unused()
    return result


def _lay_tiles(box: Box, placed: PlacedLayer, table: TerrainTable, result: TerrainMap, report: Report) -> None:
    result.parts.append(ImportedPart(placed.name, "", sum(len(at) for _, at in placed.tiles)))
    for tile, at in placed.tiles:
        found = classify(Hints(tile, tile.names, tile.entry.properties), placed, table)
        if not found:
            kind = f", class {shown(tile.entry.kind)}" if tile.entry.kind else ""
            report.skipped.append(Omission(f"tile {tile}", NO_RULE, placed.name + kind))
            continue
        inside, squares = box.holds(at), np.zeros(result.ground.shape, bool)
        xs, ys = (at[inside] - box[:2]).T
        squares[ys, xs] = True
        result.paint(squares, found, f"tile {tile}", placed)
        if not inside.all():
            why = f"an offset puts {(~inside).sum()} of its {len(at)} squares off the map"
            report.skipped.append(Omission(f"tile {tile}", why, placed.name))


def _lay_object(
    tiled: TiledMap, placed: PlacedLayer, thing: MapObject, table: TerrainTable, result: TerrainMap, report: Report
) -> None:
    with report.skipping(str(thing), placed.name):
        if thing.shape.name == "text":
            raise InputError("text is not terrain")
        if not thing.visible and not classify(Hints(), placed, table):
            raise InputError("it is hidden, and no rule gives its layer a terrain")
        found = classify(_hints_of(thing), placed, table)
        if not found:
            raise InputError("no rule gives its class, its name or its layer a terrain")
        squares = covered(thing, placed.offset, tiled)
        if not squares.any():
            raise InputError("it is off the map")
        result.paint(squares, found, str(thing), placed)


def _hints_of(thing: MapObject) -> Hints:
    if not thing.tile:
        return Hints(None, (thing.kind, thing.name), thing.properties)
    # A class such as "Grass" yields to any other name, but it does replace the class of the object's tile.
    inherited = () if is_background(thing.kind) else thing.tile.names
    return Hints(thing.tile, (thing.kind, thing.name, *inherited), thing.tile.entry.properties | thing.properties)
