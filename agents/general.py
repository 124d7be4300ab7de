"""What every general can do."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np

from warenv.core.battles import Battles
from warenv.core.errors import InputError
from warenv.core.records import Ints
from warenv.core.status import PASS
from warenv.core.system import System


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
        env = getattr(env, "unwrapped", env)
        battles: Battles = env.battles
        self.check_suits(battles.system)
        if not (battles.first.order_count or battles.first.result):
            raise InputError("there is no battle yet; call reset() first")
        actions = np.full(len(battles.rows), PASS)
        if len(rows := battles.ongoing(battles.rows)):
            self.choose(battles, rows, actions)
        return env.as_step(actions)
