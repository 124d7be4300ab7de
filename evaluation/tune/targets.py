"""What a targets file may say. Figures are in percent."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from warenv.core.errors import InputError
from warenv.core.files import Source, locate
from warenv.core.schema import Number, Section, Text, read_section

Upper = Annotated[Number, Field(gt=50, le=100)]
Percent = Annotated[Number, Field(ge=0, le=100)]


class Targets(Section):
    widest_matchup: Upper = 55
    best_army: Upper = 60
    worst_unit: Annotated[Number, Field(ge=0, lt=50)] = 40
    draws: Percent = 5
    least_defender: Percent = 0
    most_defender: Percent = 100
    lock: Annotated[list[Text], Field(max_length=1000)] = Field(default_factory=list)

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.least_defender >= self.most_defender:
            raise InputError("least_defender must be below most_defender")
        return self


def read_targets(source: Source | None) -> Targets:
    return Targets() if source is None else read_section(Targets, locate("targets", source, {}))
