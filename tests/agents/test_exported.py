import json
import pickle
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import pytest

import warenv
from warenv.agents import load_general
from warenv.agents.exported import export_general
from warenv.game.catalogue import load_system
from warenv.game.features import Features

SYSTEM = load_system("skirmish")


@pytest.fixture
def exported(tmp_path):
    export_general(load_general("veteran:normal:cunning").for_system(SYSTEM), type(SYSTEM), tmp_path / "orc.onnx")
    return tmp_path / "orc.onnx"


@pytest.mark.parametrize(("scenario", "steps"), [("skirmish", 160), ("defence", 200), ("war", 40)])
def test_onnxruntime_picks_the_policys_orders_from_a_tactical_observation(exported, scenario, steps):
    session, general = onnxruntime.InferenceSession(exported), load_general("veteran:normal:cunning")
    many, loaded, could_concede = warenv.batch(scenario, 32, 0, observation="tactical"), load_general(exported), False
    seen = many.reset()
    for _ in range(steps):
        wanted = general.act(many)
        action, scores = session.run(None, {one.name: seen[one.name] for one in session.get_inputs()})
        rows = np.arange(32)
        assert np.allclose(scores[rows, action], scores[rows, wanted], atol=1e-4)
        assert (action == wanted).mean() > 0.8
        could_concede |= seen["action_mask"][:, 1].any()
        assert np.isneginf(scores[seen["action_mask"] == 0]).all()
        assert np.isneginf(scores[:, 1]).all()
        assert (loaded.act(many) == wanted).all()
        many.step(wanted)
    assert could_concede or scenario == "war"


def test_the_metadata_says_what_the_file_is_for(exported):
    onnx.checker.check_model(exported, full_check=True)
    about = onnxruntime.InferenceSession(exported).get_modelmeta().custom_metadata_map
    assert (about["format_version"], about["system"]) == ("1", "war-scene")
    assert (int(about["feature_version"]), len(about["rules_hash"])) == (2, 16)
    assert json.loads(about["traits"]) == ["normal", "cunning"]
    assert tuple(json.loads(about["order_features"])) == Features.of(SYSTEM).order_features


def with_metadata(**changes):
    def change(content):
        model = onnx.load_model_from_string(content)
        onnx.helper.set_model_props(model, {one.key: one.value for one in model.metadata_props} | changes)
        return model.SerializeToString()

    return change


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda content: content[:-40], "damaged"),
        (lambda content: b"", "not a general"),
        (lambda content: content[:30_000] + bytes([content[30_000] ^ 1]) + content[30_001:], "checksum"),
        (lambda content: pickle.dumps(content), "is a pickle"),
        (with_metadata(format="other"), "not a general"),
        (with_metadata(format_version="2"), "upgrade warenv"),
        (with_metadata(feature_version="1"), "checksum"),
        (with_metadata(system="chess"), "checksum"),
        (with_metadata(rules_hash="0" * 16), "checksum"),
        (lambda content: content.replace(b"training", b"trainimg"), "checksum"),
        (lambda content: content[:8192] + bytes(4096) + content[12288:], "damaged"),
        (with_metadata(traits="5"), "damaged"),
    ],
    ids=range(12),
)
def test_a_damaged_or_incompatible_file_is_refused(exported, change, message):
    exported.write_bytes(change(exported.read_bytes()))
    with pytest.raises(warenv.InputError, match=message):
        warenv.gym_env("skirmish", opponent=exported)


@pytest.mark.parametrize(
    ("change", "message"),
    [(with_metadata(feature_version="1"), "version 1 of the features"), (with_metadata(system="chess"), "for chess")],
)
def test_an_export_for_other_features_is_refused(tmp_path, change, message):
    """This file is from before its metadata had a checksum."""
    (tmp_path / "old.onnx").write_bytes(change((Path(__file__).parents[1] / "stored/1/general.onnx").read_bytes()))
    with pytest.raises(warenv.InputError, match=message):
        warenv.gym_env("skirmish", opponent=tmp_path / "old.onnx")


def test_an_export_that_has_lost_its_metadatas_checksum_is_not_taken_for_an_old_one(exported):
    model = onnx.load_model(exported)
    model.graph.ClearField("doc_string")
    exported.write_bytes(model.SerializeToString())
    with pytest.raises(warenv.InputError, match="checksum is wrong"):
        load_general(exported)
