import os
import subprocess
import sys

import pytest

LOOP = """
from warenv.engine.jit import kernel

def around(callee):
    @kernel
    def tell_number():
        return callee()
    return tell_number
"""


@pytest.fixture
def run(tmp_path):
    """Runs a program beside a package `game`, and gives what it printed and whether it compiled."""
    (tmp_path / "game").mkdir()
    (tmp_path / "game/__init__.py").touch()
    settings = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache"), "NUMBA_DISABLE_JIT": "0"}

    def run(program, **modules):
        for name, text in modules.items():
            (tmp_path / f"game/{name}.py").write_text(text)
        command = [sys.executable, "-B", "-c", program]
        done = subprocess.run(command, cwd=tmp_path, env=settings, capture_output=True, text=True, check=True)
        return done.stdout.strip(), "compiling 'tell number'" in done.stderr

    return run


def returning(number):
    return f"from warenv.engine.jit import rule\n@rule\ndef number(): return {number}\n"


@pytest.mark.parametrize(
    ("line", "call"),
    [
        ("from game.inner import number", "number"),
        ("from .inner import (\n    number,\n)", "number"),
        ("from game import inner", "inner.number"),
        ("import game.inner", "game.inner.number"),
    ],
)
def test_a_compile_is_announced_and_cached_until_a_callee_changes(run, line, call):
    outer = f"from warenv.engine.jit import kernel\n{line}\n@kernel\ndef tell_number(): return {call}()\n"
    program = "from game.outer import tell_number; print(tell_number())"
    assert run(program, outer=outer, inner=returning(1)) == ("1", True)
    assert run(program) == ("1", False)
    assert run(program, inner=returning(2)) == ("2", True)


def test_one_loop_is_compiled_and_cached_apart_for_each_rule_that_it_is_built_around(run):
    program = "from game import loop, one, two; print([loop.around(each.number)() for each in ({})])"
    assert run(program.format("one,"), loop=LOOP, one=returning(1), two=returning(2)) == ("[1]", True)
    assert run(program.format("two,")) == ("[2]", True)
    assert run(program.format("one, two")) == ("[1, 2]", False)
    assert run(program.format("one, two"), two=returning(3)) == ("[1, 3]", True)
