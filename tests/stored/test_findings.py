"""A probe's findings as users stored them, beside the rules that they are about."""

import json
import shlex
from pathlib import Path

import pytest
from pydantic import TypeAdapter

from warenv.cli.main import main
from warenv.evaluation.probe.run import Probe

FOLDER = Path(__file__).parent / "1/probe"
STORED = json.loads((FOLDER / "probe.json").read_text("utf-8"))


def test_a_finding_is_rechecked_by_its_own_command(monkeypatch, capsys):
    monkeypatch.chdir(FOLDER)
    (finding,) = STORED["findings"]
    assert main([*shlex.split(finding["command"])[1:], "--json"]) == 0
    expected = {key: finding[key] for key in ("summary", "score", "low", "high")}
    assert json.loads(capsys.readouterr().out) == pytest.approx(expected)


def test_findings_are_written_with_the_keys_that_they_had():
    again = json.loads(json.dumps(TypeAdapter(Probe).validate_python(STORED).figures()))
    assert again.items() >= STORED.items()
    assert again["findings"][0]["heroes"][0]["army"]["shuns"] == ["traps.spikes"]
