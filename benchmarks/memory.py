"""The memory of a whole process that steps 4,096 `skirmish` battles."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor

import psutil

import warenv


def _watch(steps: int) -> list[list[str]]:
    many, table, done = warenv.batch("skirmish", 4096), [["steps", "resident MB"]], 0
    many.reset()
    for goal in (steps // 100, steps // 10, steps // 2, steps):
        while done < goal:
            many.step(many.random_actions())
            done += many.num_envs
        table.append([f"{goal:,}", f"{psutil.Process().memory_info().rss / 1e6:.0f}"])
    return table


def measure(seconds: float) -> list[list[str]]:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
        fresh.submit(_watch, 100).result()  # so that the compiler's memory is not counted
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
        return fresh.submit(_watch, int(200_000_000 * seconds)).result()
