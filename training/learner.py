"""Training a general: a league's rounds of jobs, with a checkpoint after each."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from torch.utils.tensorboard import SummaryWriter

from warenv.agents import load_general
from warenv.agents.lookup import general_named
from warenv.agents.network import Network
from warenv.agents.saved import FILE_NAME, save_general
from warenv.core.errors import InputError
from warenv.core.files import Source, blame
from warenv.core.names import BuiltIn
from warenv.evaluation.jobs import workers
from warenv.game.features import Features
from warenv.game.system import System
from warenv.game.variants import Variants
from warenv.training.checkpoint import save_league
from warenv.training.job import Job, JobResult, run_job
from warenv.training.league import League, Opponent, Progress
from warenv.training.policy import network_of
from warenv.training.settings import Settings


def new_league(
    system: System, minutes: float, settings: Settings | None = None, seed: int = 0, start: Source | None = None
) -> League:
    """A new run: from nothing, or from a trained general, which then also joins the pool."""
    settings, features = settings or Settings(), Features.of(system)
    if settings.drawn_scenarios or settings.moved_stats:
        Variants.of(system)
    names = settings.opponents or [BuiltIn(name) for name in features.scripts if name != features.held_out]
    league = League(system, settings, Progress(60 * minutes, seed), [_opponent(name, system) for name in names])
    league.origin = {"scenario": Path(system.scenario_name).name, "rules": Path(system.rules_name).name}
    if start is None:
        load_general(settings.teacher or BuiltIn(features.baseline)).check_suits(system)
        league.progress.imitation_left = min(settings.imitation_seconds, league.progress.planned / 2)
        return league
    source = _opponent(start, system)
    if not source.weights:
        raise InputError(f"{source.name} is not a network; to start by imitating it, set `teacher` in the settings")
    league.main, source.bred = source.weights, True
    league.settings = settings.model_copy(update={"width": len(source.weights["summary.bias"])})
    league.pool.append(source)
    league.origin["from"] = source.name
    return league


def train(
    league: League,
    out: Path,
    threads: int = 1,
    device: str = "cpu",
    cluster: str | None = None,
    after_round: Callable[[League], None] = lambda _: None,
) -> dict[str, Any]:
    """Run a league until its time is up. Its general, checkpoint and logs replace any in `out` after one job."""
    device = _device(device, cluster)
    earlier_logs = [] if league.progress.rounds else list(out.glob("tensorboard/events.out.tfevents.*"))
    if league.progress.rounds or not (out / FILE_NAME).exists():
        save_league(league, out)
    _compile(league.system)
    with blame(out):
        board: Any = SummaryWriter(str(out / "tensorboard"))
    with board, workers(threads, cluster, processes=True) as run:
        while not league.main or league.progress.planned - league.progress.spent > 0.5:
            started, jobs = time.monotonic(), league.plan(threads, device)
            results = list(run(run_job, jobs))
            league.update(jobs, results, time.monotonic() - started)
            save_league(league, out)
            save_general(out, network_of(league.main), league.system, _history(league))
            with blame(out):
                while earlier_logs:
                    earlier_logs.pop().unlink(missing_ok=True)
                _log(board, league, results[0])
            after_round(league)
    save_general(out, network_of(league.main), league.system, _history(league))
    return _history(league)


def _opponent(source: Source, system: System) -> Opponent:
    (general := load_general(source)).check_suits(system)
    general = general.for_system(system)
    if isinstance(general, Network):
        return Opponent(Path(general.name.removesuffix(FILE_NAME)).name or FILE_NAME, general.weights)
    return Opponent(general.name)


def _device(name: str, cluster: str | None) -> str:
    if cluster is not None and name == "cuda":
        raise InputError("--device cuda: jobs on a cluster run on its CPUs")
    if name == "cuda" and not torch.cuda.is_available():
        raise InputError("--device cuda: torch finds no GPU here; use cpu, or auto")
    return "cuda" if name != "cpu" and cluster is None and torch.cuda.is_available() else "cpu"


def _compile(system: System) -> None:
    """Run a tiny job, so that compiling is done before the clock starts, and once for all workers."""
    baseline = general_named(Features.of(system).baseline)
    run_job(Job(system, Settings(battles=2, steps=1), {}, [(baseline, 1)], 1e-9, (0, 0), (0,)))


def _log(board: Any, league: League, result: JobResult) -> None:
    scores = {f"score/{opponent.name}": opponent.score for opponent in league.pool if opponent.played}
    for name, value in (result.logs | scores | {"time/seconds": league.progress.spent}).items():
        board.add_scalar(name, value, league.progress.samples)
    board.flush()


def _history(league: League) -> dict[str, Any]:
    progress = league.progress
    given = [opponent.name for opponent in league.pool if not opponent.bred]
    return league.origin | {
        "seed": progress.seed,
        "seconds": round(progress.spent, 1),
        "samples": progress.samples,
        "battles": progress.battles,
        "exploiters": progress.exploiters,
        "settings": league.settings.model_dump() | {"opponents": given},
    }
