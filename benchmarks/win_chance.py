"""How far the stated win chance is from 400 played battles, in uneven scenarios, and how long it takes.

python -m benchmarks.win_chance [--seed N]

The played battles have dice of their own, and keep the secrets that the stated chance may not use.
"""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np

from benchmarks.sizes import scenarios
from benchmarks.uneven import SYSTEMS, uneven_scenarios
from warenv.agents import load_general
from warenv.engine.dice import seed_dice
from warenv.evaluation.win_chance import win_chance
from warenv.game.battles import Battles
from warenv.game.catalogue import load_system
from warenv.game.status import status_at

_SCENARIOS, _BATTLES = 20, 400


def played_score(position: Battles, count: int = _BATTLES) -> float:
    """Of the side to act, with `veteran` on both sides."""
    copies, general = Battles.copy_of(position.system, position.memory.repeat(count, 0)), load_general("veteran")
    for row in range(count):
        seed_dice(status_at(copies.memory, row).dice, 1, row, 1)
    while len(rows := copies.ongoing(copies.rows)):
        general.play(copies, rows)
    red = (1 + float(copies.red_rewards(copies.rows).mean())) / 2
    return 1 - red if position.first.side else red


def in_mid_battle(start: Battles, share: float) -> Battles:
    """The position after that share of a battle's orders."""
    battle, general, actions = Battles.copy_of(start.system, start.memory), load_general("veteran"), []
    while not battle.first.result:
        general.choose(battle, battle.rows, action := np.empty(1, np.int64))
        battle.give(action.tolist())
        actions += action.tolist()
    position = Battles.copy_of(start.system, start.memory)
    position.give(actions[: int(share * len(actions))])
    return position


def _accuracy(label: str, positions: list[Battles]) -> None:
    stated, played = [win_chance(one) for one in positions], np.array([played_score(one) for one in positions])
    errors = 100 * np.abs([one.win_chance for one in stated] - played)
    fewest = min(one.playouts.wins + one.playouts.draws + one.playouts.losses for one in stated)
    open_ones = ((played > 0.1) & (played < 0.9)).sum()
    print(f"| {label} | {errors.mean():.1f} | {errors.max():.1f} | {open_ones} | {fewest} |", flush=True)


def _wait(label: str, position: Battles) -> None:
    start = time.perf_counter()
    stated = win_chance(position)
    seconds, played = time.perf_counter() - start, stated.playouts
    finished = played.wins + played.draws + played.losses
    print(f"| {label} | {seconds:.2f} | {finished} | {stated.low:.0%} to {stated.high:.0%} |", flush=True)


def main(seed: int, folder: Path) -> None:
    print("| | mean error | worst | between 10% and 90% | fewest playouts |\n|---|---|---|---|---|")
    for name in SYSTEMS:
        starts = [Battles.one(system, seed) for system in uneven_scenarios(name, _SCENARIOS, seed, folder)]
        shares = np.random.default_rng(seed).uniform(0.2, 0.6, len(starts))
        _accuracy(f"`{name}`, at the start", starts)
        _accuracy("in mid-battle", [in_mid_battle(*pair) for pair in zip(starts, shares, strict=True)])
    print("\n| | seconds | playouts | interval |\n|---|---|---|---|")
    for label, source in (("`war`", "war"), *scenarios(folder)):
        _wait(label, Battles.one(load_system(source), seed))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    with tempfile.TemporaryDirectory() as scratch:
        main(parser.parse_args().seed, Path(scratch))
