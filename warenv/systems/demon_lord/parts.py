"""The optional parts of Demon Lord warfare."""

from fractions import Fraction
from typing import ClassVar

from numpy.random import Generator

from warenv.core.files import Table
from warenv.engine.records import Bytes
from warenv.game.design import Changes
from warenv.game.drawing import Scene, Token
from warenv.game.odds import ExactOdds
from warenv.game.rosters.design import Abilities, RosterDesign
from warenv.game.rosters.records import ABSENT
from warenv.game.rosters.seated import SeatedDrawing, SeatedSaving, SeatedSystem, SeatedVariants
from warenv.game.saving import need
from warenv.game.status import SIDES
from warenv.game.variants import draw_between
from warenv.systems.demon_lord import files
from warenv.systems.demon_lord.odds import Day
from warenv.systems.demon_lord.play import list_orders, next_character, update_strength
from warenv.systems.demon_lord.state import AXES, ArmyStatus, Battle, Character, Choice, EventKind, Fate, Use
from warenv.systems.demon_lord.tables import is_broken, winner_of
from warenv.systems.demon_lord.words import boons_text, label


class DemonLordVariants(SeatedVariants):
    steps: ClassVar[dict[str, int]] = {
        **{f"units.*.{key}": 1 for key in ("attack", "magic", "will", "health", "soak")},
        **{f"factions.*.{key}": 1 for key in AXES},
        "factions.*.soldiers": 100,
    }

    def draw_scenario(self, generator: Generator) -> Table:
        size = draw_between(generator, 1, 5)
        sides = {side: {"size": size, "defence": int(generator.choice([0, 0, 0, 1, 2]))} for side in SIDES}
        return {"round_limit": int(generator.choice([1, 1, 2, 3, 5])), **sides}


class DemonLordDesign(RosterDesign):
    steps = DemonLordVariants.steps
    disabling_values: ClassVar[Changes] = {("options", "magic_factor"): 1, ("options", "profession_boons"): 0}

    def unit_abilities(self, table: files.UnitTable) -> Abilities:
        abilities = {
            "military": ("Military profession", False, (Use.PROFESSION,)),
            "castings": ("Magic", 0, (Use.MAGIC,)),
        }
        return {key: ability for key, ability in abilities.items() if getattr(table, key)}


class DemonLordDrawing(SeatedDrawing):
    def _token(self, battle: Battle, one: Character) -> Token:
        """There is no map, so a character stands further forward the bolder its choice is."""
        details = [f"{one.damage}/{one.stats.health} damage", *[f"{one.insanity} insanity"] * bool(one.insanity)]
        details += [label(Choice(one.choice))] * one.has_chosen
        details += [label(Fate(one.fate))] * bool(battle.result or one.out)
        ahead = 0 if one.out else (2, 1, 3, 3, 0, 0)[one.choice] if one.has_chosen else 2
        x, y = 8 - ahead if one.side else ahead, 1 + one.index - battle.side_start[one.side]
        health = (1 - one.damage / one.stats.health) * (not one.out)
        caption = f"{self.system.name_of(battle, one.index)}: {', '.join(details)}"
        commands = one.has_chosen and one.choice == Choice.COMMAND
        return self.token(battle, one, details, health, x=x, y=y, caption=caption, starred=commands)

    def scene(self, battle: Bytes, side: int | None = None) -> Scene:
        record, height = self.system.record_of(battle), max(map(self.system.sides.count, (0, 1))) + 2
        tokens = [self._token(record, one) for one in record.units[: record.side_start[2]] if one.kind != ABSENT]
        notes = [
            f"{name} ({self.system.faction_name(record, at)}): "
            f"{label(ArmyStatus(army.status))}, {boons_text(army.boons)}"
            for at, (name, army) in enumerate(zip(SIDES, record.armies, strict=True))
        ]
        return Scene(self.title(record, "Day"), [["open"] * 9] * height, tokens, notes)


class DemonLordOdds(ExactOdds[SeatedSystem]):
    def tables(self, battle: Bytes) -> dict[str, dict[str, Fraction]]:
        day = Day(record := self.system.record_of(battle))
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
            name = self.system.name_of(record, character.index)
            odds[f"{name}: choice"] = {label(Choice(choice)): chance for choice, chance in sorted(choices.items())}
            odds[f"{name}: fate"] = {label(fate): fates.get(fate, Fraction()) for fate in reversed(Fate)}
        return odds


class DemonLordSaving(SeatedSaving):
    event_kinds = EventKind

    def settle(self, battle: Battle) -> None:
        super().settle(battle)
        for one in battle.units[: battle.side_start[2]]:
            fits = one.castings_used <= one.stats.castings and one.damage <= one.stats.health
            need(fits, "it has used more castings, or taken more damage, than it can", "units", one.index)
        update_strength(battle)
        if not battle.result:
            need(battle.round > 0, "should be at least 1", "round")
            need(battle.actor == max(next_character(battle, battle.side), 0), "should be the next to choose", "agent")
            list_orders(battle)


PARTS = (DemonLordVariants, DemonLordDesign, DemonLordDrawing, DemonLordOdds, DemonLordSaving)
