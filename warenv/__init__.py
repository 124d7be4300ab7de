"""A reinforcement-learning environment for AI commanders in tabletop mass battles."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

import gymnasium
import pettingzoo

from warenv.core.errors import IllegalOrderError, InputError
from warenv.game.registry import built_in

# In a checkout, agents/, evaluation/ and training/ lie beside this package; a wheel has them inside it.
if not (Path(__file__).parent / "agents").is_dir():
    __path__.append(str(Path(__file__).parent.parent))

__all__ = [
    "Ending",
    "IllegalOrderError",
    "InputError",
    "Replay",
    "advise",
    "batch",
    "env",
    "gym_env",
    "load_battle",
    "parallel_env",
    "rank",
    "sb3_env",
    "vector_env",
]

if TYPE_CHECKING:
    from warenv.api import (
        Ending,
        Replay,
        advise,
        batch,
        env,
        gym_env,
        load_battle,
        parallel_env,
        rank,
        sb3_env,
        vector_env,
    )
else:

    def __getattr__(name: str) -> Any:
        """Import the engine on first use, so that the command line starts quickly."""
        if name not in __all__:
            raise AttributeError(f"module 'warenv' has no attribute {name!r}")
        from warenv import api

        return getattr(api, name)


# Gymnasium refuses an id with any other character, and a plug-in may name its files as it likes.
for _scenario in filter(re.compile(r"[\w.-]+").fullmatch, built_in("scenarios")):
    _id, _arguments = f"warenv/{_scenario}-v0", {"scenario": _scenario}
    gymnasium.register(_id, "warenv.api:gym_env", vector_entry_point="warenv.api:vector_env", kwargs=_arguments)
    pettingzoo.register("aec", _id, "warenv.api:env", kwargs=_arguments)
    pettingzoo.register("parallel", _id, "warenv.api:parallel_env", kwargs=_arguments)
