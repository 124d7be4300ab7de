"""A league as one file, so that its members, pool and optimiser are always from the same moment."""

import dataclasses
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from warenv.agents.alignment import Weights, aligned, feature_tags, stored_names
from warenv.agents.saved import RUN_FILE_NAME, check_network, read_weights, write_weights
from warenv.core.errors import InputError
from warenv.core.files import blame
from warenv.game.system import System
from warenv.training.league import League, Opponent, Progress
from warenv.training.policy import network_of
from warenv.training.settings import Settings

FORMAT_VERSION = 2
FILE_NAME = RUN_FILE_NAME


def save_league(league: League, folder: Path) -> None:
    parts = {"main": league.main, "exploiter": league.exploiter}
    parts |= {str(place): opponent.weights for place, opponent in enumerate(league.pool)}
    about = {
        "format_version": FORMAT_VERSION,
        **_setup(league.system),
        **feature_tags(league.system),
        "settings": league.settings.model_dump(),
        "tally": dataclasses.asdict(league.progress),
        "pool": [vars(opponent) | {"weights": {}} for opponent in league.pool],
        "origin": league.origin,
    }
    arrays = {f"{part}/{name}": array for part, weights in parts.items() for name, array in weights.items()}
    write_weights(folder / FILE_NAME, arrays, about)


def load_league(system: System, folder: Path) -> League:
    path = folder / FILE_NAME
    if not path.is_file():
        raise InputError(f"{folder}: there is no run to resume here ({FILE_NAME})")
    arrays, about = read_weights(path, "run", FORMAT_VERSION)

    def part(prefix: object) -> Weights:
        """One member's state. If features have been added, the optimiser's averages no longer fit and are dropped."""
        state = {name.partition("/")[2]: array for name, array in arrays.items() if name.startswith(f"{prefix}/")}
        is_current = stored_names(about, system).items() <= feature_tags(system).items()
        return aligned(state if is_current else network_of(state), about, system)

    with blame(path):
        for key, value in _setup(system).items():
            if about.get(key) != value:
                raise InputError(
                    f"the run has another {key.replace('_', ' ')}; give its own, or start anew with --from"
                )
        try:
            pool = [Opponent(**entry | {"weights": part(place)}) for place, entry in enumerate(about["pool"])]
            settings = Settings.model_validate(about["settings"])
            progress = TypeAdapter(Progress).validate_python(about["tally"])
        except InputError:
            raise
        except (KeyError, TypeError, ValueError):
            raise InputError("the run is damaged") from None
        league = League(system, settings, progress, pool, part("main"), part("exploiter"), about.get("origin", {}))
        for weights in filter(None, (league.main, league.exploiter, *(opponent.weights for opponent in pool))):
            check_network(weights)
    return league


def _setup(system: System) -> dict[str, Any]:
    scenario, rules = system.documents()
    return {"system": system.name, "scenario": scenario, "set_of_rules": rules}
