"""What a saved War Scene has besides the fields of its records: terrain, traps and blockades."""

from collections.abc import Mapping
from typing import Any, ClassVar

from warenv.core.files import Table
from warenv.engine.fields import Names
from warenv.engine.records import Record
from warenv.game.forms import Scope, form_of
from warenv.game.saving import POSITION, Saving, need, terrain_in
from warenv.game.status import NOBODY
from warenv.systems.war_scene.core import WarSceneCore
from warenv.systems.war_scene.events import EventKind
from warenv.systems.war_scene.files.scenario_file import TERRAIN_SIGNS
from warenv.systems.war_scene.play.board import is_free, lift, square_at
from warenv.systems.war_scene.play.casualties import remove
from warenv.systems.war_scene.play.preparation import BLOCKADE, build
from warenv.systems.war_scene.saving.records import EVENTS, SavedEvent, Subject, WorkToSite
from warenv.systems.war_scene.saving.soundness import settle
from warenv.systems.war_scene.setup import Setup
from warenv.systems.war_scene.state import Battle, Phase, Place, Terrain, Trap, Unit

_SIGNS = {int(terrain): sign for sign, terrain in TERRAIN_SIGNS.items()}
_OF_A_BLOCKADE = ("place", "x", "y", "hp")


def terrain_rows(battle: Battle) -> list[str]:
    """The map as signs, with the ground that a blockade stands on in its place."""

    def sign(x: int, y: int) -> str:
        square = square_at(battle, x, y)
        return _SIGNS[battle.units[square.occupant].kind if square.terrain == Terrain.BLOCKADE else square.terrain]

    return ["".join(sign(x, y) for x in range(battle.width)) for y in range(battle.height)]


def _subject(phase: int, subject: int = 0) -> Subject:
    return (WorkToSite if phase == Phase.SITE else Subject)(subject=subject)


class WarSceneSaving(Saving[WarSceneCore]):
    event_kinds = EventKind
    extras: ClassVar[Mapping[str, Any]] = {
        "subject": Any,
        "terrain": list[str],
        "blockades": list[Table],
        "traps": list[Table],
    }

    def names(self) -> dict[str, Names]:
        system, rules = self.system, self.system.rules
        defender = system.setup_record().defender
        defenders = {seat: name for seat, name in enumerate(system.agents) if system.sides[seat] == defender}
        works = dict(enumerate(rules.traps)) | {BLOCKADE: "(blockade)"}
        kinds = {"faction": rules.factions.keys(), "unit": rules.units.keys(), "trap": rules.traps.keys()}
        return {**super().names(), **kinds, "work": works, "battalion": system.agents, "defending battalion": defenders}

    def event_record(self, kind: str) -> type[Record]:
        return EVENTS.get(kind, SavedEvent)

    def write_extras(self, scope: Scope) -> Table:
        battle, blockade = scope.battle, form_of(Unit, _OF_A_BLOCKADE)
        subject = _subject(battle.phase, battle.subject)
        return form_of(type(subject)).write(subject, scope) | {
            "terrain": terrain_rows(battle),
            "blockades": [blockade.write(one, scope) for one in battle.units[battle.side_start[2] : battle.unit_count]],
            "traps": [form_of(Trap).write(one, scope) for one in battle.traps[1 : battle.trap_count + 1]],
        }

    def choose_armies(self, setup: Setup, position: Any) -> None:
        setup.difficult_squares = setup.impassable_squares = setup.work_count = 0
        setup.has_wounds = False
        musters, first = setup.battalions[: setup.battalion_count], 0
        counts = {"battalions": len(musters), "units": sum(one.army.count + one.has_commander for one in musters)}
        for key, count in counts.items():
            need(len(getattr(position, key)) == count, f"should list {count}, not {len(getattr(position, key))}", key)
        for muster, battalion in zip(musters, position.battalions, strict=True):
            muster.faction = battalion.faction
            for place in range(muster.army.count):
                # A kind that is missing is refused when the unit is filled.
                muster.army.kinds[place] = position.units[first + place].kind or 0
            first += muster.army.count + muster.has_commander

    def read_extras(self, position: Any, scope: Scope) -> None:
        battle, budget, subject = scope.battle, self.system.setup_record().prep_time, _subject(position.phase)
        form_of(type(subject)).read(subject, {"subject": position.subject}, scope, POSITION)
        battle.subject = subject.subject
        for unit in battle.units[: battle.unit_count]:
            lift(battle, unit)
            unit.commander = NOBODY
        for x, y, sign in terrain_in(position.terrain, battle.width, battle.height, "".join(TERRAIN_SIGNS)):
            square_at(battle, x, y).terrain = TERRAIN_SIGNS[sign]
        # A battle's memory has room only for the works that the preparation time can buy.
        for key, most in (("traps", budget), ("blockades", budget // battle.works.blockade_cost)):
            need(len(getattr(position, key)) <= most, f"should list at most {most}", key)
        for number, table in enumerate(position.traps):
            form_of(Trap).read(trap := Trap(), table, scope, (*POSITION, "traps", number))
            _build(battle, trap.kind, trap.x, trap.y, "traps", number)
            battle.traps[battle.trap_count] = trap
        for number, table in enumerate(position.blockades):
            form_of(Unit, _OF_A_BLOCKADE).read(saved := Unit(), table, scope, (*POSITION, "blockades", number))
            _rebuild_blockade(battle, saved, "blockades", number)

    def settle(self, battle: Battle) -> None:
        settle(battle, self.system.setup_record().prep_time)


def _build(battle: Battle, work: int, x: int, y: int, *where: str | int) -> None:
    is_clear = is_free(battle, x, y) and square_at(battle, x, y).trap == 0
    need(is_clear, f"[{x}, {y}] is impassable, or has another trap or blockade", *where)
    build(battle, 0, work, x, y)


def _rebuild_blockade(battle: Battle, saved: Unit, *where: str | int) -> None:
    _build(battle, BLOCKADE, saved.x, saved.y, *where)
    blockade = battle.units[battle.unit_count - 1]
    need(saved.hp <= blockade.hp, f"should be at most {blockade.hp}, not {saved.hp}", *where, "hp")
    need(saved.place in (Place.FIELD, Place.DESTROYED), "should be field or destroyed", *where, "place")
    blockade.hp = saved.hp
    if saved.place == Place.DESTROYED:
        remove(battle, blockade, Place.DESTROYED)
    else:
        need(saved.hp > 0, "it has no hit points, so its place should be destroyed", *where)
