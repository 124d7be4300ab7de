"""The optional parts of stamina combat."""

from typing import ClassVar

from numpy.random import Generator

from warenv.core.files import Table
from warenv.core.squares import square_name
from warenv.engine.records import Bytes
from warenv.game.drawing import Drawing, Scene, Token, sign_of, title_for
from warenv.game.rosters.design import Abilities, RosterDesign
from warenv.game.rosters.saving import TERRAIN
from warenv.game.rosters.seated import SeatedSaving, SeatedSystem, SeatedVariants
from warenv.game.saving import need
from warenv.game.status import NOBODY, SIDES
from warenv.systems.stamina import files
from warenv.systems.stamina.board import is_ground, is_up
from warenv.systems.stamina.play import list_orders, weigh
from warenv.systems.stamina.state import (
    ABILITIES,
    FEET_PER_SQUARE,
    Battle,
    EventKind,
    Fighter,
    Phase,
    Use,
)
from warenv.systems.stamina.words import ability_name


class StaminaVariants(SeatedVariants):
    steps: ClassVar[dict[str, int]] = {
        **{f"units.*.{key}": 1 for key in ("level", "ac", "initiative_bonus", "spell.amount", "knack.amount")},
        **{f"units.*.{weapon}.{key}": 1 for weapon in ("melee", "ranged") for key in ("bonus", "damage")},
        "units.*.hp": 5,
        "units.*.speed": FEET_PER_SQUARE,
    }

    def draw_scenario(self, generator: Generator) -> Table:
        width, height, size, rests = (int(generator.integers(*ends)) for ends in ((7, 19), (6, 15), (1, 7), (-3, 3)))
        table: Table = {"map": {"width": width, "height": height, "pillars": int(generator.integers(20))}}
        table |= {"rests": [str(one) for one in generator.choice(["short", "short", "long", "none"], max(rests, 0))]}
        table |= {
            "fight_rounds": int(generator.integers(1, 4)),
            "surprised": (None, None, None, None, *SIDES)[generator.integers(6)],
        }
        return table | {side: {"size": size} for side in SIDES}


class StaminaDesign(RosterDesign):
    steps = StaminaVariants.steps

    def unit_abilities(self, table: files.UnitTable) -> Abilities:
        named = {key: (ability_name(table, slot), slot) for slot, key in enumerate(ABILITIES)}
        named |= {"deflects": ("Deflect", Use.DEFLECT), "pack_tactics": ("Pack tactics", Use.PACK)}
        return {key: (name, False, (slot,)) for key, (name, slot) in named.items() if getattr(table, key)}


class StaminaDrawing(Drawing[SeatedSystem]):
    def _token(self, battle: Battle, one: Fighter) -> Token:
        kind, wind = self.system.kind_of(one), one.wind
        details = [
            f"{one.hp}/{one.stats.hp} HP",
            f"{wind.dice + wind.extra}/{wind.most} d{one.hit_die}",
            f"AC {one.stats.ac}",
        ]
        details += [f"preparing {ability_name(kind.table, one.prepared)}"] if one.prepared != NOBODY else []
        caption = f"{self.system.name_of(battle, one.index)} at {square_name(one.x, one.y)}: {', '.join(details)}"
        marks = one.prepared != NOBODY, one.index == battle.actor and not battle.result, battle.factions[one.side]
        return Token(
            one.index,
            one.x,
            one.y,
            one.side,
            sign_of(kind.name),
            caption,
            one.hp / one.stats.hp,
            *marks,
            "",
            not wind.dice,
        )

    def scene(self, battle: Bytes, side: int | None = None) -> Scene:
        units = (record := self.system.record_of(battle)).units[: len(self.system.agents)]
        ground = [
            ["open" if is_ground(record, x, y) else "impassable" for x in range(record.width)]
            for y in range(record.height)
        ]
        notes = [
            f"{self.system.name_of(record, one.index)} is unconscious" for one in units if one.fainted and not one.out
        ]
        title = title_for(record, record.round_limit, self.system.name_of(record, record.agent))
        return Scene(title, ground, [self._token(record, one) for one in units if is_up(one)], notes)


class StaminaSaving(SeatedSaving):
    event_kinds, terrain_signs = EventKind, "".join(files.TERRAIN_SIGNS)
    extras = TERRAIN

    def settle(self, battle: Battle) -> None:
        super().settle(battle)
        squares = [(one.x, one.y) for one in battle.units[: battle.side_start[2]] if is_up(one)]
        for one in battle.units[: battle.side_start[2]]:
            where, wind = ("units", one.index), one.wind
            need(
                one.hp <= one.stats.hp and wind.dice <= wind.most <= one.stats.level,
                "it has more than its most",
                *where,
            )
            need(one.out == (one.hp == 0), "it is out when it has no hit points, and only then", *where)
            alone = is_ground(battle, one.x, one.y) and squares.count((one.x, one.y)) == 1
            need(alone or not is_up(one), f"[{one.x}, {one.y}] is a wall or already taken", *where)
        weigh(battle)
        if not battle.result:
            resting = battle.phase == Phase.REST
            need(is_up(battle.units[battle.actor]), "should be a character who is still in the fight", "agent")
            need(not resting or battle.fight < battle.series.rest_count, "no rest follows this fight", "phase")
            need(battle.phase != Phase.TURN or battle.active == battle.actor, "should be the agent's index", "active")
            need(battle.phase != Phase.TURN or battle.units[battle.actor].moves_left >= 0, "its turn is over", "agent")
            list_orders(battle)


ALL = (StaminaVariants, StaminaDesign, StaminaDrawing, StaminaSaving)
