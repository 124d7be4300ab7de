"""What a rule system does with imported units and maps."""

import importlib
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from warenv.importers.maps import Field
from warenv.importers.report import ImportedUnit, Report
from warenv.importers.units import Recruit
from warenv.systems.catalogue import load_system, rules_files

_ANY_SCENARIO = "skirmish"


class Converter(Protocol):
    """Writes a system's files. `source` is the name of the file that was read."""

    def rules_text(
        self, recruits: Sequence[Recruit], prefix: str, source: str, report: Report
    ) -> tuple[str, list[ImportedUnit]]: ...

    def scenario_text(self, field: Field, source: str, report: Report) -> str: ...


def load_converter(rules: str | None, out: Path) -> Converter:
    """For a file at `out` that builds on `rules`. It is the `Converter` in the system's `importing.converter`."""
    system, path = load_system(_ANY_SCENARIO, rules), rules_files(_ANY_SCENARIO, rules)[-1]
    is_preset = system.rules_name == path.stem and path.is_relative_to(Path(__file__).parent)
    reference = path.stem if is_preset else Path(os.path.relpath(path.resolve(), out.parent.resolve())).as_posix()
    package = type(system).__module__.rpartition(".")[0]
    converter: Converter = importlib.import_module(f"{package}.importing.converter").Converter(system, reference)
    return converter
