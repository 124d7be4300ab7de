"""What a stamina scenario or rules file may say."""

from typing import Annotated, Self

from pydantic import BeforeValidator, Field, model_validator

from warenv.core import schema
from warenv.core.errors import InputError
from warenv.core.schema import Name, Section, Whole, between
from warenv.engine.records import annotations_of
from warenv.game.rosters import files
from warenv.game.rosters.files import entries_of, member_of
from warenv.game.system import Rounds
from warenv.systems.stamina.state import MAX_RESTS, Options, Rest, Time

TERRAIN_SIGNS = {".": "open", "#": "a wall"}


RestName = Annotated[str, member_of("rest", Rest)]
Modifier = Annotated[Whole, between(-10, 20)]


class OptionsTable(Section):
    __annotations__ = annotations_of(Options)


class WeaponTable(Section):
    bonus: schema.Bonus
    damage: schema.DiceText
    attacks: Annotated[Whole, between(1, 10)] = 1
    rerolls: bool = False


class MeleeTable(WeaponTable):
    reach: Annotated[Whole, between(1, 100)] = 5


class RangedTable(WeaponTable):
    range: schema.Range


class AbilityTable(Section):
    name: schema.Text = ""
    effect: Annotated[str, schema.one_of("effect", "harm", "heal")]
    time: Annotated[str, member_of("time", Time)] = "action"
    amount: schema.DiceText
    dc: Annotated[Whole, between(0, 100)] = 13
    range: schema.Positive = 5
    uses: schema.Count = 0


class UnitTable(files.UnitTable):
    level: Annotated[Whole, between(1, 100)]
    hit_die: Annotated[int, BeforeValidator(lambda value: files.faces_of(value))]
    hp: schema.Positive
    ac: Annotated[Whole, between(0, 100)]
    modifiers: Annotated[list[Modifier], Field(min_length=6), schema.at_most(6, "modifiers")]
    initiative_bonus: Modifier = 0
    initiative_edge: Annotated[Whole, between(-1, 1)] = 0
    speed: Annotated[Whole, between(0, 1000)] = 30
    deflects: bool = False
    pack_tactics: bool = False
    melee: Annotated[MeleeTable | None, BeforeValidator(schema.removable)] = None
    ranged: Annotated[RangedTable | None, BeforeValidator(schema.removable)] = None
    spell: Annotated[AbilityTable | None, BeforeValidator(schema.removable)] = None
    knack: Annotated[AbilityTable | None, BeforeValidator(schema.removable)] = None


class SeatedUnit(UnitTable):
    at: schema.Coordinates | None = None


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
    rests: Annotated[list[RestName], schema.at_most(MAX_RESTS, "rests")] = Field(default_factory=list)
    fight_rounds: Rounds | None = None
    map: MapTable
    red: SideTable
    blue: SideTable
