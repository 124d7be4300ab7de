"""How long whole commands take, from an empty cache of compiled code and from a full one."""

import os
import subprocess
import sys
import tempfile
import time

from benchmarks.sizes import USUAL

_MATCH = "match {} --red tactician --blue random --battles 1"
_BATCH = "import warenv; many = warenv.batch('skirmish'); many.reset(); many.step(many.random_actions())"


def _seconds(cache: str, *words: str) -> float:
    start = time.perf_counter()
    subprocess.run(
        [sys.executable, *words], env=os.environ | {"NUMBA_CACHE_DIR": cache}, check=True, capture_output=True
    )
    return time.perf_counter() - start


def measure(seconds: float) -> list[list[str]]:
    commands = {
        "`warenv --help`": ("-m", "warenv", "--help"),
        **{f"`warenv match {name}`, one battle": ("-m", "warenv", *_MATCH.format(name).split()) for name in USUAL},
        "`warenv.batch`, one step": ("-c", _BATCH),
    }
    table = [["", "first run, s", "later runs, s"]]
    for name, words in commands.items():
        with tempfile.TemporaryDirectory() as cache:
            first, *later = (_seconds(cache, *words) for _ in range(6))
        table.append([name, f"{first:.1f}", f"{sorted(later)[2]:.2f}"])
    return table
