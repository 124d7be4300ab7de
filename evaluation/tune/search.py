"""Rounds of measuring, planning and trying. Whenever it is stopped, the best rules measured so far stand."""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from warenv.core.design import Changes, Line
from warenv.core.errors import InputError
from warenv.core.files import blame
from warenv.core.records import Ints
from warenv.evaluation.armies import ANY
from warenv.evaluation.balance.survey import survey_worth, unit_worths
from warenv.evaluation.edits import covers, dials_of, find_lines, owner_of, switches_of
from warenv.evaluation.probe.claims import Claim, under
from warenv.evaluation.probe.ground import Ground, Strategy, steady_merits
from warenv.evaluation.probe.hunt import battles_left, survey_ground
from warenv.evaluation.probe.metagame import Metagame, promising
from warenv.evaluation.tune.gauges import Gauge, army_gauges, faction_gauges
from warenv.evaluation.tune.plan import EDIT, plan_turns, step_prices
from warenv.evaluation.tune.slopes import Slopemeter, changes_for
from warenv.evaluation.tune.targets import Targets

_ROUNDS = 7
_SWITCH = 2.0
"""What a new limit or a flipped option costs beyond its lines, since it changes how the game is played."""


@dataclass(frozen=True)
class Trial:
    switches: Changes
    turns: Ints
    changes: Changes
    gauges: list[Gauge]
    price: float

    @property
    def miss(self) -> float:
        """In points, over all the targets."""
        return 100 * sum(gauge.miss for gauge in self.gauges)

    @property
    def loss(self) -> float:
        return self.miss + self.price


class Tuner:
    def __init__(self, ground: Ground, targets: Targets) -> None:
        self.ground, self.targets, design = ground, targets, ground.system.design
        with blame("lock"):
            for pattern in targets.lock:
                find_lines(design, pattern)
        dials = [dial for dial in dials_of(design) if self._is_free(dial.line)]
        in_play = [
            d for d in dials if design.defender is not None or design.parts[owner_of(design, d.line)].kind != "work"
        ]
        self._meter = Slopemeter(ground, in_play) if in_play else None
        self.trials: list[Trial] = []
        self._starts: list[Strategy] = []

    def _is_free(self, line: Line) -> bool:
        return not any(covers(pattern, line) for pattern in self.targets.lock)

    @property
    def best(self) -> Trial:
        return min(self.trials, key=lambda trial: trial.loss)

    def run(self, share: float) -> None:
        """Spend this share of the time that is left, or less if the targets are met."""
        ground, referee = self.ground, self.ground.referee
        end = referee.seconds_spent + share * referee.seconds_left
        battles = max(share * battles_left(ground) / (_ROUNDS + 1), 300)
        self._starts = promising(ground, survey_ground(ground, battles / 8))
        started = referee.seconds_spent
        self._try({}, np.zeros(len(self._meter.dials) if self._meter else 0, np.int64), battles)
        if self.best.miss and (switches := self._best_switch(battles / 3)):
            self._try(switches, self.best.turns, battles)
        switches = self.best.switches
        while self._meter and self.best.miss:
            if end - referee.seconds_spent < 0.7 * (referee.seconds_spent - started) / len(self.trials):
                break
            line = [trial for trial in self.trials if trial.switches == switches]
            self._meter.gather(
                self._ground_for(line[-1].changes), line[-1].turns, battles * (0.5 if len(line) < 3 else 0.2)
            )
            readings = [(trial.turns, trial.gauges) for trial in line[-3:]]
            self._try(switches, plan_turns(self._meter, readings, line[-1].turns, 3 if len(line) < 3 else 2), battles)

    def _ground_for(self, changes: Changes) -> Ground:
        self.ground.next_battle += 10**7
        ground = replace(self.ground, system=self.ground.system.design.with_changes(changes))
        ground.generator = self.ground.generator
        return ground

    def _try(self, switches: Changes, turns: Ints, battles: float) -> None:
        changes = {**switches, **(changes_for(self._meter.dials, turns) if self._meter else {})}
        ground = self._ground_for(changes)
        game = Metagame(ground, self._starts)
        gauges = faction_gauges(ground, self.targets, 0.3 * battles) + army_gauges(game, self.targets, 0.5 * battles)
        self._starts = game.starts
        sizes = float(step_prices(self._meter) @ np.abs(turns)) if self._meter else 0
        self.trials.append(
            Trial(switches, turns, changes, gauges, EDIT * len(changes) + sizes + _SWITCH * bool(switches))
        )

    def _best_switch(self, battles: float) -> Changes:
        """The cap, price list or option that does most for its price against the worst of the best armies."""
        ground, design, first = self.ground, self.ground.system.design, self.trials[0]
        worst = max((gauge for gauge in first.gauges if gauge.pairing), key=lambda gauge: gauge.miss, default=None)
        if not (worst and worst.pairing and worst.miss > 0.1):
            return {}
        survey = survey_worth(ground.referee, ground.system, ground.general, round(battles / 6), ground.seed, 10**9)
        costs = {worth.unit: worth.cost / 100 for worth in unit_worths(survey)}
        dominant = [gauge.subject for gauge in first.gauges if gauge.subject and gauge.miss]
        offers = [*switches_of(design), *(one for unit in dominant for one in design.rationings(unit))]
        claim, trials = Claim("dominant", "", worst.pairing.heroes, worst.pairing.foes, ANY, ANY), []
        for changes in [*offers, design.pricing(costs) if costs else {}]:
            with suppress(InputError):
                if changes and all(map(self._is_free, changes)):
                    system = design.with_changes(changes)
                    trials += [(changes, one.pairing(system)) for one in [under(ground, claim, system)] if one]
        played = ground.play(
            [worst.pairing, *(pairing for _, pairing in trials)], max(round(0.6 * battles / (len(trials) + 1)), 20)
        )
        before, *afters = (100 * abs(merits.mean() - 0.5) for merits in steady_merits(played))
        gains = [
            before - after - _SWITCH - EDIT * len(changes) for (changes, _), after in zip(trials, afters, strict=True)
        ]
        return trials[int(np.argmax(gains))][0] if gains and max(gains) > 0.25 * before else {}
