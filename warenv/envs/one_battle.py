"""What the PettingZoo and the Gymnasium environment share: one battle, its orders and its pictures."""

import operator
import secrets
from typing import Any

import numpy as np

from warenv.core.battles import Battles, whole_number
from warenv.core.errors import IllegalOrderError, InputError
from warenv.core.files import Source, blame
from warenv.core.limits import MAX_SEED
from warenv.core.names import resolve
from warenv.core.records import Bytes, Floats, Masks
from warenv.core.saved_battles import SavedBattle, check_same_setup, read_battle, write_battle
from warenv.core.status import OMNISCIENT, RED_REWARDS, fill_masks, is_listed
from warenv.core.system import System
from warenv.envs.observer import Observer
from warenv.envs.shaping import Shaper, Shaping
from warenv.render.ansi import to_ansi
from warenv.render.picture import to_rgb
from warenv.systems.catalogue import saved_system

RENDER_MODES = ["ansi", "rgb_array"]


class OneBattle:
    render_mode: str | None

    def __init__(
        self, system: System, observation: str, render_mode: str | None, family: str, shaping: Shaping
    ) -> None:
        self.system = system
        self.battles = Battles(system, 1, family)
        self.plane_names = tuple(system.planes)
        self.render_mode = render_mode and resolve("render mode", render_mode, RENDER_MODES)
        self._observer = Observer(system, observation)
        self._shaper = Shaper(self.battles, shaping) if shaping.weight else None
        self._action = np.zeros(1, np.int64)
        self._seed: int | None = None

    def _begin(self, seed: int | None, options: dict[str, Any] | None) -> None:
        """Start a seed's first battle, or without a seed the next one.

        `options["battle"]` picks one by number. `options["saved"]` resumes a saved battle, which has its own seed.
        """
        if options and "saved" in options:
            if "battle" in options:
                raise InputError("give the option 'saved' or 'battle', not both")
            self._resume(options["saved"])
            return
        number = 0 if seed is not None or self._seed is None else self.battles.first.number + 1
        number = whole_number("battle", (options or {}).get("battle", number), 0, 2**32 - 1)
        if seed is None:
            seed = secrets.randbelow(MAX_SEED) if self._seed is None else self._seed
        self.battles.start(self.battles.rows, seed, number)
        self._seed = seed

    def _resume(self, source: Source | SavedBattle) -> None:
        saved = source if isinstance(source, SavedBattle) else read_battle(source)
        system = saved_system(saved)
        with blame(saved.path):
            check_same_setup(system, self.system)
        self.battles.memory[:] = saved.restore(self.system)
        self._seed = self.battles.first.seed

    def save_battle(self, path: Source) -> None:
        """Write the battle as it stands, with its scenario, rules and secrets, for `warenv.load_battle`."""
        write_battle(path, self.system, self._need_battle())

    def _need_battle(self) -> Bytes:
        if self._seed is None:
            raise InputError("there is no battle yet; call reset() first")
        return self.battles.memory

    def _check(self, action: Any) -> int:
        try:
            number = operator.index(action)
        except TypeError:
            raise IllegalOrderError(f"an action must be a whole number, not {action!r}") from None
        if not (0 <= number < self.system.action_count and is_listed(self.battles.memory, number)):
            self._need_battle()
            raise self.battles.refuse(0, number)
        return number

    def _give(self, action: Any) -> None:
        self._action[0] = self._check(action)
        self.system.apply(self.battles.memory, self.battles.rows, self._action)

    def _legal_mask(self) -> Masks:
        masks = np.empty((1, self.system.action_count), np.int8)
        fill_masks(self.battles.memory, self.battles.rows, masks)
        mask: Masks = masks[0]
        return mask

    def _start_rewards(self) -> Floats | None:
        """Count shaping from here, if there is any. Returns the parts of a reward of nothing."""
        if not self._shaper:
            return None
        self._shaper.begin(self.battles.rows)
        return np.zeros(len(self.system.agents), np.float32)

    def _red_reward(self) -> tuple[float, Floats | None]:
        """Once after each step: what red has earned, and each battalion's part in the shaping."""
        result = RED_REWARDS[self.battles.first.result]
        if not self._shaper:
            return result, None
        parts = self._shaper.earned(self.battles.rows)[0]
        return result + float(parts.sum()), parts

    def order_text(self, action: int) -> str:
        """A legal action in the words of the table."""
        return str(self.system.card(self.battles.memory, self._check(action)))

    def log(self) -> list[str]:
        """The rolls, wounds and moves that followed from the last step, an opponent's answers included."""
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
