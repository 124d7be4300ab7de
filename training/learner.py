"""Training a general with PPO for a given time."""

import dataclasses
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.logger import configure

from warenv.agents import General, load_general
from warenv.agents.saved import save_general
from warenv.core.files import blame
from warenv.core.system import System
from warenv.training.arena import Arena
from warenv.training.policy import OrderPolicy
from warenv.training.ppo import TaughtPPO
from warenv.training.rollouts import PackedRollouts
from warenv.training.settings import Settings

Progress = Callable[[float, dict[str, float]], None]
"""Told the seconds spent so far, and the recent score against each opponent."""

_SAVE_EVERY = 30.0
_RECENT_BATTLES = 500


class _Run(BaseCallback):
    """Keeps the time, logs results, and saves the general now and then."""

    def __init__(self, arena: Arena, seconds: float, out: Path, about: dict[str, Any], progress: Progress) -> None:
        super().__init__()
        self.arena, self.seconds, self.out, self.about, self.progress = arena, seconds, out, about, progress
        self.started: float | None = None
        self.saved_at, self.battles = 0.0, 0
        self.recent: dict[str, list[float]] = {}

    @property
    def spent(self) -> float:
        return 0.0 if self.started is None else time.monotonic() - self.started

    def _on_step(self) -> bool:
        # The clock starts once a step has been taken, so that a first compile costs no training time.
        self.started = self.started or time.monotonic()
        return self.spent < self.seconds

    def _on_rollout_end(self) -> None:
        if self.spent > min(self.imitation, self.seconds / 4):
            self.arena.teacher = None
        for opponent, score in self.arena.results:
            self.recent.setdefault(opponent, []).append(score)
        self.battles += len(self.arena.results)
        self.arena.results.clear()
        self.recent = {opponent: scores[-_RECENT_BATTLES:] for opponent, scores in self.recent.items()}
        means = {opponent: float(np.mean(scores)) for opponent, scores in self.recent.items()}
        for opponent, mean in means.items():
            self.logger.record(f"score/{opponent}", mean)
        self.progress(self.spent, means)
        if self.spent - self.saved_at >= _SAVE_EVERY:
            self.save()

    def save(self) -> None:
        assert isinstance(self.model.policy, OrderPolicy)
        self.saved_at = self.spent
        self.about |= {"seconds": round(self.spent, 1), "samples": self.model.num_timesteps, "battles": self.battles}
        save_general(self.out, self.model.policy.weights(), self.arena.battles.system, self.about)


def train(
    system: System,
    opponents: Sequence[General],
    minutes: float,
    out: Path,
    seed: int = 0,
    threads: int = 1,
    settings: Settings = Settings(),  # noqa: B008
    progress: Progress = lambda *_: None,
) -> dict[str, Any]:
    """Save a general and TensorBoard logs in `out`, also when interrupted, and return how it was trained."""
    for opponent in opponents:
        opponent.check_suits(system)
    about = {
        "scenario": Path(system.scenario_name).name,
        "rules": Path(system.rules_name).name,
        "opponents": [Path(opponent.name).name for opponent in opponents],
        "seed": seed,
        "settings": dataclasses.asdict(settings),
    }
    run = _Run(Arena(system, opponents, settings, seed), 60 * minutes, out, about, progress)
    run.arena.teacher = load_general(system.yardstick) if settings.imitation else None
    run.imitation = settings.imitation
    model = TaughtPPO(
        OrderPolicy,  # type: ignore[arg-type]
        run.arena,
        learning_rate=lambda _: settings.learning_rate * max(1 - run.spent / run.seconds, 0.0),
        n_steps=settings.steps,
        batch_size=settings.battles,
        n_epochs=settings.epochs,
        gamma=settings.discount,
        gae_lambda=settings.gae_lambda,
        clip_range=settings.clip,
        ent_coef=settings.entropy,
        rollout_buffer_class=PackedRollouts,
        policy_kwargs={"width": settings.width},
        seed=seed % 2**32,
        device="cpu",
    )
    with blame(out):
        model.set_logger(configure(str(out / "tensorboard"), ["tensorboard"]))
    try:
        torch.set_num_threads(threads)
        model.learn(sys.maxsize, run)
    finally:
        model.logger.close()
        if run.started:
            run.save()
    return about
