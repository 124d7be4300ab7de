"""A scene as a picture. Red tokens are round and blue ones square, so that the sides differ without colour too."""

import functools
import math

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from warenv.engine.records import Bytes
from warenv.game.drawing import Scene, Token

_CELL = 28
_BAR = 28
_SMALLEST_SIGN = 11
_GROUND = {
    "open": "#e9e4d3",
    "difficult": "#b4c498",
    "impassable": "#55524c",
    "objective": "#f0d264",
    "trap": "#b79ac9",
    "fire": "#f58a3c",
    "sea": "#9cc3dd",
    "shore": "#cfe0dc",
    "woods": "#7fa876",
    "hill": "#dcc596",
    "road": "#d6d2c8",
}
_font = functools.cache(ImageFont.load_default)
_SIDES = {0: "#c4421a", 1: "#1f6cb0", None: "#80613c"}


def to_rgb(scene: Scene) -> Bytes:
    return np.array(to_image(scene))


@functools.lru_cache(1)
def _background(rows: tuple[tuple[str, ...], ...], hexes: bool, cell: int) -> Image.Image:
    """The map without its tokens. Hexes are drawn as bricks, which have the same neighbours."""
    image = Image.new("RGB", (int((len(rows[0]) + 0.5 * hexes) * cell), len(rows) * cell + _BAR), "#2b2a27")
    pen = ImageDraw.Draw(image)
    for y, row in enumerate(rows):
        for x, ground in enumerate(row):
            left, top = (x + 0.5 * (hexes and y % 2)) * cell, y * cell + _BAR
            pen.rectangle((left, top, left + cell, top + cell), _GROUND[ground], "#d3cdb8")
    return image


def to_image(scene: Scene, longest: int = 10_000) -> Image.Image:
    """Draw a scene. A small map gets larger cells, and one that would be over `longest` pixels smaller ones."""
    squares = max(len(scene.ground[0]), len(scene.ground))
    cell = min(_CELL * (2 if squares < 16 else 1), max(longest // squares, 1))
    pen = ImageDraw.Draw(image := _background(tuple(map(tuple, scene.ground)), scene.hexes, cell).copy())
    pen.text((6, _BAR // 2), scene.title, "white", _font(15), anchor="lm")
    stacks: dict[tuple[int, int], list[Token]] = {}
    for token in scene.tokens:
        stacks.setdefault((token.x, token.y), []).append(token)
    for (x, y), stack in stacks.items():
        across = math.ceil(math.sqrt(len(stack)))
        for place, token in enumerate(stack):
            left = (x + 0.5 * (scene.hexes and y % 2) + place % across / across) * cell
            _draw_token(pen, token, left, (y + place // across / across) * cell + _BAR, max(cell // across, 8))
    return image


def _draw_token(pen: ImageDraw.ImageDraw, token: Token, left: float, top: float, size: int) -> None:
    left, top, font = left + 2, top + 1, _font(size * 3 // 7)
    right, bottom = left + size - 4, top + size - 5
    shape = pen.ellipse if token.side == 0 else pen.rectangle
    shape((left, top, right, bottom), _SIDES[token.side], "black" if token.active else None, 2)
    if token.side is not None and size > _SMALLEST_SIGN:
        pen.text(((left + right + 1) / 2, (top + bottom) / 2), token.sign, "white", font, anchor="mm")
    if token.facing is not None:
        corners = [(right, top), (right, bottom), (left, bottom), (left, top), (right, top)]
        pen.line(corners[token.facing : token.facing + 2], "black", 3)
    if token.starred:
        pen.regular_polygon((right - 2, top + 3, 5), 4, 45, "#ffd21f", "black")
    pen.rectangle((left, bottom + 1, right, bottom + 3), "#8a8678")
    pen.rectangle((left, bottom + 1, left + (right - left) * token.health, bottom + 3), "#1d8a4b")
