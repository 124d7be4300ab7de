"""Battles whose stored rows are damaged, missing, or of an earlier version."""

import json
import shutil
import sqlite3
import zlib
from contextlib import closing
from pathlib import Path

import pytest

from tests.stored.test_stored import holds
from tests.table.playing import Battle, client_of, duel

STORED = Path(__file__).parents[1] / "stored" / "1" / "table"
RUBBISH = ["NULL", "x'789c00ff'", "'rubbish'", "CAST(x'ff' AS TEXT)", "-7", "99", f"x'{zlib.compress(b'[1]').hex()}'"]
MOMENT_COLUMNS = ["battle", "number", "title", "position", "log", "frames", "begun", "deed", "settings"]


@pytest.fixture
def sql(tmp_path):
    def run(statement):
        with closing(sqlite3.connect(tmp_path / "battles.sqlite")) as connection, connection:
            return connection.execute(statement).fetchall()

    return run


@pytest.fixture
def battle(client):
    """The blue archers have 60, 50, 40 and 30 hit points in rows 0 to 3."""
    battle = Battle(client, scenario=duel())
    for hp in (50, 40, 30):
        battle.post("corrections", piece=2, hp=hp)
    return battle


def archers(view):
    return view["pieces"][2]["hp"]


def check_plays_on(battle, hp):
    assert battle.view["id"] in [one["id"] for one in battle.client.get("/api/battles").json()]
    view = battle.get().json()
    assert archers(view) == hp
    assert battle.get("/replay").json()["frames"]
    after = battle.post("corrections", piece=2, hp=5, moment=view["moment"])
    assert after["moment"] > max(view["moment"], 3)
    assert archers(battle.post("undo")) == hp
    assert battle.client.delete(battle.path).status_code == 204


@pytest.mark.parametrize("number", [0, 2, 3])
@pytest.mark.parametrize("column", MOMENT_COLUMNS)
def test_any_cell_of_a_moment_may_be_damaged(battle, sql, tmp_path, column, number):
    sound = (tmp_path / "battles.sqlite").read_bytes()
    for rubbish in RUBBISH:
        (tmp_path / "battles.sqlite").write_bytes(sound)
        sql(f"UPDATE moments SET {column} = {rubbish} WHERE number = {number}")
        check_plays_on(battle, 40 if number == 3 and column in ("battle", "number", "position") else 30)


@pytest.mark.parametrize("column", ["id", "title", "settings", "changed", "progress"])
def test_any_cell_of_the_list_of_battles_may_be_damaged(battle, sql, tmp_path, column):
    sound = (tmp_path / "battles.sqlite").read_bytes()
    for rubbish in RUBBISH:
        (tmp_path / "battles.sqlite").write_bytes(sound)
        sql(f"UPDATE battles SET {column} = {rubbish}")
        check_plays_on(battle, 30)


@pytest.mark.parametrize(
    ("rows", "hp"), [("battles", 30), ("moments WHERE number IN (0, 1)", 30), ("moments WHERE number > 1", 50)]
)
def test_rows_may_be_missing(battle, sql, rows, hp):
    sql(f"DELETE FROM {rows}")
    assert "damaged" in battle.get().text
    check_plays_on(battle, hp)


def test_falling_back_is_told_is_a_new_moment_and_destroys_nothing(battle, sql):
    sql("UPDATE moments SET position = substr(position, 1, 50) WHERE number = 3")
    rows = sql("SELECT * FROM moments")
    assert "back at its last sound moment" in battle.get().json()["notices"][0]
    battle.post("orders", 409, actions=[0], moment=3)
    assert sql("SELECT * FROM moments") == rows
    battle.post("corrections", piece=2, hp=5)
    view = battle.get().json()
    assert (view["notices"], [line for line in view["log"] if "30" in line]) == ([], [])
    assert sql("SELECT * FROM set_aside") == rows[3:]


def test_undo_steps_over_a_damaged_row_but_keeps_the_only_sound_one(battle, sql):
    sql("UPDATE moments SET position = NULL WHERE number IN (0, 2)")
    view = battle.post("undo")
    assert (archers(view), len(view["notices"])) == (50, 1)
    assert "cannot be undone" in battle.post("undo", 422)["detail"]
    assert archers(battle.get().json()) == 50


@pytest.mark.parametrize(
    "damage",
    [
        ["UPDATE moments SET position = NULL"],
        ["DELETE FROM moments"],
        ["UPDATE battles SET settings = NULL", "DELETE FROM moments WHERE number = 0"],
    ],
)
def test_a_battle_that_is_lost_says_so_and_can_be_deleted(battle, client, sql, damage):
    for statement in damage:
        sql(statement)
    assert (battle.get().status_code, "cannot be opened" in battle.get().text) == (422, True)
    assert len(client.get("/api/battles").json()) == 1
    assert client.delete(battle.path).status_code == 204
    assert (sql("SELECT * FROM moments"), client.get("/api/battles").json()) == ([], [])


@pytest.fixture
def stored(tmp_path):
    """The path of each battle in a database of version 1, by name."""
    shutil.copy(STORED / "battles.sqlite", tmp_path)
    listing = json.loads((STORED / "answers.json").read_text("utf-8"))["/api/battles"]
    return {one["title"]: f"/api/battles/{one['id']}" for one in listing}


def test_a_database_of_version_1_gives_the_answers_that_it_gave(stored, tmp_path):
    for client in (client_of(tmp_path), client_of(tmp_path)):
        for path, answer in json.loads((STORED / "answers.json").read_text("utf-8")).items():
            assert holds(client.get(path).json(), answer), path


def test_the_battles_of_version_1_go_on_and_are_undone_by_their_owners(stored, tmp_path):
    client = client_of(tmp_path)
    assert client.post(f"{stored['siege']}/undo?side=red", json={}).status_code == 422
    assert client.post(f"{stored['siege']}/undo?side=blue", json={}).json()["notes"] == []
    wanted = client.get(stored["trapped"]).json()["wanted"]
    view = client.post(f"{stored['trapped']}/orders", json={"actions": wanted["actions"], "rolls": [20]}).json()
    assert "Pitfall at D1 goes off" in view["log"]
    assert [archers(client.post(f"{stored['ford']}/undo", json={}).json()) for _ in range(3)] == [9, 41, 60]


@pytest.mark.parametrize("column", MOMENT_COLUMNS[:7])
@pytest.mark.parametrize("rubbish", ["NULL", "x'ff'", "'[999]'"])
def test_a_damaged_database_of_version_1_opens(stored, sql, tmp_path, column, rubbish):
    sql(f"UPDATE moments SET {column} = {rubbish} WHERE number = 3")
    assert archers(client_of(tmp_path).get(stored["ford"]).json()) == 9
