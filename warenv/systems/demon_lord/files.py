"""What a Demon Lord scenario or rules file may say."""

from typing import Annotated, Self

from pydantic import model_validator

from warenv.core.errors import InputError
from warenv.core.schema import Name, Number, Section, Whole, between
from warenv.engine.records import annotations_of
from warenv.game.rosters import files
from warenv.game.rosters.files import entries_of, member_of
from warenv.game.system import Rounds
from warenv.systems.demon_lord.state import Choice, Options

Modifier = Annotated[Whole, between(-30, 30)]
Rating = Annotated[Whole, between(0, 10)]
Soldiers = Annotated[Whole, between(1, 10_000_000)]


class OptionsTable(Section):
    __annotations__ = annotations_of(Options)


class FactionTable(files.FactionTable):
    soldiers: Soldiers
    quality: Rating = 0
    mobility: Rating = 0
    defence: Rating = 0
    health: Rating = 0
    arms: Rating = 0
    sorcery: Rating = 0


class UnitTable(files.UnitTable):
    health: Annotated[Whole, between(1, 1000)]
    attack: Modifier = 0
    magic: Modifier = 0
    will: Modifier = 0
    soak: Annotated[Whole, between(0, 100)] = 0
    castings: Annotated[Whole, between(0, 100)] = 0
    military: bool = False


class SeatedUnit(UnitTable):
    choice: Annotated[str, member_of("choice", Choice)] | None = None

    @model_validator(mode="after")
    def _can_cast(self) -> Self:
        if "magic" in (self.choice or "") and not self.castings:
            raise InputError(f"choice: {self.choice} needs `castings`")
        return self


class RulesFile(files.RulesFile):
    options: OptionsTable
    factions: Annotated[dict[Name, FactionTable], *entries_of("faction", FactionTable)]
    units: Annotated[dict[Name, UnitTable], *entries_of("unit", UnitTable)]


class SideTable(files.SideTable):
    """One side of a scenario. A rating that it leaves out is its faction's."""

    soldiers: Soldiers | None = None
    quality: Rating | None = None
    mobility: Rating | None = None
    defence: Rating | None = None
    health: Rating | None = None
    arms: Rating | None = None
    sorcery: Rating | None = None


class ScenarioFile(files.ScenarioFile):
    round_limit: Rounds = 1
    fate_weight: Annotated[Number, between(0, 1)] = 0.0
    red: SideTable
    blue: SideTable
