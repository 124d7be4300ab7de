"""Any number of battles of one system, in one array."""

import operator
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from warenv.core.errors import IllegalOrderError, InputError
from warenv.core.limits import MAX_SEED
from warenv.core.names import resolve, shown
from warenv.engine.records import Bytes, Floats, Ints, records_in
from warenv.game.features import Features
from warenv.game.status import FAMILIES, RED_REWARDS, Result, Status, status_at
from warenv.game.system import System

_CACHE_LINE = 64
_ONGOING = Result.ONGOING.value
_RED_REWARDS = np.array(RED_REWARDS, np.float32)

NOT_RESET = "there is no battle yet; call reset() first"

Player = Callable[["Battles", Ints], None]
"""A function that gives one or more orders in each of some rows, all for the side that is to act there."""

CALLER = -1
"""Stands in place of a player's number where the environment's caller commands a side."""


def whole_number(what: str, value: Any, low: int, high: int) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise InputError(f"{what} must be a whole number, not {value!r}") from None
    if not low <= number <= high:
        raise InputError(f"{what} must be from {low} to {high}, not {number}")
    return number


def padded_rows(count: int, size: int) -> Bytes:
    """Rows of at least `size` zeros. An odd number of cache lines long, they do not crowd the same part of a cache."""
    return np.zeros((count, (-(-size // _CACHE_LINE) | 1) * _CACHE_LINE), np.uint8)


class Battles:
    """A battle is fixed by a seed, its number among that seed's battles, and its family: "train" or "test"."""

    def __init__(self, system: System, count: int, family: str = "train") -> None:
        self.system = system
        self.family = FAMILIES.index(resolve("family", family, FAMILIES))
        self.memory = padded_rows(count, system.battle_bytes)
        self.rows = np.arange(count, dtype=np.int64)
        self._view_status()

    @staticmethod
    def one(system: System, seed: int, number: int = 0) -> "Battles":
        battles = Battles(system, 1)
        battles.start(battles.rows, seed, number)
        return battles

    @staticmethod
    def copy_of(system: System, memory: Bytes) -> "Battles":
        battles = Battles(system, len(memory))
        battles.memory[:] = memory
        return battles

    def give(self, actions: Sequence[int]) -> None:
        """Give legal orders in the only battle, one after another, with one log."""
        for place, action in enumerate(actions):
            self.system.apply(self.memory, self.rows, np.array([action]), new_log=place == 0)

    def _view_status(self) -> None:
        self.status = records_in(self.memory, Status)
        self.first = status_at(self.memory, 0)
        """The first battle's status, which is quicker to read than an array."""
        self.agent, self.side, self.result = self.status["agent"], self.status["side"], self.status["result"]

    def __getstate__(self) -> tuple[Any, ...]:
        return self.system, self.family, self.memory, self.rows

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self.system, self.family, self.memory, self.rows = state
        self._view_status()

    def start(self, rows: Ints, seed: int, numbers: Ints | int) -> None:
        self.status["seed"][rows] = whole_number("seed", seed, 0, MAX_SEED)
        self.status["number"][rows] = numbers
        self.status["family"][rows] = self.family
        self._set_up(rows)

    def _set_up(self, rows: Ints) -> None:
        self.system.start(self.memory, rows)

    def play(self, rows: Ints, players: Sequence[Player], seats: Ints) -> None:
        """Let `players` give orders until each battle is over or waits for the caller.

        `seats[row, side]` is the number of the player that commands that side.
        """
        while len(rows := self.ongoing(rows)):
            to_act = seats[rows, self.side[rows]]
            for number, play in enumerate(players):
                if len(theirs := rows[to_act == number]):
                    play(self, theirs)
            rows = rows[to_act != CALLER]

    def ongoing(self, rows: Ints) -> Ints:
        return rows.compress(self.result[rows] == _ONGOING)

    def red_rewards(self, rows: Ints) -> Floats:
        """Red's rewards: 1 where it has won, -1 where it has lost, and otherwise 0."""
        rewards: Floats = _RED_REWARDS[self.result[rows]]
        return rewards

    def side_rewards(self, rows: Ints, sides: Ints | int) -> Floats:
        """The mean of the `own_rewards` of a side's agents, for a caller that commands them all."""
        members = np.equal.outer(sides, self.system.sides)
        means: Floats = (self.system.own_rewards(self.memory, rows) * members).sum(1) / members.sum(-1, np.float32)
        return means

    def describe(self, rows: Ints) -> tuple[Floats, Floats, Ints]:
        """The features of each battle's playable orders, one battle after another; its summary; its count of orders."""
        counts = self.status["playable_count"][rows].astype(np.int64)
        return *Features.of(self.system).describe(self.memory, rows, counts), counts

    def refuse(self, row: int, action: int) -> IllegalOrderError:
        """The error for an action that is not legal in this battle."""
        if 0 <= action < self.system.action_count:
            reason = self.system.refusal_text(self.memory[row : row + 1], action)
        else:
            reason = f"actions run from 0 to {self.system.action_count - 1}"
        where = f" in battle {row}" if len(self.rows) > 1 else ""
        return IllegalOrderError(f"{self.system.agents[self.agent[row]]} cannot give action {action}{where}: {reason}")


def battles_of(env: Any) -> Battles:
    """The battles of any of warenv's environments, wrapped or not."""
    battles = getattr(getattr(env, "unwrapped", env), "battles", None)
    if not isinstance(battles, Battles):
        raise InputError(f"expected one of warenv's environments, not {shown(env)}")
    if not (battles.first.order_count or battles.first.result):
        raise InputError(NOT_RESET)
    return battles


def check_ongoing(position: Battles) -> None:
    if position.first.result:
        raise InputError(f"the battle is over ({position.system.log_text(position.memory)[-1]})")
