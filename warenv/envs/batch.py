"""Many battles stepped by one call."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike, NDArray

from warenv.core.battles import Battles, whole_number
from warenv.core.errors import IllegalOrderError, InputError
from warenv.core.limits import MAX_BATCH, MAX_SEED, MAX_THREADS
from warenv.core.records import Floats, Ints
from warenv.core.status import draw_random_orders, find_illegal_order
from warenv.core.system import TO_ACT, System
from warenv.envs.observer import Observation, Observer


class Batch:
    """Each step gives one order in every battle, for whichever agent is to act there.

    All the arrays below are overwritten by the next `reset` or `step`: copy what you keep.
    """

    def __init__(self, system: System, num_envs: int, seed: int, threads: int, observation: str, family: str) -> None:
        self.system = system
        self.num_envs = whole_number("num_envs", num_envs, 1, MAX_BATCH)
        self.seed = whole_number("seed", seed, 0, MAX_SEED)
        self.threads = min(whole_number("threads", threads, 1, MAX_THREADS), self.num_envs)
        self.battles = Battles(system, self.num_envs, family)
        self.plane_names = tuple(system.planes)
        self._observer = Observer(system, observation)
        self.single_observation_space = self._observer.space()
        self.single_action_space = spaces.Discrete(system.action_count)

        self.arrays = self._observer.allocate(self.num_envs)
        """Every part of the observation, by its key."""
        self.observations, self.masks = self.arrays["observation"], self.arrays["action_mask"]
        self.rewards = np.zeros((self.num_envs, len(system.agents)), np.float32)
        """For each agent, the result of a battle that the last step ended."""
        self.terminated = np.zeros(self.num_envs, np.bool_)
        """Where the last step ended a battle. The observation there is already that of the next one."""

        self._signs = 1 - 2 * np.array(system.sides, np.float32)
        self._shares = np.array_split(self.battles.rows, self.threads)
        self._pool: ThreadPoolExecutor | None = None
        self._started = False

    @property
    def agents(self) -> NDArray[np.int32]:
        """The agent to act in each battle, as an index into `system.agents`."""
        return self.battles.agent

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_pool": None}

    def reset(self, seed: int | None = None) -> Observation:
        """Start again from the first battles of the seed."""
        self.seed = self.seed if seed is None else whole_number("seed", seed, 0, MAX_SEED)
        self.rewards[:], self.terminated[:] = 0, False
        self._in_threads(self._reset_share)
        self._started = True
        return self.arrays

    def step(self, actions: ArrayLike) -> tuple[Observation, Floats, NDArray[np.bool_]]:
        """If any action is illegal, no battle changes."""
        self._need_battles()
        given = np.asarray(actions)
        if given.shape != (self.num_envs,) or given.dtype.kind not in "iu":
            raise IllegalOrderError(f"expected {self.num_envs} whole numbers, not {given.dtype} of shape {given.shape}")
        orders = np.array(given, np.int64)
        if (row := find_illegal_order(self.battles.memory, self.battles.rows, orders)) >= 0:
            raise self.battles.refuse(row, int(orders[row]))
        self.rewards.fill(0)
        self.terminated.fill(False)
        self._in_threads(lambda rows: self._step_share(rows, orders))
        return self.arrays, self.rewards, self.terminated

    def random_actions(self) -> Ints:
        """A legal action for each battle, drawn evenly and never conceding. The same position gives the same draw."""
        self._need_battles()
        actions = np.empty(self.num_envs, np.int64)
        draw_random_orders(self.battles.memory, self.battles.rows, 0, actions)
        return actions

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown()
            self._pool = None

    def _need_battles(self) -> None:
        if not self._started:
            raise InputError("there are no battles yet; call reset() first")

    def _in_threads(self, work: Callable[[Ints], None]) -> None:
        if self.threads == 1:
            work(self.battles.rows)
            return
        self._pool = self._pool or ThreadPoolExecutor(self.threads - 1)
        others = [self._pool.submit(work, share) for share in self._shares[1:]]
        work(self._shares[0])
        for other in others:
            other.result()

    def _reset_share(self, rows: Ints) -> None:
        self.battles.start(rows, self.seed, rows)
        self._observer.fill(self.battles, rows, TO_ACT, True, self.arrays)

    def _step_share(self, rows: Ints, actions: Ints) -> None:
        battles = self.battles
        self.system.apply(battles.memory, rows, actions)
        if len(over := rows[battles.result[rows] != 0]):
            self.rewards[over] = battles.red_rewards(over)[:, None] * self._signs + 0.0
            self.terminated[over] = True
            battles.start(over, self.seed, battles.status["number"][over] + self.num_envs)
        self._observer.fill(battles, rows, TO_ACT, True, self.arrays)
