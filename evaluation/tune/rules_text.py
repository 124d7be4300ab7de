"""Edits as a commented rules file."""

import itertools
import json
import re
from dataclasses import dataclass
from typing import Any

from warenv.core.design import Changes, Design, Line, id_of
from warenv.evaluation.edits import owner_of, value_at


@dataclass(frozen=True)
class Edit:
    line: str
    part: str
    before: Any
    after: Any


def edits_of(design: Design, changes: Changes) -> list[Edit]:
    names = {key: part.name for key, part in design.parts.items()}
    return [
        Edit(id_of(line), names.get(owner_of(design, line), ""), value_at(design.rules, line), changes[line])
        for line in sorted(changes)
    ]


def _value(value: Any) -> str:
    """TOML reads numbers, flags, lists and printable text as JSON writes them."""
    if isinstance(value, dict):
        return f"{{ {', '.join(f'{key} = {_value(item)}' for key, item in value.items())} }}"
    return json.dumps(value, ensure_ascii=False)


def _keys(line: Line) -> str:
    return ".".join(key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else _value(key) for key in line)


def rules_text(design: Design, system: str, base: str, changes: Changes, remarks: list[str]) -> str:
    lines = [f"# {''.join(filter(str.isprintable, remark))}".rstrip() for remark in remarks]
    lines += [f"system = {_value(system)}", f"base = {_value(base)}"]
    for table, group in itertools.groupby(sorted(changes, key=lambda line: (line[:-1], line)), lambda line: line[:-1]):
        lines += ["", f"[{_keys(table)}]"] * bool(table)
        lines += [
            f"{_keys(line[-1:])} = {_value(changes[line])} # was {_value(value_at(design.rules, line))}"
            for line in group
        ]
    return "\n".join(lines) + "\n"
