from pathlib import Path

import numpy as np
import pytest

import warenv
from warenv.agents import load_general
from warenv.game.catalogue import load_system
from warenv.training.checkpoint import FILE_NAME, load_league, save_league
from warenv.training.learner import new_league
from warenv.training.settings import Settings

SYSTEM = load_system("skirmish")
EXPORT = str(Path(__file__).parents[1] / "stored/1/general.onnx")


def test_an_exported_opponent_and_start_come_back_with_the_same_weights(tmp_path):
    save_league(new_league(SYSTEM, 1, Settings(opponents=[EXPORT]), start=EXPORT), tmp_path)
    league, wanted = load_league(SYSTEM, tmp_path), load_general(EXPORT).weights
    for weights in (league.main, league.pool[0].weights, league.pool[1].weights):
        assert all(np.array_equal(weights[name], array) for name, array in wanted.items())


@pytest.mark.parametrize(
    "damage",
    [
        lambda content: content[:-8192] + bytes(4096) + content[-4096:],
        lambda content: content.replace(b"54321", b"54320"),
    ],
    ids=["weights", "metadata"],
)
def test_a_damaged_checkpoint_is_refused(tmp_path, damage):
    save_league(new_league(SYSTEM, 1, seed=54321, start="veteran"), tmp_path)
    (tmp_path / FILE_NAME).write_bytes(damage((tmp_path / FILE_NAME).read_bytes()))
    with pytest.raises(warenv.InputError, match=r"run\.safetensors: the run is damaged"):
        load_league(SYSTEM, tmp_path)
