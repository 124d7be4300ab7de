"""Records as tables of named fields, and back again with every value checked. No form depends on a record's layout."""

import ctypes
import functools
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import Enum, IntEnum
from typing import Any

from warenv.core.files import Place, Table, complaint
from warenv.core.names import fold, shown, unknown
from warenv.engine.records import Record, field_types

_LARGEST_FLOAT = 1e30


class Omitted(Enum):
    """Why a form leaves a field out."""

    STATIC = "it follows from the scenario, the rules and the armies"
    DERIVED = "it is rebuilt from other fields"
    APART = "other code saves it"


class Value:
    """How one number is written."""

    def write(self, value: Any) -> Any:
        return value

    def read(self, value: Any, place: Place) -> Any:
        raise NotImplementedError


class _Flag(Value):
    def read(self, value: Any, place: Place) -> bool:
        if not isinstance(value, bool):
            raise complaint(place, f"should be true or false, not {shown(value)}")
        return value


class _Statistic(Value):
    def read(self, value: Any, place: Place) -> float:
        if type(value) not in (int, float) or not abs(value) <= _LARGEST_FLOAT:
            raise complaint(place, f"should be a number within {_LARGEST_FLOAT} of zero, not {shown(value)}")
        return float(value)


@dataclass(frozen=True)
class Within(Value):
    low: int
    high: int

    def read(self, value: Any, place: Place) -> int:
        if type(value) not in (int, float) or not self.low <= value <= self.high or value % 1:
            wanted = self.low if self.low == self.high else f"a whole number from {self.low} to {self.high}"
            raise complaint(place, f"should be {wanted}, not {shown(value)}")
        return int(value)


class Named(Value):
    """A number that is written as a name. The names count from 0 unless they come with their numbers."""

    def __init__(self, what: str, names: Mapping[int, str] | Iterable[str]) -> None:
        self.what = what
        self.names = dict(names.items() if isinstance(names, Mapping) else enumerate(names))

    @classmethod
    def members(cls, what: str, members: Iterable[IntEnum]) -> "Named":
        return cls(what, {member.value: member.name.lower() for member in members})

    def write(self, value: int) -> str:
        return self.names[value]

    def read(self, value: Any, place: Place) -> int:
        for number, name in self.names.items():
            if isinstance(value, str) and fold(value) == fold(name):
                return number
        raise complaint(place, unknown(self.what, str(value), self.names.values()))


@dataclass(frozen=True)
class OrNull(Value):
    """Writes the number `nothing` as null."""

    other: Value
    nothing: int

    def write(self, value: int) -> Any:
        return None if value == self.nothing else self.other.write(value)

    def read(self, value: Any, place: Place) -> Any:
        return self.nothing if value is None else self.other.read(value, place)


@dataclass(frozen=True)
class Listed:
    """An array field. Its length is a number, or the name of the field that counts the items in use."""

    item: "Value | Form"
    length: int | str

    def write(self, record: Record, name: str) -> list[Any]:
        length = getattr(record, self.length) if isinstance(self.length, str) else self.length
        return [self.item.write(item) for item in getattr(record, name)[:length]]

    def read(self, record: Record, name: str, value: Any, place: Place) -> None:
        array = getattr(record, name)
        if isinstance(self.length, str):
            setattr(record, self.length, len(as_list(value, place, 0, len(array))))
        else:
            as_list(value, place, self.length, self.length)
        for index, item in enumerate(value):
            if isinstance(self.item, Form):
                self.item.read(array[index], item, (*place, index))
            else:
                array[index] = self.item.read(item, (*place, index))


_BY_TYPE = {ctypes.c_bool: _Flag(), ctypes.c_float: _Statistic()}
_fields = functools.cache(field_types)


class Form:
    """How a record class is saved.

    Flags and floats need no declaring, and a float that a file lacks is left as it is. Any other field could be an
    index, and is `undeclared` until the form gives its range or the reason for leaving it out.
    """

    def __init__(self, cls: type[Record], fields: Mapping[str, "Value | Listed | Form | Omitted"]) -> None:
        types = _fields(cls)
        declared = dict(fields) | {
            name: _BY_TYPE[ctype] for name, ctype in types.items() if name not in fields and ctype in _BY_TYPE
        }
        self.undeclared = types.keys() - declared.keys()
        self.saved = {name: how for name, how in declared.items() if not isinstance(how, Omitted)}

    def write(self, record: Record) -> Table:
        return {
            name: how.write(record, name) if isinstance(how, Listed) else how.write(getattr(record, name))
            for name, how in self.saved.items()
        }

    def read(self, record: Record, table: Any, place: Place, others: Iterable[str] = ()) -> None:
        """Fill `record`. `others` are further keys that the table may have."""
        valid = [*self.saved, *others]
        for key in as_table(table, place):
            if key not in valid:
                raise complaint(place, unknown("key", key, valid))
        for name, how in self.saved.items():
            if isinstance(how, Form):
                how.read(getattr(record, name), entry(table, name, place), (*place, name))
            elif isinstance(how, Listed):
                how.read(record, name, entry(table, name, place), (*place, name))
            elif name in table or not isinstance(how, _Statistic):
                setattr(record, name, read_key(how, table, name, place))


def omitted(why: Omitted, names: str) -> dict[str, Omitted]:
    return dict.fromkeys(names.split(), why)


def as_table(value: Any, place: Place) -> Table:
    if not isinstance(value, dict):
        raise complaint(place, f"should be an object in braces, not {shown(value)}")
    return value


def as_list(value: Any, place: Place, fewest: int, most: int) -> list[Any]:
    if not isinstance(value, list):
        raise complaint(place, f"should be a list in square brackets, not {shown(value)}")
    if not fewest <= len(value) <= most:
        raise complaint(place, f"should list {most if fewest == most else f'{fewest} to {most}'}, not {len(value)}")
    return value


def entry(table: Any, key: str, place: Place) -> Any:
    if key not in as_table(table, place):
        raise complaint((*place, key), "missing, and it has no default")
    return table[key]


def read_key(how: Value, table: Any, key: str, place: Place) -> Any:
    return how.read(entry(table, key, place), (*place, key))
