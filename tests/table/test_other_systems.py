"""The server knows a rule system only through the framework."""

import pytest
from fastapi.testclient import TestClient

from tests.table.playing import Battle
from warenv import InputError
from warenv.game.editing import Banner, BattleEditor, Editing
from warenv.game.registry import system_class
from warenv.table.app import make_app
from warenv.table.library import Library
from warenv.table.store import Store


class _Editor(BattleEditor):
    def banners(self):
        return [Banner(agent, "", 0, None) for agent in self.system.agents]

    def pieces(self):
        return []

    def laid_out(self):
        return self.system.documents()[0]

    def correct(self, key, hp, square, conditions):
        return [f"piece {key} is as it was"]


class _Editing(Editing):
    def editor(self, memory):
        return _Editor(self.system, memory)

    def army_lists(self):
        return {"units": {}, "factions": {}}


@pytest.fixture
def editable_stamina(monkeypatch):
    stamina = system_class("stamina")
    monkeypatch.setattr(stamina, "parts", (*stamina.parts, _Editing))


@pytest.mark.parametrize("files", [["stamina"], ["skirmish", "stamina"]])
def test_the_missing_part_is_named(files):
    with pytest.raises(InputError, match="stamina has no Editing part, which is needed for the browser table"):
        Library(files)


def test_any_system_with_the_part_is_played(editable_stamina, tmp_path):
    client = TestClient(make_app(Library(["stamina"]), Store(tmp_path)), "http://127.0.0.1:8765")
    offered = client.get("/api/shelf").json()
    assert "skirmish" not in offered["scenarios"]
    assert offered["conditions"] == []
    battle = Battle(client, scenario="stamina", seats={"blue_0": "random"})
    first = battle.view
    assert battle.post("orders", actions=first["options"][-1]["actions"])["moment"] == first["moment"] + 1
    assert battle.post("corrections", piece=0)["log"][-1] == "piece 0 is as it was"
    assert battle.post("duel", 422, hp={0: 1})["detail"] == "stamina has no duels"
    battle.post("undo")
    assert battle.post("undo")["tokens"] == first["tokens"]


def test_a_table_plays_one_system(editable_stamina):
    with pytest.raises(InputError, match="this table plays war-scene, and this is stamina"):
        Library(["skirmish", "stamina"])
