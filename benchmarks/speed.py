"""Each interface on `skirmish`, beside its peer."""

import itertools
import tempfile
from pathlib import Path

import numpy as np

import warenv
from benchmarks import loops, peers
from benchmarks.sizes import USUAL
from benchmarks.timing import Work, side_by_side
from warenv.agents import load_general
from warenv.evaluation.match import Match
from warenv.evaluation.runner import play_matches
from warenv.game.catalogue import load_system

_SPIEL, _ZOO, _PPO = "OpenSpiel go, `set_from`", "PettingZoo go", "stock MaskablePPO, idle, 24 x 24 x 16 inputs"


def _match(name: str) -> Work:
    system, general, seeds = load_system("skirmish"), load_general(name), itertools.count()
    return lambda: len(play_matches([Match(system, general, general, 256, next(seeds))])[0].table)


def _batches() -> dict[str, tuple[Work, str]]:
    works = {}
    for count in (64, 256, 1024, 4096):
        name = f"`batch`, {count:,} battles"
        works[name] = (loops.batch(warenv.batch("skirmish", count, 0)), _SPIEL)
        if count > 64:
            works[f"{name}, two threads"] = (loops.batch(warenv.batch("skirmish", count, 0, threads=2)), name)
    for name in USUAL[1:]:
        works[f"`batch`, 256 battles of `{name}`"] = (loops.batch(warenv.batch(name, seed=0)), _SPIEL)
    return works


def _zeroing() -> Work:
    grids = np.ones_like(warenv.batch("skirmish").observations)
    return lambda: grids.fill(0) or len(grids)


def _training(seconds: float) -> float:
    from warenv.training.learner import new_league, train
    from warenv.training.settings import Settings

    system = load_system("skirmish")
    with tempfile.TemporaryDirectory() as folder:
        about = train(new_league(system, seconds / 60, Settings(imitation_seconds=0)), Path(folder))
    return float(about["samples"] / about["seconds"])


def measure(seconds: float) -> list[list[str]]:
    vector, sb3 = warenv.vector_env("skirmish", 256, seed=0), warenv.sb3_env("skirmish", 256, seed=0)
    against = {
        _SPIEL: (peers.open_spiel_go(), None),
        _ZOO: (peers.pettingzoo_go(), None),
        "MAgent2 battle, agent-steps": (peers.magent2_battle(), None),
        "only zeroing 256 grids": (_zeroing(), None),
        **_batches(),
        "`env`": (loops.aec(warenv.env("skirmish")), _ZOO),
        "`parallel_env`": (loops.parallel(warenv.parallel_env("skirmish")), _ZOO),
        "`gym_env` against `greedy`": (loops.gym(warenv.gym_env("skirmish", "greedy")), _ZOO),
        "`vector_env`, 256 battles against `greedy`": (loops.batch(vector.batch, vector), _ZOO),
        "`sb3_env`, 256 battles against `greedy`": (loops.batch(sb3.vector.batch, sb3), _ZOO),
        "`match`, `tactician` against itself, battles": (_match("tactician"), None),
        "`match`, `veteran` against itself, battles": (_match("veteran"), None),
        _PPO: (peers.stock_maskable_ppo(24 * 24 * 16), None),
        "the same with 256 inputs": (peers.stock_maskable_ppo(256), None),
    }
    rates = side_by_side({name: work for name, (work, _) in against.items()}, seconds)
    rates["`train`, learning included"] = _training(60 * seconds)
    baselines = {name: peer for name, (_, peer) in against.items()} | {"`train`, learning included": _PPO}
    return [["", "a second", "ratio", "to"]] + [
        [name, f"{rates[name]:,.0f}", f"{rates[name] / rates[peer]:.2f}" if peer else "", peer or ""]
        for name, peer in baselines.items()
    ]
