"""What the PettingZoo and the Gymnasium environment share: one battle, its orders and its pictures."""

import secrets
from typing import Any

import numpy as np

from warenv.core.battles import Battles, whole_number
from warenv.core.errors import IllegalOrderError, InputError
from warenv.core.limits import MAX_SEED
from warenv.core.names import resolve
from warenv.core.records import Bytes
from warenv.core.status import find_illegal_order
from warenv.core.system import OMNISCIENT, System
from warenv.envs.observer import Observer
from warenv.render.ansi import to_ansi
from warenv.render.picture import to_rgb

RENDER_MODES = ["ansi", "rgb_array"]


class OneBattle:
    render_mode: str | None

    def __init__(self, system: System, observation: str, render_mode: str | None, family: str) -> None:
        self.system = system
        self.battles = Battles(system, 1, family)
        self.plane_names = tuple(system.planes)
        self.render_mode = render_mode and resolve("render mode", render_mode, RENDER_MODES)
        self._observer = Observer(system, observation)
        self._action = np.zeros(1, np.int64)
        self._seed: int | None = None
        self._number = 0

    def _begin(self, seed: int | None, options: dict[str, Any] | None) -> None:
        """Start a seed's first battle, or without a seed the next one. `options["battle"]` picks one by number."""
        number = 0 if seed is not None or self._seed is None else self._number + 1
        number = whole_number("battle", (options or {}).get("battle", number), 0, 2**32 - 1)
        if seed is None:
            seed = secrets.randbelow(MAX_SEED) if self._seed is None else self._seed
        self.battles.start(self.battles.rows, seed, number)
        self._seed, self._number = seed, number

    def _need_battle(self) -> Bytes:
        if self._seed is None:
            raise InputError("there is no battle yet; call reset() first")
        return self.battles.memory

    def _check(self, action: Any) -> int:
        memory = self._need_battle()
        try:
            number = whole_number("an action", action, 0, self.system.action_count - 1)
        except InputError as error:
            raise IllegalOrderError(str(error)) from None
        self._action[0] = number
        if find_illegal_order(memory, self.battles.rows, self._action) >= 0:
            raise self.battles.refuse(0, number)
        return number

    def _give(self, action: Any) -> None:
        self._check(action)
        self.system.apply(self.battles.memory, self.battles.rows, self._action)

    def order_text(self, action: int) -> str:
        """A legal action in the words of the table."""
        return self.system.order_text(self.battles.memory, self._check(action))

    def log(self) -> list[str]:
        """The rolls, wounds and moves that followed from the last order."""
        return self.system.log_text(self._need_battle())

    def state(self) -> Bytes:
        """The grid as red sees it, with both sides' secrets."""
        grid = np.zeros(self.system.grid_shape, np.uint8)
        self.system.observe(self._need_battle(), self.battles.rows, OMNISCIENT, grid)
        return grid

    def render(self) -> Any:
        """The field as a spectator sees it, without secrets."""
        if self.render_mode is None:
            return None
        scene = self.system.scene(self._need_battle())
        return to_ansi(scene, self.log()) if self.render_mode == "ansi" else to_rgb(scene)

    def close(self) -> None:
        """There is nothing to release."""
