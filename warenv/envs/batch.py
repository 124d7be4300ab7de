"""Many battles stepped by one call."""

from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike, NDArray

from warenv.core.errors import IllegalOrderError, InputError
from warenv.core.limits import MAX_THREADS
from warenv.core.names import shown
from warenv.engine.records import Floats, Ints, Masks
from warenv.envs.auto_reset import AutoReset
from warenv.envs.observer import Observation, Observer
from warenv.envs.opponent import Opponent
from warenv.envs.seeds import checked_seed, first_seed
from warenv.envs.thread_pool import ThreadPool, Work
from warenv.game.battles import Battles, padded_rows, whole_number
from warenv.game.endings import NO_WINNER, WINNERS, Ending
from warenv.game.status import PASS, RED_REWARDS, find_masked_order
from warenv.game.system import BatchBuffers

_WINNERS = np.array(WINNERS, np.int64)
_ONGOING = Ending.ONGOING.value


def legal_actions(battles: Battles, masks: Masks, actions: ArrayLike, ignored: NDArray[np.bool_] | None = None) -> Ints:
    """A copy of one action for each battle, or an error that says what is wrong with them."""
    try:
        given = np.asarray(actions)
    except ValueError:
        raise IllegalOrderError(f"expected {len(masks)} whole numbers, not {shown(actions)}") from None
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

    def __init__(self, auto_reset: AutoReset, seed: int | None, threads: int, observation: str) -> None:
        self.auto_reset, self.battles, self.system = auto_reset, auto_reset.battles, auto_reset.battles.system
        self.num_envs = len(self.battles.rows)
        self.seed = checked_seed(seed)
        """The seed of all the battles. If none is given, the first `reset` draws one."""
        self.threads = min(whole_number("threads", threads, 1, MAX_THREADS), self.num_envs)
        self.plane_names = tuple(self.system.planes)
        self.observer = Observer(self.system, observation)
        self.single_observation_space = self.observer.space()
        self.single_action_space = spaces.Discrete(self.system.action_count)

        self.rewards = np.zeros((self.num_envs, len(self.system.agents)), np.float32)
        """Each agent's reward for the last step."""
        self.shaping = np.zeros_like(self.rewards)
        """Each battalion's part in the shaping reward of the caller's side, or without an opponent of red."""
        self.terminated = np.zeros(self.num_envs, np.bool_)
        """Where the last step ended a battle. The observation there is already that of the next one."""
        self.winners = np.full(self.num_envs, NO_WINNER, np.int64)
        """The side that won each battle that the last step ended, and elsewhere -1."""
        self.endings = np.zeros(self.num_envs, np.int64)
        """The `Ending` of each battle that the last step ended, and elsewhere 0."""

        self._buffers = self.observer.allocate(self.num_envs)
        caches, draws = padded_rows(self.num_envs, self.system.grid_cache_bytes), np.zeros(self.num_envs, np.int64)
        self._current = BatchBuffers(self._buffers["observation"], caches, self._buffers["action_mask"], draws)
        self._signs = 1 - 2 * np.array(self.system.sides, np.float32)
        self._payouts = (np.outer(RED_REWARDS, self._signs) + 0.0).astype(np.float32)
        self._pool: ThreadPool | None = None
        self._started = self._keeps_ended = False
        self._show_buffers()

    def _show_buffers(self) -> None:
        self.arrays = {key: buffer.view() for key, buffer in self._buffers.items()}
        """Every part of the observation, by its key."""
        self.observations, self.masks = self.arrays["observation"], self.arrays["action_mask"]
        # A grid is updated only where a step changed it, and a mask is what actions are checked against.
        self.observations.flags.writeable = self.masks.flags.writeable = False

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | dict.fromkeys(("_pool", "arrays", "observations", "masks"))

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__ = state
        self._show_buffers()

    @property
    def opponent(self) -> Any:
        """The opponent as it was given, or None. One that is set takes over from the other side's next order."""
        return next((one.named for one in self.auto_reset.opponents if isinstance(one, Opponent)), None)

    @opponent.setter
    def opponent(self, named: Any) -> None:
        if not (self.auto_reset.opponents and isinstance(opponent := self.auto_reset.opponents[0], Opponent)):
            raise InputError("this batch was made without an opponent, and gives the caller both sides")
        opponent.change(named)

    @property
    def agents(self) -> Any:
        """The agent to act in each battle, as an index into `system.agents`."""
        return self.battles.agent

    def reset(self, seed: int | None = None) -> Observation:
        """Start again from the first battles of the seed."""
        self.seed = chosen = first_seed(checked_seed(seed), self.seed)
        self._forget_step()
        self.shaping.fill(0)
        self._in_threads(lambda rows: self._reset_share(rows, chosen))
        return self.arrays

    def step(self, actions: ArrayLike) -> tuple[Observation, Floats, NDArray[np.bool_]]:
        """Give an order in each battle, and replace those that end. If any action is illegal, no battle changes."""
        return self._step(actions, True)

    def step_without_reset(self, actions: ArrayLike) -> tuple[Observation, Floats, NDArray[np.bool_]]:
        """Show the last position of a battle that ends. Its row then ignores its action, and begins the next."""
        return self._step(actions, False)

    def start_next(self, rows: Ints) -> None:
        """Begin the next battle in these rows now."""
        self.need_battles()
        self._started = False
        self._start_next(rows)
        self._observe(rows)
        self._started = True

    def random_actions(self) -> Ints:
        """A legal action for each battle, drawn evenly and never conceding. The same position gives the same draw."""
        self.need_battles()
        return self._current.random_actions.copy()

    def as_step(self, actions: Ints) -> Ints:
        return actions

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown()

    def need_battles(self) -> None:
        """Raise `InputError` unless the masks are those of battles that wait for the caller."""
        if not self._started:
            raise InputError("there are no battles yet, or a step was interrupted; call reset() first")

    def _step(self, actions: ArrayLike, resets: bool) -> tuple[Observation, Floats, NDArray[np.bool_]]:
        self.need_battles()
        ended = self.battles.result != 0 if self._keeps_ended and self.terminated.any() else None
        orders = legal_actions(self.battles, self._current.masks, actions, ended)
        self._keeps_ended = not resets
        self._forget_step()
        self._in_threads(lambda rows: self._step_share(rows, orders, ended, resets))
        return self.arrays, self.rewards, self.terminated

    def _forget_step(self) -> None:
        self.rewards.fill(0)
        self.terminated.fill(False)
        self.winners.fill(NO_WINNER)
        self.endings.fill(_ONGOING)

    def _in_threads(self, work: Work) -> None:
        """Do the work on every row. If it is interrupted, masks may not match their battles until a reset."""
        self._started = False
        if self.threads == 1:
            work(self.battles.rows)
        else:
            if not (self._pool and self._pool.is_alive):
                self._pool = ThreadPool(self.battles.rows, self.threads)
            self._pool.run(work)
        self._started = True

    def _reset_share(self, rows: Ints, seed: int) -> None:
        self.auto_reset.reset(rows, seed)
        self._current.caches[rows] = 0
        self._observe(rows)

    def _step_share(self, share: Ints, actions: Ints, ended: NDArray[np.bool_] | None, resets: bool) -> None:
        if self.auto_reset.opponents or ended is not None:
            rows = share
            if ended is not None:
                rows, self.shaping[share] = share[~ended[share]], 0
                self._start_next(share[ended[share]])
            self.auto_reset.step(rows, actions)
            self._pay(rows, resets)
            self.system.refresh(self.battles.memory, share, self._current)
        else:
            rows = self.system.apply_and_refresh(self.battles.memory, share, actions, self._current)
            if len(rows := share if self.auto_reset.shaper else rows) and len(over := self._pay(rows, resets)):
                self.system.refresh(self.battles.memory, over, self._current)
        self.observer.fill_tactical(self.battles, share, self._buffers)

    def _pay(self, rows: Ints, resets: bool) -> Ints:
        """Pay the rewards of a step. Returns the rows whose battles it ended."""
        over: Ints = rows[self.battles.result[rows] != 0]
        if self.auto_reset.shaper:
            rewards, self.shaping[rows] = self.auto_reset.rewards(rows)
            self.rewards[rows] = np.outer(rewards * (1 - 2 * self.auto_reset.sides[rows]), self._signs) + 0.0
        else:
            self.rewards[over] = self._payouts[self.battles.result[over]]
        if len(over):
            if self.system.has_own_rewards:
                self.rewards[over] += self.system.own_rewards(self.battles.memory, over)
            self.terminated[over], self.winners[over] = True, _WINNERS[self.battles.result[over]]
            self.endings[over] = self.system.endings(self.battles.memory, over)
            (self._start_next if resets else self.auto_reset.face_caller)(over)
        return over

    def _start_next(self, rows: Ints) -> None:
        self.auto_reset.start_next(rows)
        self._current.caches[rows] = 0

    def _observe(self, rows: Ints) -> None:
        self.system.refresh(self.battles.memory, rows, self._current)
        self.observer.fill_tactical(self.battles, rows, self._buffers)
