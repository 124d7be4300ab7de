"""A rule system as its designer sees it: parts, armies to pick, and lines to edit. The balance tools know only this."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Set
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from numpy.typing import NDArray

from warenv.core.files import Table
from warenv.core.tables import Line
from warenv.engine.records import Bytes, Ints

if TYPE_CHECKING:
    from warenv.game.system import System

Changes = Mapping[Line, Any]

HABITS = ("attacks", "attacks_while_leaving", "turns", "turns_lost")
"""What a `Watcher` counts for each side, after the uses of each part. Turns are those of single units."""


def id_of(line: Line) -> str:
    return ".".join(line)


@dataclass(frozen=True)
class Part:
    """Something that a side can have or do without. A work is what a defender builds."""

    line: Line
    name: str
    kind: Literal["faction", "unit", "ability", "work"]
    owner: str = ""
    """Of an ability: the unit or faction that has it."""
    ban: Changes = field(default_factory=dict)
    """What takes an ability or a work out of the game."""


@dataclass(frozen=True, order=True)
class Army:
    """By the ids of parts. Each battalion of a side is this list, or an even sample of it."""

    faction: str
    units: tuple[str, ...]
    """Sorted."""
    shuns: tuple[str, ...] = ()
    """The works that it never builds."""


class Watcher(ABC):
    """Counts what happens in an array of battles that keep a log."""

    @abstractmethod
    def look(self, rows: Ints) -> None:
        """After one side has given its orders. This empties the log."""

    @abstractmethod
    def counts(self) -> NDArray[Any]:
        """By battle and side: a column for the uses of each part, and then one for each of `HABITS`."""


class Design(ABC):
    steps: dict[str, int]
    """What may be tuned, by id with * for any entry, with the least change that a table would make to it."""
    disabling_values: Changes
    """Values that ban an order or a rule of the whole game, or come as near to it as a file can."""

    parts: dict[str, Part]
    rosters: dict[str, tuple[str, ...]]
    """The units that are open to each faction, and the works that it could build in this scenario."""
    defender: int | None
    budgets: tuple[int, ...] = ()
    """Amounts of preparation that are worth comparing, if the system has any."""

    @property
    @abstractmethod
    def rules(self) -> Table:
        """Whole, with their defaults."""

    @property
    @abstractmethod
    def base_rules(self) -> Table:
        """The same for the rules that these are based on, or these again."""

    def is_in_play(self, part: str) -> bool:
        return self.parts[part].kind != "work" or any(part in roster for roster in self.rosters.values())

    def for_work(self) -> "System | None":
        """The scenario with some preparation, if it has none and could."""
        prepared = any(part.kind == "work" and self.is_in_play(key) for key, part in self.parts.items())
        return self.with_preparation(self.budgets[-2]) if self.budgets and not prepared else None

    @abstractmethod
    def allows(self, army: Army) -> bool:
        """Whether a full army of units from its faction's roster is legal."""

    @abstractmethod
    def cheapest(self, faction: str, bans: Set[str]) -> Army | None:
        """A legal army without the banned units, in which there is most room for exchanges."""

    @abstractmethod
    def with_armies(self, red: Army, blue: Army) -> "System":
        """Quick, and only for starting battles. An army may be short of units."""

    @abstractmethod
    def with_changes(self, changes: Changes, as_file: bool = False) -> "System":
        """Each value replaces its line whole. Raises `InputError` if the result is not valid.

        The armies that the scenario lists are dropped, since they need not be legal any more; unless the changes are
        taken `as_file`, one that is based on these rules.
        """

    @abstractmethod
    def with_log(self) -> "System":
        """The same, but its battles keep a log."""

    @abstractmethod
    def watch(self, memory: Bytes) -> Watcher:
        """For battles that have just been started."""

    def cost(self, army: Army) -> int:
        """In points, if armies pay for their units."""
        return 0

    def own_armies(self) -> tuple[Army, Army] | None:
        """Red's and blue's, if the scenario lists them and they can be put so."""
        return None

    def with_preparation(self, budget: int) -> "System":
        """The scenario with a defender, who has one of `budgets`."""
        raise NotImplementedError

    def caps(self, unit: str) -> list[Changes]:
        """Ways of limiting how many of a unit an army may have."""
        return []

    def pricing(self, costs: Mapping[str, float]) -> Changes:
        """What makes armies pay for their units, given costs whose mean is 1."""
        return {}
