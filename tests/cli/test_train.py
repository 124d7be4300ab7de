import subprocess
import sys

import pytest

# Stands in for a run that has read its checkpoint and is training.
BUSY = """
import sys
from warenv.cli.main import main
from warenv.training import checkpoint, learner

def train(league, out, *_):
    checkpoint.save_league(league, out)
    print("training", flush=True)
    sys.stdin.read()

learner.train = train
main(["train", "--out", "run", "--from", "veteran"])
"""


@pytest.fixture
def instant_training(monkeypatch):
    monkeypatch.setattr("warenv.training.learner.train", lambda *_: {"samples": 0, "battles": 0})


def test_a_folder_takes_one_run_at_a_time_and_a_killed_one_leaves_no_lock(run, tmp_path, instant_training):
    (tmp_path / "link").symlink_to("run")
    with subprocess.Popen([sys.executable, "-c", BUSY], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as first:
        assert first.stdout.readline() == b"training\n"
        for words in ("run --resume", "run --overwrite", "run", "link --resume"):
            assert "another run is training here" in run(f"train --out {words}", 2).err
        run("train --out other")
        first.kill()
    run("train --out run --resume")
    run("train --out run --overwrite")


@pytest.mark.parametrize("words", ["--resume", "--opponent nobody"])
def test_bad_arguments_leave_no_folder(run, tmp_path, words):
    run(f"train --out run {words}", 2)
    assert not list(tmp_path.iterdir())
