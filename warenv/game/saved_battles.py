"""The file of a saved battle, as far as all rule systems share it. docs/saved-battles.md describes it."""

import functools
import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, cast

from pydantic import AfterValidator, Field, create_model

from warenv.core.errors import InputError
from warenv.core.files import Place, Source, Table, blame, check_version, complaint, read_json
from warenv.core.names import resolve, shown
from warenv.core.schema import Section, Whole, validate
from warenv.core.writing import write_atomically
from warenv.engine.records import Bytes
from warenv.game.battles import padded_rows
from warenv.game.forms import Scope, form_of
from warenv.game.saving import HEAD, Saving
from warenv.game.status import FAMILIES, Status, seed_stream, status_at
from warenv.game.system import System

FORMAT = "warenv-battle"
VERSION = 1

_DOCUMENTS = ("scenario", "rules")
_LINE = 100
_RESEEDED = 2**28
"""A stream of dice that no battle starts with."""


def _printable(name: str) -> str:
    if not name.isprintable():
        raise InputError(f"should be printable text in quotes, not {shown(name)}")
    return name


class _Version(Section):
    version: Annotated[Whole, Field(ge=1)]


class _Setup(_Version):
    """The keys that stay the same throughout a battle."""

    format: str
    system: str
    scenario_name: Annotated[str, AfterValidator(_printable)]
    rules_name: Annotated[str, AfterValidator(_printable)]
    scenario: Table
    rules: Table


@functools.cache
def _battle_schema() -> type[Section]:
    """The other keys."""
    schema: Any = create_model("Battle", __base__=form_of(Status, HEAD).schema, position=(Table, ...))
    schema.read_first = tuple(_Setup.model_fields)
    return cast(type[Section], schema)


@dataclass(frozen=True)
class SavedBattle:
    """A file in a version that can be read. Its contents are checked as they are used."""

    path: Path
    table: Table

    @functools.cached_property
    def setup(self) -> _Setup:
        return validate(_Setup, {key: value for key, value in self.table.items() if key in _Setup.model_fields})

    @property
    def family(self) -> str:
        with blame(self.path), blame("family"):
            return resolve("family", self.table.get("family", ""), FAMILIES)

    def restore(self, system: System) -> Bytes:
        """A new array of one battle. `system` has the file's scenario and rules."""
        battle = padded_rows(1, system.battle_bytes)
        scope = Scope(status := status_at(battle, 0), {})
        with blame(self.path):
            rest = {key: value for key, value in self.table.items() if key not in _Setup.model_fields}
            checked: Any = validate(_battle_schema(), rest, (), scope)
            Saving.of(system).load(battle, checked.position)
            form_of(Status, HEAD).fill(status, checked, scope, ())
            if not any(status.dice.words[:]):
                raise complaint(("dice", "words"), "all four are 0, and such dice would only ever roll 1")
        return battle


def reseed(battle: Bytes, seed: int) -> None:
    """Let `seed` decide all that is left to chance, generals' choices too. Fixed rolls still come first."""
    status = status_at(battle, 0)
    status.seed, fixed = seed, status.dice.fixed_left
    seed_stream(status.dice, status, _RESEEDED)
    status.dice.fixed_left = fixed


def is_saved_battle(path: Path) -> bool:
    """Whether a file is meant as JSON. No TOML file starts with a brace."""
    with blame(path):
        if not path.is_file():
            return False
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            return path.suffix.lower() == ".json" or file.read(1000).lstrip().startswith("{")


def read_battle(source: Source) -> SavedBattle:
    path = _path(source)
    table = read_json(path)
    with blame(path):
        if not isinstance(table, dict) or table.get("format") != FORMAT:
            raise InputError(f'this is not a saved battle, which has "format": "{FORMAT}"')
        version = validate(_Version, {"version": table.get("version")}).version
        with blame("version"):
            check_version(version, VERSION)
    return SavedBattle(path, table)


def setup_table(system: System) -> Table:
    """The part of the file that stays the same throughout a battle."""
    table: Table = {"format": FORMAT, "version": VERSION, "system": system.name}
    for key, name in zip(_DOCUMENTS, (system.scenario_name, system.rules_name), strict=True):
        table[f"{key}_name"] = "".join(filter(str.isprintable, Path(name).name))
    return table | dict(zip(_DOCUMENTS, system.documents(), strict=True))


def battle_table(battle: Bytes, system: System) -> Table:
    head = form_of(Status, HEAD).write(status := status_at(battle, 0), Scope(status, {}))
    return head | {"position": Saving.of(system).save(battle)}


def write_battle(target: Source, system: System, battle: Bytes) -> None:
    entries = (setup_table(system) | battle_table(battle, system)).items()
    table = dict(sorted(entries, key=lambda entry: entry[0] in _DOCUMENTS))
    write_atomically(_path(target), (_laid_out(table, "") + "\n").encode())


def check_same_setup(saved: System, here: System) -> None:
    """Raise `InputError` at the first difference between a file's scenario and rules and an environment's."""
    advice = "open the file with warenv.load_battle"
    if saved.name != here.name:
        raise InputError(f"the battle is of {saved.name}, and this environment is of {here.name}; {advice}")
    for key, theirs, ours in zip(_DOCUMENTS, saved.documents(), here.documents(), strict=True):
        if theirs != ours:
            place, one, other = _difference(theirs, ours, (key,))
            raise complaint(place, f"the file has {shown(one)}, and this environment has {shown(other)}; {advice}")


def _difference(one: Any, other: Any, place: Place) -> tuple[Place, Any, Any]:
    if isinstance(one, list) and isinstance(other, list):
        one, other = dict(enumerate(one)), dict(enumerate(other))
    if isinstance(one, dict) and isinstance(other, dict):
        for key in one | other:
            if one.get(key) != other.get(key):
                return _difference(one.get(key), other.get(key), (*place, key))
    return place, "none" if one is None else one, "none" if other is None else other


def _path(source: Source) -> Path:
    if not isinstance(source, str | os.PathLike) or "\0" in str(source):
        raise InputError(f"a saved battle needs a path, not {shown(source)}")
    return Path(source)


def _laid_out(value: Any, indent: str) -> str:
    """JSON, with a line for each item of whatever is too long for one line."""
    text = json.dumps(value, ensure_ascii=False)
    if len(text) <= _LINE or not isinstance(value, list | dict):
        return text
    inner = indent + "  "
    if isinstance(value, dict):
        lines = [f"{_laid_out(key, inner)}: {_laid_out(item, inner)}" for key, item in value.items()]
    else:
        lines = [_laid_out(item, inner) for item in value]
    return f"{text[0]}\n{inner}" + f",\n{inner}".join(lines) + f"\n{indent}{text[-1]}"
