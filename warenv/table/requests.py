"""The bodies of the API's requests."""

from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from warenv.core.limits import MAX_BATTALIONS, MAX_SEED
from warenv.engine.dice import MAX_CALLED_ROLLS

GeneralName = Annotated[str, Field(max_length=200, description='A name, with any traits: "veteran:easy:cautious".')]


class _Body(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Position(_Body):
    scenario: str | dict[str, Any] = Field(
        "skirmish", description="The name of one that the table offers, or an object with a scenario file's keys."
    )
    rules: str | None = Field(None, description="The name of rules that the table offers.")
    seed: int | None = Field(None, ge=0, le=MAX_SEED, description="For whatever the scenario leaves to chance.")


class Question(Position):
    general: GeneralName = "veteran"


class NewBattle(Position):
    name: str = Field("", max_length=200)
    seats: dict[str, GeneralName] = Field(
        {}, max_length=MAX_BATTALIONS, description='"human" or a general, by battalion. Default: human v veteran.'
    )
    real_dice: bool = Field(False, description="Whether the table rolls, and asks for each general's turn.")


class Change(_Body):
    moment: int | None = Field(None, description="Refuse the request unless the battle is still at this moment.")


class Rolled(Change):
    rolls: list[int | None] = Field(
        [], max_length=MAX_CALLED_ROLLS, description="Each roll's total without its bonus, or null to have it rolled."
    )


class Order(Rolled):
    actions: list[int] = Field(max_length=8, description="Those of one of the view's options.")


class Correction(Change):
    piece: int
    hp: int | None = None
    square: tuple[int, int] | None = None
    conditions: list[str] | None = Field(None, max_length=20, description="All that it is to have.")


class DuelResult(Change):
    hp: dict[int, int] = Field(description="By piece: what each commander has left, and 0 for one who fell.")
