"""An action space that knows which of its actions are legal."""

from typing import Any

import numpy as np
from gymnasium import spaces

from warenv.core.records import Masks
from warenv.core.status import PASS


class LegalOrders(spaces.Discrete[np.int64]):
    """A `Discrete` whose plain `sample()` is a legal action, since the environment refuses any other.

    What follows `seed` may not depend on what came before it, so until the next reset or step only PASS is known
    to be legal.
    """

    legal: Masks | None = None

    def seed(self, seed: int | None = None) -> Any:
        if seed is not None:
            self.legal = None
        return super().seed(seed)

    def sample(self, mask: Any = None, probability: Any = None) -> np.int64:
        if mask is not None or probability is not None:
            return super().sample(mask, probability)
        return np.int64(PASS) if self.legal is None else super().sample(self.legal)
