"""The optional parts of army clashes."""

from typing import ClassVar

from numpy.random import Generator

from warenv.core.files import Table
from warenv.core.squares import square_name
from warenv.engine.records import Bytes, Ints
from warenv.game.design import Changes
from warenv.game.drawing import Drawing, Scene, Token, sign_of, title_for
from warenv.game.rosters.design import Abilities, RosterDesign
from warenv.game.rosters.saving import terrain_grid
from warenv.game.rosters.seated import SeatedLookahead, SeatedSaving, SeatedSystem, SeatedVariants
from warenv.game.saving import need
from warenv.game.status import SIDES
from warenv.systems.army_clash import files
from warenv.systems.army_clash.armies import weigh
from warenv.systems.army_clash.play import forget_secrets, list_orders
from warenv.systems.army_clash.state import (
    Army,
    Battle,
    EventKind,
)
from warenv.systems.army_clash.words import dice_text, tactic_name

_GROUNDS = ("open", "sea", "shore", "impassable")


class ArmyClashLookahead(SeatedLookahead):
    def forget_secrets(self, memory: Bytes, rows: Ints, averaged: bool) -> None:
        forget_secrets(memory, rows)


class ArmyClashVariants(SeatedVariants):
    steps: ClassVar[dict[str, int]] = {"units.*.level": 1, "units.*.size": 1, "units.*.quality": 2}

    def draw_scenario(self, generator: Generator) -> Table:
        width, height, size = (int(generator.integers(*ends)) for ends in ((6, 13), (4, 10), (1, 6)))
        rows = generator.choice(list(".:~#"), (height, width), p=(0.68, 0.14, 0.1, 0.08))
        rows[height // 2], spots = ":", generator.choice(width, generator.choice([0, 1, 1, 1, 2, 3]), replace=False)
        table = {"objectives": [[int(x), height // 2] for x in spots], "round_limit": int(generator.integers(10, 31))}
        return table | {"map": {"rows": ["".join(row) for row in rows]}} | {side: {"size": size} for side in SIDES}


class ArmyClashDesign(RosterDesign):
    steps = ArmyClashVariants.steps
    disabling_values: ClassVar[Changes] = {
        ("options", "explosion_limit"): 0,
        **{("tactics", key, "basic"): False for key in ("frontal_attack", "defend", "retire", "settle")},
    }

    def unit_abilities(self, table: files.UnitTable) -> Abilities:
        own = {"ace_tactic": ([table.ace_tactic] * bool(table.ace_tactic), ""), "tactics": (table.tactics, [])}
        numbers = {
            key: tuple(map(list(self.system.rules.tactics).index, names)) for key, (names, _) in own.items() if names
        }
        return {
            key: (", ".join(tactic_name(self.system, one) for one in some), own[key][1], some)
            for key, some in numbers.items()
        }


class ArmyClashDrawing(Drawing[SeatedSystem]):
    def _token(self, battle: Battle, army: Army) -> Token:
        kind, states = self.system.kind_of(army), [name for name in ("fatigued", "settled") if getattr(army, name)]
        ace = f"{kind.table.ace or 'Ace'} of level {army.stats.level}"
        details = ", ".join([dice_text(army.size, army.quality), f"{army.ready} ready", ace, *states])
        caption = f"{self.system.name_of(battle, army.index)} at {square_name(army.x, army.y)}: {details}"
        health = min((army.size + army.quality) / (army.stats.size + army.stats.quality), 1)
        active, faction = army.index == battle.actor and not battle.result, battle.factions[army.side]
        return Token(
            army.index,
            army.x,
            army.y,
            army.side,
            sign_of(kind.name),
            caption,
            health,
            False,
            active,
            faction,
            "",
            army.fatigued,
        )

    def scene(self, battle: Bytes, side: int | None = None) -> Scene:
        field = (record := self.system.record_of(battle)).field
        ground = terrain_grid(field, _GROUNDS)
        for at in field.objectives[: field.objective_count]:
            ground[at.y][at.x] = "objective"
        tokens = [self._token(record, army) for army in record.units[: len(self.system.agents)] if not army.out]
        title = title_for(record, record.round_limit, self.system.name_of(record, record.agent), "Turn")
        return Scene(title, ground, tokens, [], hexes=True)


class ArmyClashSaving(SeatedSaving):
    event_kinds = EventKind

    def settle(self, battle: Battle) -> None:
        super().settle(battle)
        for army in battle.units[: battle.side_start[2]]:
            need(army.ready <= army.size, "it has more dice ready than its size", "units", army.index)
            need(army.picks >> len(self.system.rules.tactics) == 0, "no such tactic", "units", army.index, "picks")
            idle = army.answered and not (army.asked or army.in_clash or army.picks)
            need(
                idle or not army.out or bool(battle.result),
                "it is out, so it cannot be asked or fight",
                "units",
                army.index,
            )
        result = battle.result
        weigh(battle)
        need(bool(result) or not battle.result, "the battle cannot be ongoing, as a side has no army", "result")
        if not battle.result:
            need(not battle.units[battle.actor].answered, "should be an army that has not answered", "agent")
            list_orders(battle)


ALL = (ArmyClashLookahead, ArmyClashVariants, ArmyClashDesign, ArmyClashDrawing, ArmyClashSaving)
