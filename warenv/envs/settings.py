"""An environment's arguments as its attributes, so that a trainer's `set_attr` takes effect or raises."""

from typing import Any

from warenv.core.errors import InputError
from warenv.envs.observer import Observer
from warenv.envs.opponent import Opponent
from warenv.envs.shaping import Shaping
from warenv.game.battles import Battles
from warenv.game.status import FAMILIES


def cannot_set(name: str) -> InputError:
    return InputError(f"{name!r} cannot be set on an environment, as only 'opponent' can; make another environment")


def _fixed(name: str) -> Any:
    def refuse(env: "Settings", value: Any) -> None:
        raise cannot_set(name)

    return property(lambda env: env._settings[name], refuse)


class Settings:
    """A mixin for the environments in which the caller has one side."""

    scenario, rules, side, observation = map(_fixed, ("scenario", "rules", "side", "observation"))
    family, shaping, discount = map(_fixed, ("family", "shaping", "discount"))

    def _keep_settings(
        self, battles: Battles, opponent: Opponent, side: str, observer: Observer, shaping: Shaping
    ) -> None:
        self._opponent = opponent
        self._settings = {
            "scenario": battles.system.scenario_name,
            "rules": battles.system.rules_name,
            "side": side,
            "observation": observer.kind,
            "family": FAMILIES[battles.family],
            "shaping": shaping.weight,
            "discount": shaping.discount,
        }

    @property
    def opponent(self) -> Any:
        """The opponent as it was given. One that is set takes over from the other side's next order."""
        return self._opponent.named

    @opponent.setter
    def opponent(self, named: Any) -> None:
        self._opponent.change(named)
