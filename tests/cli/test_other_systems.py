"""Each command on each of the other systems."""

import json
from fractions import Fraction
from pathlib import Path

import pytest

SYSTEMS = pytest.mark.parametrize("system", ["demon-lord", "army-clash", "stamina", "hordes"])


def result(run, command):
    return json.loads(run(f"{command} --json").out)


@SYSTEMS
def test_train_export_match_rank_advise_and_replay(run, system):
    Path("small.toml").write_text("battles = 64\n")
    run(f"train {system} --minutes 0.02 --settings small.toml --threads 1 --out mine")
    run("export mine --out mine.onnx")
    run(f"export veteran --system {system} --temperament cunning --out old.onnx")
    played = result(run, f"match {system} --red mine.onnx --blue champion --battles 2 --replay b.json")
    assert played["red_wins"] + played["blue_wins"] + played["draws"] == 2
    assert result(run, "replay b.json --out b.gif")["frames"] > 2
    assert "old.onnx" in run(f"rank old.onnx random --scenario {system} --battles 20").out
    assert result(run, f"advise {system} --general old.onnx")["orders"][0]["text"]
    assert f"trained for {system}" in run("match --red old.onnx", 2).err
    assert "no recruit" in run(f"match {system} --red recruit", 2).err


@SYSTEMS
def test_balance_probe_and_tune(run, system):
    report = result(run, f"balance {system} --precision 12 --general tactician --out report")
    assert (len(report["matchups"]) >= 6, report["complete"]) == (True, True)
    assert bool(report["parts"]) == (system != "hordes"), "only its elements have no abilities"
    assert result(run, f"probe {system} --minutes 0.04 --general tactician --out report")["battles"] > 0
    run(f"tune {system} --minutes 0.15 --general greedy --out fixed.toml")
    assert "rules" in run("check fixed.toml").out
    run(f"match {system} --rules fixed.toml --battles 2")


def test_odds_are_exact_and_resolve_repeats_with_its_seed(run):
    odds = result(run, "odds demon-lord --seed 3")
    assert {sum(Fraction(one["exact"]) for one in table.values()) for table in odds.values()} == {1}
    assert "red wins" in run("odds demon-siege").out
    assert "exact odds; 'warenv match' estimates them" in run("odds skirmish", 2).err
    told = result(run, "resolve demon-siege")
    assert told == result(run, f"resolve demon-siege --seed {told['seed']}")
    assert told["log"][0].startswith("Day 1")
