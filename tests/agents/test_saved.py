import json
import pickle

import numpy as np
import pytest
import safetensors.numpy

import warenv
from warenv.agents import load_general
from warenv.agents.network import weight_shapes
from warenv.agents.saved import FILE_NAME, save_general
from warenv.systems.catalogue import load_system

SYSTEM = load_system("skirmish")
ABOUT = {"format_version": 1, "system": "war-scene", "feature_version": SYSTEM.feature_version}


def weights(width=32):
    shapes, generator = (
        weight_shapes(len(SYSTEM.order_features), len(SYSTEM.summary_features), width),
        np.random.default_rng(0),
    )
    return {name: generator.normal(size=shape).astype(np.float32) for name, shape in shapes.items()}


def file_of(arrays, **changes):
    return safetensors.numpy.save(arrays, {"warenv": json.dumps(ABOUT | changes)})


def test_a_saved_general_loads_by_folder_or_file_and_plays_any_scenario(tmp_path):
    save_general(tmp_path, weights(), SYSTEM, {"seed": 3})
    for path in (tmp_path, str(tmp_path / FILE_NAME)):
        general = load_general(path)
        assert (general.about["training"], general.about["rules_hash"]) == ({"seed": 3}, SYSTEM.rules_hash)
    env, terminated = warenv.gym_env("war", opponent=tmp_path), False
    env.reset(seed=0)
    while not terminated:
        terminated = env.step(general.act(env))[2]


class Bomb:
    def __reduce__(self):
        return pytest.fail, ("a file was unpickled",)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "not a general"),
        (pickle.dumps(Bomb()), "is a pickle"),
        (file_of(weights())[:-9], "not a general"),
        (safetensors.numpy.save(weights()), "not a general"),
        (file_of(weights(), format_version=2), "upgrade warenv"),
        (file_of(weights(), system="hordes"), "trained for hordes"),
        (file_of(weights(), feature_version=0), "version 0 of the features"),
        (file_of(weights(40)), "damaged"),
        (file_of(weights() | {"mix.bias": np.zeros(5, np.float32)}), "damaged"),
        (file_of(weights() | {"mix.bias": np.full(32, np.nan, np.float32)}), "damaged"),
    ],
    ids=range(10),
)
def test_a_file_that_is_not_a_fitting_general_is_refused(tmp_path, content, message):
    (tmp_path / FILE_NAME).write_bytes(content)
    with pytest.raises(warenv.InputError, match=message):
        warenv.gym_env("skirmish", opponent=tmp_path)


def test_names_are_folded_and_wrong_ones_explained(tmp_path):
    assert load_general(" Tactician").name == "tactician"
    for source, message in (
        ("tactican", "did you mean 'tactician'"),
        (tmp_path, "holds no general"),
        ("runs/none", "no such general"),
    ):
        with pytest.raises(warenv.InputError, match=message):
            load_general(source)
