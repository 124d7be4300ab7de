"""A scene as text for a terminal. Red is in capitals, so that the sides differ without colour too."""

from warenv.core.squares import column_name
from warenv.game.drawing import Scene, Token
from warenv.render.replay import GROUND_SIGNS

_GROUND = {ground: sign * 3 if sign in "#^=" else f" {sign} " for ground, sign in GROUND_SIGNS.items()}
_COLOURS = {0: "31", 1: "34", None: "33"}


def _sign(token: Token) -> str:
    letters = "[]" if token.side is None else token.sign.lower() if token.side else token.sign.upper()
    mark = ">v<^"[token.facing] if token.facing is not None else "*" if token.starred else " "
    return f"\x1b[{_COLOURS[token.side]}{';7' * token.active}m{letters[:2]}{mark}\x1b[0m"


def to_ansi(scene: Scene, log: list[str]) -> str:
    cells = [[_GROUND[ground] for ground in row] for row in scene.ground]
    for token in scene.tokens:
        cells[token.y][token.x] = _sign(token)
    lines = [scene.title, "    " + "".join(f"{column_name(x):^3}" for x in range(len(cells[0])))]
    lines += [f"{y + 1:>3} {'  ' * (scene.hexes and y % 2)}{''.join(row)}" for y, row in enumerate(cells)]
    lines += [f"{_sign(token)} {token.caption}" for token in scene.tokens]
    return "\n".join(lines + scene.notes + log) + "\n"
