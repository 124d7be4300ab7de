"""Questions, units and events in the words of the table."""

from dataclasses import dataclass
from typing import NamedTuple

from warenv.core.names import title_of
from warenv.core.squares import square_name
from warenv.game.entries import name_at
from warenv.game.events import Event
from warenv.game.status import NOBODY
from warenv.systems.war_scene.actions import Order
from warenv.systems.war_scene.events import EventKind
from warenv.systems.war_scene.files.rules_file import AbilityTable, CommanderTable, RulesFile, StatsTable, UnitTable
from warenv.systems.war_scene.rulebook import Effect
from warenv.systems.war_scene.state import Battle, Phase, Role, Unit


class Question(NamedTuple):
    text: str
    passing: str  # what PASS does
    answers: set[Order]


_TURN = set(Order) - {Order.BLOCKADE, Order.TRAP, Order.PLACE, Order.DIRECTION}
QUESTIONS = {
    Phase.UNIT: Question("what a unit does on its turn", "hold", _TURN),
    Phase.RALLY: Question("whom a rallied unit attacks", "decline the rally", {Order.ATTACK}),
    Phase.PLEDGE: Question("whether to join a challenge", "stay out of the challenge", {Order.JOIN}),
    Phase.DUEL: Question("what a duellist does", "hold back", {Order.ATTACK, Order.SPECIAL}),
    Phase.REACT: Question("what a duellist does about a poor blow", "take the blow", {Order.FEATURE, Order.ATTACK}),
    Phase.TRAP: Question("whether to set off a trap", "leave the trap for later", {Order.SET_OFF, Order.DIRECTION}),
    Phase.PREPARE: Question("what to build", "build nothing more", {Order.BLOCKADE, Order.TRAP}),
    Phase.HOST: Question("which unit the commander starts in", "stay with this unit", {Order.TRANSFER}),
    Phase.SITE: Question("where to build", "abandon this work", {Order.PLACE}),
    Phase.DEPLOY: Question("where a unit starts", "stay there", {Order.PLACE}),
    Phase.TELEPORT: Question("where a teleport lands", "abandon the teleport", {Order.PLACE}),
    Phase.PASSENGER: Question("where the passenger lands", "go without the passenger", {Order.DIRECTION}),
}


@dataclass
class Words:
    """The names that the rules and the scenario give, applied to one battle."""

    rules: RulesFile
    commanders: list[CommanderTable]
    agents: tuple[str, ...]
    battle: Battle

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
        return name_at(self.rules.factions, self.battle.battalions[battalion].faction, as_title=False)

    def trap(self, kind: int) -> str:
        return name_at(self.rules.traps, kind)

    def piece(self, index: int) -> str:
        unit = self.battle.units[index]
        owner = "" if unit.role == Role.BLOCKADE else f"{self.agents[unit.battalion]} "
        return owner + self.unit_type(unit)

    def placed(self, index: int) -> str:
        unit = self.battle.units[index]
        return f"{self.piece(index)} at {square_name(unit.x, unit.y)}"

    def ability(self, unit: Unit, effect: int) -> str:
        table: AbilityTable | None
        if effect >= Effect.HIDE:
            table = list(self.rules.factions.values())[self.battle.battalions[unit.battalion].faction].feature
        else:
            table = self._table(unit).special
        return (table and table.name) or Effect(effect).name.title()

    def event(self, event: Event) -> str:
        kind, (first, second, third) = EventKind(event.kind), event.numbers[:3]
        if kind == EventKind.INITIATIVE:
            return f"{self.agents[event.actor]} rolls {first} for initiative"
        if kind == EventKind.SPRUNG:
            return f"{self.trap(first)} at {square_name(second, third)} goes off"
        if kind == EventKind.FORCE:
            return f"It does {second} damage, or half on a save"
        target = self.piece(event.target) if event.target not in (NOBODY, event.actor) else ""
        rolled = f"{first}{second:+} against {third}"
        match kind:
            case EventKind.MOVE:
                what = f"to {square_name(first, second)}"
            case EventKind.HIT | EventKind.MISS | EventKind.POOR_BLOW:
                what = f"{'poor blow at' if kind == EventKind.POOR_BLOW else kind.name.lower()} {target} ({rolled})"
            case EventKind.PASSED | EventKind.FAILED:
                what = f"roll {kind.name.lower()}{target and ' on '}{target} ({rolled})"
            case EventKind.DAMAGE | EventKind.HEALED:
                what = f"{'lose' if kind == EventKind.DAMAGE else 'regain'} {second} HP, now {third}"
            case EventKind.ABILITY:
                what = f"{self.ability(self.battle.units[event.actor], first)}{target and ' on '}{target}"
            case EventKind.TRANSFER:
                what = f"now with {target}"
            case EventKind.DUEL_JOINED:
                what = f"into a Battle of Heroes, with initiative {first}"
            case EventKind.DUEL_LEFT:
                what = "out of a Battle of Heroes"
            case EventKind.LASTS:
                what = f"it lasts {first} round{'s' * (first != 1)}"
            case EventKind.REACTION:
                what = "counter" if first else "deflect"
            case EventKind.WINDED:
                what = f"{first} of {second} hit dice left" if second else "unconscious"
            case _:
                what = kind.name.lower()
        return f"{self.piece(event.actor)}: {what}"
