# ruff: noqa: N999
"""`warenv import`. The module has its command's name, a keyword, so only importlib can load it."""

import re
from argparse import Namespace
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from warenv.cli.inputs import check_free
from warenv.cli.terminal import show
from warenv.core.errors import InputError
from warenv.core.files import blame, skim_toml
from warenv.core.names import BuiltIn, one_line
from warenv.core.writing import write_atomically
from warenv.game.catalogue import load_system, rules_files, rules_reference
from warenv.game.importing import Importing
from warenv.game.registry import DEFAULT_SYSTEM, system_class
from warenv.importers.maps import NO_RULE, ImportedPart, read_map
from warenv.importers.report import ImportedUnit, Omission, Report
from warenv.importers.terrain_table import TerrainTable
from warenv.importers.terrain_words import Ground
from warenv.importers.units import only, read_units

_MOST_DROPPED_SHOWN = 3

_Imported = tuple[str, dict[str, Any], list[str]]
"""The file's text, the figures for --json, and the lines to show."""


def run(arguments: Namespace) -> None:
    _check_out(arguments, scenario := _scenario_for(arguments.rules))
    part, report = Importing.of(load_system(scenario, arguments.rules)), Report()
    base = rules_reference(scenario, arguments.rules, arguments.out.parent)
    text, figures, lines = (_import_units if arguments.kind == "units" else _import_map)(arguments, part, base, report)
    write_atomically(arguments.out, text.encode())
    figures = {"file": str(arguments.file), "out": str(arguments.out), **figures, **asdict(report)}
    show(arguments.json, figures, *lines, *_skipped_lines(report.skipped), *(f"note: {note}" for note in report.notes))


def _scenario_for(rules: str | None) -> BuiltIn:
    """The scenario to set the rules up with. An import is for the system that a rules file names, or the default."""
    with blame(rules):
        system = system_class((rules and skim_toml(Path(rules)).get("system")) or DEFAULT_SYSTEM)
        return BuiltIn(Importing.class_in(system).scenario)


def _check_out(arguments: Namespace, scenario: BuiltIn) -> None:
    out = arguments.out
    inputs = [arguments.file, getattr(arguments, "terrain", None), *rules_files(scenario, arguments.rules)]
    if out.suffix.lower() == ".json":
        raise InputError(f"{out}: the result is TOML, and a .json file would be taken for a saved battle")
    check_free(out, arguments.overwrite, filter(None, inputs))


def _import_units(arguments: Namespace, part: Importing, base: str, report: Report) -> _Imported:
    sources = read_units(arguments.file, report, arguments.encoding)
    with blame(arguments.file):
        wanted = only(arguments.only, sources, report) if arguments.only else sources
        text, units = part.rules_text(wanted, one_line(arguments.prefix), base, arguments.file.name, report)
    lines = [*map(_unit_line, units), f"{arguments.out}: {len(units)} imported, {len(report.skipped)} skipped"]
    if any(unit.dropped for unit in units):
        lines.append("the file names all that was dropped, and --json gives the reasons")
    return text, {"imported": list(map(asdict, units))}, lines


def _unit_line(unit: ImportedUnit) -> str:
    names = [part.name.partition(" (")[0] for part in unit.dropped]
    more = f" and {len(names) - _MOST_DROPPED_SHOWN} more" if len(names) > _MOST_DROPPED_SHOWN else ""
    dropped = f"; dropped: {', '.join(names[:_MOST_DROPPED_SHOWN])}{more}" if names else ""
    return f"{unit.id}{f' ({unit.faction})' if unit.faction else ''}: {unit.cost} points{dropped}"


def _import_map(arguments: Namespace, part: Importing, base: str, report: Report) -> _Imported:
    table = TerrainTable.read(arguments.terrain) if arguments.terrain else TerrainTable()
    terrain = read_map(arguments.file, table, report)
    with blame(arguments.file):
        text = part.scenario_text(terrain, base, arguments.file.name, report)
    if any(omission.reason == NO_RULE for omission in report.skipped):
        report.notes.append('to give tiles a terrain, pass --terrain a file such as: difficult.tiles = ["tileset:4-7"]')
    height, width = terrain.ground.shape
    squares = {ground.word: int((terrain.ground == ground).sum()) for ground in Ground}
    summary = f"{arguments.out}: {width} x {height}, {', '.join(f'{count} {word}' for word, count in squares.items())}"
    figures = {"width": width, "height": height, "squares": squares, "imported": list(map(asdict, terrain.parts))}
    return text, figures, [*_terrain_lines(terrain.parts), summary]


def _terrain_lines(parts: list[ImportedPart]) -> Iterator[str]:
    alike = defaultdict(list)
    for part in parts:
        if part.terrain:
            alike[f"{part.terrain}, by {part.reason}"].append(part.name)
    for label, names in alike.items():
        yield f"{label}: {_listed(names)}"


def _skipped_lines(skipped: list[Omission]) -> Iterator[str]:
    alike = defaultdict(list)
    for omission in skipped:
        alike[omission.place, omission.reason].append(omission.name)
    for (place, reason), names in alike.items():
        yield f"skipped {Omission(_listed(names), reason, place)}"


def _listed(names: list[str]) -> str:
    """A list of names, in which runs of tiles are joined as the terrain table writes them: "tile desert:4-7"."""
    runs: list[tuple[str, list[int]]] = []
    for name in dict.fromkeys(names):
        tile = re.fullmatch(r"(tile (?:.*:)?)(\d{1,9})", name)
        if tile and runs and (runs[-1][0], runs[-1][1][-1:]) == (tile[1], [int(tile[2]) - 1]):
            runs[-1][1][1:] = [int(tile[2])]
        else:
            runs.append((tile[1], [int(tile[2])]) if tile else (name, []))
    return ", ".join(stem + "-".join(map(str, ends)) for stem, ends in runs)
