import errno
import os
import signal
import subprocess
import sys
import time

import numpy as np
import pytest

import warenv
from warenv.agents import load_general
from warenv.evaluation.match import Match
from warenv.evaluation.runner import play_matches
from warenv.game.catalogue import load_system
from warenv.game.status import status_at
from warenv.training.checkpoint import FILE_NAME, load_league
from warenv.training.job import run_job
from warenv.training.league import League
from warenv.training.learner import new_league, train
from warenv.training.settings import PRESETS, Settings, read_settings

SYSTEM = load_system("skirmish")
TINY = {"battles": 16, "steps": 4, "stint_seconds": 0.2, "imitation_seconds": 0.2}


def score(general, opponent):
    seats = (general, load_general(opponent))
    as_red, as_blue = play_matches([Match(SYSTEM, *pair, 400) for pair in (seats, seats[::-1])], 2)
    return as_red.red_scores.mean(), 1 - as_blue.red_scores.mean()


def learn(league, samples):
    """Counted in samples, so that a slow machine learns as much."""
    while league.progress.samples < samples:
        jobs = league.plan(1, "cpu")
        league.update(jobs, [run_job(job) for job in jobs], 0.0)
    return league.general_of(league.latest())


def test_imitation_alone_beats_random_and_greedy_from_both_seats():
    general = learn(new_league(SYSTEM, 1e4, Settings(imitation_seconds=1e5, stint_seconds=3)), 400_000)
    assert min(score(general, "random")) >= 0.95
    assert min(score(general, "greedy")) >= 0.5


def test_reinforcement_alone_learns_to_beat_random_from_both_seats():
    settings = Settings(imitation_seconds=0, self_play=0, opponents=["greedy"], stint_seconds=5, steps=16, battles=512)
    assert min(score(learn(new_league(SYSTEM, 1e4, settings), 600_000), "random")) >= 0.7


def test_the_pool_gains_snapshots_and_exploiters_and_the_hardest_come_up_most():
    settings = Settings(
        **TINY, snapshot_seconds=0.4, exploiter_seconds=0.4, exploiters=0.5, pool_size=4, drawn_scenarios=0.5
    )
    league = new_league(SYSTEM, 0.05, settings)
    while league.progress.spent < 2.9:
        jobs = league.plan(2, "cpu")
        league.update(jobs, [run_job(job) for job in jobs], 0.2)
    assert league.progress.exploiters >= 2
    assert [opponent.name for opponent in league.pool if not opponent.bred] == ["greedy", "tactician", "turtle"]
    assert sum(opponent.bred for opponent in league.pool) == 4

    for opponent, main_score in zip(league.pool, (0.9, 0.3, 0.6), strict=False):
        opponent.score = main_score
    league.progress.planned += 10
    chances = {general.name: chance for general, chance in league.plan(2, "cpu")[0].opponents}
    assert chances["tactician"] > chances["turtle"] > chances["greedy"]
    assert chances["tactician"] + chances["turtle"] + chances["greedy"] == pytest.approx(1 - settings.self_play)


def test_battles_outlast_a_job_with_their_opponents():
    settings = Settings(battles=32, steps=1, stint_seconds=1e-6, imitation_seconds=0, drawn_scenarios=0.5)
    league = new_league(SYSTEM, 1, settings)

    def job():
        jobs = league.plan(1, "cpu")
        league.update(jobs, [run_job(jobs[0])], 1.0)
        left = league.unfinished[0]
        statuses = [status_at(left.memory, row) for row in range(settings.battles)]
        return {
            (status.seed, status.number): (status.steps, seats.argmin(), left.opponents[seats.max()])
            for status, seats in zip(statuses, left.seats, strict=True)
        }

    first, _, third = job(), job(), job()
    lasting = first.keys() & third.keys()
    assert len(lasting) > settings.battles / 2
    assert all(third[battle][0] > first[battle][0] and third[battle][1:] == first[battle][1:] for battle in lasting)


def test_fine_tuning_starts_from_the_general_and_leaves_it_alone():
    league = new_league(SYSTEM, 1, Settings(**TINY, learning_rate=1e-9), start="veteran")
    veteran, tuned = load_general("veteran"), learn(league, 1)
    assert tuned.weights.keys() == veteran.weights.keys()
    assert all(np.allclose(tuned.weights[name], array, atol=1e-5) for name, array in veteran.weights.items())
    with pytest.raises(warenv.InputError, match="not a network"):
        new_league(SYSTEM, 1, start="greedy")


def test_a_full_disk_leaves_the_last_checkpoint_whole(tmp_path, monkeypatch):
    def fill_disk(league):
        kept.update(league.main)
        monkeypatch.setattr(
            os, "fsync", lambda _: (_ for _ in ()).throw(OSError(errno.ENOSPC, "No space left on device"))
        )

    kept = {}
    with pytest.raises(warenv.InputError, match="No space left"):
        train(new_league(SYSTEM, 5, Settings(**TINY)), tmp_path, after_round=fill_disk)
    league = load_league(SYSTEM, tmp_path)
    assert any(name.startswith("optimiser.") for name in kept)
    assert league.main.keys() == kept.keys()
    assert all(np.array_equal(league.main[name], array) for name, array in kept.items())
    assert sorted(path.name for path in tmp_path.iterdir()) == ["general.safetensors", "run.safetensors", "tensorboard"]
    with pytest.raises(warenv.InputError, match="another scenario"):
        load_league(load_system("war"), tmp_path)


def test_an_earlier_run_stays_until_its_successor_has_learnt_something(tmp_path, monkeypatch):
    def contents():
        return {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}

    train(new_league(SYSTEM, 0.005, Settings(**TINY)), tmp_path)
    earlier = contents()
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):  # noqa: PT012
        patch.setattr(League, "update", lambda *_: signal.raise_signal(signal.SIGINT))
        train(new_league(SYSTEM, 0.005, Settings(**TINY), seed=1), tmp_path)
    assert earlier.items() <= contents().items()
    train(new_league(SYSTEM, 0.005, Settings(**TINY), seed=1), tmp_path)
    assert not earlier.items() & contents().items()


@pytest.mark.parametrize("blow", [signal.SIGINT, signal.SIGKILL])
def test_a_killed_run_leaves_no_worker_behind_and_goes_on(tmp_path, blow):
    (tmp_path / "tiny.toml").write_text(
        "".join(f"{key} = {value}\n" for key, value in TINY.items()) + "snapshot_seconds = 0.1"
    )
    command = [sys.executable, "-m", "warenv", "train", "--out", str(tmp_path)]
    first = [*command, "--minutes", "30", "--threads", "2", "--settings", str(tmp_path / "tiny.toml")]
    with subprocess.Popen(first, stderr=subprocess.PIPE, text=True) as process:
        while not ((tmp_path / FILE_NAME).exists() and load_league(SYSTEM, tmp_path).progress.rounds >= 3):
            assert process.poll() is None
            time.sleep(0.1)
        process.send_signal(blow)
        # The pipe closes only when the workers, which share it, have gone too.
        assert "Traceback" not in process.communicate(timeout=120)[1]
    before = load_league(SYSTEM, tmp_path)
    subprocess.run([*command, "--resume", "--minutes", "0.02", "--threads", "1"], check=True, capture_output=True)
    after = load_league(SYSTEM, tmp_path)
    assert after.progress.samples == load_general(tmp_path).about["training"]["samples"] > before.progress.samples
    assert after.main["optimiser.mix.weight.step"] > before.main["optimiser.mix.weight.step"]
    assert after.settings == before.settings
    assert any(opponent.bred for opponent in before.pool)


def test_settings_files(tmp_path):
    assert all(read_settings(name) != Settings() for name in PRESETS)
    (tmp_path / "s.toml").write_text("selfplay = 0.2")
    with pytest.raises(warenv.InputError, match=r"s\.toml: .*did you mean 'self_play'"):
        read_settings(tmp_path / "s.toml")
