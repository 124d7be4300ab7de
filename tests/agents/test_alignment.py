"""A later version adds features to a system, and all that was stored before goes on as it was."""

from pathlib import Path

import numpy as np
import pytest

import warenv
from warenv.agents import load_general
from warenv.agents.exported import export_general
from warenv.agents.saved import read_general, save_general
from warenv.agents.shipped import shipped_files
from warenv.cli.main import main
from warenv.engine.jit import rule
from warenv.engine.records import Record, record, viewer
from warenv.game import features
from warenv.game.catalogue import load_system
from warenv.game.policy_loop import PolicyLoop
from warenv.systems.demon_lord import views
from warenv.systems.demon_lord.system import DemonLord

VETERAN = shipped_files("demon-lord")["veteran"]


def with_first(name, old):
    """A record with a new feature in front of all the others, so that every column moves."""
    return record(type(old.__name__, (Record,), {"__annotations__": {name: float} | old.__annotations__}))


Order, Summary = with_first("omen", views.OrderFeatures), with_first("weather", views.Summary)
order_at, old_summary_at = viewer(Order), viewer(views.Summary)


@rule
def describe(battle, cache, script, orders, summaries, scores):
    orders[: battle.playable_count], summaries[:] = 0, 0
    if battle.playable_count:
        views.describe(battle, orders[:, 1:], old_summary_at(summaries[:, 1:], 0))
        summaries[0, 0] = 3
        for place in range(battle.playable_count):
            order_at(orders, place).omen = place


@rule
def follow_script(battle, cache, script, orders, summaries, scores):
    scores[: battle.playable_count] = 0
    return 0


class MoreFeatures(features.Features):
    loop = PolicyLoop(DemonLord.kernels, Order, Summary, Order, describe, follow_script)


@pytest.fixture
def add_features(monkeypatch):
    def add():
        monkeypatch.setattr(DemonLord, "parts", (MoreFeatures, *DemonLord.parts))
        features._features_of.cache_clear()

    yield add
    features._features_of.cache_clear()


def played(general):
    """Its orders in many positions, and their tactical observations."""
    many, seen = warenv.batch("demon-siege", 32, observation="tactical", seed=1), []
    for observation in [many.reset()] * 12:
        seen += [actions := general.act(many), observation["orders"].copy(), observation["summary"].copy()]
        many.step(actions)
    return seen


def same(ones, others):
    return all(map(np.array_equal, ones, others))


@pytest.mark.parametrize("stored", ["without names", "with names", "exported"])
def test_a_stored_general_and_the_tactical_observation_are_unchanged(stored, add_features, tmp_path):
    veteran, path = read_general(VETERAN), VETERAN
    if stored == "with names":
        save_general(path := tmp_path, veteran.weights, load_system("demon-lord"), {})
    if stored == "exported":
        export_general(veteran, DemonLord, path := tmp_path / "veteran.onnx")
    before = played(load_general(path)), played(load_general(f"{path}:cautious"))
    add_features()
    assert load_general(path).for_system(DemonLord).weights["order.weight"].shape[1] == 14
    assert warenv.env("demon-lord").system.order_features[:2] == ("is_duty", "is_command")
    assert same(before[0], played(load_general(path)))
    assert same(before[1], played(load_general(f"{path}:cautious")))


def test_an_export_keeps_its_widths(add_features, tmp_path):
    export_general(read_general(VETERAN), DemonLord, tmp_path / "before.onnx")
    add_features()
    export_general(read_general(VETERAN), DemonLord, tmp_path / "after.onnx")
    assert (tmp_path / "before.onnx").read_bytes() == (tmp_path / "after.onnx").read_bytes()


def test_a_run_resumes_and_learns_the_new_features(add_features, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("quick.toml").write_text("imitation_seconds = 0\nbattles = 64")
    train = ["train", "demon-lord", "--minutes", "0.02", "--threads", "1", "--out", "run"]
    assert main([*train, "--settings", "quick.toml"]) == 0
    add_features()
    assert main([*train, "--resume"]) == 0
    general = load_general("run")
    assert general.about["order_features"][0] == "omen"
    assert general.weights["order.weight"][:, 0].any()
    with pytest.raises(warenv.InputError, match="'omen', which the tactical observation lacks"):
        export_general(general, DemonLord, Path("run.onnx"))
    monkeypatch.undo()
    features._features_of.cache_clear()
    with pytest.raises(warenv.InputError, match="'omen', which demon-lord does not have here; upgrade"):
        load_general(tmp_path / "run").check_suits(DemonLord)


def test_the_war_scenes_tactical_observation_keeps_its_columns():
    system = warenv.env("skirmish", observation="tactical").system
    assert (len(system.order_features), len(system.summary_features)) == (47, 96)
