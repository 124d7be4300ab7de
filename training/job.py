"""A seeded job that any worker can run, in which one member of a league learns for a few seconds."""

import sys
import time
from dataclasses import dataclass

import numpy as np
import torch
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.logger import Logger

from warenv.agents import General
from warenv.agents.alignment import Weights
from warenv.game.features import Features
from warenv.game.status import FAMILIES
from warenv.game.system import System
from warenv.training.env import Opponents, TrainingEnv, UnfinishedBattles
from warenv.training.policy import OrderPolicy
from warenv.training.ppo import ImitationPPO
from warenv.training.rollouts import StepRollouts
from warenv.training.settings import Settings

_IMITATION_STEPS = 2
"""Imitation updates often, so that shortlists hold the orders that the network would wrongly prefer just now."""

_ENTROPY_DECAY = 0.6
"""In this last share of a run the entropy bonus fades. Left as it is, it stops all progress."""


@dataclass(frozen=True)
class Job:
    system: System
    settings: Settings
    state: Weights
    """The network's weights and the optimiser's averages. Whatever is missing starts afresh."""
    opponents: Opponents
    seconds: float
    learning_rates: tuple[float, float]
    """The rate at the job's start and at its end."""
    seed: tuple[int, ...]
    device: str = "cpu"
    teacher: General | None = None
    unfinished: UnfinishedBattles | None = None
    is_exploiter: bool = False


@dataclass(frozen=True)
class JobResult:
    state: Weights
    samples: int
    played: list[float]
    scored: list[float]
    logs: dict[str, float]
    unfinished: UnfinishedBattles


class _Clock(BaseCallback):
    """Stops at the start of the rollout that is nearest to the end of the time, after at least one update."""

    def __init__(self, seconds: float) -> None:
        super().__init__()
        self.seconds, self.started, self.rollouts, self.over = seconds, time.monotonic(), 0, False

    @property
    def progress(self) -> float:
        return (time.monotonic() - self.started) / self.seconds

    def _on_rollout_start(self) -> None:
        self.over = self.rollouts > 0 and self.progress * (1 + 0.5 / self.rollouts) >= 1
        self.rollouts += 1

    def _on_step(self) -> bool:
        return not self.over


def run_job(job: Job) -> JobResult:
    settings, clock = job.settings, _Clock(job.seconds)
    generator = np.random.default_rng([FAMILIES.index("train"), *job.seed])
    share_left = sum(job.learning_rates) / 2 / settings.learning_rate
    torch.set_num_threads(1)
    env = TrainingEnv(job.system, job.opponents, settings, generator, job.teacher, job.unfinished)
    model = ImitationPPO(
        OrderPolicy,  # type: ignore[arg-type]
        env,
        learning_rate=lambda _: float(np.interp(clock.progress, (0, 1), job.learning_rates)),
        n_steps=_IMITATION_STEPS if job.teacher else settings.steps,
        batch_size=settings.battles,
        n_epochs=settings.epochs,
        gamma=settings.discount,
        gae_lambda=settings.gae_lambda,
        clip_range=settings.clip,
        ent_coef=settings.entropy * min(share_left / _ENTROPY_DECAY, 1) ** 2,
        rollout_buffer_class=StepRollouts,
        policy_kwargs={"width": settings.width, "device": job.device},
        seed=int(generator.integers(2**32)),
        device=job.device,
    )
    model.policy.restore({"leaning.weight": Features.of(job.system).priors} | job.state)
    model.share_weights()
    model.set_logger(Logger(None, []))
    model.learn(sys.maxsize, clock, log_interval=None)  # type: ignore[arg-type]
    logs = {name: float(value) for name, value in model.logger.name_to_value.items()}
    samples = model.num_timesteps - settings.battles
    return JobResult(model.policy.state(), samples, env.played.tolist(), env.scored.tolist(), logs, env.unfinished())
