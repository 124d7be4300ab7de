"""Battles of drawn scenarios under drawn rules, with every index checked, and positions checked as a saved one is.

NUMBA_BOUNDSCHECK=1 python -m benchmarks.soak [SCENARIO ...] [--battles N] [--seed S]
"""

import argparse
import time

import numba
import numpy as np

from benchmarks.sizes import USUAL
from warenv.agents import load_general
from warenv.game.battles import Battles
from warenv.game.catalogue import load_system
from warenv.game.saving import Saving
from warenv.game.status import TO_ACT
from warenv.game.system import System
from warenv.game.variants import Variants

_AT_ONCE, _CHECK_EVERY = 500, 40


def _play(system: System, seed: int, generator: np.random.Generator) -> int:
    """Random orders, and now and then a script's turn, so that the armies meet. Returns the orders given."""
    battles, chance, greedy = Battles(system, _AT_ONCE), load_general("random"), load_general("greedy")
    battles.start(battles.rows, seed, battles.rows)
    actions, grids, step = np.zeros(_AT_ONCE, np.int64), np.zeros((_AT_ONCE, *system.grid_shape), np.uint8), 0
    while len(rows := battles.ongoing(battles.rows)):
        if (step := step + 1) % _CHECK_EVERY == 1:
            _check(system, battles, int(generator.choice(rows)))
            system.observe(battles.memory, rows[:20], TO_ACT, grids)
        if generator.random() < 0.3:
            greedy.play(battles, rows)
        else:
            chance.choose(battles, rows, actions)
            system.apply(battles.memory, rows, actions)
    _check(system, battles, 0)
    assert (np.abs(battles.red_rewards(battles.rows)) <= 1).all()
    assert (battles.status["round"] <= system.round_limit).all()
    return int(battles.status["steps"].sum())


def _check(system: System, battles: Battles, row: int) -> None:
    memory, copy = battles.memory[row : row + 1], np.zeros_like(battles.memory[:1])
    Saving.of(system).load(copy, position := Saving.of(system).save(memory))
    assert Saving.of(system).save(copy) == position


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenarios", nargs="*", default=USUAL)
    parser.add_argument("--battles", type=int, default=200_000, help="of each")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    if not numba.config.BOUNDSCHECK:
        parser.error("set NUMBA_BOUNDSCHECK=1")
    for name in arguments.scenarios:
        base, orders, start = load_system(name), 0, time.perf_counter()
        for seed in range(arguments.seed, arguments.seed + (draws := -(-arguments.battles // _AT_ONCE))):
            generator = np.random.default_rng(seed)
            try:
                drawn = Variants.of(base).with_drawn_scenario(generator)
                orders += _play(Variants.of(drawn).with_moved_stats(generator, 0.6), seed, generator)
            except Exception as error:
                error.add_note(f"{name}, seed {seed}")
                raise
        print(
            f"{name}: {draws * _AT_ONCE:,} battles, {orders:,} orders, {time.perf_counter() - start:.0f} s", flush=True
        )


if __name__ == "__main__":
    main()
