"""The part that the balance tools need: a system as its designer sees it, with armies to pick and lines to edit."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Set
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar, Literal

from numpy.typing import NDArray

from warenv.core.files import Table
from warenv.core.names import name_of, title_of
from warenv.core.schema import validate
from warenv.core.tables import Line, with_values
from warenv.engine.records import Bytes, Ints
from warenv.game.parts import Owner, SystemPart
from warenv.game.variants import Variants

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


class Design(SystemPart[Owner], ABC):
    """Its rules have `factions` and `units`, and its system has `Variants` too."""

    needed_for = "balance, probe and tune"

    steps: ClassVar[dict[str, int]]
    """What may be tuned, by id with * for any entry, with the least change that a table would make to it."""
    disabling_values: ClassVar[Changes] = {}
    """Values that ban an order or a rule of the whole game, or come as near to it as a file can."""
    works_title = ""
    """What its works are called in a report."""

    rosters: dict[str, tuple[str, ...]]
    """The units that are open to each faction, and the works that it could build in this scenario."""
    size: int
    """How many units an army has."""
    defender: int | None = None

    def __init__(self, system: Owner) -> None:
        super().__init__(system)
        self.parts = {id_of(part.line): part for part in self.list_parts()}
        self.numbers = {
            f"{group}.{key}": number
            for group, entries in system.rules
            if isinstance(entries, dict)
            for number, key in enumerate(entries)
        }
        """The place of each entry of the rules in its group, by id."""

    def list_parts(self) -> Iterator[Part]:
        for key, faction in self.system.rules.factions.items():
            yield Part(("factions", key), name_of(key, faction.name), "faction")
            yield from self.abilities_of(("factions", key), faction)
        for key, unit in self.system.rules.units.items():
            yield Part(("units", key), title_of(key, unit.name), "unit")
            yield from self.abilities_of(("units", key), unit)

    @abstractmethod
    def abilities_of(self, line: Line, table: Any) -> Iterator[Part]:
        """Those of the faction or unit at that line of the rules."""

    @abstractmethod
    def allows(self, army: Army) -> bool:
        """Whether a full army of units from its faction's roster is legal."""

    @abstractmethod
    def cheapest(self, faction: str, bans: Set[str]) -> Army | None:
        """A legal army without the banned units, in which there is most room for exchanges."""

    @abstractmethod
    def with_armies(self, red: Army, blue: Army) -> Owner:
        """The system with these armies, which may be short of units. It is quick, and only for starting battles."""

    @abstractmethod
    def watch(self, memory: Bytes) -> Watcher:
        """A watcher for battles that have just been started."""

    @cached_property
    def rules(self) -> Table:
        """The whole rules, with their defaults."""
        return self.system.as_table(self.system.rules)

    @cached_property
    def base_rules(self) -> Table:
        """The same for the rules that these are based on, or these again."""
        return self.system.as_table(self.system.base_rules)

    @cached_property
    def logged(self) -> Owner:
        """The same system, but its battles keep a log."""
        return self.system if self.system.keep_log else self.system.varied(keep_log=True)

    def with_changes(self, changes: Changes, as_file: bool = False) -> Owner:
        """Each value replaces its line whole. Raises `InputError` if the result is not valid.

        The armies that the scenario lists are dropped, since they need not be legal any more; unless the changes are
        taken `as_file`, one that is based on these rules.
        """
        system = self.system
        scenario = system.scenario if as_file else Variants.of(system).scenario_without_lists()
        changed = system.varied(scenario, validate(system.rules_schema, with_values(self.rules, changes)))
        changed.base_rules = system.rules if as_file else system.base_rules
        return changed

    def is_in_play(self, part: str) -> bool:
        return self.parts[part].kind != "work" or any(part in roster for roster in self.rosters.values())

    def with_works(self) -> Owner | None:
        """The scenario changed so that its works come into play, if it leaves them out."""
        return None

    def defences(self) -> dict[int, Owner]:
        """The scenario with a defender who has each of the budgets for works that are worth comparing."""
        return {}

    def cost(self, army: Army) -> int:
        """In points, if armies pay for their units."""
        return 0

    def own_armies(self) -> tuple[Army, Army] | None:
        """Red's and blue's, if the scenario lists them and they can be put so."""
        return None

    def caps(self, unit: str) -> list[Changes]:
        """Ways of limiting how many of a unit an army may have."""
        return [{(*self.parts[unit].line, "cap"): cap} for cap in sorted(self._caps_for(unit) - {0})]

    def _caps_for(self, unit: str) -> set[int]:
        return {-(-self.size // 2), self.size // 2} - {self.size}

    def pricing(self, costs: Mapping[str, float]) -> Changes:
        """What makes armies pay for their units, given costs whose mean is 1."""
        return {}
