import json
from pathlib import Path

import pytest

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
    first, again, other = (run(f"advise b.json --playouts 100 --seed {seed} --json").out for seed in (1, 1, 2))
    assert first == again != other
    assert "its own rules" in run("advise b.json --rules tuned", 2).err


def test_a_replay_opens_in_the_browser(run, monkeypatch, tmp_path):
    opened = []
    monkeypatch.setattr("webbrowser.open", opened.append)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    run("match --battles 1 --replay b.json")
    page = Path(json.loads(run("replay b.json --json").out)["out"])
    assert (opened, page.exists()) == ([page.as_uri()], True)


def scenario(red, blue, head="", size=(12, 8)):
    battalions = f'[[battalions]]\nside = "red"\n{red}\n[[battalions]]\nside = "blue"\n{blue}\n'
    return f"{head}\nmap = {{ width = {size[0]}, height = {size[1]} }}\n{battalions}"


UNARMED = "commander = { melee = false, ranged = false }\nunits.fighter = { melee = false, ranged = false }"
THREE = 'faction = "mixed"\nunits = ["fighter", "fighter", "fighter"]\nat = [[0, 0], [0, 1], [0, 2]]'
ONE = 'faction = "mixed"\nunits = ["fighter"]'


@pytest.mark.parametrize(
    "text",
    [
        scenario(THREE, ONE, 'rules = "unarmed.toml"\nturn = "red"'),
        scenario(THREE, f"{ONE}\nat = [[39, 0]]", 'round_limit = 20\nround = 17\nturn = "red"', (40, 8)),
    ],
    ids=["nobody has a weapon", "nobody can arrive in time"],
)
def test_a_certain_draw_is_an_even_chance(run, text):
    Path("unarmed.toml").write_text(UNARMED)
    Path("battle.toml").write_text(text)
    assert json.loads(run("advise battle.toml --json").out)["win_chance"] == 0.5
    assert "50% (95% interval: " in (told := run("advise battle.toml").out)
    assert "with veteran as red and veteran as blue; 0 won" in told


def test_the_chance_in_a_siege_is_what_a_match_gives(run):
    siege = Path(__file__).parent / "data" / "siege.toml"
    stated = json.loads(run(f"advise '{siege}' --json").out)["win_chance"]
    played = json.loads(run(f"match '{siege}' --red veteran --blue veteran --battles 400 --json").out)
    assert stated == pytest.approx((played["red_wins"] + played["draws"] / 2) / 400, abs=0.12)
