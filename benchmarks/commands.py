"""Seconds that each command takes in each system, once compiled: on its usual scenario, and on its largest."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

_SIDES = "[red]\n{0}\n[blue]\n{0}\n"
_FIELD = "map = { width = 48, height = 48 }\n"
_BATTALION = '[[battalions]]\nside = "{}"\nfaction = "random"\nsize = 20\n'
_LARGEST = {
    "skirmish": "map = { width = 128, height = 128 }\n" + 8 * (_BATTALION.format("red") + _BATTALION.format("blue")),
    "demon-lord": 'system = "demon-lord"\n' + _SIDES.format("size = 8"),
    "army-clash": 'system = "army-clash"\n' + _FIELD + _SIDES.format("size = 8"),
    "stamina": 'system = "stamina"\n' + _FIELD + _SIDES.format("size = 8"),
    "hordes": 'system = "hordes"\n' + _FIELD + _SIDES.format("points = 96"),
}
_COMMANDS = {
    "`check`": "check {}",
    "`advise`": "advise {}",
    "`resolve`": "resolve {} --seed 1",
    "`match`, 20 battles": "match {} --red veteran --battles 20 --replay r.json --overwrite",
    "`replay` as a page": "replay r.json --out r.html --overwrite",
    "as a GIF": "replay r.json --out r.gif --overwrite",
}


def _seconds(words: str, folder: str) -> float:
    start = time.perf_counter()
    subprocess.run([sys.executable, "-m", "warenv", *words.split()], cwd=folder, check=True, capture_output=True)
    return time.perf_counter() - start


def measure(seconds: float) -> list[list[str]]:
    table = [["", *_COMMANDS]]
    with tempfile.TemporaryDirectory() as folder:
        for name, text in _LARGEST.items():
            Path(folder, "largest.toml").write_text(text, encoding="utf-8")
            for words in list(_COMMANDS.values())[1:4]:
                _seconds(words.format(name), folder)
            for label, scenario in ((f"`{name}`", name), ("the largest", "largest.toml")):
                table.append([label, *(f"{_seconds(one.format(scenario), folder):.1f}" for one in _COMMANDS.values())])
                print(*table[-1], file=sys.stderr, flush=True)
    return table
