"""The squares that an object on a Tiled map covers."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw
from pytiled_parser.tiled_object import Ellipse, Polygon, Polyline, Tile, TiledObject

from warenv.importers.tiled import TiledMap

_DOTS = 9  # along a square's side; odd, so that one dot is its centre
_FAR = 10_000  # squares; the drawing library overflows on much more


def covered(thing: TiledObject, offset: tuple[float, float], tiled: TiledMap) -> NDArray[np.bool_]:
    """Those whose centres it covers, or else the one under its own centre."""
    box, points = tiled.box, _in_squares(thing, offset, tiled)
    picture = Image.new("1", (box.width * _DOTS, box.height * _DOTS))
    dots = (points * _DOTS).ravel().tolist()
    if isinstance(thing, Polyline):
        ImageDraw.Draw(picture).line(dots, fill=1, width=_DOTS, joint="curve")
    elif len(points) > 1:
        ImageDraw.Draw(picture).polygon(dots, fill=1)
    squares = np.array(picture.resize((box.width, box.height), Image.Resampling.NEAREST), bool)
    x, y = np.floor(points.mean(0)).astype(int)
    if not squares.any() and 0 <= x < box.width and 0 <= y < box.height:
        squares[y, x] = True
    return squares


def _outline(thing: TiledObject, isometric: bool) -> NDArray[np.float64]:
    """In pixels from the object's own position."""
    if isinstance(thing, Polygon | Polyline):
        return np.array(thing.points, float)
    return _unit_outline(thing, isometric) * np.array(thing.size, np.float64)


def _unit_outline(thing: TiledObject, isometric: bool) -> NDArray[np.float64]:
    """In the object's own widths and heights."""
    if isinstance(thing, Ellipse):
        turn = np.linspace(0, 2 * np.pi, 32, endpoint=False)
        return np.array([np.cos(turn) + 1, np.sin(turn) + 1], np.float64).T / 2
    if isinstance(thing, Tile):
        # A tile stands on its position. On an isometric map its picture is upright, and covers only the square there.
        return np.array([(-0.01, -0.01)] if isometric else [(0, -1), (1, -1), (1, 0), (0, 0)], float)
    return np.array([(0, 0), (1, 0), (1, 1), (0, 1)], float)


def _in_squares(thing: TiledObject, offset: tuple[float, float], tiled: TiledMap) -> NDArray[np.float64]:
    cos, sin = np.cos(np.radians(thing.rotation)), np.sin(np.radians(thing.rotation))
    pixels = _outline(thing, tiled.isometric) @ np.array([(cos, sin), (-sin, cos)]) + thing.coordinates
    # An isometric map measures objects in tile heights along both axes.
    squares = pixels / tiled.tile_size[1] if tiled.isometric else (pixels + offset) / tiled.tile_size
    near: NDArray[np.float64] = np.clip(np.nan_to_num(squares - tiled.box[:2]), -_FAR, _FAR)
    return near
