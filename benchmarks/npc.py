"""What a game master relies on: that characters differ, that an export agrees with its general, and quick advice.

python -m benchmarks.npc
"""

import tempfile
import time
from pathlib import Path

import numpy as np
import onnxruntime

import warenv
from warenv.agents import load_general
from warenv.agents.exported import export_general
from warenv.agents.network import Network
from warenv.evaluation.intervals import estimate, mean_of
from warenv.evaluation.match import Match
from warenv.evaluation.runner import MatchRunner
from warenv.game.catalogue import load_system
from warenv.game.design import Design
from warenv.game.variants import Variants

_CHARACTERS = ("easy", "normal", "hard", "aggressive", "cautious", "cunning")


def _characters() -> None:
    system, rival = Variants.of(load_system("skirmish")).mirrored(), load_general("tactician")
    abilities = [place for place, part in enumerate(Design.of(system).parts.values()) if part.kind == "ability"]
    print("| `veteran:` | score | rounds | strength left in a win | abilities a round |\n|---|---|---|---|---|")
    for name in _CHARACTERS:
        (played,) = MatchRunner().play([Match(system, load_general(f"veteran:{name}"), rival, 2000)], watched=True)
        assert played.counts is not None
        left = played.table["strength"][played.red_scores == 1, 0].astype(float)
        uses = played.counts[:, 0, abilities].sum(1) / played.rounds
        figures = estimate(played.red_scores), mean_of(played.rounds), mean_of(left), mean_of(uses)
        cells = (
            f"{scale * one.score:.{places}f} ±{scale * (one.high - one.low) / 2:.{places}f}"
            for one, scale, places in zip(figures, (100, 1, 100, 1), (1, 1, 1, 2), strict=True)
        )
        print(f"| `{name}` | {' | '.join(cells)} |", flush=True)


def _agreement(scenario: str) -> None:
    many = warenv.batch(scenario, 50, 0, observation="tactical", family="test")
    general = load_general("veteran").for_system(many.system)
    assert isinstance(general, Network)
    with tempfile.TemporaryDirectory() as folder:
        export_general(general, type(many.system), path := Path(folder, "general.onnx"))
        session = onnxruntime.InferenceSession(path)
    seen, same, tied = many.reset(), 0, 0
    for _ in range(200):
        wanted, rows = general.act(many), many.battles.rows
        picked, scores = session.run(None, {one.name: seen[one.name] for one in session.get_inputs()})
        same, tied = same + (picked == wanted).sum(), tied + (scores[rows, picked] - scores[rows, wanted] < 1e-5).sum()
        many.step(wanted)
    print(f"{scenario}: of 10,000 positions, the export picks the same order in {same}, or one tied with it in {tied}")


def _advice(scenario: str) -> None:
    env, general, times = warenv.env(scenario, family="test"), load_general("veteran"), []
    for seed in range(10):
        env.reset(seed=seed)
        while not env.battles.first.result:
            start = time.perf_counter()
            warenv.advise(env, general, playouts=0)
            times.append(1000 * (time.perf_counter() - start))
            general.play(env.battles, env.battles.rows)
    print(f"{scenario}: advice, {len(times)} turns: median {np.median(times):.0f} ms, most {max(times[1:]):.0f} ms")


if __name__ == "__main__":
    for name in ("skirmish", "defence", "war"):
        _agreement(name)
        _advice(name)
    _characters()
