"""Edits as a commented rules file."""

import itertools
from dataclasses import dataclass
from typing import Any

from warenv.core.tables import value_at
from warenv.core.toml_text import comment, entries, entry, heading, value_text
from warenv.evaluation.lines import owner_of
from warenv.game.design import Changes, Design, id_of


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


def rules_text(design: Design, base: str, changes: Changes, remarks: list[str]) -> str:
    text = comment(*remarks) + entries({"system": design.system.name, "base": base})
    for table, group in itertools.groupby(sorted(changes, key=lambda line: (line[:-1], line)), lambda line: line[:-1]):
        text += f"\n{heading(*table)}" * bool(table)
        for line in group:
            old = value_at(design.rules, line)
            text += f"{entry(line[-1], changes[line])} # was {'not set' if old is None else value_text(old)}\n"
    return text
