import json
from pathlib import Path

import warenv


def test_export_advise_match_and_replay(run):
    run("export veteran --difficulty easy --temperament Aggressive --out orc.onnx")
    assert "already exists" in run("export veteran --out orc.onnx", 2).err
    assert "only networks" in run("export champion --out other.onnx", 2).err
    advice = json.loads(run("advise skirmish --general orc.onnx --json").out)
    direct = json.loads(run("advise skirmish --general veteran:easy:aggressive --json").out)
    assert advice["orders"] == direct["orders"] != json.loads(run("advise skirmish --json").out)["orders"]
    assert advice["orders"][0]["text"] in run("advise skirmish --general orc.onnx").out

    result = json.loads(run("match --red orc.onnx --battles 1 --replay b.json --json").out)
    run("replay b.json --out b.html")
    assert ("red wins" in Path("b.html").read_text(encoding="utf-8")) == bool(result["red_wins"])
    assert ".html or .gif" in run("replay b.json --out b.png", 2).err


def test_a_saved_battle_gets_the_advice_of_its_position(run):
    env = warenv.env("defence")
    env.reset(seed=4)
    for _ in range(20):
        env.step(0)
    env.save_battle("b.json")
    orders = json.loads(run("advise b.json --json").out)["orders"]
    assert [order["text"] for order in orders] == [order.text for order in warenv.advise(env).orders]
    assert "its own rules" in run("advise b.json --rules tuned", 2).err


def test_a_replay_opens_in_the_browser(run, monkeypatch, tmp_path):
    opened = []
    monkeypatch.setattr("webbrowser.open", opened.append)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    run("match --battles 1 --replay b.json")
    page = Path(json.loads(run("replay b.json --json").out)["out"])
    assert (opened, page.exists()) == ([page.as_uri()], True)
