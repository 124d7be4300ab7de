"""The part that turns what `warenv.importers` has read into a system's own rules and scenario files."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, ClassVar

from warenv.game.parts import Owner, SystemPart
from warenv.importers.report import ImportedUnit, Report

if TYPE_CHECKING:  # The readers are slow to import, and only one command needs them.
    from warenv.importers.maps import TerrainMap
    from warenv.importers.units import SourceUnit


class Importing(SystemPart[Owner], ABC):
    """The system has the rules to build on, which a new file names as `base`. `source` is the input file's name."""

    needed_for = "importing units and maps"

    scenario: ClassVar[str]
    """The built-in scenario with which the system is set up for an import."""

    @abstractmethod
    def rules_text(
        self, units: "Sequence[SourceUnit]", prefix: str, base: str, source: str, report: Report
    ) -> tuple[str, list[ImportedUnit]]:
        """A rules file that adds these units, with `prefix` before their ids, and what became of each."""

    @abstractmethod
    def scenario_text(self, terrain: "TerrainMap", base: str, source: str, report: Report) -> str:
        """A scenario file that is ready to play on this map."""
