"""`balance`, `probe` and `tune`, and the files that they write."""

import csv
import json
import re
import signal
import subprocess
import sys

import pytest

from warenv.evaluation.runner import MatchRunner
from warenv.evaluation.tune.search import Tuner

pytestmark = pytest.mark.usefixtures("_time_by_battles")

NAME = '=<script>alert("x")</script>'
GIANTS = f"[units.giants]\nname = '{NAME}'\nhp = 200\nac = 18\nspeed = 90\nmelee = {{ bonus = 9, damage = '4d10' }}\n"


def check_report(stem):
    page = stem.with_suffix(".html").read_text(encoding="utf-8")
    assert "<script>alert" not in page
    assert "&lt;script&gt;alert" in page
    assert not re.search(r'src=|href="[^#]|url\(|@import', page)
    cells = [
        cell
        for row in csv.reader(stem.with_suffix(".csv").read_text(encoding="utf-8-sig").splitlines())
        for cell in row
    ]
    assert any(NAME in cell for cell in cells)
    assert not any(cell.startswith("=") for cell in cells)
    return json.loads(stem.with_suffix(".json").read_text())


def test_balance_prints_what_it_writes(run, tmp_path):
    (tmp_path / "r.toml").write_text(GIANTS)
    figures = json.loads(run("balance --rules r.toml --general greedy --precision 10 --out a/b --json").out)
    assert figures == check_report(tmp_path / "a/b/balance")
    assert len(figures["matchups"]) == 15
    assert figures["matchups"][0].keys() >= {"a", "b", "score", "low", "high"}
    assert figures["units"][0]["unit"] == "units.giants"
    table = run("balance --general greedy --precision 25").out
    assert all(word in table for word in ("dwarf", "first mover", "draws", "rounds", "point cost", "Pitfall"))


def test_balance_compares_and_sweeps(run, tmp_path):
    (tmp_path / "r.toml").write_text("factions.dwarf.feature.bonus = 8")
    words = "balance --general greedy --precision 15 --rules r.toml --out o"
    assert (
        "Real changes from as-written: "
        in run(f"{words} --against as-written --sweep units.archer.ranged.damage=1d6,3d6").out
    )
    assert (tmp_path / "o/balance.html").read_text(encoding="utf-8").count("<polyline") == 7


def test_a_finding_is_reproduced_by_its_own_command(run, tmp_path):
    (tmp_path / "my rules.toml").write_text(GIANTS)
    figures = json.loads(
        run("probe --rules 'my rules.toml' --general greedy --minutes 0.1 --seed 4 --out o --json").out
    )
    assert figures == check_report(tmp_path / "o/probe")
    finding = figures["findings"][0]
    assert finding["culprits"][0].startswith("units.giants")
    again = json.loads(run(finding["command"].removeprefix("warenv ") + " --json").out)
    assert again == {key: finding[key] for key in ("summary", "score", "low", "high")}
    assert "do not allow the army" in run("probe --recheck o/probe.json", status=2).err


def test_tune_writes_rules_that_load_and_never_replaces_a_file_unasked(run, tmp_path):
    (tmp_path / "r.toml").write_text(GIANTS)
    words = "tune --rules r.toml --general greedy --minutes 0.25 --lock units.fighter --out new/fix.toml"
    figures = json.loads(run(f"{words} --json").out)
    assert figures == check_report(tmp_path / "new/fix-report")
    assert any(edit["line"].startswith("units.giants") for edit in figures["edits"])
    assert 'base = "../r.toml"' in (before := (tmp_path / "new/fix.toml").read_text())
    run("check new/fix.toml")
    assert "already exists" in run(words, status=2).err
    assert "reads this file" in run("tune --rules new/fix.toml --out r.toml --overwrite", status=2).err
    assert (before, GIANTS) == ((tmp_path / "new/fix.toml").read_text(), (tmp_path / "r.toml").read_text())


def test_an_interrupted_tune_leaves_the_last_rules(run, tmp_path, monkeypatch):
    def measure_once(tuner, share):
        tune(tuner, share / 8)
        signal.raise_signal(signal.SIGINT)

    tune = Tuner.run
    monkeypatch.setattr(Tuner, "run", measure_once)
    (tmp_path / "fix.toml").write_text("finished")
    run("tune --general greedy --minutes 1 --threads 1 --out fix.toml --overwrite", 130)
    assert (tmp_path / "fix.toml").read_text() == "finished"
    run("check fix-interrupted.toml")


def test_ctrl_c_leaves_a_report(tmp_path):
    command = [
        sys.executable,
        "-m",
        "warenv",
        "probe",
        "--general",
        "greedy",
        "--minutes",
        "60",
        "--out",
        str(tmp_path),
    ]
    with subprocess.Popen(command, stderr=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        while "battles" not in (line := process.stderr.readline()):
            assert line
        process.send_signal(signal.SIGINT)
        out, _ = process.communicate(timeout=120)
    assert (process.returncode, "it was stopped" in out) == (130, True)
    assert json.loads((tmp_path / "probe.json").read_text())["complete"] is False


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("balance --sweep units.artilery.hp=1:3", "did you mean 'units.artillery.hp'"),
        ("balance --sweep units.artillery=1:3", "name one line"),
        ("balance --sweep units.artillery.hp=80:40:10", "0 values"),
        ("balance --sweep units.artillery.hp=1:999999999", "give from 2 to 50"),
        ("balance --sweep units.artillery.hp=0,5", "units.artillery.hp: should be at least 1"),
        ("balance --against none.toml", "no such rules file"),
        ("probe", "--out"),
        ("probe --recheck t.toml", "not valid JSON"),
        ("tune --out x.toml --lock units.figter", "did you mean 'units.fighter'"),
        ("tune --out x.toml --targets t.toml", "did you mean 'draws'"),
        ("tune --out .", "a folder"),
    ],
)
def test_bad_input_is_named(run, tmp_path, command, message):
    (tmp_path / "t.toml").write_text("draw = 3")
    assert message in run(command, status=2).err


@pytest.mark.parametrize("command", ["probe", "balance"])
def test_an_interrupted_study_leaves_the_last_report(run, tmp_path, monkeypatch, command):
    def play_until_interrupted(runner, *matches, **settings):
        runner.progress = lambda: runner.played > 4000 and signal.raise_signal(signal.SIGINT)
        return play(runner, *matches, **settings)

    play = MatchRunner.play
    monkeypatch.setattr(MatchRunner, "play", play_until_interrupted)
    (tmp_path / f"{command}.json").write_text("finished")
    assert "Nothing found" not in run(f"{command} --general greedy --threads 1 --out .", 130).out
    assert (tmp_path / f"{command}.json").read_text() == "finished"
    assert not json.loads((tmp_path / f"{command}-interrupted.json").read_text("utf-8"))["complete"]
