"""What a stamina scenario or rules file may say."""

from typing import Annotated, Self

from pydantic import BeforeValidator, Field, model_validator

from warenv.core.errors import InputError
from warenv.core.schema import (
    Bonus,
    Coordinates,
    Count,
    DiceText,
    Name,
    Positive,
    Range,
    Section,
    Text,
    Whole,
    at_most,
    one_of,
    removable,
)
from warenv.game.rosters import files
from warenv.game.rosters.files import between, entries_of, member_of
from warenv.game.system import Rounds
from warenv.systems.stamina.state import MAX_RESTS, Rest, Time

TERRAIN_SIGNS = {".": "open", "#": "a wall"}


RestName = Annotated[str, member_of("rest", Rest)]
Modifier = Annotated[Whole, between(-10, 20)]


class OptionsTable(Section):
    step_initiative: bool
    max_groups: Annotated[Whole, between(1, 16)]
    escalation_die: bool
    escalation_start: Annotated[Whole, between(0, 6)]
    gritty: bool
    dodge: bool
    counter: bool


class WeaponTable(Section):
    bonus: Bonus
    damage: DiceText
    attacks: Annotated[Whole, between(1, 10)] = 1
    rerolls: bool = False


class MeleeTable(WeaponTable):
    reach: Annotated[Whole, between(1, 100)] = 5


class RangedTable(WeaponTable):
    range: Range


class AbilityTable(Section):
    name: Text = ""
    effect: Annotated[str, one_of("effect", "harm", "heal")]
    time: Annotated[str, member_of("time", Time)] = "action"
    amount: DiceText
    dc: Annotated[Whole, between(0, 100)] = 13
    range: Positive = 5
    uses: Count = 0


class UnitTable(files.UnitTable):
    level: Annotated[Whole, between(1, 100)]
    hit_die: Annotated[int, BeforeValidator(lambda value: files.faces_of(value))]
    hp: Positive
    ac: Annotated[Whole, between(0, 100)]
    modifiers: Annotated[list[Modifier], Field(min_length=6), at_most(6, "modifiers")]
    initiative_bonus: Modifier = 0
    initiative_edge: Annotated[Whole, between(-1, 1)] = 0
    speed: Annotated[Whole, between(0, 1000)] = 30
    deflects: bool = False
    pack_tactics: bool = False
    melee: Annotated[MeleeTable | None, BeforeValidator(removable)] = None
    ranged: Annotated[RangedTable | None, BeforeValidator(removable)] = None
    spell: Annotated[AbilityTable | None, BeforeValidator(removable)] = None
    knack: Annotated[AbilityTable | None, BeforeValidator(removable)] = None


class SeatedUnit(UnitTable):
    at: Coordinates | None = None


class RulesFile(files.RulesFile):
    options: OptionsTable
    factions: Annotated[dict[Name, files.FactionTable], *entries_of("faction", files.FactionTable)]
    units: Annotated[dict[Name, UnitTable], *entries_of("unit", UnitTable)]


class SideTable(files.SideTable):
    fresh: bool = False

    @model_validator(mode="after")
    def _has_someone(self) -> Self:
        if self.units == []:
            raise InputError("units: a side needs a character")
        return self


class MapTable(files.MapTable):
    signs = TERRAIN_SIGNS

    pillars: Annotated[Whole, between(0, 500)] = 0


class ScenarioFile(files.ScenarioFile):
    round_limit: Rounds = 30
    surprised: files.Side | None = None
    rests: Annotated[list[RestName], at_most(MAX_RESTS, "rests")] = Field(default_factory=list)
    fight_rounds: Rounds | None = None
    map: MapTable
    red: SideTable
    blue: SideTable
