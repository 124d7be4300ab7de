"""The table's battles, in SQLite. A request is one transaction, so a killed server loses nothing that it answered."""

import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from warenv.core.errors import InputError
from warenv.core.files import blame
from warenv.core.writing import make_writable
from warenv.table.history import NAMELESS, TIME_FORMAT, History, NoSuchBattleError
from warenv.table.migrations import migrate
from warenv.table.serialization import Progress, Settings, encode

# A battle whose own row is lost is still found by its first moment, which has the spare settings.
# A row whose id cannot go in an address could be neither opened nor deleted.
_LISTING = """
    SELECT id, title, (SELECT title FROM moments WHERE battle = id ORDER BY number DESC LIMIT 1), strftime(?, changed)
    FROM (SELECT id FROM battles UNION SELECT battle FROM moments WHERE number = 0) LEFT JOIN battles USING (id)
    WHERE typeof(id) = 'text' AND id != '' AND id NOT GLOB '*[^0-9A-Za-z]*' ORDER BY 4 DESC
"""


class Store:
    def __init__(self, folder: Path) -> None:
        self.path = folder / "battles.sqlite"
        with blame(folder):
            make_writable(folder)
        with blame(self.path):
            try:
                with self._transaction() as connection:
                    migrate(connection)
            except sqlite3.Error as error:
                raise InputError(str(error)) from None

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        with closing(sqlite3.connect(self.path, timeout=600)) as connection, connection:
            # By default, one cell of damaged text fails the whole query.
            connection.text_factory = lambda text: text.decode(errors="replace")
            connection.execute("BEGIN IMMEDIATE")
            yield connection

    @contextmanager
    def opened(self, key: str) -> Iterator[History]:
        with self._transaction() as connection:
            yield History(connection, key)

    @contextmanager
    def new(self, title: str, settings: Settings) -> Iterator[History]:
        with self._transaction() as connection:
            row = [key := secrets.token_hex(8), title, encode(settings), encode(Progress())]
            connection.execute("INSERT INTO battles (id, title, settings, progress) VALUES (?, ?, ?, ?)", row)
            yield History(connection, key)

    def delete(self, key: str) -> None:
        """Delete a battle without reading it, so that this works however damaged it is."""
        with self._transaction() as connection:
            for table, column in (("set_aside", "battle"), ("moments", "battle"), ("battles", "id")):
                connection.execute(f"DELETE FROM {table} WHERE {column} = ?", [key])
            if not connection.total_changes:
                raise NoSuchBattleError

    def listing(self) -> list[dict[str, str]]:
        """The id, title, state and time of each battle, the latest first."""
        stand_ins = {"id": "", "title": NAMELESS, "state": "damaged", "changed": ""}
        with self._transaction() as connection:
            return [
                {
                    name: cell if isinstance(cell, str) else stand_ins[name]
                    for name, cell in zip(stand_ins, row, strict=True)
                }
                for row in connection.execute(_LISTING, [TIME_FORMAT])
            ]
