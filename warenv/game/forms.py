"""Records as tables of named fields and back again, by the marks on their fields. No form depends on a layout."""

import functools
from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from typing import Annotated, Any, get_args, get_origin

from pydantic import AfterValidator, Field, StrictBool, ValidationInfo, create_model

from warenv.core.files import Place, Table, complaint
from warenv.core.names import resolve
from warenv.core.schema import Number, Section, Whole, validate
from warenv.engine.fields import FIXED, Below, Length, Named, Names, OnlyIf, OrNull, Unsaved, Within
from warenv.engine.records import Array, Record, annotations_of
from warenv.game.status import NOBODY

_PLAIN = {bool: StrictBool, float: Annotated[Number, Field(ge=-1e30, le=1e30)]}


@dataclass(frozen=True)
class Scope:
    """What the marks of fields refer to."""

    battle: Any
    names: Mapping[str, Names]

    def names_for(self, mark: Named) -> dict[int, str]:
        names: Any = self.names[mark.what] if mark.names is None else mark.names
        if isinstance(names, type) and issubclass(names, Enum):
            return {member.value: member.name.lower() for member in names}
        return dict(names if isinstance(names, Mapping) else enumerate(names))


@dataclass(frozen=True)
class _Field:
    how: Any
    """How each number or record in the field is saved: by a mark, a `Form`, `bool` or `float`."""
    capacity: int | None
    length: Length | None
    only_if: OnlyIf | None
    is_fixed: bool

    @classmethod
    def declared_as(cls, annotation: Any, where: str) -> "_Field | None":
        kind, *marks = _unpacked(annotation)
        if _first(marks, Unsaved):
            return None
        capacity = marks[0] if get_origin(kind) is Array else None
        kind, *own = _unpacked(get_args(kind)[0]) if capacity else (kind, *marks)
        how = _first(own, Within | Below | Named | OrNull) or (form_of(kind) if issubclass(kind, Record) else kind)
        if how is int:
            raise TypeError(f"{where} has no mark to say how it is saved; give its range, or STATIC or DERIVED")
        return cls(how, capacity, _first(marks, Length), _first(marks, OnlyIf), FIXED in marks)

    def schema(self) -> tuple[Any, Any]:
        """Its type and default, for pydantic. A float is a statistic, which is left as it is if a file lacks it."""
        kind = schema_of(self.how)
        if self.capacity:
            return Annotated[list[kind], Field(max_length=self.capacity)], ...  # type: ignore[valid-type]
        return kind, None if self.only_if or self.how is float else ...

    def count(self, record: Record, scope: Scope) -> int:
        if self.length is None:
            return self.capacity or 0
        return int(getattr(record, of) if isinstance(of := self.length.of, str) else of(scope.battle))


class Form:
    """How a record class is saved: all of it, or the fields named in `only`, or all but those named in `without`."""

    def __init__(self, cls: type[Record], only: tuple[str, ...] = (), without: tuple[str, ...] = ()) -> None:
        chosen = {
            name: one for name, one in annotations_of(cls).items() if name in (only or [name]) and name not in without
        }
        fields = {name: _Field.declared_as(one, f"{cls.__name__}.{name}") for name, one in chosen.items()}
        self._name, self._fields = cls.__name__, {name: field for name, field in fields.items() if field}

    @cached_property
    def schema(self) -> type[Section]:
        fields: Any = {name: field.schema() for name, field in self._fields.items()}
        return create_model(self._name, __base__=Section, **fields)

    def write(self, record: Record, scope: Scope) -> Table:
        table = {}
        for name, field in self._fields.items():
            value = getattr(record, name)
            if field.capacity:
                table[name] = [written(field.how, item, scope) for item in value[: field.count(record, scope)]]
            elif not field.only_if or field.only_if.test(record):
                table[name] = written(field.how, value, scope)
        return table

    def read(self, record: Record, table: Any, scope: Scope, place: Place) -> None:
        self.fill(record, validate(self.schema, table, place, scope), scope, place)

    def fill(self, record: Record, checked: Any, scope: Scope, place: Place) -> None:
        """Fill a record from what `schema` has checked, in field order, so that a limit may read an earlier field."""
        for name, field in self._fields.items():
            value, where, is_given = getattr(checked, name), (*place, name), name in checked.model_fields_set
            if field.only_if and is_given != field.only_if.test(record):
                raise complaint(where, "does not apply here" if is_given else "missing, and it has no default")
            if field.capacity:
                _fill_list(record, name, field, value, scope, where)
            elif field.is_fixed and value != getattr(record, name):
                raise complaint(where, f"should be {written(field.how, getattr(record, name), scope)}")
            elif is_given:
                setattr(record, name, _filled(field.how, getattr(record, name), value, scope, where))


form_of = functools.cache(Form)


def _unpacked(annotation: Any) -> tuple[Any, ...]:
    return get_args(annotation) if get_origin(annotation) is Annotated else (annotation,)


def _first(marks: list[Any], kind: Any) -> Any:
    return next((mark for mark in marks if isinstance(mark, kind)), None)


def schema_of(how: Any) -> Any:
    """The type with which pydantic checks a value, and turns a name into its number."""

    def number_of(name: str, info: ValidationInfo) -> int:
        scope: Any = info.context
        numbers = {one: number for number, one in scope.names_for(how).items()}
        return int(numbers[resolve(how.what, name, numbers)])

    match how:
        case Within(low, high):
            return Annotated[Whole, Field(ge=low, le=high)]
        case Below():
            return Whole
        case Named():
            return Annotated[str, AfterValidator(number_of)]
        case OrNull(other):
            return schema_of(other) | None
    return how.schema if isinstance(how, Form) else _PLAIN[how]


def written(how: Any, value: Any, scope: Scope) -> Any:
    match how:
        case Named():
            return scope.names_for(how)[value]
        case OrNull(other):
            return None if value == NOBODY else written(other, value, scope)
    return how.write(value, scope) if isinstance(how, Form) else value


def _filled(how: Any, old: Any, value: Any, scope: Scope, place: Place) -> Any:
    """What a field is to hold. A nested record is filled in place."""
    match how:
        case Form():
            how.fill(old, value, scope, place)
            return old
        case OrNull(other):
            return NOBODY if value is None else _filled(other, old, value, scope, place)
        case Below(limit, low) if not low <= value < limit(scope.battle):
            raise complaint(place, f"should be a whole number from {low} to {limit(scope.battle) - 1}, not {value}")
    return value


def _fill_list(record: Record, name: str, field: _Field, values: list[Any], scope: Scope, place: Place) -> None:
    if field.length and isinstance(field.length.of, str):
        setattr(record, field.length.of, len(values))
    if len(values) != (count := field.count(record, scope)):
        raise complaint(place, f"should list {count}, not {len(values)}")
    array = getattr(record, name)
    for index, value in enumerate(values):
        array[index] = _filled(field.how, array[index], value, scope, (*place, index))
