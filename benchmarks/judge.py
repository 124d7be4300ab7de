"""How well the win chance is calibrated, in battles of `veteran` against itself that it was not fitted to.

python -m benchmarks.judge [SCENARIO ...] [--fit]

With --fit, the judge of the first scenario's system is fitted afresh and replaces the shipped one.
"""

import argparse
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit, log_expit

from warenv.agents import load_general
from warenv.agents.judge import FOLDER, Judge, judge_of
from warenv.agents.network import Network
from warenv.agents.saved import FORMAT_VERSION, write_weights
from warenv.core.battles import Battles
from warenv.core.system import System
from warenv.systems.catalogue import load_system

_RIDGE = 300.0

Sample = tuple[NDArray[Any], ...]
"""A position whenever the side to act changes: its summary, that side's score at the end, and its round."""


def _sample(systems: Iterable[tuple[System, int]], family: str) -> Sample:
    general, parts = load_general("veteran"), []
    for seed, (system, count) in enumerate(systems):
        battles, seen = Battles(system, count, family), []
        battles.start(battles.rows, seed, battles.rows)
        while len(rows := battles.ongoing(battles.rows)):
            seen.append((battles.describe(rows)[1], rows, battles.side[rows], battles.status["round"][rows]))
            general.play(battles, rows)
        summaries, rows, sides, rounds = map(np.concatenate, zip(*seen, strict=True))
        parts.append((summaries, (1 + battles.red_rewards(rows) * (1 - 2 * sides)) / 2, rounds))
    return tuple(map(np.concatenate, zip(*parts, strict=True)))


def _varied(system: System, seed: int, count: int) -> list[tuple[System, int]]:
    generator = np.random.default_rng(seed)
    drawn = [system.with_drawn_scenario(generator) for _ in range(count)]
    return [(one.with_moved_stats(generator, 0.4 * generator.random()), 8) for one in drawn]


def _fit(systems: list[System]) -> None:
    veteran = load_general("veteran").for_system(systems[0])
    assert isinstance(veteran, Network)
    critic = {key: array for key, array in veteran.weights.items() if key.startswith(("critic.0", "critic.2"))}
    summaries, scores, rounds = _sample([*((one, 2000) for one in systems), *_varied(systems[0], 0, 500)], "train")
    evidence = Judge(critic).evidence(summaries)
    scales = evidence.std(0) + 0.1
    # Every battle has an opening, and a long one would otherwise count for much more than a short one.
    evidence, shares = evidence / scales, 3 / np.maximum(rounds, 3) + 0.1

    def loss(weights: NDArray[Any]) -> tuple[float, NDArray[Any]]:
        odds = evidence @ weights.astype(np.float32)
        misfit = -shares @ (scores * log_expit(odds) + (1 - scores) * log_expit(-odds))
        slope = (shares * (expit(odds) - scores)).astype(np.float32) @ evidence
        return misfit + _RIDGE * weights @ weights / 2, slope + _RIDGE * weights

    verdict = minimize(loss, np.zeros(len(scales)), jac=True, method="L-BFGS-B").x / scales
    about = {"format_version": FORMAT_VERSION, "feature_version": systems[0].feature_version}
    write_weights(FOLDER / f"{systems[0].name}.safetensors", critic | {"verdict": verdict.astype(np.float32)}, about)


def _report(name: str, system: System, sample: Sample) -> None:
    summaries, scores, rounds = sample
    judge = judge_of(system.name)
    chances = expit(judge.evidence(summaries) @ judge.weights["verdict"])
    bins = np.minimum(10 * chances, 9).astype(int)

    def error(some: NDArray[Any]) -> float:
        return float(np.abs(np.bincount(bins[some], (chances - scores)[some])).sum() / some.sum())

    won = [f"{scores[bins == tenth].mean():.0%}" for tenth in np.unique(bins)]
    print(
        f"{name}: {len(scores):,} positions; off by {error(rounds >= 0):.1%}, and by {error(rounds <= 1):.1%} in round"
        f" 1; Brier {np.square(chances - scores).mean():.3f}; won, by tenth: {' '.join(won)}"
    )


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("scenarios", nargs="*", default=["skirmish", "defence", "war"])
    parser.add_argument("--fit", action="store_true")
    arguments = parser.parse_args()
    systems = [load_system(scenario) for scenario in arguments.scenarios]
    if arguments.fit:
        _fit(systems)
    for system in systems:
        _report(system.scenario_name, system, _sample([(system, 2000)], "test"))
    _report("drawn", systems[0], _sample(_varied(systems[0], 1, 250), "test"))


if __name__ == "__main__":
    main()
