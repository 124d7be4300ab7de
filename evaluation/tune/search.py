"""Rounds of measuring, planning and trying. Whenever it is stopped, the best rules measured so far stand."""

from dataclasses import dataclass, replace

import numpy as np

from warenv.core.errors import InputError
from warenv.core.files import blame
from warenv.core.tables import Line, value_at, with_values
from warenv.engine.records import Ints
from warenv.evaluation.dials import dials_of
from warenv.evaluation.lines import find_lines, owner_of
from warenv.evaluation.probe.ground import Ground, Strategy
from warenv.evaluation.probe.hunt import battles_left, survey_ground
from warenv.evaluation.probe.metagame import Metagame, promising
from warenv.evaluation.tune.gauges import Gauge, army_gauges, faction_gauges
from warenv.evaluation.tune.plan import plan_turns, price_of_turns
from warenv.evaluation.tune.slopes import Slopemeter, changes_for
from warenv.evaluation.tune.switches import best_switch, price_of
from warenv.evaluation.tune.targets import Targets
from warenv.game.design import Changes, Design

_FEWEST_ROUNDS, _MOST_ROUNDS = 5, 12
_BATTLES_A_ROUND = 15_000
"""With fewer, a round measures mostly noise."""

_MOST_SWITCHES = 3
_STRIDES = (3, 3, 2, 2, 2, 1)
"""How many notches a dial may go, round by round."""

_PRESSURES = (1, 1, 1.5, 2, 3)
"""What a point of miss weighs beside the edits. It grows, so that the plainest edits are found first."""

_NUMBERS_A_ROUND = 10**7


@dataclass(frozen=True)
class Trial:
    changes: Changes
    gauges: list[Gauge]
    price: float

    @property
    def miss(self) -> float:
        """In points, over all the targets."""
        return 100 * sum(gauge.miss for gauge in self.gauges)

    @property
    def loss(self) -> float:
        return 100 * _PRESSURES[-1] * sum(gauge.clear_miss for gauge in self.gauges) + self.price


class Tuner:
    def __init__(self, ground: Ground, targets: Targets) -> None:
        self.ground, self.targets = ground, targets
        with blame("lock"):
            self._locked = {line for pattern in targets.lock for line in find_lines(Design.of(ground.system), pattern)}
        self.trials: list[Trial] = []
        self._starts: list[Strategy] = []
        self._confirmed: Trial | None = None

    @property
    def best(self) -> Trial:
        return min(self.trials, key=lambda trial: trial.loss)

    @property
    def result(self) -> Trial:
        """The best trial was partly the luckiest, so if there was time it has been measured again."""
        return self._confirmed or self.best

    @property
    def _is_done(self) -> bool:
        return self.best.loss == self.best.price

    def run(self, share: float) -> None:
        """Spend this share of the time that is left, or less if the targets are met."""
        ground, referee = self.ground, self.ground.referee
        total = share * battles_left(ground)
        battles = max(total / min(max(total / _BATTLES_A_ROUND, _FEWEST_ROUNDS), _MOST_ROUNDS), 300)
        end = referee.seconds_spent + share * referee.seconds_left
        self._starts = promising(ground, survey_ground(ground, battles / 8))
        self._try({}, 0, 0.7 * battles)
        while len(self.trials) <= _MOST_SWITCHES and referee.seconds_spent < end / 2:
            best = self.best
            if not (switch := best_switch(self.fresh_ground(best.changes), best.gauges, self._permits, battles / 4)):
                break
            if (
                self._try({**best.changes, **switch}, best.price + price_of(ground, switch), 0.7 * battles)
                is not self.best
            ):
                break
        self._turn_dials(self.best, battles, end)
        if (best := self.best).changes:
            self._confirmed = self._measure(best.changes, best.price, battles)

    def _turn_dials(self, start: Trial, battles: float, end: float) -> None:
        ground = self.fresh_ground(start.changes)
        design, referee = Design.of(ground.system), ground.referee
        dials = [
            one for one in dials_of(design) if self._is_free(one.line) and design.is_in_play(owner_of(design, one.line))
        ]
        if not dials:
            return
        meter, turns, seconds = Slopemeter(ground, dials), np.zeros(len(dials), np.int64), 0.0
        readings: list[tuple[Ints, list[Gauge]]] = [(turns, start.gauges)]
        while not self._is_done and referee.seconds_spent + 1.6 * seconds < end:
            started, done = referee.seconds_spent, len(readings) - 1
            meter.gather(self.fresh_ground(start.changes), turns, battles * (0.7 if done == 0 else 0.25))
            stride, pressure = _STRIDES[: done + 1][-1], _PRESSURES[: done + 1][-1]
            turns = plan_turns(meter, readings[-4:], turns, stride, pressure)
            turned, price = changes_for(dials, turns), start.price + price_of_turns(meter, turns)
            readings.append((turns, self._try({**start.changes, **turned}, price, 0.75 * battles).gauges))
            seconds = referee.seconds_spent - started

    def _is_free(self, line: Line) -> bool:
        """Neither locked, nor a table with a locked line in it."""
        return not any(locked[: len(line)] == line for locked in self._locked)

    def _permits(self, changes: Changes) -> bool:
        try:
            Design.of(self.ground.system).with_changes({**self.best.changes, **changes}, as_file=True)
        except InputError:
            return False
        return all(map(self._is_free, changes))

    def fresh_ground(self, changes: Changes, as_file: bool = False) -> Ground:
        """For the rules with these changes, on fields that no other has played."""
        self.ground.next_battle += _NUMBERS_A_ROUND
        ground = replace(self.ground, system=Design.of(self.ground.system).with_changes(changes, as_file), tried=set())
        ground.generator = self.ground.generator
        return ground

    def _try(self, changes: Changes, price: float, battles: float) -> Trial:
        self.trials.append(self._measure(changes, price, battles))
        return self.trials[-1]

    def _measure(self, changes: Changes, price: float, battles: float) -> Trial:
        ground, old = self.fresh_ground(changes), Design.of(self.ground.system).rules
        game = Metagame(ground, self._starts)
        armies = 0.55 * (self.targets.best_army < 100 or self.targets.worst_unit > 0)
        gauges = faction_gauges(ground, self.targets, (1 - armies) * battles)
        gauges += army_gauges(game, self.targets, armies * battles) if armies else []
        self._starts = game.starts
        # A table that was replaced may have had a dial in it turned since.
        new, outermost = with_values(old, changes), [line for line in changes if line[:-1] not in changes]
        net = {line: value_at(new, line) for line in outermost if value_at(new, line) != value_at(old, line)}
        return Trial(net, gauges, price)
