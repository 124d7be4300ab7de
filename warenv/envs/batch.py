"""Many battles stepped by one call."""

from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike, NDArray

from warenv.core.battles import Battles, whole_lines, whole_number
from warenv.core.errors import IllegalOrderError, InputError
from warenv.core.limits import MAX_SEED, MAX_THREADS
from warenv.core.records import Floats, Ints, Masks
from warenv.core.status import PASS, RED_REWARDS, find_masked_order
from warenv.core.system import Shown
from warenv.envs.crew import Crew, Work
from warenv.envs.observer import Observation, Observer
from warenv.envs.series import Series


def legal_actions(battles: Battles, masks: Masks, actions: ArrayLike, ignored: NDArray[np.bool_] | None = None) -> Ints:
    """A copy of one action for each battle, or an error that says what is wrong with them."""
    given = np.asarray(actions)
    if given.shape != (len(masks),) or given.dtype.kind not in "iu":
        raise IllegalOrderError(f"expected {len(masks)} whole numbers, not {given.dtype} of shape {given.shape}")
    orders = np.array(given, np.int64)
    if ignored is not None:
        orders[ignored] = PASS
    if (row := find_masked_order(masks, orders)) >= 0:
        raise battles.refuse(row, int(orders[row]))
    return orders


class Batch:
    """Each step gives one order in every battle, for whichever agent is to act there.

    Every array here is overwritten by the next `reset` or `step`: copy what you keep. Grids and masks are read-only.
    """

    def __init__(self, series: Series, seed: int, threads: int, observation: str) -> None:
        self.series, self.battles, self.system = series, series.battles, series.battles.system
        self.num_envs = len(self.battles.rows)
        self.seed = whole_number("seed", seed, 0, MAX_SEED)
        self.threads = min(whole_number("threads", threads, 1, MAX_THREADS), self.num_envs)
        self.plane_names = tuple(self.system.planes)
        self._observer = Observer(self.system, observation)
        self.single_observation_space = self._observer.space()
        self.single_action_space = spaces.Discrete(self.system.action_count)

        self.rewards = np.zeros((self.num_envs, len(self.system.agents)), np.float32)
        """Each agent's reward for the last step."""
        self.shaping = np.zeros_like(self.rewards)
        """Each battalion's part in the shaping reward of the caller's side, or without an opponent of red."""
        self.terminated = np.zeros(self.num_envs, np.bool_)
        """Where the last step ended a battle. The observation there is already that of the next one."""

        self._buffers = self._observer.allocate(self.num_envs)
        sketches, draws = whole_lines(self.num_envs, self.system.sketch_bytes), np.zeros(self.num_envs, np.int64)
        self._shown = Shown(self._buffers["observation"], sketches, self._buffers["action_mask"], draws)
        self._signs = 1 - 2 * np.array(self.system.sides, np.float32)
        self._payouts = (np.outer(RED_REWARDS, self._signs) + 0.0).astype(np.float32)
        self._crew: Crew | None = None
        self._started = self._lingering = False
        self._show_buffers()

    def _show_buffers(self) -> None:
        self.arrays = {key: buffer.view() for key, buffer in self._buffers.items()}
        """Every part of the observation, by its key."""
        self.observations, self.masks = self.arrays["observation"], self.arrays["action_mask"]
        # A grid is mended where a step changed it, and a mask is what actions are checked against.
        self.observations.flags.writeable = self.masks.flags.writeable = False

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | dict.fromkeys(("_crew", "arrays", "observations", "masks"))

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__ = state
        self._show_buffers()

    @property
    def agents(self) -> Any:
        """The agent to act in each battle, as an index into `system.agents`."""
        return self.battles.agent

    def reset(self, seed: int | None = None) -> Observation:
        """Start again from the first battles of the seed."""
        self.seed = self.seed if seed is None else whole_number("seed", seed, 0, MAX_SEED)
        self.rewards[:], self.shaping[:], self.terminated[:] = 0, 0, False
        self._in_threads(self._reset_share)
        return self.arrays

    def step(self, actions: ArrayLike) -> tuple[Observation, Floats, NDArray[np.bool_]]:
        """If any action is illegal, no battle changes."""
        return self._step(actions, True)

    def step_without_renewal(self, actions: ArrayLike) -> tuple[Observation, Floats, NDArray[np.bool_]]:
        """Show the last position of a battle that ends. Its row then ignores its action, and begins the next."""
        return self._step(actions, False)

    def renew(self, rows: Ints) -> None:
        """Begin the next battle in these rows now."""
        self._renew(rows)
        self._observe(rows)

    def random_actions(self) -> Ints:
        """A legal action for each battle, drawn evenly and never conceding. The same position gives the same draw."""
        self._need_battles()
        return self._shown.random_actions.copy()

    def as_step(self, actions: Ints) -> Ints:
        return actions

    def close(self) -> None:
        if self._crew:
            self._crew.dismiss()

    def _need_battles(self) -> None:
        if not self._started:
            raise InputError("there are no battles yet, or a step was interrupted; call reset() first")

    def _step(self, actions: ArrayLike, renew: bool) -> tuple[Observation, Floats, NDArray[np.bool_]]:
        self._need_battles()
        ended = self.battles.result != 0 if self._lingering and self.terminated.any() else None
        orders = legal_actions(self.battles, self._shown.masks, actions, ended)
        self._lingering = not renew
        self.rewards.fill(0)
        self.terminated.fill(False)
        self._in_threads(lambda rows: self._step_share(rows, orders, ended, renew))
        return self.arrays, self.rewards, self.terminated

    def _in_threads(self, work: Work) -> None:
        """If this is interrupted, masks may not match their battles, and only a reset makes the batch safe again."""
        self._started = False
        if self.threads == 1:
            work(self.battles.rows)
        else:
            if not (self._crew and self._crew.at_hand):
                self._crew = Crew(self.battles.rows, self.threads)
            self._crew.run(work)
        self._started = True

    def _reset_share(self, rows: Ints) -> None:
        self.series.restart(rows, self.seed)
        self._shown.sketches[rows] = 0
        self._observe(rows)

    def _step_share(self, share: Ints, actions: Ints, ended: NDArray[np.bool_] | None, renew: bool) -> None:
        if self.series.opponents or ended is not None:
            rows = share
            if ended is not None:
                rows, self.shaping[share] = share[~ended[share]], 0
                self._renew(share[ended[share]])
            self.series.advance(rows, actions)
            self._settle(rows, renew)
            self.system.refresh(self.battles.memory, share, self._shown)
        else:
            rows = self.system.apply_and_refresh(self.battles.memory, share, actions, self._shown)
            if len(rows := share if self.series.shaper else rows) and len(over := self._settle(rows, renew)):
                self.system.refresh(self.battles.memory, over, self._shown)
        self._observer.fill_tactical(self.battles, share, self._buffers)

    def _settle(self, rows: Ints, renew: bool) -> Ints:
        """Pay the rewards of a step. Returns the rows whose battles it ended."""
        over: Ints = rows[self.battles.result[rows] != 0]
        if self.series.shaper:
            rewards, self.shaping[rows] = self.series.rewards(rows)
            self.rewards[rows] = np.outer(rewards * (1 - 2 * self.series.sides[rows]), self._signs) + 0.0
        else:
            self.rewards[over] = self._payouts[self.battles.result[over]]
        if len(over):
            if self.system.has_own_rewards:
                self.rewards[over] += self.system.own_rewards(self.battles.memory, over)
            self.terminated[over] = True
            (self._renew if renew else self.series.face_caller)(over)
        return over

    def _renew(self, rows: Ints) -> None:
        self.series.renew(rows)
        self._shown.sketches[rows] = 0

    def _observe(self, rows: Ints) -> None:
        self.system.refresh(self.battles.memory, rows, self._shown)
        self._observer.fill_tactical(self.battles, rows, self._buffers)
