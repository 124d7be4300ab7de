"""`--cluster`, with a stand-in for Ray, so that nothing is started and no address is tried."""

import os
import sys

import pytest

STAND_IN = """
import os
from unittest.mock import Mock

tries = int(os.environ.get("RAY_NUM_REDIS_GET_RETRIES", "20"))  # as in ray._private.ray_constants
is_initialized = Mock(return_value=False)
init = Mock(side_effect=ConnectionError("Failed to connect"))
"""
MISMATCH = "Version mismatch: The cluster was started with:\n    Ray: 2.9.0\n    Python: 3.10.4\n"


@pytest.fixture(autouse=True)
def _stand_in_for_ray(tmp_path, monkeypatch):
    (tmp_path / "site").mkdir()
    (tmp_path / "site/ray.py").write_text(STAND_IN)
    monkeypatch.syspath_prepend(tmp_path / "site")
    monkeypatch.setitem(sys.modules, "ray", None)  # so that whatever was there is put back
    del sys.modules["ray"]
    monkeypatch.setattr(os, "environ", {key: value for key, value in os.environ.items() if key[:4] != "RAY_"})


@pytest.fixture
def ray():
    import ray

    assert ray.tries == 20
    return ray


@pytest.mark.parametrize("command", ["match", "rank greedy random", "balance --out o", "train --out o"])
@pytest.mark.parametrize("address", ["local", "Local", "''", "ray://local", "other://head:1"])
def test_what_is_not_a_running_cluster_is_refused_before_anything_is_written(run, ray, tmp_path, command, address):
    assert "warenv starts none" in run(f"{command} --cluster {address}", 2).err
    assert (ray.init.called, (tmp_path / "o").exists()) == (False, False)


def test_auto_does_not_start_ray_through_the_environment(run, ray):
    os.environ["RAY_ADDRESS"] = "local"
    assert "RAY_ADDRESS" in run("match --cluster auto", 2).err
    assert not ray.init.called


@pytest.mark.parametrize("address", ["auto", "head.invalid:6379", "ray://head.invalid:10001", "[::1]:6379"])
def test_a_wrong_address_is_tried_once(run, address):
    assert f"no Ray cluster answers at {address!r}" in run(f"match --cluster {address}", 2).err
    ray = sys.modules["ray"]
    assert (ray.tries, ray.init.call_count, ray.init.call_args.args) == (1, 1, (address,))


@pytest.mark.parametrize("wrapped", [False, True])
def test_a_version_mismatch_is_named(run, ray, wrapped):
    mismatch, wrapper = RuntimeError(MISMATCH), ConnectionError("Failed to connect to Ray cluster")
    wrapper.__cause__ = mismatch
    ray.init.side_effect = wrapper if wrapped else mismatch
    message = run("match --cluster head.invalid:6379", 2).err
    assert "same versions of Ray and Python" in message
    assert "Ray: 2.9.0 Python: 3.10.4" in message
