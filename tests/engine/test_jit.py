import shutil
import subprocess
import sys
from pathlib import Path

import warenv


def test_a_compile_is_announced_and_cached_until_a_callee_changes(tmp_path, monkeypatch):
    shutil.copytree(
        Path(warenv.__file__).parent / "core", tmp_path / "warenv/core", ignore=shutil.ignore_patterns("__pycache__")
    )
    (tmp_path / "warenv/__init__.py").touch()
    (tmp_path / "warenv/outer.py").write_text(
        "from warenv.engine.jit import kernel\nfrom warenv.inner import number\n"
        "@kernel\ndef tell_number(): return number()\n"
    )
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "0")

    def run():
        program = "from warenv.outer import tell_number; print(tell_number())"
        done = subprocess.run(
            [sys.executable, "-B", "-c", program], cwd=tmp_path, capture_output=True, text=True, check=True
        )
        return int(done.stdout), "compiling 'tell number'" in done.stderr

    for number in (1, 2):
        (tmp_path / "warenv/inner.py").write_text(
            f"from warenv.engine.jit import rule\n@rule\ndef number(): return {number}\n"
        )
        assert [run(), run()] == [(number, True), (number, False)]
