"""Files as users stored them, in a folder for each version of the formats. Never rewrite one: add a folder."""

import json
import shutil
from pathlib import Path

import pytest

import warenv
from tests.playing import positions
from warenv.agents import load_general
from warenv.cli.main import main
from warenv.game.design import Design

HERE = Path(__file__).parent


def each(pattern):
    return pytest.mark.parametrize(
        "path", sorted(HERE.glob(f"*/{pattern}")), ids=lambda path: f"{path.parent.name}/{path.name}"
    )


def holds(whole, part):
    """Later versions may add keys."""
    if isinstance(part, dict):
        return all(key in whole and holds(whole[key], value) for key, value in part.items())
    return len(whole) == len(part) and all(map(holds, whole, part)) if isinstance(part, list) else whole == part


@each("scenario.toml")
def test_a_scenario_and_its_rules(path):
    env = warenv.env(path)
    assert Design.of(env.system).rules["units"]["hyena_riders"]["hp"] == 60
    assert len(list(positions(env, 0, load_general("greedy")))) > 20


@each("general.*")
def test_a_general_gives_the_orders_that_it_gave(path):
    env, general = warenv.load_battle(HERE / "1/battle-war-scene.json"), load_general(str(path))
    for action in json.loads((HERE / "1/orders.json").read_text()):
        assert general.act(env) == action
        env.step(action)


@each("battle-*.json")
def test_a_battle_is_whole_and_goes_on(path, tmp_path):
    env, general = warenv.load_battle(path), load_general("greedy")
    env.save_battle(tmp_path / "again.json")
    stored, again = (json.loads(one.read_text("utf-8")) for one in (path, tmp_path / "again.json"))
    assert all(holds(again[key], stored[key]) for key in ("scenario", "rules", "position"))
    while not any(env.terminations.values()):
        env.step(general.act(env))


@pytest.mark.parametrize(
    ("system", "reason"),
    [("war-scene", "red has nobody left in the fight"), ("demon-lord", "time is up, and blue made the higher roll")],
)
def test_a_finished_battle_says_who_won_and_why(system, reason):
    env = warenv.load_battle(HERE / "1" / f"finished-{system}.json")
    assert (env.log()[-1], env.infos["red_0"]["winner"]) == (f"Blue wins: {reason}", 1)


@each("run")
def test_a_run_resumes(path, tmp_path):
    shutil.copytree(path, run := tmp_path / "run")
    assert main(["train", "--resume", "--minutes", "0.02", "--threads", "1", "--out", str(run)]) == 0
    assert (run / "general.safetensors").exists()


@each("replay.json")
def test_a_replay_plays(path, tmp_path, capsys):
    assert main(["replay", str(path), "--out", str(tmp_path / "r.html"), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["frames"] == len(json.loads(path.read_text("utf-8"))["frames"])


@each("campaign.toml")
def test_a_campaign_stands_where_it_stood(path, capsys):
    assert main(["campaign", str(path), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["next"] == "Under the Onyx Mountains"
