"""Pieces of a TOML file that people will go on to edit."""

import textwrap
from typing import Any

import tomlkit

from warenv.core.files import Table
from warenv.core.names import one_line

_WIDTH = 118


def comment(*paragraphs: str) -> str:
    lines = [line for text in paragraphs for line in textwrap.wrap(one_line(text), _WIDTH, subsequent_indent="  ")]
    return "".join(f"# {line}\n" for line in lines)


def heading(*keys: str) -> str:
    return f"[{'.'.join(map(_key, keys))}]\n"


def entries(table: Table) -> str:
    return "".join(f"{entry(key, value)}\n" for key, value in table.items())


def entry(key: str, value: Any) -> str:
    return f"{_key(key)} = {value_text(value)}"


def _key(key: str) -> str:
    return tomlkit.key(key).as_string()


def value_text(value: Any) -> str:
    """A value on one line. TOML has no null, so a table leaves out the keys whose value is None."""
    if isinstance(value, dict):
        return f"{{ {', '.join(entry(key, item) for key, item in value.items() if item is not None)} }}"
    return str(tomlkit.item(value).as_string())
