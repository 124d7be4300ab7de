"""A scene as a picture. Red tokens are round and blue ones square, so that the sides differ without colour too."""

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from warenv.core.records import Bytes
from warenv.core.scene import Scene, Token

_CELL = 28
_BAR = 28
_GROUND = {
    "open": "#e9e4d3",
    "difficult": "#b4c498",
    "impassable": "#55524c",
    "objective": "#f0d264",
    "trap": "#b79ac9",
    "fire": "#f58a3c",
}
_SIDES = {0: "#c4421a", 1: "#1f6cb0", None: "#80613c"}


def to_rgb(scene: Scene) -> Bytes:
    image = Image.new("RGB", (len(scene.ground[0]) * _CELL, len(scene.ground) * _CELL + _BAR), "#2b2a27")
    pen = ImageDraw.Draw(image)
    pen.text((6, _BAR // 2), scene.title, "white", ImageFont.load_default(15), anchor="lm")
    for y, row in enumerate(scene.ground):
        for x, ground in enumerate(row):
            left, top = x * _CELL, y * _CELL + _BAR
            pen.rectangle((left, top, left + _CELL, top + _CELL), _GROUND[ground], "#d3cdb8")
    font = ImageFont.load_default(12)
    for token in scene.tokens:
        _draw_token(pen, font, token)
    return np.array(image)


def _draw_token(pen: ImageDraw.ImageDraw, font: ImageFont.FreeTypeFont | ImageFont.ImageFont, token: Token) -> None:
    left, top = token.x * _CELL + 2, token.y * _CELL + _BAR + 1
    right, bottom = left + _CELL - 4, top + _CELL - 5
    shape = pen.ellipse if token.side == 0 else pen.rectangle
    shape((left, top, right, bottom), _SIDES[token.side], "black" if token.active else None, 2)
    if token.side is not None:
        pen.text(((left + right + 1) / 2, (top + bottom) / 2), token.sign, "white", font, anchor="mm")
    if token.starred:
        pen.regular_polygon((right - 2, top + 3, 5), 4, 45, "#ffd21f", "black")
    pen.rectangle((left, bottom + 1, right, bottom + 3), "#8a8678")
    pen.rectangle((left, bottom + 1, left + (right - left) * token.health, bottom + 3), "#1d8a4b")
