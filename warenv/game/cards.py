"""A legal order as a table needs it, in terms that any rule system can fill in."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal["move", "dash", "attack", "ability", "place", "narrow", "select", "pass", "concede", "other"]
"""A far square is picked by orders that `narrow` the choice, and then one that names the `place`."""


@dataclass(frozen=True)
class Card:
    kind: Kind
    subject: str
    """Who does it, such as "Archers at C4"; or "" for the agent as a whole."""
    deed: str
    """A verb first: "move to D6"."""
    square: tuple[int, int] | None = None
    """Where it goes, or where its target stands."""
    odds: str = ""
    chance: float | None = None
    is_one: bool = False
    """Whether the subject is a single person, and not a body of troops."""

    def __str__(self) -> str:
        return f"{self.subject and f'{self.subject}: '}{self.deed}{self.odds and f' ({self.odds})'}"
