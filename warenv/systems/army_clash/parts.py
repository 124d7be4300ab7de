"""The optional parts of army clashes."""

from typing import ClassVar

from numpy.random import Generator

from warenv.core.files import Table
from warenv.engine.records import Bytes, Ints
from warenv.game.design import Changes
from warenv.game.drawing import Scene, Token
from warenv.game.entries import name_at
from warenv.game.rosters.design import Abilities, RosterDesign
from warenv.game.rosters.saving import terrain_grid
from warenv.game.rosters.seated import SeatedDrawing, SeatedLookahead, SeatedSaving, SeatedVariants
from warenv.game.saving import need
from warenv.game.status import SIDES
from warenv.game.variants import draw_between
from warenv.systems.army_clash import files
from warenv.systems.army_clash.armies import update_strength
from warenv.systems.army_clash.play import forget_secrets, list_orders
from warenv.systems.army_clash.state import Army, Battle, EventKind
from warenv.systems.army_clash.words import dice_text

_GROUNDS = ("open", "sea", "shore", "impassable")


class ArmyClashLookahead(SeatedLookahead):
    def forget_secrets(self, memory: Bytes, rows: Ints, averaged: bool) -> None:
        forget_secrets(memory, rows)


class ArmyClashVariants(SeatedVariants):
    steps: ClassVar[dict[str, int]] = {"units.*.level": 1, "units.*.size": 1, "units.*.quality": 2}

    def draw_scenario(self, generator: Generator) -> Table:
        width, height, size = (draw_between(generator, *ends) for ends in ((6, 12), (4, 9), (1, 5)))
        rows = generator.choice(list(".:~#"), (height, width), p=(0.68, 0.14, 0.1, 0.08))
        rows[height // 2], spots = ":", generator.choice(width, generator.choice([0, 1, 1, 1, 2, 3]), replace=False)
        table = {"objectives": [[int(x), height // 2] for x in spots], "round_limit": draw_between(generator, 10, 30)}
        return table | {"map": {"rows": ["".join(row) for row in rows]}} | {side: {"size": size} for side in SIDES}


class ArmyClashDesign(RosterDesign):
    steps = ArmyClashVariants.steps
    disabling_values: ClassVar[Changes] = {
        ("options", "explosion_limit"): 0,
        **{("tactics", key, "basic"): False for key in ("frontal_attack", "defend", "retire", "settle")},
    }

    def unit_abilities(self, table: files.UnitTable) -> Abilities:
        tactics, abilities = self.system.rules.tactics, Abilities()
        for key, names, ban in (("ace_tactic", [table.ace_tactic], ""), ("tactics", table.tactics, [])):
            if numbers := tuple(list(tactics).index(name) for name in names if name):
                abilities[key] = ", ".join(name_at(tactics, one) for one in numbers), ban, numbers
        return abilities


class ArmyClashDrawing(SeatedDrawing):
    def _token(self, battle: Battle, army: Army) -> Token:
        ace = f"{self.system.kind_of(army).table.ace or 'Ace'} of level {army.stats.level}"
        details = [dice_text(army.size, army.quality), f"{army.ready} ready", ace]
        details += [name for name in ("fatigued", "settled") if getattr(army, name)]
        health = min((army.size + army.quality) / (army.stats.size + army.stats.quality), 1)
        return self.token(battle, army, details, health, troubled=army.fatigued)

    def scene(self, battle: Bytes, side: int | None = None) -> Scene:
        field = (record := self.system.record_of(battle)).field
        ground = terrain_grid(field, _GROUNDS)
        for at in field.objectives[: field.objective_count]:
            ground[at.y][at.x] = "objective"
        tokens = [self._token(record, army) for army in record.units[: len(self.system.agents)] if not army.out]
        return Scene(self.title(record, "Turn"), ground, tokens, [], hexes=True)


class ArmyClashSaving(SeatedSaving):
    event_kinds = EventKind

    def settle(self, battle: Battle) -> None:
        super().settle(battle)
        for army in battle.units[: battle.side_start[2]]:
            where = "units", army.index
            need(army.ready <= army.size, "it has more dice ready than its size", *where)
            need(army.picks >> len(self.system.rules.tactics) == 0, "no such tactic", *where, "picks")
            idle = army.answered and not (army.asked or army.in_clash or army.picks)
            need(idle or not army.out or bool(battle.result), "it is out, so it cannot be asked or fight", *where)
        result = battle.result
        update_strength(battle)
        need(bool(result) or not battle.result, "the battle cannot be ongoing, as a side has no army", "result")
        if not battle.result:
            need(not battle.units[battle.actor].answered, "should be an army that has not answered", "agent")
            list_orders(battle)


PARTS = (ArmyClashLookahead, ArmyClashVariants, ArmyClashDesign, ArmyClashDrawing, ArmyClashSaving)
