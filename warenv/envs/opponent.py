"""The general who commands the other side, and who can be exchanged for another."""

from collections.abc import Callable
from typing import Any

from warenv.engine.records import Ints
from warenv.game.battles import Battles, Player


class Opponent:
    """A `Player` that can be changed. `load` makes a player from a name such as "veteran", or raises `InputError`."""

    def __init__(self, named: Any, load: Callable[[Any], Player]) -> None:
        self._load = load
        self.change(named)

    def change(self, named: Any) -> None:
        self.play, self.named = self._load(named), named

    def __call__(self, battles: Battles, rows: Ints) -> None:
        self.play(battles, rows)
