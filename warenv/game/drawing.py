"""A position as something to draw, in terms that any rule system can fill in."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from warenv.engine.records import Bytes
from warenv.game.parts import Owner, SystemPart
from warenv.game.status import Result, Status


@dataclass(frozen=True)
class Token:
    key: int  # the same for a piece throughout a battle
    x: int
    y: int
    side: int | None
    sign: str  # two letters
    caption: str
    health: float
    starred: bool = False
    active: bool = False
    colour: int | None = None  # its faction's number
    badge: str = ""  # its battalion's number, where a side has several
    troubled: bool = False  # it has a condition
    facing: int | None = None  # clockwise from the east, in quarters


@dataclass(frozen=True)
class Scene:
    title: str
    ground: list[list[str]]
    """The ground by row and column: "open", "difficult", "impassable", "objective", "trap", "fire", "sea", "shore",
    "woods", "hill" or "road"."""
    tokens: list[Token]
    notes: list[str]
    hexes: bool = False
    """Whether the cells are hexagons, with the odd rows half a cell to the right."""


class Drawing(SystemPart[Owner], ABC):
    needed_for = "pictures, replays, advice and 'warenv resolve'"

    @abstractmethod
    def scene(self, battle: Bytes, side: int | None = None) -> Scene:
        """What to draw for a side, or for a spectator who knows no secrets."""


def sign_of(name: str) -> str:
    parts = name.split()
    return (parts[0][0] + parts[-1][0] if len(parts) > 1 else "".join(parts)[:2]).ljust(2)


def title_for(status: Status, round_limit: int, acting: str, span: str = "Round") -> str:
    if status.result:
        return f"{span} {status.round}: {Result(status.result).name.lower().replace('_', ' ')}"
    return f"{f'{span} {status.round} of {round_limit}' if status.round else 'Before the battle'}: {acting} to act"
