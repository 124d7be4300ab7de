"""Checking a caller's seed, and drawing one where none is given."""

import secrets
from typing import Any

from warenv.core.limits import MAX_SEED
from warenv.game.battles import whole_number


def checked_seed(seed: Any) -> int | None:
    return None if seed is None else whole_number("seed", seed, 0, MAX_SEED)


def first_seed(*seeds: int | None) -> int:
    """The first seed that is not None, or else one from the operating system's entropy."""
    for seed in seeds:
        if seed is not None:
            return seed
    return secrets.randbelow(MAX_SEED)
