"""On a real Ray instance, kept to this machine."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from warenv.agents import load_general
from warenv.agents.scripted import Script
from warenv.evaluation.match import Match
from warenv.evaluation.runner import play_matches
from warenv.game.catalogue import load_system


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    # Without this file Ray asks the clouds' metadata servers where it is, even with statistics off.
    (home / "ray_bootstrap_config.yaml").write_text("{}")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", os.environ.get("XDG_CACHE_HOME", str(Path.home() / ".cache")))
        patch.setenv("HOME", str(home))
        patch.setenv("RAY_USAGE_STATS_ENABLED", "0")
        patch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")  # keeps it on the loopback address
        import ray

        address = ray.init("local", num_cpus=2, include_dashboard=False, object_store_memory=100_000_000).address_info[
            "gcs_address"
        ]
        assert address.startswith("127.0.0.1:")
        yield address
        ray.shutdown()


def warenv_json(*words):
    done = subprocess.run(
        [sys.executable, "-m", "warenv", *words, "--json"], capture_output=True, text=True, check=True
    )
    return json.loads(done.stdout)


def test_a_match_on_a_cluster_is_the_local_one(cluster):
    match = ("match", "war", "--red", "veteran", "--battles", "150", "--seed", "4")
    assert warenv_json(*match, "--cluster", cluster) == warenv_json(*match)


def test_a_worker_that_dies_changes_no_result(cluster, tmp_path):
    class Mortal(Script):
        def play(self, battles, rows):
            if battles.first.round > 3 and not (tmp_path / "died").exists():
                (tmp_path / "died").touch()
                os.kill(os.getpid(), signal.SIGKILL)
            super().play(battles, rows)

    system, greedy = load_system("skirmish"), load_general("greedy")
    (remote,) = play_matches([Match(system, Mortal("kiter"), greedy, 600)], cluster=cluster)
    (local,) = play_matches([Match(system, Script("kiter"), greedy, 600)])
    assert (tmp_path / "died").exists()
    assert np.array_equal(remote.table, local.table)


def test_a_league_trains_on_a_cluster(cluster, tmp_path):
    (tmp_path / "s.toml").write_text("battles = 16\nsteps = 4\nimitation_seconds = 0.1")
    words = ("train", "--minutes", "0.02", "--settings", str(tmp_path / "s.toml"), "--out", str(tmp_path))
    assert (
        warenv_json(*words, "--cluster", cluster)["samples"] == load_general(tmp_path).about["training"]["samples"] > 0
    )
