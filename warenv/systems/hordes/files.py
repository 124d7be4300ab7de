"""What a Hordes scenario or rules file may say. Distances are in paces."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from warenv.core.errors import InputError
from warenv.core.names import unknown
from warenv.core.schema import Coordinates, Name, Section, Text, Whole, at_most, between, ids_of, one_of
from warenv.engine.records import annotations_of
from warenv.game.entries import RANDOM_FACTION
from warenv.game.rosters import files
from warenv.game.rosters.files import checked_rows, entries_of, member_of
from warenv.game.system import Rounds
from warenv.systems.hordes.measures import FACINGS, MAX_ARMY, MAX_CHARACTERS, MAX_COMMANDS, MAX_TYPES, Paces, Speed
from warenv.systems.hordes.state import Arm, Arrival, Artefact, Options

TERRAIN_SIGNS = {".": "open", "+": "a road", "n": "a hill", "#": "impassable", "~": "rough", "T": "woods", "=": "water"}
_FIELD = 24
ARMS = tuple(arm.name.lower() for arm in Arm)


Level = Annotated[Whole, between(1, 100)]
Skill = Annotated[Whole, between(-20, 50)]
Names = Annotated[list[Name], at_most(MAX_TYPES, "names")]
Artefacts = list[Annotated[str, member_of("artefact", Artefact)]]
Outcome = Annotated[str, one_of("outcome", "nothing", "recoil", "flee", "quit", "destroyed")]


class OptionsTable(Section):
    __annotations__ = annotations_of(Options)


class UnitTable(files.UnitTable):
    """A type of element. Each of its lists names types, or "foot", "mounted", "aerial" or "all"."""

    cost: Annotated[Whole, between(0, 24)]
    arm: Annotated[str, one_of("arm", *ARMS)]
    against_foot: Annotated[Whole, between(0, 12)]
    against_others: Annotated[Whole, between(0, 12)]
    good: Speed = 0
    bad: Speed = 0
    road: Speed = 400
    wading: Speed = 100
    extra_pips: Annotated[Whole, between(0, 5)] = 0
    arrival: Annotated[str, member_of("arrival", Arrival)] = "none"
    shoots: Speed = 0
    spells: Paces = 0
    wards: Paces = 0
    must_stand: bool = False
    rough: bool = False
    pursues: bool = False
    ranks: bool = False
    sneaks: bool = False
    passes_friends: bool = False
    may_lead: bool = True
    dies_in_bad_going: bool = False
    beaten: Outcome = "recoil"
    doubled: Outcome = "destroyed"
    killed_by: Names = Field(default_factory=list)
    killed_in_contact_by: Names = Field(default_factory=list)
    killed_in_good_going_by: Names = Field(default_factory=list)
    killed_charging: Names = Field(default_factory=list)
    ensorcelled_by: Names = Field(default_factory=list)
    flees_from: Names = Field(default_factory=list)
    quits_before: Names = Field(default_factory=list)
    doubled_killed_by: Names = Field(default_factory=list)
    doubled_ensorcelled_by: Names = Field(default_factory=list)
    ties_with: Names = Field(default_factory=list)

    @model_validator(mode="after")
    def _has_a_cost_and_a_move(self) -> Self:
        if (self.cost == 0) != (self.arm == "stronghold"):
            raise InputError("cost: a stronghold costs 0, and any other element at least 1")
        if self.cost and not (self.good or self.bad):
            raise InputError("good: it could stand nowhere; give its move in good going, or in `bad`, in paces")
        return self


FOE_LISTS = [key for key, field in UnitTable.model_fields.items() if field.annotation == list[Name]]
"""The keys of a unit that list types of foe."""


class FactionTable(files.FactionTable):
    units: Names


class ClassTable(Section):
    column: Name
    element: Name
    flying: Name = ""


class ItemTable(Section):
    prices: Annotated[list[Whole], at_most(10, "prices")]
    flying_levels: Annotated[Whole, between(0, 20)]


class RulesFile(files.RulesFile):
    options: OptionsTable
    conversion: ItemTable
    classes: dict[Name, ClassTable]
    scales: dict[Name, dict[Name, Level]]
    factions: Annotated[dict[Name, FactionTable], *entries_of("faction", FactionTable)]
    units: Annotated[dict[Name, UnitTable], ids_of("unit", UnitTable), at_most(MAX_TYPES, "types of element")]

    @model_validator(mode="after")
    def _names_exist(self) -> Self:
        foes = [(f"units.{key}.{kind}", getattr(unit, kind)) for key, unit in self.units.items() for kind in FOE_LISTS]
        types = [(f"factions.{key}.units", faction.units) for key, faction in self.factions.items()]
        types += [(f"classes.{key}", [one.element, one.flying or one.element]) for key, one in self.classes.items()]
        for lists, others in ((foes, (*ARMS, "all")), (types, ())):
            for place, names in lists:
                if strange := [name for name in names if name not in (*self.units, *others)]:
                    raise InputError(f"{place}: {unknown('element', strange[0], self.units)}")
        for scale, levels in self.scales.items():
            if missing := {one.column for one in self.classes.values()} - levels.keys():
                raise InputError(f"scales.{scale}: it has no level for {min(missing)}")
        if all(unit.arm != "stronghold" for unit in self.units.values()):
            raise InputError("units: one of them must be a stronghold")
        return self


class ElementTable(Section):
    type: Name
    name: Text = ""
    count: Annotated[Whole, between(1, MAX_ARMY - 1)] = 1
    at: Coordinates | None = None
    facing: Annotated[str, one_of("facing", *FACINGS)] | None = None

    @model_validator(mode="after")
    def _one_to_a_square(self) -> Self:
        if self.at and self.count > 1:
            raise InputError("`at` is for one element; list each by itself")
        return self


class CharacterTable(Section):
    name: Text
    classes: Annotated[dict[Name, Level], Field(min_length=1)]
    item_price: Annotated[Whole, between(0, 10**9)] = 0
    flying: bool = False
    general: bool = False
    generalship: Skill | None = None
    element: Annotated[Whole, between(0, MAX_ARMY - 2)] | None = None


Elements = Annotated[
    list[Annotated[ElementTable, files.short_for("type", "an element's type")]], at_most(MAX_ARMY - 1, "elements")
]
Characters = Annotated[list[CharacterTable], at_most(MAX_CHARACTERS, "characters")]


class CommandTable(Section):
    elements: Elements = Field(default_factory=list)
    points: Annotated[Whole, between(2, 96)] | None = None
    general: Annotated[Whole, between(0, MAX_ARMY - 2)] | None = None
    generalship: Skill = 0
    artefacts: Artefacts = Field(default_factory=list)
    characters: Characters = Field(default_factory=list)

    @model_validator(mode="after")
    def _is_listed_or_drawn(self) -> Self:
        if self.elements and self.points:
            raise InputError("give either `elements`, or `points` for the seed to draw")
        return self


class FurtherCommand(CommandTable):
    ally: bool = False


class SideTable(CommandTable):
    """One side of a scenario. The keys that it shares with a command describe its chief's command."""

    faction: Name = RANDOM_FACTION
    commands: Annotated[list[FurtherCommand], at_most(MAX_COMMANDS // 2 - 1, "further commands")] = Field(
        default_factory=list
    )


class MapTable(files.MapTable):
    signs = TERRAIN_SIGNS

    features: Annotated[Whole, between(0, 100)] = 0

    @property
    def layout(self) -> list[str]:
        size = (self.width, self.height) if self.rows or self.width or self.height else (_FIELD, _FIELD)
        return checked_rows(self.rows, *size, TERRAIN_SIGNS)


class ScenarioFile(files.ScenarioFile):
    round_limit: Rounds = 30
    scale: Name = "battle"
    defender: files.Side | None = None
    map: MapTable = MapTable(width=_FIELD, height=_FIELD, features=6)
    red: SideTable
    blue: SideTable
