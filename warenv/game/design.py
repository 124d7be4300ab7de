"""The part that the balance tools need: a system as its designer sees it, with armies to pick and lines to edit."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Set
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated, Any, ClassVar, Literal

from numpy.typing import NDArray
from pydantic import Field

from warenv.core.files import Table
from warenv.core.names import name_of, title_of
from warenv.core.schema import validate
from warenv.core.tables import Line, leaves, with_values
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
    """Something that a side can have or do without. A work is an extra on a roster, which is not a unit."""

    line: Line
    name: str
    kind: Literal["faction", "unit", "ability", "work"]
    owner: str = ""
    """The id of the unit or faction that has this ability, or nothing if the part is not an ability."""
    ban: Changes = field(default_factory=dict)
    """These changes take an ability or a work out of the game."""


@dataclass(frozen=True, order=True)
class Army:
    """An army list, by the ids of its parts. Each agent of a side commands this list, or an even sample of it."""

    faction: str
    units: tuple[str, ...]
    """The units are sorted, so that equal lists compare equal."""
    bans: Annotated[tuple[str, ...], Field(alias="shuns")] = ()
    """The works on its faction's roster that the army does without."""


class Watcher(ABC):
    """Counts what happens in an array of battles that keep a log."""

    @abstractmethod
    def look(self, rows: Ints) -> None:
        """Count what has happened in these battles since one side began its orders, and empty their logs."""

    @abstractmethod
    def counts(self) -> NDArray[Any]:
        """The counts by battle and side: a column for the uses of each part, and then one for each of `HABITS`."""


class Design(SystemPart[Owner], ABC):
    """What the balance tools know of a system, which must have `Variants`, and rules with `factions` and `units`."""

    needed_for = "balance, probe and tune"

    steps: ClassVar[dict[str, int]]
    """What may be tuned, by id with * for any entry, with the least change that a table would make to it."""
    disabling_values: ClassVar[Changes] = {}
    """Values that ban an order or a rule of the whole game, or come as near to it as a file can."""
    works_title = ""
    """What a report calls this system's works."""

    rosters: dict[str, tuple[str, ...]]
    """The units that are open to each faction, and the works that it could have in this scenario."""
    size: int
    """How many units an army has."""
    defender: int | None = None
    """The side that defends in this scenario, if either does."""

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
        """The abilities of the faction or unit whose table is at that line of the rules."""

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
        """The whole rules that the rules file is based on, or a preset's own."""
        return self.system.as_table(self.system.base_rules)

    @cached_property
    def logged(self) -> Owner:
        """The system, with a log kept in each battle."""
        return self.system if self.system.keep_log else self.system.varied(keep_log=True)

    def with_changes(self, changes: Changes, as_file: bool = False) -> Owner:
        """The system with each of these lines replaced whole. Raises `InputError` if the result is not valid.

        The armies that the scenario lists are dropped, since they need not be legal any more; unless the changes are
        taken `as_file`, one that is based on these rules.
        """
        system = self.system
        scenario = system.scenario if as_file else Variants.of(system).scenario_without_lists()
        changed = system.varied(scenario, validate(system.rules_schema, with_values(self.rules, changes)))
        changed.base_rules = system.rules if as_file else system.base_rules
        return changed

    def ids_of(self, kind: str) -> list[str]:
        return [key for key, part in self.parts.items() if part.kind == kind]

    def is_in_play(self, part: str) -> bool:
        return self.parts[part].kind != "work" or any(part in roster for roster in self.rosters.values())

    def with_in_play(self, part: str) -> Owner:
        """The system, with its scenario changed if it leaves out every part of this one's kind."""
        return self.system

    def seats_for(self, part: str) -> tuple[int, ...]:
        """The sides that can use a part in this scenario, if their armies have it."""
        return 0, 1

    def defences(self) -> dict[int, Owner]:
        """The scenario with a defender, for each of the defender's budgets that are worth comparing."""
        return {}

    def cost(self, army: Army) -> int:
        """What an army costs in points, or 0 if armies do not pay for their units."""
        return 0

    def own_armies(self) -> tuple[Army, Army] | None:
        """Red's and blue's armies, if the scenario lists them and each side's is one list."""
        return None

    def switches(self) -> list[Changes]:
        """For each rule of the whole game that is on or off, the change that flips it."""
        options = leaves(self.rules.get("options", {}), ("options",))
        return [{line: not value} for line, value in options if isinstance(value, bool)]

    def caps(self, unit: str) -> list[Changes]:
        """Ways of limiting how many of a unit an army may have."""
        return [{(*self.parts[unit].line, "cap"): cap} for cap in sorted(self._caps_for(unit) - {0})]

    def _caps_for(self, unit: str) -> set[int]:
        return {-(-self.size // 2), self.size // 2} - {self.size}

    def pricing(self, costs: Mapping[str, float]) -> Changes:
        """The changes that make armies pay for their units, given costs whose mean is 1."""
        return {}
