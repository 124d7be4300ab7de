import re
import runpy
from pathlib import Path

import numba
import pytest

import warenv
from warenv.engine.sources import NEVER_COMPILED

pytestmark = pytest.mark.skipif(numba.config.DISABLE_JIT, reason="nothing is compiled")

TINY = """
import numpy
from warenv.engine.jit import kernel

TABLE = numpy.array([5, 1234567, 99])

@kernel
def add(number):
    return number + TABLE[int(number) % 3 or 1]
"""

DAMAGE = {
    "emptied": lambda content: b"",
    "cut short": lambda content: content[: len(content) // 2],
    "zeroed": lambda content: bytes(len(content)),
    "one bit changed": lambda content: content[:200] + bytes([content[200] ^ 1]) + content[201:],
}


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Call a tiny kernel as a new process would. Gives its answer, and whether that came from the cache."""
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path / "cache"))
    source = tmp_path / "tiny.py"
    source.write_text(TINY)

    def run(number=1):
        add = runpy.run_path(str(source), run_name=__name__)["add"]
        return add(number), bool(add.stats.cache_hits)

    return run


@pytest.mark.parametrize("suffix", ["nbc", "nbi"])
@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_cache_file_is_compiled_again_and_mended(tmp_path, run, suffix, damage):
    assert run() == (1234568, False)
    [file] = tmp_path.rglob(f"*.{suffix}")
    file.write_bytes(DAMAGE[damage](file.read_bytes()))
    assert [run(), run()] == [(1234568, False), (1234568, True)]


def test_damaged_machine_code_is_not_run_though_it_unpickles(tmp_path, run):
    run()
    [file] = tmp_path.rglob("*.nbc")
    file.write_bytes(file.read_bytes().replace((1234567).to_bytes(4, "little"), bytes(4)))
    assert run() == (1234568, False)


def test_the_code_for_other_argument_types_is_not_loaded(tmp_path, run):
    run(1), run(0.5)
    for_integers, for_floats = sorted(tmp_path.rglob("*.nbc"))
    for_floats.write_bytes(for_integers.read_bytes())
    assert [run(0.5), run(0.5)] == [(1234567.5, False), (1234567.5, True)]


def test_a_cache_file_that_cannot_be_written_stops_nothing(tmp_path, run):
    run()
    [file] = tmp_path.rglob("*.nbc")
    file.unlink()
    file.mkdir()
    assert run() == (1234568, False)


def test_compiled_modules_take_nothing_from_those_that_the_fingerprint_skips():
    texts = [source.read_text(encoding="utf-8") for source in Path(warenv.__file__).parent.rglob("*.py")]
    compiled = [text for text in texts if re.search("^ *@(kernel|rule|inner_rule)$", text, re.MULTILINE)]
    imported = {module for text in compiled for module in re.findall(r"from (warenv[\w.]+) import", text)}
    assert "warenv.engine.records" in imported
    assert not imported & NEVER_COMPILED
