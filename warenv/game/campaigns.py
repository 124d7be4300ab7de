"""The part that plays a campaign: a file of `chapters`, each a battle or an adventure that is played elsewhere."""

from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any, Generic, Protocol, TypeVar

from warenv.game.battles import Battles
from warenv.game.parts import SystemPart
from warenv.game.system import Document, System

CHAPTERS = "chapters"
"""The top-level key that marks a file as a campaign, in any rule system."""


class ChapterLike(Protocol):
    """A chapter is an adventure unless it names a battle's scenario, and has no result until it is played."""

    name: str
    battle: str
    result: str | None


Chapter = TypeVar("Chapter", bound=ChapterLike)


class Campaign(ABC, Generic[Chapter]):
    """A campaign file that has been checked, with the results that have been recorded since it was read."""

    path: Path
    chapters: list[Chapter]
    done: int
    """How many chapters lie before the first that has no result."""

    @property
    def chapter(self) -> Chapter | None:
        """The chapter to play next, or None once the campaign is over."""
        return self.chapters[self.done] if self.done < len(self.chapters) else None

    @abstractmethod
    def scenario_files(self) -> list[Path]:
        """The files that the chapters name as their battles."""

    @abstractmethod
    def party_lists(self) -> dict[str, list[str]]:
        """Who and what the players have now, as lists of names under headings."""

    @abstractmethod
    def next_battle(self) -> System:
        """The next chapter's scenario, set up with the party in it."""

    @abstractmethod
    def next_scenario_text(self, folder: Path) -> str:
        """The scenario of `next_battle` as a file, for saving in `folder`."""

    @abstractmethod
    def record(self, battles: Battles) -> dict[str, str]:
        """Take the next chapter's result from its finished battle. Returns what became of each character."""

    @abstractmethod
    def text(self, folder: Path) -> str:
        """The file as it was written, with the results that have been recorded, for saving in `folder`."""


class Campaigns(SystemPart, ABC):
    """A campaign spans several scenarios, so this part is used as a class, through `class_in`."""

    needed_for = "campaigns"

    @staticmethod
    @abstractmethod
    def load(file: Document) -> Campaign[Any]:
        """Check a campaign file, and catch up with the results that it holds."""
