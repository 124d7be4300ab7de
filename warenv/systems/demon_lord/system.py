"""Demon Lord warfare behind the `System` interface."""

from typing import Any

import numpy as np

from warenv.engine.records import Bytes, Floats, Ints
from warenv.game.cards import Card
from warenv.game.events import Event
from warenv.game.features import Features
from warenv.game.kernels import Kernels
from warenv.game.planes import Spans
from warenv.game.policy_loop import PolicyLoop
from warenv.game.rosters.records import ABSENT, MAX_SIDE
from warenv.game.rosters.seated import SeatedLookahead, SeatedSystem, SeatedUnitTables
from warenv.game.status import RED_REWARDS
from warenv.game.system import Shape
from warenv.systems.demon_lord import files, views
from warenv.systems.demon_lord.parts import (
    DemonLordDesign,
    DemonLordDrawing,
    DemonLordOdds,
    DemonLordSaving,
    DemonLordVariants,
)
from warenv.systems.demon_lord.play import begin, choice_meant, ending_of, give_order
from warenv.systems.demon_lord.state import AXES, Battle, Choice, Fate, Options, Ratings, Setup, Stats
from warenv.systems.demon_lord.tables import TARGET, modifier_for
from warenv.systems.demon_lord.words import DEEDS, event_text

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
    kernels = KERNELS
    parts = (
        DemonLordFeatures,
        SeatedLookahead,
        SeatedUnitTables,
        DemonLordVariants,
        DemonLordDesign,
        DemonLordDrawing,
        DemonLordOdds,
        DemonLordSaving,
    )

    def stats_of(self, table: files.SeatedUnit) -> Stats:
        declared = Choice[table.choice.upper()] if table.choice else -1
        return Stats(
            table.attack, table.magic, table.will, table.health, table.soak, table.castings, table.military, declared
        )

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
        results = np.outer(
            np.array(RED_REWARDS, np.float32)[records["result"]], 1 - 2 * np.array(self.sides, np.float32)
        )
        worths = _FATE_WORTHS[np.where(units["out"], np.minimum(units["fate"], Fate.DYING), units["fate"])]
        counted = (records["result"] != 0)[:, None] & (units["kind"] != ABSENT)
        rewards: Floats = np.float32(self.scenario.fate_weight) * (worths - results) * counted
        return rewards

    def card(self, battle: Bytes, action: int) -> Card:
        record = self.record_of(battle)
        if (character := record.units[record.actor]).out:
            return Card("other", "", "fight the day")
        choice, name = Choice(choice_meant(character, action)), self.kind_of(character).name
        if choice < Choice.HEROICS:
            assists = choice == Choice.COMMAND and record.armies[record.side].has_commander
            return Card("other", name, "assist the commander" if assists else DEEDS[choice], is_one=True)
        modifier = modifier_for(character.stats, choice)
        chance = min(max(21 - TARGET + modifier, 0), 20) / 20
        return Card("ability", name, DEEDS[choice], None, f"{modifier:+}, {chance:.0%} to succeed", chance, True)

    def event_text(self, battle: Bytes, event: Event) -> str:
        return event_text(self, self.record_of(battle), event)
