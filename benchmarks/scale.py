"""How the cost of a step grows with the battle."""

import math
import tempfile
from pathlib import Path

import warenv
from benchmarks import loops
from benchmarks.timing import side_by_side


def _scenario(folder: Path, side: int, battalions: int, units: int) -> str:
    text = f"round_limit = 40\n[map]\nwidth = {side}\nheight = {side}\ndifficult = 0.08\nimpassable = 0.03\n"
    for colour in ("red", "blue"):
        text += f'[[battalions]]\nside = "{colour}"\nfaction = "random"\nsize = {units}\n' * battalions
    path = folder / f"{side}.toml"
    path.write_text(text, encoding="utf-8")
    return str(path)


def measure(seconds: float) -> list[list[str]]:
    with tempfile.TemporaryDirectory() as folder:
        scenarios = {name: name for name in ("skirmish", "defence", "war")}
        scenarios["100 units on 24 x 24"] = _scenario(Path(folder), 24, 5, 10)
        scenarios["100 units on 76 x 76"] = _scenario(Path(folder), 76, 5, 10)
        scenarios["320 units on 128 x 128"] = _scenario(Path(folder), 128, 8, 20)
        table = [["", "grid, KB", "`batch`, µs a step", "`env`", "`gym_env`"]]
        for name, scenario in scenarios.items():
            many = warenv.batch(scenario, 64)
            works = {
                "batch": loops.batch(many),
                "env": loops.aec(warenv.env(scenario)),
                "gym": loops.gym(warenv.gym_env(scenario)),
            }
            costs = [f"{1e6 / rate:.1f}" for rate in side_by_side(works, seconds).values()]
            table.append([name, f"{math.prod(many.system.grid_shape) / 1000:.0f}", *costs])
    return table
