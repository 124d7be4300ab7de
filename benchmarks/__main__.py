"""Run the benchmarks and print their tables. They need the extras `train` and `bench`, and an idle machine."""

import argparse
import importlib

PARTS = ("speed", "scale", "memory", "start", "commands")

if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("--only", action="append", choices=PARTS)
    parser.add_argument("--seconds", type=float, default=0.5, help="the length of one timing (default: %(default)s)")
    arguments = parser.parse_args()
    for part in arguments.only or PARTS:
        module = importlib.import_module(f"benchmarks.{part}")
        head, *rows = module.measure(arguments.seconds)
        print(f"{module.__doc__}\n")
        print(*(f"| {' | '.join(row)} |" for row in (head, ["---"] * len(head), *rows)), "", sep="\n", flush=True)
