"""The chance of winning from a position, found by playing it out many times (Monte Carlo playouts)."""

import math
import threading
import time
from dataclasses import dataclass
from functools import partial

import numpy as np

from warenv.agents import General
from warenv.agents.lookup import usual_general
from warenv.core.cores import cores
from warenv.core.limits import MAX_BATTLES
from warenv.engine.records import Floats, Ints
from warenv.evaluation.intervals import estimate
from warenv.evaluation.jobs import workers
from warenv.game.battles import Battles, check_ongoing, whole_number
from warenv.game.lookahead import Lookahead
from warenv.game.status import SIDES

_PLAYOUTS, _SECONDS = 400, 0.8
"""The default is this many playouts, or as many as each thread finishes in this much processor time."""

_MOST_THREADS = 8
"""With more threads, each would have too few playouts to be worth its start."""

_GROWTH, _LARGEST_BATCH = 4, 256


@dataclass(frozen=True)
class Playouts:
    """How the playouts ended, for the side to act."""

    generals: dict[str, str]
    """Who commanded each side."""
    wins: int
    draws: int
    losses: int
    unfinished: int
    """How many playouts were too long for the time allowed. The interval allows for any end to them."""
    caveat: str
    """A sentence on what the playouts leave out because the side may not know it, if anything."""


@dataclass(frozen=True)
class WinChance:
    """The chance that the side to act wins, with its 95% interval. A draw counts as half a win."""

    win_chance: float
    low: float
    high: float
    playouts: Playouts


def win_chance(position: Battles, playouts: int | None = None, threads: int | None = None) -> WinChance:
    """The usual general plays both sides of copies, with fresh dice and none of the other side's secrets.

    A given number of `playouts` takes as long as it needs, and gives the same figures on any machine.
    """
    check_ongoing(position)
    seconds = _SECONDS if playouts is None else math.inf
    trials = np.arange(_PLAYOUTS if playouts is None else whole_number("playouts", playouts, 0, MAX_BATTLES))
    general, count = usual_general(position.system), min(cores() if threads is None else threads, _MOST_THREADS)
    _warm_up(position, general)
    stop = threading.Event()
    with workers(count) as run:
        try:
            play = partial(_play_share, position, general, seconds, stop)
            shares = list(run(play, [trials[one::count] for one in range(count)]))
        finally:
            stop.set()  # Ctrl-C reaches only this thread, and the pool waits for the others.
    return _summarise(np.concatenate(shares), general, Lookahead.of(position.system).caveat(position.memory))


def _warm_up(position: Battles, general: General) -> None:
    """Compile or load the kernels before any clock starts."""
    copy = _determinized(position, np.arange(1))
    general.play(copy, copy.rows)


def _determinized(position: Battles, trials: Ints) -> Battles:
    copies = Battles.copy_of(position.system, position.memory[:1].repeat(len(trials), axis=0))
    lookahead = Lookahead.of(position.system)
    for row, trial in enumerate(trials.tolist()):
        lookahead.determinize(copies.memory, copies.rows[row : row + 1], trial)
    return copies


def _play_share(position: Battles, general: General, seconds: float, stop: threading.Event, trials: Ints) -> Floats:
    """The scores of as many of `trials` as there is time for, in batches that are sized to fit.

    A batch that is cut short is dropped whole, since keeping only its short battles would bias the figure. If it is
    the first, it is kept as NaN: all that is known of the position is then that its battles can be that long.
    """
    start, size, scores = time.thread_time(), 1, np.empty(0, np.float32)
    while len(batch := trials[len(scores) :][:size]):
        played = _play_out(_determinized(position, batch), general, start + seconds, stop)
        if played is None:
            return scores if len(scores) else np.full(1, np.nan, np.float32)
        scores, spent = np.concatenate([scores, played]), time.thread_time() - start
        time_for = len(scores) * (seconds - spent) / max(spent, 1e-6)
        size = int(max(min(_GROWTH * len(scores), _LARGEST_BATCH, time_for / 2), 1))
    return scores


def _play_out(copies: Battles, general: General, deadline: float, stop: threading.Event) -> Floats | None:
    """The scores of the side that is to act, or None if `stop` is set or this thread's clock passes the deadline."""
    sign = 1 - 2 * copies.first.side
    while len(rows := copies.ongoing(copies.rows)):
        if stop.is_set() or time.thread_time() > deadline:
            return None
        general.play(copies, rows)
    return ((1 + sign * copies.red_rewards(copies.rows)) / 2).astype(np.float32)


def _summarise(scores: Floats, general: General, caveat: str) -> WinChance:
    wins, draws, losses = (int((scores == score).sum()) for score in (1, 0.5, 0))
    playouts = Playouts(dict.fromkeys(SIDES, general.name), wins, draws, losses, int(np.isnan(scores).sum()), caveat)
    if not len(scores):
        return WinChance(0.5, 0.0, 1.0, playouts)
    worst, middle, best = (estimate(np.nan_to_num(scores.astype(float), nan=score)) for score in (0, 0.5, 1))
    return WinChance(middle.score, worst.low, best.high, playouts)
