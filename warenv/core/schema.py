"""Checking a file's tables against a schema, with messages that name the place and the cause."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Annotated, Any, ClassVar, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainSerializer,
    PlainValidator,
    ValidationError,
    WrapValidator,
    model_validator,
)

from warenv.core.errors import InputError
from warenv.core.files import Place, Table, blame, complaint, read_toml
from warenv.core.limits import MAX_STAT
from warenv.core.names import fold, nearest, resolve, shown, unknown
from warenv.core.notation import Notation, parse_dice

MAX_ID_LENGTH = 200
_MISSPELT = 0.85  # as alike as "orcs" and "orc"

# By the start of pydantic's name for the error.
_EXPECTED = {
    "int_": "should be a whole number",
    "float_": "should be a number",
    "bool_": "should be true or false",
    "string_type": "should be text in quotes",
    "list_type": "should be a list in square brackets",
    "dict_type": "should be a table",
    "model_type": "should be a table",
    "too_short": "should list at least {min_length}",
    "too_long": "should list at most {max_length}",
    "greater_than_equal": "should be at least {ge}",
    "less_than_equal": "should be within the limit of {le}",
}


class _UnknownKeyError(InputError):
    key: str


class Section(BaseModel):
    """A table of a file. An unknown key is an error."""

    model_config = ConfigDict(frozen=True, defer_build=True, allow_inf_nan=False)

    read_first: ClassVar[tuple[str, ...]] = ()
    """Keys that are taken out of the table before it is checked, and may be what a misspelt key meant."""

    @classmethod
    def valid_keys(cls) -> list[str]:
        return [*cls.read_first, *cls.model_fields]

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, table: Any) -> Any:
        for key in table if isinstance(table, dict) else ():
            if key not in cls.model_fields:
                error = _UnknownKeyError(unknown("key", key, cls.valid_keys()))
                error.key = key
                raise error
        return table


def _not_a_flag(value: Any) -> Any:
    if isinstance(value, bool):
        raise InputError(f"expected a number, not {shown(value)}")
    return value


def _printable(text: str) -> str:
    if re.search(r"[\x00-\x1f\x7f-\x9f]", text):
        raise InputError(f"{shown(text)} holds a control character")
    # Text that looks the same is the same, so that it gives the same rules hash.
    return " ".join(unicodedata.normalize("NFC", text).split())


def one_of(what: str, *choices: str) -> AfterValidator:
    """Marks a field as one of a few names."""
    return AfterValidator(lambda name: resolve(what, name, choices))


def between(low: int, high: int) -> Any:
    """Marks a number as being from `low` to `high`, ends included."""
    return Field(ge=low, le=high)


def at_most(limit: int, what: str) -> WrapValidator:
    """Marks a number, list or table as subject to a stated limit, which is checked before anything in it is."""

    def check(value: Any) -> Any:
        amount = len(value) if isinstance(value, list | dict) else value
        if isinstance(amount, int) and amount > limit:
            raise InputError(f"{amount} is past the limit of {limit} {what}")
        return value

    def check_around(value: Any, convert: Callable[[Any], Any]) -> Any:
        # Afterwards too, since "500" and 500.0 are whole numbers only once converted.
        return check(convert(check(value)))

    return WrapValidator(check_around)


def ids_of(what: str, schema: type[Section]) -> BeforeValidator:
    """Marks a table to which a file may add entries, where a misspelt id would otherwise add one unnoticed."""
    needed = [key for key, field in schema.model_fields.items() if field.is_required()]

    def check(entries: Any) -> Any:
        ids = list(entries) if isinstance(entries, dict) else []
        for place, key in enumerate(ids):
            if not key or not key.isprintable() or len(key) > MAX_ID_LENGTH:
                raise InputError(f"{shown(key)} is not an id, which is 1 to {MAX_ID_LENGTH} printable characters")
            entry, earlier = entries[key], ids[:place]
            if not isinstance(entry, dict) or not entry.keys() <= schema.model_fields.keys():
                continue
            if missing := [name for name in needed if name not in entry]:
                raise InputError(f"{unknown(what, key, earlier)}; to add it as a new {what}, give {', '.join(missing)}")
            numbered = any(map(str.isdigit, key))
            if "name" not in entry and not numbered and nearest(key, earlier, _MISSPELT):
                raise InputError(f"{unknown(what, key, earlier)}; to add it as a new {what}, give it a name")
        return entries

    return BeforeValidator(check)


def removable(value: Any) -> Any:
    return None if value is False else value


def _as_pair(value: Any) -> Any:
    parts = value.split("/") if isinstance(value, str) else value if isinstance(value, list | tuple) else [value]
    if len(parts) not in (1, 2):
        raise InputError("a range is [normal, long] in feet, or one number")
    return (parts[0], parts[-1])


def _in_order(feet: tuple[int, int]) -> tuple[int, int]:
    if feet[0] > feet[1]:
        raise InputError(f"the normal range, {feet[0]}, is past the long range, {feet[1]}")
    return feet


def _two_numbers(value: Any) -> Any:
    if not isinstance(value, list | tuple) or len(value) != 2:
        raise InputError(f"a square is [x, y], not {shown(value)}")
    return value


def lines_of(value: Any) -> Any:
    return value.strip().splitlines() if isinstance(value, str) else value


Whole = Annotated[int, BeforeValidator(_not_a_flag)]
Number = Annotated[float, BeforeValidator(_not_a_flag)]
Count = Annotated[Whole, Field(ge=0, le=MAX_STAT)]
Positive = Annotated[Whole, Field(ge=1, le=MAX_STAT)]
Bonus = Annotated[Whole, Field(ge=-100, le=100)]
Text = Annotated[str, Field(max_length=200), AfterValidator(_printable)]
Name = Annotated[Text, AfterValidator(fold)]
DiceText = Annotated[Notation, PlainValidator(parse_dice), PlainSerializer(str)]
Range = Annotated[tuple[Positive, Positive], BeforeValidator(_as_pair), AfterValidator(_in_order)]
Coordinates = Annotated[tuple[Count, Count], BeforeValidator(_two_numbers)]

Schema = TypeVar("Schema", bound=Section)


def validate(schema: type[Schema], table: Table, place: Place = (), context: object = None) -> Schema:
    """Check a file's top-level table, or the one at `place`, and report its first fault."""
    try:
        return schema.model_validate(table, context=context)
    except ValidationError as errors:
        error = errors.errors()[0]
    cause, raised = _cause(error), error.get("ctx", {}).get("error")
    if not place and isinstance(raised, _UnknownKeyError) and raised.key in schema.valid_keys():
        cause = f"unknown key {raised.key!r} here; it belongs at the top of the file, above the first [table]"
    raise complaint((*place, *error["loc"]), cause)


def read_section(schema: type[Schema], path: Path) -> Schema:
    table = read_toml(path)
    with blame(path):
        return validate(schema, table)


def _cause(error: Mapping[str, Any]) -> str:
    if error["type"] == "value_error":
        return str(error["ctx"]["error"])
    if error["type"] == "missing":
        return "missing, and it has no default"
    ours = (text.format(**error.get("ctx", {})) for start, text in _EXPECTED.items() if error["type"].startswith(start))
    return f"{next(ours, error['msg'].removeprefix('Input '))}, not {shown(error['input'])}"
