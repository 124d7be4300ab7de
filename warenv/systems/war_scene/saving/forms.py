"""How each field of a battle is saved, and the values that a file may give it."""

from typing import Any

from warenv.core.limits import MAX_DIE_SIDES, MAX_STAT, MAX_UNITS
from warenv.engine.records import field_types
from warenv.game.forms import Form, Listed, Named, Omitted, OrNull, Value, Within, omitted
from warenv.game.saved_battles import HEAD
from warenv.game.status import SIDES, Result
from warenv.systems.stamina.wind import Wind
from warenv.systems.war_scene.events import EventKind
from warenv.systems.war_scene.files.rules_file import RulesFile
from warenv.systems.war_scene.play.preparation import BLOCKADE
from warenv.systems.war_scene.rulebook import NOBODY, Effect
from warenv.systems.war_scene.setup import Setup
from warenv.systems.war_scene.state import (
    MAX_PREP_TIME,
    Battalion,
    Battle,
    Event,
    Phase,
    Place,
    Point,
    Role,
    Trap,
    TrapState,
    TrapWindow,
    Unit,
)

PHASE = Named.members("phase", Phase)
HAPPENING = Named.members("event", EventKind)

# These leave room for play to add to a field without overflowing it.
_COUNT = Within(0, 2**30 - 1)
_NUMBER = Within(-(2**30), 2**30)
_MOVES = Within(0, 2**14)
_SHORT = Within(-(2**15), 2**15 - 1)
_BONUS = Within(-100, 100)
_CLOCK_FIELDS = """stunned_until afraid_until hidden_until focused_until raging_until blessed_until bonded_until
    roaring_until moved_at attacked_at entered_fire_at crossed_fire_at"""


class Forms:
    """The forms for the battles of one scenario."""

    def __init__(self, rules: RulesFile, agents: tuple[str, ...], setup: Setup, action_count: int) -> None:
        self.setup, self.agents, self.action_count = setup, agents, action_count
        musters = [setup.battalions[number] for number in range(len(agents))]
        self.fighter_count = sum(muster.army.count + muster.has_commander for muster in musters)
        self.faction, self.unit_type = Named("faction", list(rules.factions)), Named("unit", list(rules.units))
        self.trap_type, self.agent = Named("trap", list(rules.traps)), Named("battalion", agents)
        self.x, self.y = Within(0, setup.width - 1), Within(0, setup.height - 1)
        self.fighter, self.round = Within(0, self.fighter_count - 1), Within(0, setup.round_limit)

    def battle(self, phase: int, started: bool) -> Form:
        square, fighter = Form(Point, {"x": self.x, "y": self.y}), OrNull(self.fighter, NOBODY)
        work = Named("work", self.trap_type.names | {BLOCKADE: "(blockade)"})
        fields: dict[str, Any] = {
            "result": Named.members("result", Result),
            "round": self.round,
            "clock": _COUNT,
            "steps": _COUNT,
            "last_action": Within(0, self.action_count - 1),
            "turn_order": Listed(self.agent, len(self.agents) * started),
            "turn": self.agent,
            "phase": PHASE,
            "agent": self.agent,
            **dict.fromkeys(("active", "actor", "target"), fighter),
            "subject": work if phase == Phase.SITE else Within(BLOCKADE, MAX_PREP_TIME),
            "trap_window": Named.members("trap window", TrapWindow),
            "corner": square,
            "cell_side": _COUNT,
            "landing": square,
            "duel_rounds_left": _NUMBER,
            "blow_grade": Within(-1, 1),
            "duels_opened": _COUNT,
            "last_blood_round": self.round,
            "prep_left": Within(0, self.setup.prep_time),
            "deploys_first": OrNull(Named("side", SIDES), NOBODY),
        }
        fields |= omitted(Omitted.APART, f"battalions units traps squares events {' '.join(HEAD)}")
        fields |= omitted(Omitted.STATIC, "width height origin side_start battalion_count first_event event_limit")
        fields |= omitted(Omitted.STATIC, "round_limit defender options objective_count objectives zones defended_half")
        fields |= omitted(Omitted.STATIC, "first_round first_turn works typical_damage typical_hp imagined")
        fields |= omitted(Omitted.DERIVED, "side first_side strength order_count playable_count orders duellists")
        return Form(Battle, fields | omitted(Omitted.DERIVED, "unit_count trap_count end_event reach"))

    def battalion(self) -> Form:
        fields: dict[str, Any] = {
            "faction": self.faction,
            "initiative": Within(_BONUS.low, _BONUS.high + MAX_DIE_SIDES),
            "feature_uses": Within(0, MAX_UNITS),
            "buffed_unit": self.fighter,
            "buffed_at": _NUMBER,
        }
        fields |= omitted(Omitted.STATIC, "side first end commander buff starting_hp initiative_bonus traps feature")
        return Form(Battalion, fields | omitted(Omitted.DERIVED, "hp turn_place"))

    def unit(self, battle: Battle, unit: Unit) -> Form:
        """For troops or a commander. The first three fields only say who is meant, and have one valid value."""
        battalion, troops = battle.battalions[unit.battalion], unit.role == Role.TROOPS
        fields: dict[str, Any] = {
            "index": Within(unit.index, unit.index),
            "battalion": Named("battalion", {unit.battalion: self.agents[unit.battalion]}),
            "role": Named.members("role", [Role(unit.role)]),
            "kind": self.unit_type if troops else Omitted.STATIC,
            **self._piece(unit, [Place.FIELD, Place.FLED, Place.DESTROYED] if troops else list(Place)),
            "host": Omitted.STATIC if troops else Within(battalion.first, battalion.end - 1),
            "moves_left": _MOVES,
            **dict.fromkeys(_CLOCK_FIELDS.split(), _NUMBER),
            "blessing": _BONUS,
            "bond": _BONUS,
            "specials_used": _COUNT,
            "rallied_in_round": self.round,
            "fire": Within(0, battle.trap_count),
            "snare_dc": Within(0, MAX_STAT),
            "cowed": Listed(self.fighter, "cowed_count"),
            "duel": _SHORT,
            "duel_rounds": Within(0, battle.options.duel_round_limit),
            "duel_initiative": _COUNT,
            "wind": Form(Wind, dict.fromkeys(("dice", "most", "spent"), Within(0, 200)) | {"extra": Omitted.STATIC}),
        }
        fields |= omitted(Omitted.STATIC, "side fixed power stats")
        return Form(Unit, fields | omitted(Omitted.DERIVED, "commander cowed_count"))

    def blockade(self, unit: Unit) -> Form:
        fields = self._piece(unit, [Place.FIELD, Place.DESTROYED])
        return Form(Unit, {**fields, **{name: Omitted.STATIC for name in field_types(Unit) if name not in fields}})

    def _piece(self, unit: Unit, places: list[Place]) -> dict[str, Value]:
        return {"place": Named.members("place", places), "x": self.x, "y": self.y, "hp": Within(0, unit.stats.hp)}

    def trap(self) -> Form:
        setup = self.setup
        owners = {seat: name for seat, name in enumerate(self.agents) if setup.battalions[seat].side == setup.defender}
        fields = {"kind": self.trap_type, "owner": Named("defending battalion", owners), "x": self.x, "y": self.y}
        fields |= {"state": Named.members("state", TrapState), "charges": Within(0, 255), "until": _SHORT}
        return Form(Trap, fields)

    def event(self, battle: Battle, kind: int) -> Form:
        piece = Within(0, battle.unit_count - 1)
        usual = {"kind": HAPPENING, "actor": piece, "target": OrNull(piece, NOBODY)}
        particular: dict[int, dict[str, Value]] = {
            EventKind.INITIATIVE: {"actor": self.agent},
            EventKind.MOVE: {"first": self.x, "second": self.y},
            EventKind.ABILITY: {"actor": self.fighter, "first": Named.members("effect", Effect)},
            EventKind.FORCE: {"actor": usual["target"]},
            EventKind.SPRUNG: {"actor": usual["target"], "first": self.trap_type, "second": self.x, "third": self.y},
        }
        return Form(Event, usual | {"first": _SHORT, "second": _NUMBER, "third": _NUMBER} | particular.get(kind, {}))
