"""Each tutorial, with its own files and commands. They are given less time and precision, and a quicker general."""

import json
import re
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

from tests.manual import commands, run_command, write_files
from warenv.table.app import make_app
from warenv.table.library import Library
from warenv.table.store import Store

DOCS = Path(__file__).parent.parent / "docs"
SHORTER = {"train": "--minutes 0.1", "balance": "--precision 25"}
SHORTER |= dict.fromkeys(("probe", "tune"), "--minutes 0.1 --general greedy")


@pytest.fixture
def follow(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def follow(title):
        """Returns what each command prints."""
        text = next(part for part in (DOCS / "tutorials.md").read_text("utf-8").split("\n## ") if title in part[:20])
        write_files(text)
        printed = []
        for command in (one for one in commands(text) if not one.startswith("warenv table")):
            run_command(command.replace("--battles 1000", "--battles 20"), SHORTER)
            printed.append(capsys.readouterr().out)
        return printed

    return follow


def test_the_researcher_ranks_a_new_general_and_reproduces_the_published_score(follow):
    *_, ranked, reproduced = follow("researcher")
    published = float(re.search(r"\| `veteran` \|[^|]*\|  \| ([\d.]+)", (DOCS / "generals.md").read_text("utf-8"))[1])
    assert "runs/pass" in ranked
    # Another processor may round a network's near ties the other way.
    assert abs(int(re.search(r"veteran +(\d+) ±", reproduced)[1]) - published) <= 2


def test_the_designer_gets_a_probe_a_rules_file_and_a_comparison(follow):
    assert "gnolls" in follow("designer")[-1]
    assert json.loads(Path("before/probe.json").read_text("utf-8"))["battles"] > 0
    assert 'base = "gnolls.toml"' in Path("mended.toml").read_text("utf-8")


def test_the_game_master_plays_imported_monsters_on_an_imported_map_with_real_dice(follow, tmp_path):
    follow("game master")
    client = TestClient(make_app(Library(["tonight.toml"]), Store(tmp_path)), "http://127.0.0.1:8765")
    seats = {"red_0": "veteran", "blue_0": "human", "blue_1": "human"}
    view = client.post(
        "/api/battles", json={"scenario": "tonight", "seats": seats, "real_dice": True, "seed": 1}
    ).json()
    path, rolled = f"/api/battles/{view['id']}", 0
    while view["result"] == "ongoing":
        best = max(view["options"], key=lambda option: option["chance"] or 0, default=None)
        end, body = ("orders", {"actions": best["actions"]}) if best else ("general", {})
        rolls, moment = [], view["moment"]
        while (view := client.post(f"{path}/{end}", json=body | {"rolls": rolls}).json())["wanted"]:
            count, sides = map(int, re.sub(r"the \w+ of 2", "1", view["wanted"]["dice"]).split("d"))
            rolls = [*rolls * (view["moment"] == moment), count * (sides + 2) // 2]
            moment, rolled = view["moment"], rolled + 1
    assert rolled > 10
    assert any("Wolf Riders: hit" in line for line in view["log"])
