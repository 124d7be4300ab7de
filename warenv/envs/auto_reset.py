"""Auto-reset: rows of battles in which a new one follows each that ends, with or without an opponent."""

from collections.abc import Sequence

import numpy as np

from warenv.core.errors import InputError
from warenv.core.names import resolve
from warenv.engine.records import Floats, Ints
from warenv.envs.shaping import Shaper, Shaping
from warenv.game.battles import CALLER, Battles, Player
from warenv.game.status import SIDES

SEATS = (*SIDES, "both")
_MAX_REDRAWS = 1000


def side_for(seat: str, seed: int, numbers: Ints | int) -> Ints | int:
    """The caller's side. With "both" it changes from one battle to the next."""
    return (seed % 2 + numbers) % 2 if seat == "both" else SIDES.index(seat)


class AutoReset:
    """Row r plays battles r, r + rows, r + 2 rows, ... of the seed, so nothing depends on how rows are shared out."""

    def __init__(self, battles: Battles, shaping: Shaping, opponents: Sequence[Player] = (), seat: str = "red") -> None:
        self.battles, self.opponents, self.seat = battles, list(opponents), resolve("side", seat, SEATS)
        if self.seat != "red" and not opponents:
            raise InputError(f"side={seat!r} needs an opponent; without one, the caller has both sides")
        self.seed = 0
        self.sides = np.zeros(len(battles.rows), np.int64)
        """The caller's side in each battle. Without an opponent the caller has both, and this is red."""
        self.seats = np.full((len(battles.rows), 2), CALLER)
        self.shaping = shaping
        self.shaper = Shaper(battles, shaping) if shaping.weight else None

    def reset(self, rows: Ints, seed: int) -> None:
        self.seed = seed
        self.battles.status["number"][rows] = rows - len(self.battles.rows)
        self.start_next(rows)

    def start_next(self, rows: Ints) -> None:
        """Begin each row's next battle. One that the opponent wins before the caller has had a say is passed over."""
        battles, waiting = self.battles, rows
        for _ in range(_MAX_REDRAWS):
            numbers = battles.status["number"][waiting] + len(battles.rows)
            battles.start(waiting, self.seed, numbers)
            if self.shaper:
                self.shaper.begin(waiting)
            if self.opponents:
                self.sides[waiting] = side_for(self.seat, self.seed, numbers)
                self.seats[waiting, self.sides[waiting]] = CALLER
                self.seats[waiting, 1 - self.sides[waiting]] = self.draw_opponents(waiting)
                battles.play(waiting, self.opponents, self.seats)
            if not len(waiting := waiting[battles.result[waiting] != 0]):
                return
        raise InputError(f"{battles.system.scenario_name}: the opponent always wins before the other side can act")

    def draw_opponents(self, rows: Ints) -> Ints:
        return np.zeros_like(rows)

    def step(self, rows: Ints, actions: Ints) -> None:
        """Give legal orders, and let the opponent answer."""
        self.battles.system.apply(self.battles.memory, rows, actions)
        if self.opponents:
            self.battles.play(rows, self.opponents, self.seats)

    def first_agents(self, rows: Ints) -> Ints:
        """The first agent of the caller's side in each of these battles."""
        return self.sides[rows] * self.battles.system.sides.index(1)

    def face_caller(self, rows: Ints) -> None:
        """Have finished battles observed from the caller's side, whoever gave the last order."""
        self.battles.side[rows] = self.sides[rows]
        self.battles.agent[rows] = self.first_agents(rows)

    def rewards(self, rows: Ints) -> tuple[Floats, Floats | None]:
        """The reward of the caller's side, and each battalion's part in the shaping. Call it once after each `step`."""
        signs = (1 - 2 * self.sides[rows]).astype(np.float32)
        results = self.battles.red_rewards(rows) * signs + 0.0
        if not self.shaper:
            return results, None
        parts = self.shaper.earned(rows) * signs[:, None]
        return results + parts.sum(1), parts
