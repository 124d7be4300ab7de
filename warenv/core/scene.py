"""A position as something to draw, in terms that any rule system can fill in."""

from dataclasses import dataclass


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


@dataclass(frozen=True)
class Scene:
    title: str
    ground: list[list[str]]
    """By row and column: "open", "difficult", "impassable", "objective", "trap" or "fire"."""
    tokens: list[Token]
    notes: list[str]
