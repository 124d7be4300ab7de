"""Which terrain a tile or an object stands for, and on what evidence."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from warenv.core.names import shown
from warenv.importers.terrain_table import TerrainTable
from warenv.importers.terrain_words import Ground, ground_in, ground_named, is_background
from warenv.importers.tiled import PlacedLayer
from warenv.importers.tiled_tilesets import Tile


class Classification(NamedTuple):
    ground: Ground
    reason: str


class Hints(NamedTuple):
    """What the map says of a tile or an object. With nothing filled in, only its layer speaks."""

    tile: Tile | None = None
    names: tuple[str, ...] = ()
    properties: Mapping[str, Any] = {}


def classify(hints: Hints, placed: PlacedLayer, table: TerrainTable) -> Classification | None:
    return next((Classification(one, why) for one, why in _evidence(hints, placed, table) if one is not None), None)


def _evidence(hints: Hints, placed: PlacedLayer, table: TerrainTable) -> Iterator[tuple[Ground | None, str]]:
    """Each terrain that something suggests, with the reason, the strongest first."""
    names = [name for name in hints.names if name]
    if hints.tile:
        yield table.for_tile(hints.tile), "the table's tiles"
    for name in names:
        yield table.for_name("classes", name), "the table's classes"
    for layer in placed.lineage:
        yield table.for_name("layers", layer.name), "the table's layers"
    yield from _suggested(names, hints.properties, "its")
    for layer in placed.lineage:
        yield from _suggested([layer.kind, layer.name], layer.properties, "its layer's")
    for name in filter(is_background, names):
        yield Ground.OPEN, f"its name {shown(name)}"


def _suggested(names: list[str], properties: Mapping[str, Any], whose: str) -> Iterator[tuple[Ground | None, str]]:
    if found := ground_in(properties):
        yield found[0], f"{whose} property {found[1]!r}"
    for name in names:
        yield ground_named(name), f"{whose} name {shown(name)}"
