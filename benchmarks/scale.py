"""Microseconds that a step costs through each interface, as the battle grows."""

import math
import tempfile
from pathlib import Path

import warenv
from benchmarks import loops
from benchmarks.sizes import scenarios
from benchmarks.timing import side_by_side


def measure(seconds: float) -> list[list[str]]:
    table = [["", "grid, KB", "`batch`", "`env`", "`parallel_env`", "`gym_env`", "`vector_env`"]]
    with tempfile.TemporaryDirectory() as folder:
        for label, scenario in scenarios(Path(folder)):
            many, vector = warenv.batch(scenario, 64, 0), warenv.vector_env(scenario, 64, seed=0)
            works = {
                "batch": loops.batch(many),
                "env": loops.aec(warenv.env(scenario)),
                "parallel": loops.parallel(warenv.parallel_env(scenario)),
                "gym": loops.gym(warenv.gym_env(scenario)),
                "vector": loops.batch(vector.batch, vector),
            }
            costs = [f"{1e6 / rate:.1f}" for rate in side_by_side(works, seconds / 2).values()]
            table.append([label, f"{math.prod(many.system.grid_shape) / 1000:.0f}", *costs])
    return table
