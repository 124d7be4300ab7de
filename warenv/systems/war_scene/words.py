"""Units, orders and events in the words of the table."""

from warenv.core.squares import square_name
from warenv.systems.war_scene.actions import (
    Order,
    attack_target,
    kind_of,
    move_square,
    special_target,
    strike_target,
)
from warenv.systems.war_scene.events import Happening
from warenv.systems.war_scene.files.rules_file import CommanderTable, RulesFile, StatsTable, UnitTable
from warenv.systems.war_scene.play.attacks import weapon_for
from warenv.systems.war_scene.play.board import as_seen, neighbour, occupant_beside
from warenv.systems.war_scene.play.far_squares import find_cell
from warenv.systems.war_scene.play.odds import forecast
from warenv.systems.war_scene.rulebook import NOBODY, Effect
from warenv.systems.war_scene.state import Area, Battle, Event, Phase, Role, Unit

_COMPASS = ("east", "south-east", "south", "south-west", "west", "north-west", "north", "north-east")
_PASSES = {
    Phase.UNIT: "{unit}: done",
    Phase.RALLY: "{unit}: decline the rally",
    Phase.PLEDGE: "{unit}: stay out of the challenge",
    Phase.DUEL: "{unit}: hold back",
    Phase.TRAP: "leave the trap for later",
    Phase.PREPARE: "build nothing more",
    Phase.HOST: "{unit}: stay with this unit",
    Phase.SITE: "abandon this work",
    Phase.DEPLOY: "{unit}: stay there",
    Phase.TELEPORT: "{unit}: abandon the teleport",
    Phase.PASSENGER: "{unit}: go without the passenger",
}


def title_of(key: str, name: str) -> str:
    return name or key.replace("_", " ").title()


class Words:
    """The names that the rules and the scenario give, applied to one battle."""

    def __init__(
        self, rules: RulesFile, commanders: list[CommanderTable], agents: tuple[str, ...], battle: Battle
    ) -> None:
        self.rules, self.commanders, self.agents, self.battle = rules, commanders, agents, battle

    def troop_table(self, unit: Unit) -> UnitTable:
        return list(self.rules.units.values())[unit.kind]

    def _table(self, unit: Unit) -> StatsTable:
        return self.troop_table(unit) if unit.role == Role.TROOPS else self.commanders[unit.battalion]

    def unit_type(self, unit: Unit) -> str:
        if unit.role == Role.BLOCKADE:
            return "Blockade"
        key = list(self.rules.units)[unit.kind] if unit.role == Role.TROOPS else "commander"
        return title_of(key, self._table(unit).name)

    def faction(self, battalion: int) -> str:
        key, table = list(self.rules.factions.items())[self.battle.battalions[battalion].faction]
        return table.name or key.replace("_", " ")

    def trap(self, kind: int) -> str:
        key, table = list(self.rules.traps.items())[kind]
        return title_of(key, table.name)

    def piece(self, index: int) -> str:
        unit = self.battle.units[index]
        return (
            self.unit_type(unit)
            if unit.role == Role.BLOCKADE
            else f"{self.agents[unit.battalion]} {self.unit_type(unit)}"
        )

    def placed(self, index: int) -> str:
        unit = self.battle.units[index]
        return f"{self.piece(index)} at {square_name(unit.x, unit.y)}"

    def ability(self, unit: Unit, effect: int) -> str:
        if effect >= Effect.HIDE:
            table = list(self.rules.factions.values())[self.battle.battalions[unit.battalion].faction].feature
            name = table.name if table else ""
        else:
            special = self._table(unit).special
            name = special.name if special else ""
        return name or Effect(effect).name.title()

    def order(self, action: int) -> str:
        """A legal order."""
        battle, kind = self.battle, Order(kind_of(action))
        who = self.placed(battle.actor) if battle.actor != NOBODY else ""
        if kind == Order.PASS:
            return _PASSES[Phase(battle.phase)].format(unit=who)
        if kind == Order.CONCEDE:
            return "flee the field"
        if kind == Order.PLACE:
            return (f"{who}: " if who else "") + self._cell(action - kind)
        if battle.phase == Phase.PREPARE:
            return "build a blockade" if kind == Order.BLOCKADE else f"lay {self.trap(action - kind)}"
        if battle.phase == Phase.TRAP:
            trap = battle.traps[battle.subject]
            way = f" to the {self._compass(action - kind)}" if kind == Order.DIRECTION else ""
            return f"set off {self.trap(trap.kind)} at {square_name(trap.x, trap.y)}{way}"
        return f"{who}: {self._deed(battle.units[battle.actor], kind, action)}"

    def _compass(self, direction: int) -> str:
        return _COMPASS[(direction + 4 * self.battle.side) % 8]

    def _cell(self, cell: int) -> str:
        area = Area()
        find_cell(self.battle, cell, area)
        corners = [(area.left, area.top), (area.right - 1, area.bottom - 1)]
        first, last = (
            square_name(*square) for square in sorted(as_seen(self.battle, *c, self.battle.side) for c in corners)
        )
        return f"choose {first}" if self.battle.cell_side == 1 else f"choose a square within {first}-{last}"

    def _attack(self, verb: str, unit: Unit, index: int, own_turn: bool) -> str:
        target = self.battle.units[index]
        chance, _ = forecast(self.battle, unit, weapon_for(self.battle, unit, target, own_turn), target)
        return f"{verb} {self.placed(index)} ({chance:.0%} to hit)"

    def _deed(self, unit: Unit, kind: Order, action: int) -> str:
        battle = self.battle
        member = battle.battalions[unit.battalion].first + action - kind
        match kind:
            case Order.MOVE:
                return f"move to {square_name(*move_square(unit, action))}"
            case Order.ATTACK:
                return self._attack(
                    "attack", unit, attack_target(battle, unit.side, action), battle.phase == Phase.UNIT
                )
            case Order.STRIKE:
                verb = f"use {self.ability(unit, Effect.STRIKE)} on"
                return self._attack(verb, unit, strike_target(battle, unit.side, action), False)
            case Order.CHALLENGE:
                return self._attack(
                    "challenge", unit, occupant_beside(battle, unit.x, unit.y, action - kind, unit.side), False
                )
            case Order.SPECIAL:
                target = special_target(battle, unit, action)
                on = "" if target == unit.index else f" on {self.placed(target)}"
                return f"use {self.ability(unit, unit.stats.special.effect)}{on}"
            case Order.FEATURE:
                return f"use {self.ability(unit, battle.battalions[unit.battalion].feature.effect)}"
            case Order.SELECT:
                return f"wait for {self.placed(member)}"
            case Order.TRANSFER:
                return f"join {self.placed(member)}"
            case Order.DIRECTION:
                square = neighbour(battle.landing.x, battle.landing.y, action - kind, unit.side)
                return f"land {self.placed(battle.target)} on {square_name(*square)}"
        plain = {Order.JOIN: "join the Battle of Heroes", Order.SET_OFF: "release a pile of rocks"}
        return plain.get(kind, kind.name.lower().replace("_", " "))

    def log(self) -> list[str]:
        return [
            self._event(self.battle.events[index]) for index in range(self.battle.first_event, self.battle.end_event)
        ]

    def _event(self, event: Event) -> str:
        kind = Happening(event.kind)
        if kind == Happening.INITIATIVE:
            return f"{self.agents[event.actor]} rolls {event.first} for initiative"
        if kind == Happening.SPRUNG:
            return f"{self.trap(event.first)} at {square_name(event.second, event.third)} goes off"
        target = self.piece(event.target) if event.target not in (NOBODY, event.actor) else ""
        rolled = f"{event.first}{event.second:+} against {event.third}"
        match kind:
            case Happening.MOVE:
                what = f"to {square_name(event.first, event.second)}"
            case Happening.HIT | Happening.MISS:
                what = f"{kind.name.lower()} {target} ({rolled})"
            case Happening.PASSED | Happening.FAILED:
                what = f"roll {kind.name.lower()}{target and ' on '}{target} ({rolled})"
            case Happening.DAMAGE | Happening.HEALED:
                what = f"{'lose' if kind == Happening.DAMAGE else 'regain'} {event.second} HP, now {event.third}"
            case Happening.ABILITY:
                what = f"{self.ability(self.battle.units[event.actor], event.first)}{target and ' on '}{target}"
            case Happening.TRANSFER:
                what = f"now with {target}"
            case Happening.DUEL_JOINED | Happening.DUEL_LEFT:
                what = f"{'into' if kind == Happening.DUEL_JOINED else 'out of'} a Battle of Heroes"
            case _:
                what = kind.name.lower()
        return f"{self.piece(event.actor)}: {what}"
