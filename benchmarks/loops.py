"""Random legal play through each standard interface. warenv and its peers go through the same loops."""

import random
from typing import Any

from benchmarks.timing import Work

_STEPS = 200


def _pick(mask: Any) -> int:
    legal = mask.nonzero()[0]
    return int(legal[int(random.random() * len(legal))])


def aec(env: Any) -> Work:
    env.reset(seed=0)

    def work() -> int:
        for _ in range(_STEPS):
            observation, _, terminated, truncated, _ = env.last()
            if terminated or truncated:
                env.reset()
            else:
                env.step(_pick(observation["action_mask"]))
        return _STEPS

    return work


def parallel(env: Any) -> Work:
    observations, _ = env.reset(seed=0)

    def work() -> int:
        nonlocal observations
        for _ in range(_STEPS):
            actions = {agent: _pick(seen["action_mask"]) for agent, seen in observations.items()}
            observations = env.step(actions)[0]
            if not env.agents:
                observations, _ = env.reset()
        return _STEPS

    return work


def gym(env: Any) -> Work:
    observation, _ = env.reset(seed=0)

    def work() -> int:
        nonlocal observation
        for _ in range(_STEPS):
            observation, _, terminated, truncated, _ = env.step(_pick(observation["action_mask"]))
            if terminated or truncated:
                observation, _ = env.reset()
        return _STEPS

    return work


def batch(many: Any, env: Any = None) -> Work:
    """`env` is a layer on the batch to step in its place."""
    env = env or many
    env.reset()

    def work() -> int:
        env.step(many.random_actions())
        return int(many.num_envs)

    return work
