"""A lesser result replaces no fuller one, and a write that fails changes no file and loses no figure."""

import errno
import json
from pathlib import Path

import pytest

from warenv.cli import campaign
from warenv.core.errors import InputError
from warenv.evaluation.probe.run import ProbeRun
from warenv.evaluation.tune.search import Tuner

pytestmark = pytest.mark.usefixtures("_time_by_battles")

BALANCE = "balance demon-lord --general greedy --threads 1 --out ."
PROBE = "probe demon-lord --general greedy --threads 1 --out ."
TUNE = "tune demon-lord --general greedy --threads 1 --minutes 0.2 --out fix.toml --overwrite"


def files():
    return {str(path): path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def check_kept(run, command, stem):
    """Run it, and find the earlier files as they were, and its own report at `stem`."""
    before, done = files(), run(f"{command} --json")
    after = files()
    assert after.items() >= before.items()
    assert after.keys() - before.keys() == {f"{stem}.{suffix}" for suffix in ("html", "json", "csv")}
    assert json.loads(after[f"{stem}.json"]) == json.loads(done.out)
    assert f"is kept, since this result is less complete; see {stem}.html" in done.err


@pytest.mark.parametrize(
    ("words", "stem"),
    [
        ("--precision 10 --quick", "balance-quick"),
        ("--precision 1 --minutes 0.01", "balance-partial"),
        ("--precision 10 --against as-written", "balance-against"),
        ("--precision 10 --sweep options.magic_factor=1,2", "balance-sweep"),
        ("--precision 30", "balance-coarse"),
    ],
)
def test_a_full_balance_report_is_kept(run, words, stem):
    run(f"{BALANCE} --precision 10")
    check_kept(run, f"{BALANCE} {words}", stem)


def test_a_report_that_was_put_beside_another_is_kept_too(run):
    run(f"{BALANCE} --precision 20")
    run(f"{BALANCE} --precision 10 --quick")
    check_kept(run, f"{BALANCE} --precision 20 --quick", "balance-quick-2")


def test_a_page_is_kept_without_its_figures(run):
    Path("balance.html").write_text("full")
    check_kept(run, f"{BALANCE} --precision 20 --quick", "balance-quick")


def test_a_report_replaces_one_that_is_no_fuller(run):
    for seed, words in enumerate(["1 --minutes 0.01 --quick", "5 --quick", "5 --quick", "20", "20", "15"]):
        assert "is kept" not in run(f"{BALANCE} --seed {seed} --precision {words}").err
        assert json.loads(Path("balance.json").read_text())["seed"] == seed


def test_a_longer_probe_is_kept(run):
    assert json.loads(run(f"{PROBE} --minutes 1 --json").out)["complete"]
    check_kept(run, f"{PROBE} --minutes 0.005", "probe-partial")
    check_kept(run, f"{PROBE} --minutes 0.2", "probe-short")
    run(f"{PROBE} --minutes 1 --seed 1")
    assert json.loads(Path("probe.json").read_text())["seed"] == 1


def test_a_tune_that_the_clock_stops_replaces_nothing(run, monkeypatch):
    def run_out(tuner, share):
        tune(tuner, share / 8)
        tuner.evaluator.runner.deadline = 0
        raise KeyboardInterrupt

    tune = Tuner.run
    monkeypatch.setattr(Tuner, "run", run_out)
    Path("fix.toml").write_text("finished")
    run(TUNE)
    assert Path("fix.toml").read_text() == "finished"
    run("check fix-partial.toml")


def test_a_tune_interrupted_in_its_probe_replaces_nothing(run, monkeypatch):
    monkeypatch.setattr(ProbeRun, "run", lambda probe_run: probe_run.probe)
    Path("fix-report.html").write_text("finished")
    run(TUNE, 130)
    assert Path("fix-report.html").read_text() == "finished"
    run("check fix-interrupted.toml")


def test_the_edits_are_kept_when_their_probe_fails(run, monkeypatch):
    def fail(probe_run):
        raise InputError("no probe")

    monkeypatch.setattr(ProbeRun, "run", fail)
    assert "no probe" in run(TUNE, 2).err
    run("check fix.toml")


@pytest.mark.parametrize(("out", "written"), [("far.toml", "far-interrupted.toml"), ("c.toml", "c.toml")])
def test_an_interrupted_campaign_replaces_only_the_file_that_it_went_on_from(run, monkeypatch, out, written):
    def fight_once(general, battles):
        if fought:
            raise KeyboardInterrupt
        fought.append(play_out(general, battles))

    fought, play_out = [], campaign.play_out
    monkeypatch.setattr(campaign, "play_out", fight_once)
    Path("c.toml").write_text('[[chapters]]\nname = "One"\nbattle = "plain-of-storms"\n' * 2)
    Path("far.toml").write_text("further on")
    run(f"campaign c.toml --fight --general greedy --out {out} --overwrite", 130)
    assert Path("far.toml").read_text() == "further on"
    assert len(json.loads(run(f"campaign {written} --json").out)["chapters"]) == 1


def fail_to_write(monkeypatch, name):
    def replace(source, target):
        if Path(target).name == name:
            raise OSError(errno.ENOSPC, "No space left on device")
        return move(source, target)

    move = Path.replace
    monkeypatch.setattr(Path, "replace", replace)


@pytest.mark.parametrize(
    ("command", "name", "figure"),
    [
        (f"{BALANCE} --precision 20", "balance.html", "first mover"),
        (f"{BALANCE} --precision 20 --json", "balance.csv", '"matchups"'),
        (f"{PROBE} --minutes 0.2", "probe.html", "suspicions were tried"),
        (TUNE, "fix-report.html", "A fresh probe"),
        ("match --battles 4 --replay r.json --overwrite", "r.json", "red scores"),
        ("campaign korog --fight --general greedy --out c.toml --overwrite", "c.toml", "fought with seed"),
    ],
)
def test_a_write_that_fails_changes_no_file_and_the_figures_are_shown(run, monkeypatch, command, name, figure):
    run(f"{command} --seed 1")
    before = files()
    fail_to_write(monkeypatch, name)
    done = run(f"{command} --seed 2", 2)
    assert (figure in done.out, "Report:" in done.out, files()) == (True, False, before)
    assert f"{name}: No space left" in done.err


def test_a_campaign_writes_both_of_its_files_or_neither(run, monkeypatch):
    fail_to_write(monkeypatch, "c.toml")
    run("campaign korog --next b.toml --out c.toml", 2)
    assert not files()


def test_the_demo_keeps_a_full_report_and_shows_its_figures_when_it_cannot_write(run, monkeypatch):
    demo = "demo demon-lord --out . --minutes 0.005 --threads 1 --precision 20 --overwrite"
    run(f"{BALANCE} --precision 20")
    full = Path("balance.html").read_bytes()
    assert "Report: balance-quick.html" in run(demo).out
    assert Path("balance.html").read_bytes() == full
    fail_to_write(monkeypatch, "balance-quick.html")
    assert "against greedy" in run(demo, 2).out
