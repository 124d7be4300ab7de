"""What the PettingZoo and the Gymnasium environment share: one battle, its orders and its pictures."""

import operator
import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np

from warenv.core.errors import IllegalOrderError, InputError
from warenv.core.files import Source, blame
from warenv.core.names import resolve, shown, unknown
from warenv.engine.records import Bytes, Floats, Masks
from warenv.envs.observer import Observer
from warenv.envs.seeds import checked_seed, first_seed
from warenv.envs.shaping import Shaper, Shaping
from warenv.game.battles import NOT_RESET, Battles, whole_number
from warenv.game.catalogue import saved_system
from warenv.game.drawing import Drawing
from warenv.game.endings import NO_WINNER, WINNERS, Ending
from warenv.game.saved_battles import SavedBattle, check_same_setup, read_battle, write_battle
from warenv.game.status import OMNISCIENT, RED_REWARDS, is_listed, mark_legal_orders
from warenv.game.system import System
from warenv.render.ansi import to_ansi
from warenv.render.picture import to_rgb

RENDER_MODES = ["ansi", "rgb_array"]
ONGOING = {"winner": NO_WINNER, "ending": Ending.ONGOING.value}

_OPTIONS = ("battle", "saved")


def _checked_options(options: Any) -> Mapping[str, Any]:
    """An unknown option is only warned of, because the conformance tests of PettingZoo pass one."""
    if not isinstance(options, Mapping | None):
        raise InputError(f"options must be a dictionary, such as {{'battle': 7}}, not {shown(options)}")
    for name in options or ():
        if name not in _OPTIONS:
            warnings.warn(f"reset ignores the {unknown('option', str(name), _OPTIONS)}", stacklevel=4)
    return options or {}


class OneBattle:
    def __init__(
        self, system: System, observation: str, render_mode: str | None, family: str, shaping: Shaping
    ) -> None:
        self.system = system
        self.battles = Battles(system, 1, family)
        self.plane_names = tuple(system.planes)
        self.render_mode = render_mode
        self._observer = Observer(system, observation)
        self._shaper = Shaper(self.battles, shaping) if shaping.weight else None
        self._action, self._no_actions = np.zeros(1, np.int64), np.zeros(system.action_count, np.int8)
        self._seed: int | None = None
        self._interrupted = False
        """True while a reset or a step is changing the battle, so it stays true after an exception there."""

    @property
    def render_mode(self) -> str | None:
        return self._render_mode

    @render_mode.setter
    def render_mode(self, mode: str | None) -> None:
        if mode is not None:
            mode = resolve("render mode", mode, RENDER_MODES)
            Drawing.class_in(self.system)
        self._render_mode = mode

    def _begin(self, seed: int | None, options: Mapping[str, Any] | None) -> None:
        """Start a seed's first battle, or without a seed the next one.

        `options["battle"]` picks one by number. `options["saved"]` resumes a saved battle, which has its own seed.
        """
        seed, options = checked_seed(seed), _checked_options(options)
        if "saved" in options:
            if "battle" in options:
                raise InputError("give the option 'saved' or 'battle', not both")
            self._resume(options["saved"])
        else:
            number = 0 if seed is not None or self._seed is None else self.battles.first.number + 1
            number = whole_number("battle", options.get("battle", number), 0, 2**32 - 1)
            self._interrupted = True
            self.battles.start(self.battles.rows, first_seed(seed, self._seed), number)
        self._seed = self.battles.first.seed
        if self._shaper:
            self._shaper.begin(self.battles.rows)

    def _resume(self, saved: Source | SavedBattle) -> None:
        """Only `load_battle` gives a `SavedBattle`, and it has built this environment's system from the same one."""
        if not isinstance(saved, SavedBattle):
            system = saved_system(saved := read_battle(saved))
            with blame(saved.path):
                check_same_setup(system, self.system)
        restored, self._interrupted = saved.restore(self.system), True
        self.battles.memory[:] = restored

    def save_battle(self, path: Source) -> None:
        """Write the battle as it stands, with its scenario, rules and secrets, for `warenv.load_battle`."""
        write_battle(path, self.system, self._need_battle())

    def _need_battle(self) -> Bytes:
        if self._seed is None:
            raise InputError(NOT_RESET)
        return self.battles.memory

    def _need_turn(self, is_over: bool = False) -> None:
        """Raise unless a step can be taken. After an exception, the side to act may not be the one last shown."""
        if self._interrupted:
            raise InputError("a step or a reset was interrupted; call reset() first")
        if self._seed is None or is_over:
            self._need_battle()
            raise InputError("the battle is over; call reset() for another")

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
        self._action[0], self._interrupted = self._check(action), True
        self.system.apply(self.battles.memory, self.battles.rows, self._action)

    def _legal_mask(self) -> Masks:
        mark_legal_orders(self.battles.memory, mask := self._no_actions.copy())
        return mask

    def _no_shaping(self) -> Floats | None:
        """Each battalion's part in the shaping before any step, or None if there is no shaping."""
        return np.zeros(len(self.system.agents), np.float32) if self._shaper else None

    def _outcome(self) -> dict[str, int]:
        """The entries of an info that say who has won and why."""
        battles = self.battles
        if not (result := battles.first.result):
            return ONGOING
        return {"winner": WINNERS[result], "ending": int(self.system.endings(battles.memory, battles.rows)[0])}

    def _red_reward(self) -> tuple[float, Floats | None]:
        """What red has earned, and each battalion's part in the shaping. Call it once after each step."""
        result = RED_REWARDS[self.battles.first.result]
        if not self._shaper:
            return result, None
        parts = self._shaper.earned(self.battles.rows)[0]
        return result + float(parts.sum()), parts

    def order_text(self, action: int) -> str:
        """A legal action in the words of the table."""
        return str(self.system.card(self.battles.memory, self._check(action)))

    def log(self) -> list[str]:
        """The rolls, wounds and moves that followed from the last step, an opponent's answers included.

        In a finished battle, the last line says who won and why.
        """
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
        scene = Drawing.of(self.system).scene(self._need_battle())
        return to_ansi(scene, self.log()) if self.render_mode == "ansi" else to_rgb(scene)

    def close(self) -> None:
        """There is nothing to release."""
