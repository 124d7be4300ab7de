"""The squares that an object on a Tiled map covers."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from warenv.importers.tiled import Box, TiledMap
from warenv.importers.tiled_format import ALIGNMENTS, Pair
from warenv.importers.tiled_grid import Grid, Picture, Points
from warenv.importers.tiled_objects import MapObject
from warenv.importers.tiled_tilesets import Tile

_DOTS = 9  # along a square's side; odd, so that one dot is its centre
_FAR = 10_000  # squares; the drawing library overflows on much more
_CORNERS = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], float)
_TURN = (np.arange(256) + 0.5) * 2 * np.pi / 256
_CIRCLE = np.column_stack([np.cos(_TURN), np.sin(_TURN)])


def covered(thing: MapObject, offset: Pair, tiled: TiledMap) -> NDArray[np.bool_]:
    """The squares whose centres an object covers, or else the one under its own centre."""
    box, points = tiled.box, _in_squares(thing, offset, tiled)
    shape = "tile" if thing.tile else thing.shape.name
    squares = _along(points, box) if shape == "polyline" else _inside(points, box)
    if not squares.any() and shape == "polygon" and np.ptp(points, axis=0).max() > 1:
        # It is a thin wall that runs between the centres.
        squares = _along(np.vstack([points, points[:1]]), box)
    x, y = np.floor(points.mean(0).round(6)).astype(int)
    if not squares.any() and 0 <= x < box.width and 0 <= y < box.height:
        squares[y, x] = True
    return squares


def _inside(outline: Points, box: Box) -> NDArray[np.bool_]:
    """The squares with an odd number of edges to the left of their centres.

    A centre on the top or left side is outside, so that an object one square wide never covers two. One on a slanting
    side is inside, so that a diamond stays symmetrical.
    """
    squares, columns = np.zeros((box.height, box.width), bool), np.arange(box.width)
    (x0, y0), (x1, y1) = (outline - 0.5).T, (np.roll(outline, 1, axis=0) - 0.5).T
    for row in range(max(int(y0.min()), 0), min(int(y0.max()) + 1, box.height)):
        cut = (y0 < row) != (y1 < row)
        crossings = np.round(x0[cut] + (row - y0[cut]) * (x1 - x0)[cut] / (y1 - y0)[cut], 5)
        odd = np.searchsorted(np.sort(crossings), columns) % 2 == 1
        squares[row] = odd | np.isin(columns, crossings[(x0 != x1)[cut]])
    return squares


def _along(line: Points, box: Box) -> NDArray[np.bool_]:
    """The squares whose centres a line covers when it is drawn one square wide."""
    picture = Image.new("1", (box.width * _DOTS, box.height * _DOTS))
    dots = np.clip(line, -_FAR, _FAR) * _DOTS
    ImageDraw.Draw(picture).line(dots.ravel().tolist(), fill=1, width=_DOTS, joint="curve")
    return np.array(picture.resize((box.width, box.height), Image.Resampling.NEAREST), bool)


def _in_squares(thing: MapObject, offset: Pair, tiled: TiledMap) -> Points:
    grid = tiled.grid
    outline = _tile_outline(thing.tile, thing.size, grid) if thing.tile else grid.to_screen(_outline(thing, grid))
    cos, sin = np.cos(np.radians(thing.rotation)), np.sin(np.radians(thing.rotation))
    screen = outline @ np.array([(cos, sin), (-sin, cos)]) + grid.to_screen(thing.position) + offset
    return grid.to_squares(screen) - tiled.box[:2]


def _outline(thing: MapObject, grid: Grid) -> Points:
    """A shape's outline, in the map's pixels from the object's position."""
    if thing.shape.name in ("point", "polygon", "polyline"):
        return np.array(thing.shape.points or [(0, 0)], float)
    centre = np.array(thing.size, float) / 2
    half = _widened(abs(centre) * 2, grid) / 2
    if thing.shape.name == "rectangle":
        return np.array(centre + (2 * _CORNERS - 1) * half, float)
    radii = half if thing.shape.name == "ellipse" else half.min()
    rounded: Points = centre + _CIRCLE * radii + np.sign(_CIRCLE) * (half - radii)
    return rounded


def _widened(size: Points, grid: Grid) -> Points:
    """A long, thin object such as a wall is made one square wide, so that it does not fall between the centres."""
    return np.maximum(size, grid.pixels_a_square) if (size > grid.pixels_a_square).any() else size


def _tile_outline(tile: Tile, size: Pair, grid: Grid) -> Points:
    """A tile object's outline on the screen, from the object's position."""
    own = tile.size(grid.tile_size)
    frame = size[0] or own[0], size[1] or own[1]
    picture = Picture.of(tile, frame)
    anchor = ALIGNMENTS.get(tile.tileset.objectalignment, ALIGNMENTS["bottom" if grid.isometric else "bottomleft"])
    bottom_left = np.subtract((0, 1), anchor) * frame
    if grid.isometric:
        # The picture is upright, and stands on the square just above the middle of its lower edge.
        foot = bottom_left + np.array([frame[0] / 2, -grid.tile_size[1] / 100])
        return np.array([foot + grid.displacement(picture)])
    centre = bottom_left + picture.offset + picture.size * (0.5, -0.5)
    corners: Points = centre + (_CORNERS - 0.5) * _widened(abs(picture.size), grid)
    return corners
