"""Whether the probe blames the right rule in files with one planted fault, and finds no fault where there is none.

python -m benchmarks.faults [--minutes M] [--threads N] [NAME ...]
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from warenv.game.catalogue import load_system
from warenv.game.design import Design

_CONTROL_SEEDS = 10


def _probe(scenario: str, rules: Path, *options: str) -> list[dict[str, Any]]:
    with tempfile.TemporaryDirectory() as out:
        command = [sys.executable, "-m", "warenv", "probe", scenario, "--rules", str(rules), "--out", out, "--json"]
        done = subprocess.run([*command, *options], capture_output=True, text=True, check=True)
    findings: list[dict[str, Any]] = json.loads(done.stdout)["findings"]
    return findings


def _all_alike() -> str:
    """Every unit is a fighter. The factions keep their features and initiative."""
    fighter = (
        "hp = 50\nac = 16\nspeed = 60\nmomentum = 0\nflying = false\ncan_hide = true\nranged = false\nspecial = false\n"
    )
    melee = 'melee = { bonus = 5, damage = "2d8+3", type = "slashing", charge = false, push = false }\n'
    return "".join(f"[units.{unit}]\n{fighter}{melee}" for unit in Design.of(load_system("skirmish")).rules["units"])


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("names", nargs="*", help="files of benchmarks/faults, or `control` (default: all)")
    parser.add_argument("--minutes", default="5")
    parser.add_argument("--threads", default="2")
    arguments = parser.parse_args()
    paths = sorted(Path(__file__).parent.glob("faults/*.toml"))
    if strange := set(arguments.names) - {"control", *(path.stem for path in paths)}:
        parser.error(f"no such fault: {min(strange)}")
    options = "--minutes", arguments.minutes, "--threads", arguments.threads
    for path in paths:
        if path.stem in (arguments.names or [path.stem]):
            scenario, culprit = re.findall(r"^# \w+: (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
            firsts = [f"{one['kind']} {one['culprits'][:1]}" for one in _probe(scenario, path, *options)]
            print(path.stem, "right" if firsts and f"'{culprit}'" in firsts[0] else "WRONG", firsts[:4], flush=True)
    if "control" in (arguments.names or ["control"]):
        with tempfile.TemporaryDirectory() as folder:
            (rules := Path(folder, "alike.toml")).write_text(_all_alike(), encoding="utf-8")
            for seed in range(_CONTROL_SEEDS):
                found = _probe("skirmish", rules, *options, "--seed", str(seed))
                print("control", seed, [f"{one['kind']} {one['culprits'][:1]}" for one in found], flush=True)


if __name__ == "__main__":
    main()
