"""Action spaces that know which of their actions are legal."""

from typing import Any

import numpy as np
from gymnasium import spaces

from warenv.engine.records import Masks
from warenv.envs.batch import Batch
from warenv.game.status import PASS


class LegalOrders(spaces.Discrete[np.int64]):
    """A `Discrete` whose plain `sample()` is a legal action that does not concede.

    What follows `seed` may not depend on what came before it, so until the next reset or step only PASS is known
    to be legal.
    """

    legal: Masks | None = None

    def __init__(self, n: int, surrenders: tuple[int, ...] = ()) -> None:
        super().__init__(n)
        self._playable = np.ones(n, np.int8)
        self._playable[list(surrenders)] = 0

    def seed(self, seed: int | None = None) -> Any:
        if seed is not None:
            self.legal = None
        return super().seed(seed)

    def sample(self, mask: Any = None, probability: Any = None) -> np.int64:
        if mask is not None or probability is not None:
            return super().sample(mask, probability)
        return np.int64(PASS) if self.legal is None else super().sample(self.legal & self._playable)


class LegalBatchOrders(spaces.MultiDiscrete):
    """A `MultiDiscrete` whose plain `sample()` is a legal action for each battle of a batch, and never concedes."""

    def __init__(self, batch: Batch) -> None:
        super().__init__(np.full(batch.num_envs, batch.system.action_count))
        self._batch = batch
        self._playable = ~np.isin(np.arange(batch.system.action_count), batch.system.surrenders)

    def sample(self, mask: Any = None, probability: Any = None) -> Any:
        if mask is not None or probability is not None:
            return super().sample(mask, probability)
        return (self.np_random.random(self._batch.masks.shape) * self._batch.masks * self._playable).argmax(1)
