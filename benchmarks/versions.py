"""This warenv beside another version of it, side by side in one run.

python -m benchmarks.versions OTHER_VENV/bin/python

Each version has a worker process that uses only the documented interface. They take turns, and a figure is the median.
"""

import argparse
import functools
import statistics
import subprocess
import sys
from pathlib import Path

import warenv
from benchmarks import loops
from benchmarks.sizes import USUAL
from benchmarks.timing import Work, rate

_SECONDS, _ROUNDS, _BATTLES = 0.3, 9, 256
# warenv is imported before this checkout is on the path, so that each worker has the one that is installed for it.
_WORKER = "import sys, warenv; sys.path.append(sys.argv[1]); from benchmarks.versions import serve; serve()"


def _veteran(scenario: str) -> Work:
    def work() -> int:
        warenv.rank(["veteran", "veteran:hard"], scenario, battles=_BATTLES)
        return _BATTLES

    return work


INTERFACES = {
    "`batch`, steps": lambda scenario: loops.batch(warenv.batch(scenario, _BATTLES, seed=0)),
    "`env`, steps": lambda scenario: loops.aec(warenv.env(scenario)),
    "`veteran`, battles": _veteran,
}


@functools.cache
def _warm_work(interface: str, scenario: str) -> Work:
    (work := INTERFACES[interface](scenario))()
    return work


def serve() -> None:
    """Time whatever each line of input names, and print its rate."""
    for line in sys.stdin:
        print(rate(_warm_work(*line.strip().split("\t")), _SECONDS), flush=True)


def _ask(worker: subprocess.Popen, line: str) -> float:
    print(line, file=worker.stdin, flush=True)
    return float(worker.stdout.readline())


def compare(other: str) -> None:
    command, pipe = ["-P", "-c", _WORKER, str(Path(__file__).parent.parent)], subprocess.PIPE
    workers = [subprocess.Popen([one, *command], stdin=pipe, stdout=pipe, text=True) for one in (other, sys.executable)]
    print("| a second | the other | this | ratio |\n|---|---|---|---|")
    for interface in INTERFACES:
        for scenario in USUAL:
            turns = [[_ask(worker, f"{interface}\t{scenario}") for worker in workers] for _ in range(_ROUNDS)]
            theirs, ours = map(statistics.median, zip(*turns, strict=True))
            print(f"| {interface} of `{scenario}` | {theirs:,.0f} | {ours:,.0f} | {ours / theirs:.2f} |", flush=True)
    for worker in workers:
        worker.communicate()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python", help="an interpreter that has the other version installed")
    compare(parser.parse_args().python)
