"""How many 5e monsters import and fight, and how well their estimated costs foretell a battle.

python -m benchmarks.imports MONSTERS.json
"""

import contextlib
import io
import json
import sys
import tempfile
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr

from warenv.agents import load_general
from warenv.cli.main import main
from warenv.evaluation.match import Match, Outcomes
from warenv.evaluation.runner import play_matches
from warenv.game.catalogue import load_system

SCENARIO = """
rules = "monsters.toml"
map = {{ width = 24, height = 24, difficult = 0.08, impassable = 0.03 }}
battalions = [
    {{ side = "red", faction = "mixed", units = {}, commander = false }},
    {{ side = "blue", faction = "mixed", units = {}, commander = false }},
]
"""
PAIRS, BATTLES = 100, 20


def play(folder: Path, red: list[str], blue: list[str], battles: int) -> Outcomes:
    (folder / "battle.toml").write_text(SCENARIO.format(json.dumps(red), json.dumps(blue)), encoding="utf-8")
    general = load_general("veteran")
    return play_matches([Match(load_system(folder / "battle.toml"), general, general, battles)])[0]


def fights(folder: Path, unit: str) -> bool:
    """With no commanders and no traps, only the monsters can have hurt the fighters."""
    return bool((play(folder, [unit] * 5, ["fighter"] * 5, 4).table["strength"][:, 1] < 1).any())


def check_costs(folder: Path, costs: dict[str, int]) -> None:
    random, keys = np.random.default_rng(0), list(costs)
    pairs = [sorted(random.choice(keys, 2, replace=False).tolist(), key=costs.get) for _ in range(50 * PAIRS)]
    for low, high in ((1.1, 1.5), (1.5, 3)):
        chosen = [(cheap, dear) for cheap, dear in pairs if low <= costs[dear] / costs[cheap] < high][: PAIRS // 2]
        scores = [play(folder, [dear] * 5, [cheap] * 5, BATTLES).red_scores.mean() for cheap, dear in chosen]
        print(f"five a side, {low} to {high} times the cost: the dearer scores {np.mean(scores):.0%}")
    scores = [
        play(folder, [dear] * 4, [cheap] * round(4 * costs[dear] / costs[cheap]), BATTLES).red_scores.mean()
        for cheap, dear in chosen
    ]
    close = np.mean([0.25 <= score <= 0.75 for score in scores])
    print(f"the latter at equal points: four of the dearer score {np.mean(scores):.0%}; {close:.0%} of pairs 25-75%")


def measure(source: Path, folder: Path) -> None:
    with contextlib.redirect_stdout(io.StringIO()) as output:
        main(["import", "units", str(source), "--out", str(folder / "monsters.toml"), "--json"])
    units = json.loads(output.getvalue())["imported"]
    monsters = {monster["name"]: monster for monster in json.loads(source.read_bytes())}
    armed = {name for name, monster in monsters.items() if "Weapon Attack" in json.dumps(monster.get("actions"))}
    fought = {unit["name"] for unit in units if fights(folder, unit["id"])}
    print(f"{len(monsters)} monsters, {len(units)} imported, {len(fought)} fight")
    print(f"{len(armed)} with a weapon attack, of which {len(armed & fought)} fight; not: {sorted(armed - fought)}")
    ratings = [monsters[unit["name"]]["challenge_rating"] for unit in units]
    print(f"rank correlation of cost and challenge rating: {spearmanr(ratings, [one['cost'] for one in units])[0]:.2f}")
    check_costs(folder, {unit["id"]: unit["cost"] for unit in units})


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        measure(Path(sys.argv[1]), Path(scratch))
