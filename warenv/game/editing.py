"""The part that the browser table needs: what a game master may see and change of a battle, outside the rules."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import ClassVar, Generic

from warenv.core.errors import InputError
from warenv.core.files import Table
from warenv.engine.records import Bytes
from warenv.game.parts import Owner, SystemPart
from warenv.game.status import status_at


@dataclass(frozen=True)
class Piece:
    key: int
    agent: str | None
    """Who owns the piece; None for an obstacle."""
    name: str
    sign: str
    place: str
    """The system's word for where the piece is, such as "field" or "destroyed"."""
    square: tuple[int, int]
    hp: int
    full_hp: int
    ac: int
    conditions: list[str]
    duel: int | None


@dataclass(frozen=True)
class Banner:
    agent: str
    faction: str
    colour: int
    initiative: int | None


class BattleEditor(ABC, Generic[Owner]):
    """Reads and changes one battle in place. The defaults suit a game with no secrets and no duels."""

    def __init__(self, system: Owner, memory: Bytes) -> None:
        self.system, self.memory = system, memory

    @property
    def is_secret(self) -> bool:
        """Whether the choice at hand, and that it is asked for at all, is only for the side to act."""
        return False

    @property
    def secretive_side(self) -> int | None:
        """The only side that can have secrets, if there is one. Which side that is, is known to all."""
        return None

    @property
    def may_correct(self) -> bool:
        return not status_at(self.memory, 0).result

    def standing_agents(self) -> Collection[str]:
        """The agents that still have troops in the battle."""
        return self.system.agents

    def prompt(self) -> str:
        """What the side to act is being asked."""
        return ""

    @abstractmethod
    def banners(self) -> list[Banner]:
        """A banner for each agent, in the order of their turns once there is one."""

    @abstractmethod
    def pieces(self) -> list[Piece]:
        """Every piece, with those that have left the battle."""

    @abstractmethod
    def laid_out(self) -> Table:
        """The scenario of a battle that has just started, with all that its seed drew written in."""

    @abstractmethod
    def correct(
        self, key: int, hp: int | None, square: tuple[int, int] | None, conditions: Collection[str] | None
    ) -> list[str]:
        """Change what is not None about a piece, and list the legal orders again. Returns one or more log lines."""

    def settle_duel(self, hit_points: Mapping[int, int]) -> list[str]:
        """End a duel that was played outside, with the hit points that each piece has left. Returns log lines."""
        raise InputError(f"{self.system.name} has no duels")


class Editing(SystemPart[Owner], ABC):
    """Gives an editor for each battle, and the lists that a form for setting one up offers."""

    needed_for = "the browser table"

    conditions: ClassVar[tuple[str, ...]] = ()
    """The conditions that `BattleEditor.correct` can give a piece."""

    @abstractmethod
    def editor(self, memory: Bytes) -> BattleEditor[Owner]:
        """An editor for an array of one battle."""

    @abstractmethod
    def army_lists(self) -> Table:
        """The `units` and `factions` of the rules, as JSON data."""
