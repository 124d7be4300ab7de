"""Pieces of a TOML file that people will go on to edit."""

import textwrap
from typing import Any

import tomlkit

from warenv.core.files import Table
from warenv.importers.text import one_line

_WIDTH = 118


def comment(*paragraphs: str) -> str:
    lines = [line for text in paragraphs for line in textwrap.wrap(one_line(text), _WIDTH, subsequent_indent="  ")]
    return "".join(f"# {line}\n" for line in lines)


def heading(*keys: str) -> str:
    return f"[{'.'.join(tomlkit.key(key).as_string() for key in keys)}]\n"


def entries(table: Table) -> str:
    return "".join(f"{key} = {_value(value)}\n" for key, value in table.items())


def _value(value: Any) -> str:
    if isinstance(value, dict):
        return f"{{ {', '.join(f'{key} = {_value(item)}' for key, item in value.items())} }}"
    return str(tomlkit.item(value).as_string())
