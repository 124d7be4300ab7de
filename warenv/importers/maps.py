"""A Tiled map as a field of open, difficult and impassable squares."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from pytiled_parser import ObjectLayer, TileLayer, tiled_object

from warenv.core.errors import InputError
from warenv.core.files import blame
from warenv.core.names import one_line, shown
from warenv.importers import tiled_files
from warenv.importers.report import Omission, Report
from warenv.importers.shapes import covered
from warenv.importers.terrain_table import TerrainTable
from warenv.importers.terrain_words import Ground
from warenv.importers.tiled import GID_MASK, Placed, TiledMap, read_tiled
from warenv.importers.verdicts import Clues, Verdict, judge

NO_RULE = "no rule gives its terrain, so it is open unless something else covers the square"

# What pytiled-parser, and we, run into in a file that Tiled did not write.
_MALFORMED = (ArithmeticError, AssertionError, AttributeError, LookupError, RuntimeError, TypeError, ValueError)


@dataclass(frozen=True)
class ImportedPart:
    """A layer, or one of its tiles or objects."""

    name: str
    place: str
    squares: int
    terrain: str | None = None
    reason: str | None = None


@dataclass
class Field:
    ground: NDArray[np.int8]
    parts: list[ImportedPart] = field(default_factory=list)

    def paint(self, squares: NDArray[np.bool_], verdict: Verdict, name: str, placed: Placed) -> None:
        self.ground[squares] = verdict.ground
        self.parts.append(ImportedPart(name, placed.name, int(squares.sum()), verdict.ground.word, verdict.reason))


def read_map(path: Path, table: TerrainTable, report: Report) -> Field:
    root = tiled_files.load(path)
    with blame(path):
        try:
            return _survey(read_tiled(root, path.parent, report), table, report)
        except InputError:
            raise
        except _MALFORMED as error:
            cause = f"`{error.args[0]}` is missing" if isinstance(error, KeyError) else one_line(str(error))
            raise InputError(f"not a valid Tiled map: {cause}") from None


def _survey(tiled: TiledMap, table: TerrainTable, report: Report) -> Field:
    result = Field(np.full((tiled.box.height, tiled.box.width), Ground.OPEN, np.int8))
    if tiled.box[:2] != (0, 0):
        report.notes.append(f"square [0, 0] is the map's tile [{tiled.box.left}, {tiled.box.top}]")
    # Collision layers are often hidden, wherever they lie in the stack, so hidden layers go last.
    for placed in sorted(tiled.layers, key=lambda placed: not placed.visible):
        if not isinstance(placed.layer, TileLayer | ObjectLayer):
            report.skipped.append(Omission(placed.name, "an image has no squares"))
        elif not placed.visible and not judge(Clues(), placed, table):
            report.skipped.append(Omission(placed.name, "it is hidden, and no rule gives it a terrain"))
        elif isinstance(placed.layer, TileLayer):
            _lay_tiles(tiled, placed, tiled.gids(placed.layer), table, result, report)
        else:
            for thing in placed.layer.tiled_objects:
                _lay_object(tiled, placed, thing, table, result, report)
    report.skipped += table.unused()
    return result


def _lay_tiles(
    tiled: TiledMap, placed: Placed, gids: NDArray[np.int64], table: TerrainTable, result: Field, report: Report
) -> None:
    result.parts.append(ImportedPart(placed.name, "", int(np.count_nonzero(gids))))
    if any(2 * abs(shift) >= side for shift, side in zip(placed.offset, tiled.tile_size, strict=True)):
        report.notes.append(f"{placed.name} is drawn with an offset; its tiles keep their own squares")
    for gid in np.unique(gids[gids > 0]):
        tile = tiled.tile(int(gid))
        if verdict := judge(Clues(tile, (tile.kind, tile.image), tile.properties), placed, table):
            result.paint(gids == gid, verdict, f"tile {tile}", placed)
        else:
            kind = f", class {shown(tile.kind)}" if tile.kind else ""
            report.skipped.append(Omission(f"tile {tile}", NO_RULE, placed.name + kind))


def _lay_object(
    tiled: TiledMap, placed: Placed, thing: tiled_object.TiledObject, table: TerrainTable, result: Field, report: Report
) -> None:
    name = f"object {thing.id}" + "".join(f" {shown(text)}" for text in [thing.name or thing.class_] if text)
    with report.skipping(name, placed.name):
        if isinstance(thing, tiled_object.Text):
            raise InputError("text is not terrain")
        verdict = judge(_clues_of(thing, tiled), placed, table)
        if not verdict:
            raise InputError("no rule gives its class, its name or its layer a terrain")
        squares = covered(thing, placed.offset, tiled)
        if not squares.any():
            raise InputError("it is off the map")
        result.paint(squares, verdict, name, placed)


def _clues_of(thing: tiled_object.TiledObject, tiled: TiledMap) -> Clues:
    # A template numbers its tile by a tileset of its own.
    if isinstance(thing, tiled_object.Tile) and thing.new_tileset is None:
        tile = tiled.tile(thing.gid & GID_MASK)
        return Clues(tile, (thing.class_, thing.name, tile.kind, tile.image), tile.properties | thing.properties)
    return Clues(None, (thing.class_, thing.name), thing.properties)
