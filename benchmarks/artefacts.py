"""What each Hordes artefact, and generalship, is worth in army points.

python -m benchmarks.artefacts [--battles N] [--general G]

Red has it, and blue has more points instead. Its worth is where red's score, fitted as a line in log odds, is 50%.
"""

import argparse
from typing import Any

import numpy as np
from scipy.special import logit

from warenv.agents import load_general
from warenv.evaluation.intervals import estimate
from warenv.evaluation.match import Match
from warenv.evaluation.runner import play_matches
from warenv.game.catalogue import load_system
from warenv.game.rosters.system import RosterVariants
from warenv.systems.hordes.state import Artefact

_POINTS, _EXTRAS, _RESAMPLES = 24, np.array([0, 10, 20]), 500


def _worth(scores: list[Any]) -> float:
    slope, height = np.polyfit(_EXTRAS, logit([one.mean() for one in scores]), 1)
    return float(-height / slope)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--battles", type=int, default=1500, help="for each size of blue's army")
    parser.add_argument("--general", default="tactician")
    arguments = parser.parse_args()
    base, general, generator = load_system("hordes"), load_general(arguments.general), np.random.default_rng(0)
    edges: dict[str, dict[str, Any]] = {"nothing": {}}
    edges |= {f"`{one.name.lower()}`": {"artefacts": [one.name.lower()]} for one in Artefact}
    edges |= {f"`generalship` {skill:+}": {"generalship": skill} for skill in (4, 16)}
    print("| red has | its score at equal points | worth, in points |\n|---|---|---|")
    for name, keys in edges.items():
        # Only a magician can use the Talisman.
        both = {"faction": "necromancer" if "talisman" in name else "random", "artefacts": [], "generalship": 0}
        sides = [(both | keys | {"points": _POINTS}, both | {"points": _POINTS + int(extra)}) for extra in _EXTRAS]
        systems = [RosterVariants.of(base).with_twin(blue, red) for red, blue in sides]
        played = play_matches([Match(one, general, general, arguments.battles) for one in systems], threads=2)
        scores = [outcomes.red_scores for outcomes in played]
        picks = generator.integers(arguments.battles, size=(_RESAMPLES, arguments.battles))
        low, high = np.percentile([_worth([one[pick] for one in scores]) for pick in picks], (2.5, 97.5))
        beyond = f"over {_EXTRAS[-1]}, where it still scores {scores[-1].mean():.0%}"
        worth = f"{_worth(scores):.1f} ({low:.1f} to {high:.1f})" if _worth(scores) <= _EXTRAS[-1] else beyond
        print(f"| {name} | {estimate(scores[0])} | {worth} |", flush=True)


if __name__ == "__main__":
    main()
