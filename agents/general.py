"""What every general can do."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np

from warenv.core.battles import Battles
from warenv.core.errors import InputError
from warenv.core.records import Ints
from warenv.core.status import PASS
from warenv.core.system import System
from warenv.envs.batch import Batch
from warenv.envs.single import SideEnv


class General(ABC):
    """Gives legal orders, from what its side may know. It keeps no memory, so it can play many battles at once."""

    name: str

    @abstractmethod
    def check_suits(self, system: System) -> None:
        """Raise `InputError` if this general cannot play that system."""

    @abstractmethod
    def choose(self, battles: Battles, rows: Ints, actions: Ints) -> None:
        """Write an action for each of `rows`, all of them battles that are not over."""

    def act(self, env: Any) -> Any:
        """What to pass to `env.step` next: an action, None for a terminated agent, or an array for a batch."""
        env = getattr(env, "unwrapped", env)
        battles: Battles = env.battles
        self.check_suits(battles.system)
        if battles.result[0]:
            return PASS if isinstance(env, SideEnv) else None
        if not battles.status["order_count"][0]:
            raise InputError("there is no battle yet; call reset() first")
        actions = np.zeros(len(battles.rows), np.int64)
        self.choose(battles, battles.rows, actions)
        return actions if isinstance(env, Batch) else int(actions[0])
