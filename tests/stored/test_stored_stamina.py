"""Files of a system other than the War Scene, as the first release stored them."""

import json
import shutil
from pathlib import Path

import pytest

import warenv
from warenv.agents import load_general
from warenv.cli.main import main
from warenv.training.settings import read_settings

FOLDER = Path(__file__).parent / "1/stamina"


@pytest.mark.parametrize("file", ["general.safetensors", "general.onnx"])
def test_a_general_gives_the_orders_that_it_gave(file):
    env, general, orders = warenv.env(FOLDER / "scenario.toml"), load_general(FOLDER / file), []
    assert env.system.rules.units["fighter"].hp == 50
    env.reset(seed=0)
    while not any(env.terminations.values()):
        orders.append(general.act(env))
        env.step(orders[-1])
    assert orders == json.loads((FOLDER / "orders.json").read_text("utf-8"))


def test_a_run_resumes_with_the_settings_of_its_file(tmp_path):
    run = shutil.copytree(FOLDER / "run", tmp_path / "run")
    options = ["--resume", "--minutes", "0.02", "--threads", "1", "--out", str(run)]
    assert main(["train", str(FOLDER / "scenario.toml"), *options]) == 0
    before, after = (load_general(folder).about["training"] for folder in (FOLDER, run))
    assert after["samples"] > before["samples"]
    assert after["settings"] == before["settings"] == read_settings(FOLDER / "settings.toml").model_dump()


def test_a_replay_plays(tmp_path, capsys):
    assert main(["replay", str(path := FOLDER / "replay.json"), "--out", str(tmp_path / "r.html"), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["frames"] == len(json.loads(path.read_text("utf-8"))["frames"])
