"""A checked scenario or rules file as plain data again."""

from typing import Any

from warenv.core.notation import Notation
from warenv.core.schema import Section
from warenv.systems.war_scene.files.rules_file import AbilityTable, EffectTable


def spelt_out(value: Any) -> Any:
    """With its defaults written in, so that it means the same after a default has changed."""
    if isinstance(value, Section):
        return {key: spelt_out(getattr(value, key)) for key in _keys(value)}
    if isinstance(value, dict):
        return {key: spelt_out(item) for key, item in value.items()}
    if isinstance(value, Notation):
        return str(value)
    return [spelt_out(item) for item in value] if isinstance(value, list | tuple) else value


def _keys(section: Section) -> list[str]:
    keys = [key for key, field in type(section).model_fields.items() if not field.exclude]
    if not isinstance(section, EffectTable):
        return keys
    read = section.common | set(" ".join(section.reads[section.effect]).split())
    if isinstance(section, AbilityTable):
        read.discard("rounds" if section.minutes else "minutes")
    return [key for key in keys if key in read]
