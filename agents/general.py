"""The interface of a general."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np

from warenv.core.errors import InputError
from warenv.engine.records import Ints
from warenv.game.battles import Battles, battles_of
from warenv.game.features import Features
from warenv.game.network import PackedWeights
from warenv.game.status import PASS
from warenv.game.system import System


class General(ABC):
    """Gives legal orders, from what its side may know. It keeps no memory, so it can play many battles at once."""

    name: str
    battles_a_job = 128
    """How many battles of a match to play at once. A slow general has fewer, so that progress shows."""

    @abstractmethod
    def check_suits(self, system: System) -> None:
        """Raise `InputError` if this general cannot play that system."""

    @abstractmethod
    def choose(self, battles: Battles, rows: Ints, actions: Ints) -> None:
        """Write an action for each of `rows`, all of them battles that are not over."""

    def shortlist(self, battles: Battles, rows: Ints, actions: Ints) -> None:
        """Fill rows of `actions` with the orders that it thinks best, and with -1 where it has no more."""
        choices = np.empty(len(actions), np.int64)
        self.choose(battles, rows, choices)
        actions[rows], actions[rows, 0] = -1, choices[rows]

    def for_system(self, system: System | type[System]) -> "General":
        """The general that plays this system: this one, unless its name stands for one in each rule system."""
        return self

    def with_trait(self, trait: str) -> "General":
        """The general that `name:trait` stands for."""
        raise InputError(f"{self.name} has only one way of playing, so ':{trait}' cannot follow its name")

    def play(self, battles: Battles, rows: Ints) -> None:
        """Give one or more orders in each of `rows`, all for the side that is to act there."""
        actions = np.empty(len(battles.rows), np.int64)
        self.choose(battles, rows, actions)
        battles.system.apply(battles.memory, rows, actions, new_log=False)

    def act(self, env: Any) -> Any:
        """What to pass to `env.step` next, for any of warenv's environments."""
        env, battles = getattr(env, "unwrapped", env), battles_of(env)
        self.check_suits(battles.system)
        actions = np.full(len(battles.rows), PASS)
        if len(rows := battles.ongoing(battles.rows)):
            self.choose(battles, rows, actions)
        return env.as_step(actions)


class CompiledGeneral(General):
    """A script or a network, which runs in the compiled loop."""

    @abstractmethod
    def policy(self, system: System) -> str | PackedWeights:
        """The name of a script, or a network's weights, for `Features.run_policy`."""

    def choose(self, battles: Battles, rows: Ints, actions: Ints) -> None:
        self.shortlist(battles, rows, actions.reshape(-1, 1))

    def shortlist(self, battles: Battles, rows: Ints, actions: Ints) -> None:
        Features.of(battles.system).run_policy(self.policy(battles.system), battles.memory, rows, actions)

    def play(self, battles: Battles, rows: Ints) -> None:
        Features.of(battles.system).run_policy(self.policy(battles.system), battles.memory, rows)
