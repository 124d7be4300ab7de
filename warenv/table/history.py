"""One battle's history in the database. A row is the position after one request, with what happened on the way to it.

Any row may be damaged or missing. Reading steps over such rows and says so in `notices`, and leaves them as they are.
"""

import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, TypeVar

from warenv.core.errors import InputError
from warenv.core.files import Table
from warenv.game.drawing import Scene
from warenv.table.serialization import Command, Progress, Settings, decode, encode

T = TypeVar("T")
Frames = list[tuple[Scene, list[str]]]

TIME_FORMAT = "%Y-%m-%dT%H:%M:%fZ"
NAMELESS = "A battle whose name is damaged"
LOST_LINES = "(Some of the record is damaged here.)"
_UP_TO = "typeof(number) = 'integer' AND number BETWEEN 0 AND ?"


class NoSuchBattleError(InputError):
    def __init__(self) -> None:
        super().__init__("there is no such battle")


class LostBattleError(InputError):
    def __init__(self, what: str) -> None:
        super().__init__(f"this battle cannot be opened, as {what}; put back a copy of battles.sqlite, or delete it")


def last_number(connection: sqlite3.Connection, key: Any) -> int:
    """A battle's last row as its rows tell it, even if one of their numbers is damaged."""
    query = "SELECT number FROM moments WHERE battle = ? ORDER BY rowid"
    numbers = [number for (number,) in connection.execute(query, [key])]
    return max([len(numbers) - 1, *(number for number in numbers[-1:] if isinstance(number, int))])


class History:
    def __init__(self, connection: sqlite3.Connection, key: str) -> None:
        self._run, self.key = connection.execute, key
        self.notices: list[str] = []
        """The damage that has been met, in words for the table."""
        row = self._run("SELECT title, settings, progress FROM battles WHERE id = ?", [key]).fetchone()
        if not row and not self._run("SELECT 1 FROM moments WHERE battle = ?", [key]).fetchone():
            raise NoSuchBattleError
        title, settings, progress = row or (None, None, None)
        self.title = title if isinstance(title, str) else NAMELESS
        self.settings = decode(settings, Settings) or self._spare_settings()
        if sound := decode(progress, Progress):
            self._progress = sound
        else:
            # The milliseconds of the clock are past any moment that a window may still show.
            self._save(Progress(time.time_ns() // 10**6, 0, last_number(connection, key)))
        self._head = self._progress.last

    def _spare_settings(self) -> Settings:
        for (cell,) in self._run("SELECT settings FROM moments WHERE battle = ?", [self.key]).fetchall():
            if settings := decode(cell, Settings):
                self.notices.append("The saved set-up was damaged, and its spare copy is in use.")
                return settings
        raise LostBattleError("its scenario and rules are damaged")

    def _rows(self, column: str) -> Iterator[tuple[int, Any]]:
        """The number and one cell of each row up to the current one, the latest first."""
        query = f"SELECT number, {column} FROM moments WHERE battle = ? AND {_UP_TO} ORDER BY number DESC"
        return self._run(query, [self.key, self._head])

    def restore(self, read: Callable[[Table], T]) -> T:
        """Make the last row whose position `read` accepts the current one, and return what it read."""
        for number, cell in self._rows("position"):
            with suppress(InputError):
                position = read(decode(cell, Table) or {})
                if number < self._head:
                    self.notices.append(
                        "What was saved last is damaged or missing, so the battle is back at its last sound moment."
                    )
                self._head = number
                return position
        raise LostBattleError("all its positions are damaged or missing")

    @property
    def moment(self) -> int:
        """The count of changes so far, where falling back past a damaged row is a change too."""
        return self._progress.moment + self._progress.last - self._head

    @property
    def unseen(self) -> int:
        return self._progress.unseen

    @property
    def last_command(self) -> Command | None:
        """What led to the current row, unless that is the battle's start."""
        return decode(next(self._rows("deed"))[1], Command) or Command() if self._head else None

    def pending(self, check: Callable[[Command], object]) -> Command | None:
        """The order that waits for more rolls, if there is one and `check` accepts it."""
        if (cell := next(self._rows("begun"))[1]) is None:
            return None
        with suppress(InputError):
            if command := decode(cell, Command):
                check(command)
                return command
        self.notices.append("An unfinished order was damaged, and has to be given again.")
        return None

    def set_pending(self, command: Command | None) -> None:
        query = "UPDATE moments SET begun = ? WHERE battle = ? AND number = ?"
        self._run(query, [command and encode(command), self.key, self._head])

    def _read_back(self, column: str, shape: type[T]) -> Iterator[T | None]:
        """Each row's value in a column, the latest first, with None where rows are damaged or missing."""
        expected = self._head
        for number, cell in self._rows(column):
            if number != expected:
                yield None
            yield decode(cell, shape)
            expected = number - 1
        if expected >= 0:
            yield None

    def log(self, length: int) -> list[str]:
        """The last lines of the log, the oldest first."""
        lines: list[str] = []
        for log in self._read_back("log", list[str]):
            lines[:0] = [LOST_LINES] if log is None else log
            if len(lines) >= length:
                break
        return lines[-length:]

    def frames(self) -> list[Frames | None]:
        """Each row's frames, the oldest first, with None where they are lost."""
        return list(self._read_back("frames", Frames))[::-1]

    def add(self, command: Command, position: Table, frames: Frames) -> None:
        self.advance(1, command.unseen)
        cells = map(encode, (position, [line for _, log in frames for line in log], frames, command))
        spare = None if self._head else encode(self.settings)
        self._run(
            "INSERT INTO moments (battle, number, title, position, log, frames, deed, settings)"
            " VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            [self.key, self._head, frames[-1][0].title, *cells, spare],
        )

    def remove(self, command: Command) -> None:
        """Take back the current row, which this command led to."""
        self._run("DELETE FROM moments WHERE battle = ? AND number = ?", [self.key, self._head])
        self.advance(-1, command.unseen)

    def advance(self, rows: int, unseen: bool = False) -> None:
        """Go on to a new moment. Rows that were stepped over are in its way, and are kept in `set_aside`."""
        others = f"FROM moments WHERE battle = ? AND NOT ({_UP_TO})"
        for statement in ("INSERT INTO set_aside SELECT *", "DELETE"):
            self._run(f"{statement} {others}", [self.key, self._head])
        self._save(Progress(self.moment + 1, self.unseen + unseen, self._head + rows))
        self._head = self._progress.last

    def _save(self, progress: Progress) -> None:
        self._progress = progress
        self._run(
            "INSERT INTO battles (id, title, settings, progress, changed) VALUES (?, ?, ?, ?, strftime(?))"
            " ON CONFLICT (id) DO UPDATE SET (title, settings, progress, changed) ="
            " (excluded.title, excluded.settings, excluded.progress, excluded.changed)",
            [self.key, self.title, encode(self.settings), encode(progress), TIME_FORMAT],
        )
