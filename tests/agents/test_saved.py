import json
import pickle
from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy

import warenv
from warenv.agents import load_general
from warenv.agents.network import weight_shapes
from warenv.agents.saved import FILE_NAME, save_general
from warenv.agents.shipped import shipped_files
from warenv.game.catalogue import load_system
from warenv.game.features import Features
from warenv.game.registry import systems

SYSTEM = load_system("skirmish")
ABOUT = {"format_version": 1, "system": "war-scene", "feature_version": 2}


def weights(width=32):
    shapes, generator = (
        weight_shapes(len(Features.of(SYSTEM).order_features), len(Features.of(SYSTEM).summary_features), width),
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
        (file_of(weights(), format_version=3), "upgrade warenv"),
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


def test_transposed_and_strided_views_are_saved_as_their_values(tmp_path):
    views = {name: np.asfortranarray(array) for name, array in weights().items()}
    views["mix.bias"] = np.arange(64, dtype=np.float32)[::2]
    save_general(tmp_path, views, SYSTEM, {})
    loaded = load_general(tmp_path).weights
    assert all(np.array_equal(loaded[name], view) for name, view in views.items())


def without_checksum(content):
    about = json.loads(json.loads(content[8 : 8 + int.from_bytes(content[:8], "little")])["__metadata__"]["warenv"])
    about.pop("checksum", None)
    return safetensors.numpy.save(safetensors.numpy.load(content), {"warenv": json.dumps(about)})


@pytest.mark.parametrize(
    "damage",
    [
        lambda content: content[:8192] + bytes(4096) + content[12288:],
        lambda content: content[:-4] + bytes([content[-4] ^ 1]) + content[-3:],
        lambda content: content.replace(b"12345", b"12346"),
        lambda content: content.replace(b"checksum", b"checksun"),
        lambda content: content.replace(b'format_version\\": 2', b'format_version\\": 1'),
        lambda content: (
            content.replace(b"summary.bias", b"SWAP")
            .replace(b"context.bias", b"summary.bias")
            .replace(b"SWAP", b"context.bias")
        ),
        without_checksum,
    ],
    ids=["a block", "a bit", "metadata", "the checksum's key", "the version", "names", "no checksum"],
)
def test_a_damaged_general_is_refused(tmp_path, damage):
    save_general(tmp_path, weights(), SYSTEM, {"seed": 12345})
    (tmp_path / FILE_NAME).write_bytes(damage((tmp_path / FILE_NAME).read_bytes()))
    with pytest.raises(warenv.InputError, match=r"general\.safetensors: the general is damaged.* checksum is wrong"):
        load_general(tmp_path)


@pytest.mark.parametrize(
    "shipped",
    [path for name in systems() for path in shipped_files(name).values()],
    ids=lambda path: f"{path.parents[2].name}-{path.stem}",
)
def test_a_shipped_general_has_a_checksum(tmp_path, shipped):
    content = shipped.read_bytes()
    (tmp_path / FILE_NAME).write_bytes(content[:-8] + bytes(8))
    with pytest.raises(warenv.InputError, match="checksum is wrong"):
        load_general(tmp_path)


def test_a_zeroed_block_shows_even_in_a_general_from_before_checksums(tmp_path):
    content = (Path(__file__).parents[1] / "stored/1" / FILE_NAME).read_bytes()
    (tmp_path / FILE_NAME).write_bytes(content[:8192] + bytes(4096) + content[12288:])
    with pytest.raises(warenv.InputError, match="a whole block of its weights is zero"):
        load_general(tmp_path)
