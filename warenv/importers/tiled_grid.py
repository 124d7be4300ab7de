"""How a Tiled map's squares lie on the screen, and where on it a tile's picture is drawn."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from warenv.importers.tiled_format import Pair
from warenv.importers.tiled_tilesets import Tile

Points = NDArray[np.float64]
"""One point, or several, with x and y along the last axis."""


class Picture(NamedTuple):
    """A tile as it is drawn in a frame."""

    size: Points
    offset: Points
    """The offset of the picture's bottom left corner from the frame's."""

    @classmethod
    def of(cls, tile: Tile, frame: Pair) -> "Picture":
        own, wanted = np.array(tile.size(frame), float), np.array(frame, float)
        scale = wanted / own
        if tile.tileset.fillmode == "preserve-aspect-fit":
            scale[:] = scale.min()
        margin = (wanted - own * scale) / 2 * (1, -1)
        return cls(own * scale, scale * (tile.tileset.tileoffset.x, tile.tileset.tileoffset.y) + margin)


class Grid(NamedTuple):
    tile_size: Pair
    isometric: bool

    @property
    def pixels_a_square(self) -> Pair:
        """An isometric map measures objects in tile heights along both axes."""
        width, height = self.tile_size
        return height if self.isometric else width, height

    @property
    def _axes(self) -> Points:
        """The steps on the screen to the next column and to the next row."""
        width, height = self.tile_size
        return np.array([(width, height), (-width, height)]) / 2 if self.isometric else np.diag([1.0 * width, height])

    def to_screen(self, pixels: ArrayLike) -> Points:
        """Points on the screen, from the pixels in which objects' positions and shapes are given."""
        screen: Points = np.divide(pixels, self.pixels_a_square) @ self._axes
        return screen

    def to_squares(self, screen: ArrayLike) -> Points:
        """Points on the screen in squares, rounded so that a point on the edge of a square stays on it."""
        tiles = np.divide(screen, self.tile_size)
        squares: Points = np.round(tiles @ [(1, -1), (1, 1)] if self.isometric else tiles, 6)
        return squares

    def displacement(self, picture: Picture) -> Points:
        """How far a tileset's offset carries a tile from its square, on the screen.

        An offset that only lines a large picture up, and leaves it over its own square, counts for nothing.
        """
        spare_x, spare_y = np.maximum(picture.size - self.tile_size, 0)
        return np.clip(np.zeros(2), picture.offset - (0, spare_y), picture.offset + np.array([spare_x, 0]))

    def shift(self, tile: Tile, offset: Pair) -> NDArray[np.int64]:
        """The columns and rows by which a tile is drawn away from its square, in a layer with this offset."""
        frame = self.tile_size if tile.tileset.tilerendersize == "grid" else tile.size(self.tile_size)
        squares = self.to_squares(self.displacement(Picture.of(tile, frame)) + offset)
        # A tile that is drawn halfway between its own square and the next keeps its own.
        whole: NDArray[np.int64] = (np.sign(squares) * np.ceil(abs(squares) - 0.5)).astype(np.int64)
        return whole
