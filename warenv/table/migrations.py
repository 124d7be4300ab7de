"""The database's tables, as the steps that bring an empty or older file up to date."""

import json
import sqlite3
from contextlib import suppress
from typing import Any

from warenv.core.errors import InputError
from warenv.core.files import Table
from warenv.game.status import SIDES
from warenv.table.history import last_number
from warenv.table.serialization import Command, Progress, decode, encode


def _create(connection: sqlite3.Connection) -> None:
    connection.execute(
        "CREATE TABLE IF NOT EXISTS battles (id TEXT PRIMARY KEY, title TEXT, settings BLOB, changed TEXT)"
    )
    connection.execute(
        """CREATE TABLE IF NOT EXISTS moments (
            battle TEXT REFERENCES battles ON DELETE CASCADE, number INTEGER, title TEXT, position BLOB, log BLOB,
            frames BLOB, begun TEXT, PRIMARY KEY (battle, number)
        )"""
    )


def _add_commands(connection: sqlite3.Connection) -> None:
    """Version 2 counts moments apart from rows, notes who made each change, and keeps the settings twice."""
    run = connection.execute
    run("ALTER TABLE battles ADD COLUMN progress BLOB")
    run("ALTER TABLE moments ADD COLUMN deed BLOB")
    run("ALTER TABLE moments ADD COLUMN settings BLOB")
    run("CREATE TABLE set_aside AS SELECT * FROM moments WHERE 0")
    run("UPDATE moments SET settings = (SELECT settings FROM battles WHERE id = battle) WHERE number = 0")
    for (key,) in run("SELECT id FROM battles").fetchall():
        last = last_number(connection, key)
        run("UPDATE battles SET progress = ? WHERE id = ?", [encode(Progress(last, 0, last)), key])
    for row, key, number, position, begun in run(
        "SELECT rowid, battle, number, position, begun FROM moments"
    ).fetchall():
        # Whoever was to act in one row made the next. A damaged cell stays as it is, for the history to report.
        with suppress(KeyError, TypeError, ValueError):
            agent = str((decode(position, Table) or {})["position"]["agent"])
            text, side = f"the last order or correction in {agent}'s turn", SIDES.index(agent.partition("_")[0])
            query = "UPDATE moments SET deed = ? WHERE battle = ? AND number = ?"
            run(query, [encode(Command(text, side)), key, number + 1])
            actions: Any = json.loads(begun)
            cell = None if actions is None else encode(Command(f"{agent}'s unfinished order", side, actions))
            run("UPDATE moments SET begun = ? WHERE rowid = ?", [cell, row])


_STEPS = (_create, _add_commands)
VERSION = len(_STEPS)


def migrate(connection: sqlite3.Connection) -> None:
    """Bring the database up to date. Call this in a transaction, so that an interrupted upgrade changes nothing."""
    if (version := connection.execute("PRAGMA user_version").fetchone()[0]) > VERSION:
        raise InputError("a later warenv wrote it; upgrade warenv, or give another --dir")
    for reached, step in enumerate(_STEPS[version:], version + 1):
        step(connection)
        connection.execute(f"PRAGMA user_version = {reached}")
