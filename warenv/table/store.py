"""The table's battles, in SQLite. A request is one transaction, so a killed server loses nothing that it answered."""

import json
import secrets
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from warenv.core.errors import InputError
from warenv.core.files import Table, blame
from warenv.core.writing import make_writable

VERSION = 1
_TABLES = f"""
    CREATE TABLE IF NOT EXISTS battles (id TEXT PRIMARY KEY, title TEXT, settings BLOB, changed TEXT);
    CREATE TABLE IF NOT EXISTS moments (
        battle TEXT REFERENCES battles ON DELETE CASCADE, number INTEGER, title TEXT, position BLOB, log BLOB,
        frames BLOB, begun TEXT, PRIMARY KEY (battle, number)
    );
    PRAGMA user_version = {VERSION};
"""


class NoSuchBattleError(InputError):
    pass


def _packed(value: Any) -> bytes:
    return zlib.compress(json.dumps(value).encode(), 1)


def _unpacked(blob: bytes) -> Any:
    return json.loads(zlib.decompress(blob))


class Ledger:
    """One battle's rows. A moment is the position after one request, with what happened on the way to it."""

    def __init__(self, connection: sqlite3.Connection, key: str) -> None:
        self._run, self.key = connection.execute, key
        if not (row := self._run("SELECT title, settings FROM battles WHERE id = ?", [key]).fetchone()):
            raise NoSuchBattleError("there is no such battle")
        self.title: str = row[0]
        self.settings: Table = _unpacked(row[1])

    @property
    def moment(self) -> int:
        return int(self._run("SELECT count(*) - 1 FROM moments WHERE battle = ?", [self.key]).fetchone()[0])

    @property
    def begun(self) -> list[int] | None:
        """An order that waits for more rolls, and has already shown something."""
        query = "SELECT begun FROM moments WHERE battle = ? AND number = ?"
        actions: list[int] | None = json.loads(self._run(query, [self.key, self.moment]).fetchone()[0] or "null")
        return actions

    @begun.setter
    def begun(self, actions: list[int] | None) -> None:
        query = "UPDATE moments SET begun = ? WHERE battle = ? AND number = ?"
        self._run(query, [json.dumps(actions), self.key, self.moment])

    def latest(self, column: str, count: int = -1) -> list[Any]:
        """The oldest first."""
        query = f"SELECT {column} FROM moments WHERE battle = ? ORDER BY number DESC LIMIT ?"
        return [_unpacked(blob) for (blob,) in self._run(query, [self.key, count])][::-1]

    def add(self, title: str, position: Table, log: list[str], frames: list[Any]) -> None:
        row = [self.key, self.moment + 1, title, *map(_packed, (position, log, frames))]
        self._run("INSERT INTO moments VALUES (?, ?, ?, ?, ?, ?, NULL)", row)
        self._run("UPDATE battles SET changed = strftime('%Y-%m-%dT%H:%M:%fZ') WHERE id = ?", [self.key])

    def undo(self) -> None:
        if not self.begun:
            if self.moment == 0:
                raise InputError("there is nothing to undo")
            self._run("DELETE FROM moments WHERE battle = ? AND number = ?", [self.key, self.moment])
        self.begun = None

    def delete(self) -> None:
        self._run("DELETE FROM battles WHERE id = ?", [self.key])


class Store:
    def __init__(self, folder: Path) -> None:
        self.path = folder / "battles.sqlite"
        with blame(folder):
            make_writable(folder)
        with blame(self.path), closing(sqlite3.connect(self.path)) as connection:
            try:
                if connection.execute("PRAGMA user_version").fetchone()[0] > VERSION:
                    raise InputError("a later warenv wrote it; upgrade warenv, or give another --dir")
                connection.executescript(_TABLES)
            except sqlite3.Error as error:
                raise InputError(str(error)) from None

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        with closing(sqlite3.connect(self.path, timeout=600)) as connection, connection:
            connection.execute("PRAGMA foreign_keys = ON")
            connection.execute("BEGIN IMMEDIATE")
            yield connection

    @contextmanager
    def opened(self, key: str) -> Iterator[Ledger]:
        with self._transaction() as connection:
            yield Ledger(connection, key)

    @contextmanager
    def new(self, title: str, settings: Table) -> Iterator[Ledger]:
        with self._transaction() as connection:
            key = secrets.token_hex(8)
            connection.execute("INSERT INTO battles VALUES (?, ?, ?, '')", [key, title, _packed(settings)])
            yield Ledger(connection, key)

    def listing(self) -> list[dict[str, str]]:
        """The latest first."""
        state = "SELECT title FROM moments WHERE battle = id ORDER BY number DESC LIMIT 1"
        with self._transaction() as connection:
            rows = connection.execute(f"SELECT id, title, ({state}), changed FROM battles ORDER BY changed DESC")
            return [dict(zip(("id", "title", "state", "changed"), row, strict=True)) for row in rows]
