"""Checking a file's tables against a schema, with messages that name the place and the cause."""

import re
from typing import Annotated, Any, NamedTuple, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainSerializer,
    PlainValidator,
    ValidationError,
    model_validator,
)

from warenv.core.errors import InputError
from warenv.core.files import Table
from warenv.core.limits import MAX_DICE, MAX_DIE_SIDES, MAX_STAT
from warenv.core.names import fold, resolve, unknown


class Section(BaseModel):
    """A table of a file. An unknown key is an error."""

    model_config = ConfigDict(frozen=True, defer_build=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, table: Any) -> Any:
        for key in table if isinstance(table, dict) else ():
            if key not in cls.model_fields:
                raise InputError(unknown("key", key, cls.model_fields))
        return table


class Notation(NamedTuple):
    """Dice as a file writes them."""

    dice: int
    sides: int
    plus: int

    def __str__(self) -> str:
        if not self.dice:
            return str(self.plus)
        return f"{self.dice}d{self.sides}" + (f"{self.plus:+}" if self.plus else "")


def parse_dice(text: object) -> Notation:
    """Read "2d6+3", "d8", "2D8 - 1" or a plain number."""
    found = re.fullmatch(
        r"(?:(\d{1,9})?\s*d\s*(\d{1,9})(?:\s*([+-])\s*(\d{1,9}))?|(\d{1,9}))", str(text).strip().lower()
    )
    if not found:
        raise InputError(f'{text!r} is not a roll; write it like "2d6+3", or as a whole number')
    count, sides, sign, plus, flat = found.groups()
    roll = Notation(0, 1, int(flat)) if flat else Notation(int(count or 1), int(sides), int(sign + plus) if plus else 0)
    if roll.dice > MAX_DICE:
        raise InputError(f"{text!r} is past the limit of {MAX_DICE} dice")
    if not 1 <= roll.sides <= MAX_DIE_SIDES:
        raise InputError(f"{text!r}: a die has from 1 to {MAX_DIE_SIDES} sides")
    if abs(roll.plus) > MAX_STAT:
        raise InputError(f"{text!r} adds more than the limit of {MAX_STAT}")
    return roll


def _not_a_flag(value: Any) -> Any:
    if isinstance(value, bool):
        raise InputError(f"expected a number, not {str(value).lower()}")
    return value


def _printable(text: str) -> str:
    if re.search(r"[\x00-\x1f\x7f-\x9f]", text):
        raise InputError(f"{text!r} holds a control character")
    return text


def one_of(what: str, *choices: str) -> AfterValidator:
    """Marks a field as one of a few names."""
    return AfterValidator(lambda name: resolve(what, name, choices))


def at_most(limit: int, what: str) -> BeforeValidator:
    """Marks a number, list or table as subject to a stated limit, which is checked before anything in it is."""

    def check(value: Any) -> Any:
        amount = len(value) if isinstance(value, list | dict | str) else value
        if isinstance(amount, int) and amount > limit:
            raise InputError(f"{amount} is past the limit of {limit} {what}")
        return value

    return BeforeValidator(check)


Whole = Annotated[int, BeforeValidator(_not_a_flag)]
Count = Annotated[Whole, Field(ge=0, le=MAX_STAT)]
Positive = Annotated[Whole, Field(ge=1, le=MAX_STAT)]
Bonus = Annotated[Whole, Field(ge=-100, le=100)]
Text = Annotated[str, Field(max_length=200), AfterValidator(_printable)]
Name = Annotated[Text, AfterValidator(fold)]
DiceText = Annotated[Notation, PlainValidator(parse_dice), PlainSerializer(str)]

Schema = TypeVar("Schema", bound=BaseModel)


def validate(schema: type[Schema], table: Table) -> Schema:
    try:
        return schema.model_validate(table)
    except ValidationError as errors:
        error = errors.errors()[0]
    place = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in error["loc"]).lstrip(".")
    if error["type"] == "value_error":
        cause = str(error["ctx"]["error"])
    elif error["type"] == "missing":
        cause = "missing"
    else:
        expected = "should be a table" if error["type"] in ("model_type", "dict_type") else error["msg"]
        cause = f"{expected.removeprefix('Input ')}, not {error['input']!r:.80}"
    raise InputError(f"{place}: {cause}" if place else cause)


def overlay(base: Table, changes: Table) -> Table:
    """`base` with only what `changes` names replaced."""
    merged = dict(base)
    for key, value in changes.items():
        both_tables = isinstance(value, dict) and isinstance(base.get(key), dict)
        merged[key] = overlay(base[key], value) if both_tables else value
    return merged
