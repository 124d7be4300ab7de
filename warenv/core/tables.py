"""Reading and changing nested tables, without touching the ones given."""

from collections.abc import Iterator, Mapping
from typing import Any

from warenv.core.files import Table

Line = tuple[str, ...]
"""The keys that lead to a value. Joined with dots, those of a rules file are its id."""


def leaves(table: Table, line: Line = ()) -> Iterator[tuple[Line, Any]]:
    for key, value in table.items():
        yield from leaves(value, (*line, key)) if isinstance(value, dict) else [((*line, key), value)]


def value_at(table: Table, line: Line) -> Any:
    """The value that a line's keys lead to, or None if there is no such line."""
    value: Any = table
    for key in line:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def with_values(table: Table, values: Mapping[Line, Any]) -> Table:
    """`table` with each value put in place of whatever its keys lead to."""
    changed = dict(table)
    for (key, *rest), value in values.items():
        changed[key] = with_values(changed.get(key) or {}, {tuple(rest): value}) if rest else value
    return changed


def overlay(base: Table, changes: Table) -> Table:
    """`base` with only what `changes` names replaced."""
    merged = dict(base)
    for key, value in changes.items():
        both_tables = isinstance(value, dict) and isinstance(base.get(key), dict)
        merged[key] = overlay(base[key], value) if both_tables else value
    return merged
