"""What a saved position of Hordes has to meet, beyond the range of each field."""

from warenv.engine.fields import Names
from warenv.game.rosters.saving import TERRAIN, RosterSaving
from warenv.game.saving import need
from warenv.game.status import NOBODY
from warenv.systems.hordes.core import HordesCore
from warenv.systems.hordes.files import TERRAIN_SIGNS
from warenv.systems.hordes.measures import MAX_ARMY
from warenv.systems.hordes.play.board import occupant, put
from warenv.systems.hordes.play.champions import may_be_valiant
from warenv.systems.hordes.play.fights import ENSLAVES
from warenv.systems.hordes.play.legal import list_orders
from warenv.systems.hordes.play.sequence import ask, champion_to_ask
from warenv.systems.hordes.play.troops import type_of
from warenv.systems.hordes.play.victory import update_strength
from warenv.systems.hordes.state import Arm, Battle, EventKind, Phase, Place


class HordesSaving(RosterSaving[HordesCore]):
    event_kinds, terrain_signs = EventKind, "".join(TERRAIN_SIGNS)
    extras = TERRAIN

    def names(self) -> dict[str, Names]:
        return super().names() | {"command": self.system.agents, "element": self.system.rules.units.keys()}

    def settle(self, battle: Battle) -> None:
        start, middle, end = battle.side_start[:]
        is_parted = start == 0 and 2 <= middle <= end - 2 and max(middle, end - middle) <= MAX_ARMY
        need(is_parted, "should part the elements into two sides", "side_start")
        for square in range(battle.width * battle.height):
            battle.occupants[square] = 0
        for index in range(end):
            need(battle.units[index].label < len(self.system.labels), "there is no such name", "units", index, "label")
            _settle_element(battle, index)
        for number, command in enumerate(battle.commands[: battle.command_count]):
            is_own = battle.units[command.general].owner == command.side
            need(is_own, "should be one of its side's elements", "commands", number, "general")
        update_strength(battle)
        _settle_question(battle)


def _settle_element(battle: Battle, index: int) -> None:
    one, where = battle.units[index], ("units", index)
    one.index, one.owner, one.out = index, index >= battle.side_start[1], one.place != Place.FIELD
    is_last = index + 1 in battle.side_start[1:]
    is_fort = type_of(battle, one).arm == Arm.STRONGHOLD
    need(is_fort == is_last, "a side's last element, and no other, is its stronghold", *where)
    need(battle.commands[one.command].side == one.side, "its command should be of its side", *where)
    is_aimed = one.aim < 2 * ENSLAVES and one.aim % ENSLAVES < battle.side_start[2]
    need(is_aimed or one.aim == NOBODY, "should be an element, or -1", *where, "aim")
    if not one.out:
        need(occupant(battle, one.x, one.y) == NOBODY, f"[{one.x}, {one.y}] is already taken", *where)
        put(battle, one, one.x, one.y)


def _settle_question(battle: Battle) -> None:
    command, actor = battle.agent, NOBODY
    if not battle.result:
        command = battle.commanding
        need(battle.commands[command].side == battle.active, "should be a command of the active side", "commanding")
        need(battle.round == (battle.clock + 1) // 2, "should be half of `clock`, rounded up", "round")
    if battle.phase == Phase.ELEMENT and not battle.result:
        need((actor := battle.subject) < battle.side_start[2], "should be an element", "subject")
        one = battle.units[actor]
        need(one.command == command and not one.out, "should be an element of the command, on the field", "subject")
    elif battle.phase == Phase.VALIANT and not battle.result:
        one = battle.units[actor := battle.fight.elements[champion_to_ask(battle)]]
        fighting = not any(battle.units[index].out for index in battle.fight.elements[:])
        need(fighting and battle.fight.asked < 2 and may_be_valiant(battle, one), "it has no champion to ask", "fight")
        command = one.command
    need(battle.phase != Phase.HORN or battle.subject < battle.width * battle.height, "should be a square", "subject")
    ask(battle, battle.phase, command, actor)
    if not battle.result:
        list_orders(battle)
