"""Demon Lord warfare behind the `System` interface."""

from typing import Any

import numpy as np

from warenv.engine.records import Bytes, Floats, Ints
from warenv.game.features import Features
from warenv.game.kernels import Kernels
from warenv.game.planes import Spans
from warenv.game.policy_loop import PolicyLoop
from warenv.game.rosters.encode import record_from
from warenv.game.rosters.records import ABSENT, MAX_SIDE
from warenv.game.rosters.seated import SeatedLookahead, SeatedSystem, SeatedUnitTables
from warenv.game.status import RED_REWARDS
from warenv.game.system import Shape
from warenv.systems.demon_lord import files, views, words
from warenv.systems.demon_lord.parts import PARTS
from warenv.systems.demon_lord.play import begin, ending_of, give_order
from warenv.systems.demon_lord.state import AXES, Battle, Choice, Fate, Options, Ratings, Setup, Stats

KERNELS = Kernels(Battle, Setup, views.Cell, begin, give_order, views.draw, ending_of)

_FATE_WORTHS = np.array([-1, -1, -0.8, -0.5, -0.3, -0.15, -0.1, 0.2, 0.6, 1], np.float32)
"""What each fate is worth to the character. One who is out of the fight has at best the worth of dying."""


def _ratings(table: Any) -> Ratings:
    soldiers, *axes = (-1 if (value := getattr(table, key)) is None else value for key in ("soldiers", *AXES))
    return Ratings(soldiers, tuple(axes))


class DemonLordFeatures(Features):
    loop = PolicyLoop.linear(KERNELS, views.OrderFeatures, views.Summary, views.describe)


class DemonLord(SeatedSystem):
    name = "demon-lord"
    scenario_schema, rules_schema, seated = files.ScenarioFile, files.RulesFile, files.SeatedUnit
    kernels, words = KERNELS, words
    parts = (DemonLordFeatures, SeatedLookahead, SeatedUnitTables, *PARTS)

    def stats_of(self, table: files.SeatedUnit) -> Stats:
        return record_from(Stats, table, declared=Choice[table.choice.upper()] if table.choice else -1)

    def set_up(self, setup: Setup) -> Shape:
        sides, self.has_own_rewards = self.seat_units(setup), self.scenario.fate_weight > 0
        setup.options = Options(**dict(self.rules.options))
        for number, faction in enumerate(self.rules.factions.values()):
            setup.factions[number] = _ratings(faction)
        for side, table in enumerate(self.scenario.sides):
            setup.armies[side] = _ratings(table)
        return Shape(sides, len(Choice), (2, MAX_SIDE))

    def spans(self, setup: Setup) -> Spans:
        healths = [stats.health for stats in self.fielded(setup)]
        return {"health_left": healths, "insanity": [self.round_limit], "days_left": [self.round_limit - 1]}

    def own_rewards(self, memory: Bytes, rows: Ints) -> Floats:
        records = self.records(memory)[rows]
        units = records["units"][:, : len(self.agents)]
        signs = 1 - 2 * np.array(self.sides, np.float32)
        results = np.outer(np.array(RED_REWARDS, np.float32)[records["result"]], signs)
        worths = _FATE_WORTHS[np.where(units["out"], np.minimum(units["fate"], Fate.DYING), units["fate"])]
        counted = (records["result"] != 0)[:, None] & (units["kind"] != ABSENT)
        rewards: Floats = np.float32(self.scenario.fate_weight) * (worths - results) * counted
        return rewards
