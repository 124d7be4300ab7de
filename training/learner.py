"""Training a general: a league's rounds of stints, with a checkpoint after each."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from torch.utils.tensorboard import SummaryWriter

from warenv.agents import General, load_general
from warenv.agents.network import Network
from warenv.agents.roster import general_named
from warenv.agents.saved import FILE_NAME, save_general
from warenv.core.errors import InputError
from warenv.core.files import Source, blame
from warenv.core.names import BuiltIn
from warenv.evaluation.jobs import workers
from warenv.game.features import Features
from warenv.game.system import System
from warenv.game.variants import Variants
from warenv.training.checkpoint import save_league
from warenv.training.league import League, Rival, Tally
from warenv.training.policy import network_of
from warenv.training.settings import Settings
from warenv.training.stint import Lesson, Stint, run_stint

Progress = Callable[[League], None]


def found_league(
    system: System, minutes: float, settings: Settings | None = None, seed: int = 0, start: Source | None = None
) -> League:
    """A new run: from nothing, or from a trained general, which then also joins the pool."""
    settings = settings or Settings()
    if settings.drawn_scenarios or settings.moved_stats:
        Variants.of(system)
    names = settings.opponents or [
        BuiltIn(name) for name in Features.of(system).scripts if name != Features.of(system).held_out
    ]
    league = League(system, settings, Tally(60 * minutes, seed), [_rival(load_general(name), system) for name in names])
    league.origin = {"scenario": Path(system.scenario_name).name, "rules": Path(system.rules_name).name}
    if start is None:
        load_general(settings.teacher or BuiltIn(Features.of(system).baseline)).check_suits(system)
        league.tally.imitation_left = min(settings.imitation_seconds, league.tally.planned / 2)
        return league
    source = _rival(load_general(start), system)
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
    progress: Progress = lambda _: None,
) -> dict[str, Any]:
    """Run a league until its time is up. Its general, checkpoint and logs replace any in `out` after one stint."""
    device = _device(device, cluster)
    earlier_logs = [] if league.tally.rounds else list(out.glob("tensorboard/events.out.tfevents.*"))
    if league.tally.rounds or not (out / FILE_NAME).exists():
        save_league(league, out)
    _compile(league.system)
    with blame(out):
        board: Any = SummaryWriter(str(out / "tensorboard"))
    with board, workers(threads, cluster, processes=True) as run:
        while not league.main or league.tally.planned - league.tally.spent > 0.5:
            started, stints = time.monotonic(), league.plan(threads, device)
            lessons = list(run(run_stint, [stint for _, stint in stints]))
            league.absorb(stints, lessons, time.monotonic() - started)
            save_league(league, out)
            save_general(out, network_of(league.main), league.system, _history(league))
            with blame(out):
                while earlier_logs:
                    earlier_logs.pop().unlink(missing_ok=True)
                _log(board, league, lessons[0])
            progress(league)
    save_general(out, network_of(league.main), league.system, _history(league))
    return _history(league)


def _rival(general: General, system: System) -> Rival:
    general.check_suits(system)
    general = general.for_system(system)
    return (
        Rival(Path(general.name.removesuffix(FILE_NAME)).name or FILE_NAME, general.weights)
        if isinstance(general, Network)
        else Rival(general.name)
    )


def _device(name: str, cluster: str | None) -> str:
    if cluster is not None and name == "cuda":
        raise InputError("--device cuda: jobs on a cluster run on its CPUs")
    if name == "cuda" and not torch.cuda.is_available():
        raise InputError("--device cuda: torch finds no GPU here; use cpu, or auto")
    return "cuda" if name != "cpu" and cluster is None and torch.cuda.is_available() else "cpu"


def _compile(system: System) -> None:
    """Before the clock starts, and once for all workers."""
    run_stint(
        Stint(
            system,
            Settings(battles=2, steps=1),
            {},
            [(general_named(Features.of(system).baseline), 1)],
            None,
            1e-9,
            (0, 0),
            (0,),
            "cpu",
        )
    )


def _log(board: Any, league: League, lesson: Lesson) -> None:
    scores = {f"score/{rival.name}": rival.score for rival in league.pool if rival.played}
    for name, value in (lesson.logs | scores | {"time/seconds": league.tally.spent}).items():
        board.add_scalar(name, value, league.tally.samples)
    board.flush()


def _history(league: League) -> dict[str, Any]:
    tally = league.tally
    given = [rival.name for rival in league.pool if not rival.bred]
    return league.origin | {
        "seed": tally.seed,
        "seconds": round(tally.spent, 1),
        "samples": tally.samples,
        "battles": tally.battles,
        "exploiters": tally.exploiters,
        "settings": league.settings.model_dump() | {"opponents": given},
    }
