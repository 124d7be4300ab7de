"""What a game master may see and change of a War Scene at the table, outside the rules of play."""

from collections.abc import Collection, Mapping

import numpy as np

from warenv.core.errors import InputError
from warenv.core.files import Table
from warenv.core.names import name_of, resolve, title_of
from warenv.core.squares import square_name
from warenv.engine.records import Bytes
from warenv.game.drawing import sign_of
from warenv.game.editing import Banner, BattleEditor, Editing, Piece
from warenv.game.geometry import on_map
from warenv.game.status import NOBODY, PASS
from warenv.game.victory import check_survivors
from warenv.systems.war_scene.core import WarSceneCore
from warenv.systems.war_scene.drawing import conditions_of
from warenv.systems.war_scene.play.board import is_free, lift, put
from warenv.systems.war_scene.play.casualties import count_heads, lose_hp
from warenv.systems.war_scene.play.conditions import after_rounds, armour_class
from warenv.systems.war_scene.play.heroes import end_finished_duels
from warenv.systems.war_scene.play.legal import list_orders
from warenv.systems.war_scene.play.situation import Condition, set_condition
from warenv.systems.war_scene.play.turns import is_ready
from warenv.systems.war_scene.saving.position import terrain_rows
from warenv.systems.war_scene.setup import setup_at
from warenv.systems.war_scene.state import Phase, Place, Role, Unit, battle_at

_CONDITIONS = tuple(condition.name.lower() for condition in Condition)


class WarSceneEditor(BattleEditor[WarSceneCore]):
    def __init__(self, system: WarSceneCore, memory: Bytes) -> None:
        super().__init__(system, memory)
        self._battle, self._words = battle_at(memory, 0), system.words(memory)

    @property
    def is_secret(self) -> bool:
        return not self._battle.result and self._battle.phase in (Phase.PREPARE, Phase.SITE, Phase.TRAP)

    @property
    def secretive_side(self) -> int | None:
        return None if self._battle.defender == NOBODY else self._battle.defender

    @property
    def may_correct(self) -> bool:
        return not self._battle.result and self._battle.phase in (Phase.UNIT, Phase.DUEL)

    def standing_agents(self) -> list[str]:
        return [agent for seat, agent in enumerate(self.system.agents) if self._battle.battalions[seat].hp > 0]

    def prompt(self) -> str:
        battle = self._battle
        if task := {Phase.PREPARE: "Build", Phase.SITE: "Choose a square"}.get(Phase(battle.phase)):
            return f"{task}: {battle.prep_left} left to spend"
        if battle.phase == Phase.TRAP:
            return "A trap is ready"
        return self.system.card(self.memory, PASS).subject

    def banners(self) -> list[Banner]:
        battle, count = self._battle, self._battle.battalion_count
        return [
            Banner(self.system.agents[seat], self._words.faction(seat), one.faction, one.initiative or None)
            for seat in (battle.turn_order[:count] if battle.round else range(count))
            for one in [battle.battalions[seat]]
        ]

    def pieces(self) -> list[Piece]:
        battle = self._battle
        return [
            Piece(
                unit.index,
                None if unit.role == Role.BLOCKADE else self.system.agents[unit.battalion],
                name := self._words.unit_type(unit),
                sign_of(name),
                Place(unit.place).name.lower(),
                (unit.x, unit.y),
                unit.hp,
                unit.stats.hp,
                armour_class(battle, unit),
                conditions_of(battle, unit),
                unit.duel if unit.place == Place.DUELLING else None,
            )
            for unit in battle.units[: battle.unit_count]
        ]

    def laid_out(self) -> Table:
        scenario, battle, rules = self.system.documents()[0], self._battle, self.system.rules
        scenario["map"] = {"rows": terrain_rows(battle)}
        for seat, number in enumerate(self.system.scenario.seating):
            battalion, table = battle.battalions[seat], scenario["battalions"][number]
            units = battle.units[battalion.first : battalion.end]
            table["faction"], table["size"] = list(rules.factions)[battalion.faction], None
            table["units"], table["at"] = [list(rules.units)[one.kind] for one in units], [[u.x, u.y] for u in units]
            if battalion.commander != NOBODY:
                table["commander"] |= {"host": battle.units[battalion.commander].host - battalion.first}
        return scenario

    def correct(
        self, key: int, hp: int | None, square: tuple[int, int] | None, conditions: Collection[str] | None
    ) -> list[str]:
        """A piece that is moved springs no trap, and a new condition lasts a round."""
        unit, changes = self._piece(key), []
        if square is not None and square != (unit.x, unit.y):
            self._move(unit, *square)
            changes.append(square_name(*square))
        if conditions is not None and self._set_conditions(unit, conditions):
            changes.append(", ".join(conditions_of(self._battle, unit)) or "no conditions")
        if hp is not None and hp != unit.hp:
            self._set_hp(unit, hp)
            changes.append(f"{hp} HP")
        return [f"{self._words.piece(key)}: corrected to {', '.join(changes) or 'the same'}", *self._play_on()]

    def settle_duel(self, hit_points: Mapping[int, int]) -> list[str]:
        """End the Battle of Heroes that these commanders are in, with the hit points that each has left."""
        battle, heroes = self._battle, [self._piece(key) for key in hit_points]
        if not heroes or any(hero.place != Place.DUELLING for hero in heroes):
            raise InputError("give the hit points of commanders who are in a Battle of Heroes")
        for unit in battle.units[: battle.unit_count]:
            if unit.place == Place.DUELLING and any(unit.duel == hero.duel for hero in heroes):
                unit.duel_rounds = battle.options.duel_round_limit
        for hero in heroes:
            self._set_hp(hero, hit_points[hero.index])
        return ["The Battle of Heroes is settled", *self._play_on()]

    def _piece(self, key: int) -> Unit:
        battle = self._battle
        if not self.may_correct:
            raise InputError("a correction has to wait until a unit's turn, or a duellist's")
        if not 0 <= key < battle.unit_count:
            raise InputError(f"there is no piece {key}; they run from 0 to {battle.unit_count - 1}")
        if battle.units[key].place > Place.DUELLING:
            raise InputError(f"{self._words.piece(key)} has left the battle; undo to bring it back")
        battle.event_count = 0
        return battle.units[key]

    def _move(self, unit: Unit, x: int, y: int) -> None:
        if unit.place != Place.FIELD or unit.role == Role.BLOCKADE:
            raise InputError(f"{self._words.piece(unit.index)} cannot be moved by itself")
        if not on_map(self._battle, x, y):
            corner = square_name(self._battle.width - 1, self._battle.height - 1)
            raise InputError(f"that is off the map, which ends at {corner}")
        if not is_free(self._battle, x, y):
            raise InputError(f"{square_name(x, y)} is impassable or taken")
        lift(self._battle, unit)
        put(self._battle, unit, x, y)

    def _set_conditions(self, unit: Unit, names: Collection[str]) -> bool:
        battle, had = self._battle, set(conditions_of(self._battle, unit))
        wanted = {resolve("condition", name, _CONDITIONS) for name in names}
        if wanted and unit.role == Role.BLOCKADE:
            raise InputError("a blockade has no conditions")
        for name in (changed := wanted ^ had.intersection(_CONDITIONS)):
            until = after_rounds(battle, 1) * (name in wanted)
            set_condition(battle, setup_at(self.system.setup, 0), unit, Condition[name.upper()], until)
        if refused := wanted.difference(conditions_of(battle, unit)):
            raise InputError(f"{self._words.piece(unit.index)} cannot be {min(refused)}")
        return bool(changed)

    def _set_hp(self, unit: Unit, hp: int) -> None:
        if not 0 <= hp <= unit.stats.hp:
            raise InputError(f"{self._words.piece(unit.index)} can have 0 to {unit.stats.hp} hit points, not {hp}")
        if hp < unit.hp and unit.place <= Place.DUELLING:
            lose_hp(self._battle, unit, unit.hp - hp)
        unit.hp = hp
        if unit.role != Role.BLOCKADE:
            count_heads(self._battle, self._battle.battalions[unit.battalion])

    def _play_on(self) -> list[str]:
        """Go on to the next choice, since the unit that was asked may be gone or have nothing left to do."""
        battle, actor = self._battle, self._battle.units[self._battle.actor]
        end_finished_duels(battle, 0)
        check_survivors(battle)
        battle.order_count = battle.playable_count = 0
        if not battle.result:
            if is_ready(battle, actor) if battle.phase == Phase.UNIT else actor.place == Place.DUELLING:
                list_orders(battle)
            if battle.order_count <= 1:
                self.system.apply(self.memory, np.zeros(1, np.int64), np.full(1, PASS), new_log=False)
        return self.system.log_text(self.memory)


class WarSceneEditing(Editing[WarSceneCore]):
    conditions = _CONDITIONS

    def editor(self, memory: Bytes) -> WarSceneEditor:
        return WarSceneEditor(self.system, memory)

    def army_lists(self) -> Table:
        rules = self.system.rules
        names = {key: title_of(key, unit.name) for key, unit in rules.units.items()}
        units = {
            key: {"name": names[key], "sign": sign_of(names[key]), "hp": unit.hp, "ac": unit.ac}
            for key, unit in rules.units.items()
        }
        factions = {
            key: {"name": name_of(key, one.name), "units": rules.roster_of(key)} for key, one in rules.factions.items()
        }
        return {"units": units, "factions": factions}
