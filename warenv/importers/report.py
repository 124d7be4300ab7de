"""What an import took, and what it left."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from warenv.core.errors import InputError


@dataclass(frozen=True)
class Omission:
    name: str
    reason: str
    place: str = ""

    def __str__(self) -> str:
        return f"{self.name} ({self.place}): {self.reason}" if self.place else f"{self.name}: {self.reason}"


@dataclass
class ImportedUnit:
    id: str
    name: str
    faction: str
    cost: int
    dropped: list[Omission]
    """The parts of a creature that its unit does not have."""


@dataclass
class Report:
    skipped: list[Omission] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """Choices that were made for the user."""

    @contextmanager
    def skipping(self, name: str, place: str) -> Iterator[None]:
        """A fault inside the block costs only this entry, and is listed."""
        try:
            yield
        except InputError as error:
            self.skipped.append(Omission(name, str(error), place))
