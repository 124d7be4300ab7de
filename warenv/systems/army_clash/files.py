"""What an army-clash scenario or rules file may say."""

from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from warenv.core.errors import InputError
from warenv.core.names import unknown
from warenv.core.schema import Coordinates, Name, Section, Text, Whole, at_most, between, ids_of, one_of
from warenv.engine.records import annotations_of
from warenv.game.rosters import files
from warenv.game.rosters.files import entries_of, member_of
from warenv.game.system import Rounds
from warenv.systems.army_clash.state import MAX_LEVEL, MAX_OBJECTIVES, MAX_SIZE, MAX_TACTICS, Options, Timing

TERRAIN_SIGNS = {".": "land", "~": "sea", ":": "shore", "#": "peaks"}
LEAST_LEVEL = 4


def _faces(value: Any) -> int:
    return files.faces_of(value, ", or 1 for an individual", "1")


def _listed(value: Any) -> Any:
    return [value] * bool(value) if isinstance(value, str) else value


Names = Annotated[list[Name], BeforeValidator(_listed), at_most(MAX_TACTICS, "names")]
Dice = Annotated[Whole, between(0, 10)]
Level = Annotated[Whole, between(0, MAX_LEVEL)]


class OptionsTable(Section):
    __annotations__ = annotations_of(Options)


class TacticTable(Section):
    name: Text = ""
    timing: Annotated[str, member_of("timing", Timing)]
    basic: bool = False
    inflicts: Dice = 0
    saves: Dice = 0
    pays: Dice = 0
    grants: Dice = 0
    withdraws: bool = False

    @model_validator(mode="after")
    def _does_something(self) -> Self:
        if self.timing != "clash" and (self.inflicts or self.saves or self.pays or self.grants or self.withdraws):
            raise InputError(f"only a tactic of a clash has effects of its own, and this is a {self.timing}")
        return self


class UnitTable(files.UnitTable):
    ace: Text = ""
    level: Level
    size: Annotated[Whole, between(1, MAX_SIZE)]
    quality: Annotated[int, BeforeValidator(_faces)]
    movement: Annotated[str, one_of("movement", "land", "sea", "air")] = "land"
    wants: Names = Field(default_factory=list)
    weakness: Names = Field(default_factory=list)
    tags: Names = Field(default_factory=list)
    ace_tactic: Name = ""
    tactics: Names = Field(default_factory=list)

    @model_validator(mode="after")
    def _is_an_army(self) -> Self:
        if self.quality == 1 and self.size != 1:
            raise InputError("an individual, with a quality of 1, has a size of 1")
        if self.quality > 1 and self.level < LEAST_LEVEL:
            raise InputError(f"level: an Ace needs at least {LEAST_LEVEL}, not {self.level}")
        return self


class SeatedUnit(UnitTable):
    at: Coordinates | None = None
    player: Name = ""


class RulesFile(files.RulesFile):
    options: OptionsTable
    tactics: Annotated[dict[Name, TacticTable], ids_of("tactic", TacticTable), at_most(MAX_TACTICS, "tactics")]
    factions: Annotated[dict[Name, files.FactionTable], *entries_of("faction", files.FactionTable)]
    units: Annotated[dict[Name, UnitTable], *entries_of("unit", UnitTable)]

    @model_validator(mode="after")
    def _tactics_exist(self) -> Self:
        for key, unit in self.units.items():
            for name in filter(None, (unit.ace_tactic, *unit.tactics)):
                if name not in self.tactics:
                    raise InputError(f"units.{key}: {unknown('tactic', name, self.tactics)}")
        return self


class SideTable(files.SideTable):
    fights_for: Names = Field(default_factory=list)
    exploits: Names = Field(default_factory=list)
    players: dict[Name, Level] = Field(default_factory=dict)


class MapTable(files.MapTable):
    signs = TERRAIN_SIGNS


class ScenarioFile(files.ScenarioFile):
    round_limit: Rounds = 20
    objectives: Annotated[list[Coordinates], at_most(MAX_OBJECTIVES, "objectives")] = Field(default_factory=list)
    map: MapTable
    red: SideTable
    blue: SideTable
