"""Seconds that each command takes once compiled, as the battle grows."""

import itertools
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.sizes import USUAL, scenarios

_COMMANDS = {
    "`check`": "check {}",
    "`advise`": "advise {}",
    "by `champion`": "advise {} --general champion",
    "`resolve`": "resolve {} --seed 1",
    "`match`": "match {} --red veteran --battles 20 --replay r.json --overwrite",
    "`replay`": "replay r.json --out r.html --overwrite",
    "as a GIF": "replay r.json --out r.gif --overwrite",
}


def _seconds(command: str, scenario: str, folder: str) -> float:
    words, start = [word.format(scenario) for word in command.split()], time.perf_counter()
    subprocess.run([sys.executable, "-m", "warenv", *words], cwd=folder, check=True, capture_output=True)
    return time.perf_counter() - start


def measure(seconds: float) -> list[list[str]]:
    table = [["", *_COMMANDS]]
    with tempfile.TemporaryDirectory() as folder:
        for name, command in itertools.product(USUAL, _COMMANDS.values()):
            _seconds(command, name, folder)
        for label, scenario in scenarios(Path(folder)):
            table.append([label, *(f"{_seconds(command, scenario, folder):.1f}" for command in _COMMANDS.values())])
    return table
