"""The optional parts of stamina combat."""

from functools import partial
from typing import ClassVar

from numpy.random import Generator

from warenv.core.files import Table
from warenv.engine.records import Bytes
from warenv.game.drawing import Scene, Token
from warenv.game.rosters.design import Abilities, RosterDesign
from warenv.game.rosters.saving import TERRAIN, terrain_grid
from warenv.game.rosters.seated import SeatedDrawing, SeatedSaving, SeatedVariants
from warenv.game.saving import need
from warenv.game.status import NOBODY, SIDES
from warenv.game.variants import draw_between
from warenv.systems.stamina import files
from warenv.systems.stamina.board import is_ground, is_up
from warenv.systems.stamina.play import list_orders, update_strength
from warenv.systems.stamina.state import ABILITIES, FEET_PER_SQUARE, Battle, EventKind, Fighter, Phase, Use
from warenv.systems.stamina.words import ability_name


class StaminaVariants(SeatedVariants):
    steps: ClassVar[dict[str, int]] = {
        **{f"units.*.{key}": 1 for key in ("level", "ac", "initiative_bonus", "spell.amount", "knack.amount")},
        **{f"units.*.{weapon}.{key}": 1 for weapon in ("melee", "ranged") for key in ("bonus", "damage")},
        "units.*.hp": 5,
        "units.*.speed": FEET_PER_SQUARE,
    }

    def draw_scenario(self, generator: Generator) -> Table:
        between = partial(draw_between, generator)
        width, height, size, rests = between(7, 18), between(6, 14), between(1, 6), max(between(-3, 2), 0)
        return {
            "map": {"width": width, "height": height, "pillars": between(0, 19)},
            "rests": generator.choice(["short", "short", "long", "none"], rests).tolist(),
            "fight_rounds": between(1, 3),
            "surprised": (None, None, None, None, *SIDES)[between(0, 5)],
            **{side: {"size": size} for side in SIDES},
        }


class StaminaDesign(RosterDesign):
    steps = StaminaVariants.steps

    def unit_abilities(self, table: files.UnitTable) -> Abilities:
        named = {key: (ability_name(table, slot), slot) for slot, key in enumerate(ABILITIES)}
        named |= {"deflects": ("Deflect", Use.DEFLECT), "pack_tactics": ("Pack tactics", Use.PACK)}
        return {key: (name, False, (slot,)) for key, (name, slot) in named.items() if getattr(table, key)}


class StaminaDrawing(SeatedDrawing):
    def _token(self, battle: Battle, one: Fighter) -> Token:
        wind, is_preparing = one.wind, one.prepared != NOBODY
        details = [f"{one.hp}/{one.stats.hp} HP", f"{wind.dice + wind.extra}/{wind.most} d{one.hit_die}"]
        details.append(f"AC {one.stats.ac}")
        if is_preparing:
            details.append(f"preparing {ability_name(self.system.kind_of(one).table, one.prepared)}")
        return self.token(battle, one, details, one.hp / one.stats.hp, starred=is_preparing, troubled=not wind.dice)

    def scene(self, battle: Bytes, side: int | None = None) -> Scene:
        units = (record := self.system.record_of(battle)).units[: len(self.system.agents)]
        tokens = [self._token(record, one) for one in units if is_up(one)]
        fainted = [one.index for one in units if one.fainted and not one.out]
        notes = [f"{self.system.name_of(record, index)} is unconscious" for index in fainted]
        return Scene(self.title(record), terrain_grid(record, ("open", "impassable")), tokens, notes)


class StaminaSaving(SeatedSaving):
    event_kinds, terrain_signs = EventKind, "".join(files.TERRAIN_SIGNS)
    extras = TERRAIN

    def settle(self, battle: Battle) -> None:
        super().settle(battle)
        squares = [(one.x, one.y) for one in battle.units[: battle.side_start[2]] if is_up(one)]
        for one in battle.units[: battle.side_start[2]]:
            where, wind = ("units", one.index), one.wind
            fits = one.hp <= one.stats.hp and wind.dice <= wind.most <= one.stats.level
            need(fits, "it has more than its most", *where)
            need(one.out == (one.hp == 0), "it is out when it has no hit points, and only then", *where)
            alone = is_ground(battle, one.x, one.y) and squares.count((one.x, one.y)) == 1
            need(alone or not is_up(one), f"[{one.x}, {one.y}] is a wall or already taken", *where)
        update_strength(battle)
        if not battle.result:
            resting = battle.phase == Phase.REST
            need(is_up(battle.units[battle.actor]), "should be a character who is still in the fight", "agent")
            need(not resting or battle.fight < battle.series.rest_count, "no rest follows this fight", "phase")
            need(battle.phase != Phase.TURN or battle.active == battle.actor, "should be the agent's index", "active")
            need(battle.phase != Phase.TURN or battle.units[battle.actor].moves_left >= 0, "its turn is over", "agent")
            list_orders(battle)


PARTS = (StaminaVariants, StaminaDesign, StaminaDrawing, StaminaSaving)
