"""Demon Lord warfare behind the `System` interface."""

from fractions import Fraction
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from numpy.random import Generator

from warenv.core.files import Table, read_toml
from warenv.engine.records import Bytes, Floats, Ints
from warenv.game.cards import Card
from warenv.game.drawing import Scene, Token, sign_of, title_for
from warenv.game.forms import Form, Listed, Named, Omitted, Within, omitted
from warenv.game.planes import Spans
from warenv.game.rosters.records import ABSENT, MAX_SIDE, Event
from warenv.game.rosters.saving import Saving, need
from warenv.game.rosters.seated import SeatedSystem
from warenv.game.rosters.system import Parts
from warenv.game.status import RED_REWARDS, SIDES
from warenv.systems.demon_lord import engine, files, views
from warenv.systems.demon_lord.endings import find_endings
from warenv.systems.demon_lord.odds import Day
from warenv.systems.demon_lord.play import choice_meant, list_orders, next_character, weigh
from warenv.systems.demon_lord.state import (
    AXES,
    Army,
    ArmyStatus,
    Battle,
    Choice,
    EventKind,
    Fate,
    Options,
    Ratings,
    Setup,
    Stats,
    Use,
)
from warenv.systems.demon_lord.tables import TARGET, is_broken, modifier_for, winner_of
from warenv.systems.demon_lord.words import DEEDS, boons_text, event_text, label

_FATE_WORTHS = np.array([-1, -1, -0.8, -0.5, -0.3, -0.15, -0.1, 0.2, 0.6, 1], np.float32)
"""To the character. One who is out of the fight has at best the worth of dying."""


def _ratings(table: Any) -> Ratings:
    soldiers, *axes = (-1 if (value := getattr(table, key)) is None else value for key in ("soldiers", *AXES))
    return Ratings(soldiers, tuple(axes))


class DemonLord(SeatedSystem):
    name = "demon-lord"
    feature_version = 1
    action_count = len(Choice)
    seated = files.SeatedUnit
    find_endings = staticmethod(find_endings)
    parts = Parts(
        files.ScenarioFile,
        files.RulesFile,
        Setup,
        Battle,
        views.Cell,
        views.FLAGS,
        views.OrderFeatures,
        views.Summary,
        engine,
        read_toml(Path(__file__).parent / "data" / "scripts" / "ways.toml"),
    )
    steps: ClassVar[dict[str, int]] = {
        **{f"units.*.{key}": 1 for key in ("attack", "magic", "will", "health", "soak")},
        **{f"factions.*.{key}": 1 for key in AXES},
        "factions.*.soldiers": 100,
    }
    disabling_values: ClassVar[dict[tuple[str, ...], Any]] = {
        ("options", "magic_factor"): 1,
        ("options", "profession_boons"): 0,
    }

    def stats_of(self, table: files.SeatedUnit) -> Stats:
        declared = Choice[table.choice.upper()] if table.choice else -1
        return Stats(
            table.attack, table.magic, table.will, table.health, table.soak, table.castings, table.military, declared
        )

    def encode(self, setup: Setup) -> None:
        super().encode(setup)
        self.board, self.has_own_rewards = (2, MAX_SIDE), self.scenario.fate_weight > 0
        setup.options = Options(**dict(self.rules.options))
        for number, faction in enumerate(self.rules.factions.values()):
            setup.factions[number] = _ratings(faction)
        for side, table in enumerate(self.scenario.sides):
            setup.armies[side] = _ratings(table)

    def spans(self, setup: Setup) -> Spans:
        healths = [stats.health for stats in self.fielded(setup)]
        return {"health_left": healths, "insanity": [self.round_limit], "days_left": [self.round_limit - 1]}

    def abilities_of(self, table: files.UnitTable) -> dict[str, tuple[str, Any, tuple[int, ...]]]:
        abilities = {
            "military": ("Military profession", False, (Use.PROFESSION,)),
            "castings": ("Magic", 0, (Use.MAGIC,)),
        }
        return {key: ability for key, ability in abilities.items() if getattr(table, key)}

    def drawn_scenario(self, generator: Generator) -> Table:
        size = int(generator.integers(1, 6))
        sides = {side: {"size": size, "defence": int(generator.choice([0, 0, 0, 1, 2]))} for side in SIDES}
        return {"round_limit": int(generator.choice([1, 1, 2, 3, 5])), **sides}

    def own_rewards(self, memory: Bytes, rows: Ints) -> Floats:
        heads = self.heads(memory)[rows]
        units = heads["units"][:, : len(self.agents)]
        results = np.outer(np.array(RED_REWARDS, np.float32)[heads["result"]], 1 - 2 * np.array(self.sides, np.float32))
        worths = _FATE_WORTHS[np.where(units["out"], np.minimum(units["fate"], Fate.DYING), units["fate"])]
        counted = (heads["result"] != 0)[:, None] & (units["kind"] != ABSENT)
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

    def event_text(self, battle: Battle, event: Event) -> str:
        return event_text(self, battle, event)

    def scene(self, battle: Bytes, side: int | None = None) -> Scene:
        record, tokens = self.record_of(battle), []
        height = max(self.sides.count(0), self.sides.count(1)) + 2
        for one in (one for one in record.units[: len(self.agents)] if one.kind != ABSENT):
            details = [f"{one.damage}/{one.stats.health} damage", *[f"{one.insanity} insanity"] * bool(one.insanity)]
            details += [label(Choice(one.choice))] * one.has_chosen
            details += [label(Fate(one.fate))] * bool(record.result or one.out)
            ahead = 0 if one.out else (2, 1, 3, 3, 0, 0)[one.choice] if one.has_chosen else 2
            place = 8 - ahead if one.side else ahead, 1 + one.index - record.side_start[one.side]
            caption, health = (
                f"{self.name_of(record, one.index)}: {', '.join(details)}",
                1 - one.damage / one.stats.health,
            )
            marks = one.has_chosen and one.choice == Choice.COMMAND, one.index == record.actor and not record.result
            sign, faction = sign_of(self.kind_of(one).name), record.factions[one.side]
            tokens.append(Token(one.index, *place, one.side, sign, caption, health * (not one.out), *marks, faction))
        notes = [
            f"{name} ({self.faction_name(record, at)}): {label(ArmyStatus(army.status))}, {boons_text(army.boons)}"
            for at, (name, army) in enumerate(zip(SIDES, record.armies, strict=True))
        ]
        title = title_for(record, record.round_limit, self.name_of(record, record.agent), "Day")
        return Scene(title, [["open"] * 9] * height, tokens, notes)

    def exact_odds(self, battle: Bytes) -> dict[str, dict[str, Fraction]]:
        day = Day(record := self.record_of(battle))
        rolls, ends = ("tie", "red", "blue"), ("red wins", "blue wins", "draw", "it goes on")
        odds = {
            "higher roll": dict.fromkeys(("red", "tie", "blue"), Fraction()),
            "result": dict.fromkeys(ends, Fraction()),
        }
        odds |= {f"{side} army": dict.fromkeys(map(label, reversed(ArmyStatus)), Fraction()) for side in SIDES}
        for outcome, chance in day.outcomes(0, day.start).items():
            over = record.round == record.round_limit or is_broken(min(outcome.statuses))
            odds["higher roll"][rolls[outcome.lead]] += chance
            odds["result"][ends[winner_of(*outcome.statuses, outcome.lead) % 3 if over else 3]] += chance
            for side, status in zip(SIDES, outcome.statuses, strict=True):
                odds[f"{side} army"][label(ArmyStatus(status))] += chance
        for character, choices, fates in day.characters():
            name = self.name_of(record, character.index)
            odds[f"{name}: choice"] = {label(Choice(choice)): chance for choice, chance in sorted(choices.items())}
            odds[f"{name}: fate"] = {label(fate): fates.get(fate, Fraction()) for fate in reversed(Fate)}
        return odds

    def saving(self) -> Saving:
        boons, status = Within(-200, 200), Named.members("status", ArmyStatus)
        army = Form(Army, {"ratings": Omitted.STATIC, "boons": boons, "carried": Within(-1, 1), "status": status})
        unit: dict[str, Any] = {
            **dict.fromkeys(("castings_used", "damage", "insanity"), Within(0, 1000)),
            "fate": Named.members("fate", Fate),
            "choice": Named.members("choice", Choice),
            "boons": Within(-10, 10),
            **omitted(Omitted.STATIC, "x y"),
        }
        battle = {"armies": Listed(army, 2), **omitted(Omitted.STATIC, "options phase")}
        return Saving(battle, unit, Named.members("event", EventKind), _settle)


def _settle(battle: Battle) -> None:
    for one in battle.units[: battle.side_start[2]]:
        fits = one.castings_used <= one.stats.castings and one.damage <= one.stats.health
        need(fits, "it has used more castings, or taken more damage, than it can", "units", one.index)
    weigh(battle)
    if not battle.result:
        need(battle.round > 0, "should be at least 1", "round")
        need(battle.actor == max(next_character(battle, battle.side), 0), "should be the next to choose", "agent")
        list_orders(battle)
