"""Counting, from a battle's events, what each side used and how it fought."""

from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from warenv.engine.jit import kernel, rule
from warenv.engine.records import I16, Array, Bytes, Ints, Record, dtype_of, record, viewer
from warenv.game.design import HABITS, Watcher
from warenv.game.events import event_at
from warenv.game.geometry import apart, distance
from warenv.game.status import NOBODY
from warenv.systems.war_scene.events import EventKind
from warenv.systems.war_scene.play.conditions import is_helpless, is_standing
from warenv.systems.war_scene.rulebook import MAX_FACTIONS, MAX_TRAP_TYPES, MAX_UNIT_TYPES, RANGED, Effect
from warenv.systems.war_scene.state import MAX_PIECES, Battle, Point, Role, Unit, battle_at

# Where each kind of use is counted. Nothing is ever counted in UNCOUNTED.
UNCOUNTED, BLOCKADES, SPECIALS = 0, 1, 2
FEATURES = SPECIALS + MAX_UNIT_TYPES
TRAPS = FEATURES + MAX_FACTIONS


@record
class _Side(Record):
    attacks: int
    attacks_while_leaving: int
    turns: int
    turns_lost: int
    uses: Annotated[Array[I16], TRAPS + MAX_TRAP_TYPES]


@record
class _Tally(Record):
    clock: int
    side: int
    sides: Annotated[Array[_Side], 2]
    squares: Annotated[Array[Point], MAX_PIECES]  # where each unit stood when last seen


_tally_at = viewer(_Tally)


@rule
def _has_left(battle: Battle, unit: Unit, before: Point, moved_afterwards: bool) -> bool:
    """Whether a unit that attacked has drawn back from the enemy, or has struck and gone."""
    then = now = 1000
    for index in range(battle.side_start[1 - unit.side], battle.side_start[2 - unit.side]):
        enemy = battle.units[index]
        if is_standing(enemy):
            then, now = min(then, distance(enemy, before.x, before.y)), min(now, apart(enemy, unit))
    return now > then or (moved_afterwards and now > 1 and unit.stats.weapons[RANGED].long_reach == 0)


@rule
def _count_events(battle: Battle, tally: _Tally) -> None:
    for place in range(battle.event_count):
        event = event_at(battle, place)
        if event.kind not in (EventKind.HIT, EventKind.MISS, EventKind.ABILITY):
            continue
        unit = battle.units[event.actor]
        side = tally.sides[unit.side]
        if unit.role != Role.TROOPS:
            continue
        if event.kind == EventKind.ABILITY:
            faction = battle.battalions[unit.battalion].faction
            side.uses[FEATURES + faction if event.numbers[0] >= Effect.HIDE else SPECIALS + unit.kind] += 1
            continue
        moved = False
        for later in range(place + 1, battle.event_count):
            moved |= event_at(battle, later).kind == EventKind.MOVE and event_at(battle, later).actor == unit.index
        side.attacks += 1
        side.attacks_while_leaving += _has_left(battle, unit, tally.squares[unit.index], moved)
    battle.event_count = 0


@rule
def _count_works(battle: Battle, side: _Side) -> None:
    side.uses[BLOCKADES] = battle.unit_count - battle.side_start[2]
    for kind in range(MAX_TRAP_TYPES):
        side.uses[TRAPS + kind] = 0
    for number in range(1, battle.trap_count + 1):
        side.uses[TRAPS + battle.traps[number].kind] += 1


@rule
def _count_turns(battle: Battle, unit: Unit, tally: _Tally) -> None:
    """Those that have begun since the last look. A battalion that can give no order is passed over without one."""
    place, count = battle.battalions[unit.battalion].turn_place, battle.battalion_count
    turns = (battle.clock - place) // count - (tally.clock - place) // count
    current = turns > 0 and battle.turn == unit.battalion
    held = is_helpless(battle, unit) or unit.afraid_until > battle.clock
    tally.sides[unit.side].turns += turns
    tally.sides[unit.side].turns_lost += (current and held) + (turns - current) * (unit.side != tally.side)


@kernel
def tally_events(memory: Bytes, rows: Ints, tallies: Bytes) -> None:
    for row in rows:
        battle, tally = battle_at(memory, row), _tally_at(tallies, row)
        _count_events(battle, tally)
        if battle.defender != NOBODY:
            _count_works(battle, tally.sides[battle.defender])
        for index in range(battle.side_start[2]):
            unit = battle.units[index]
            tally.squares[index].x, tally.squares[index].y = unit.x, unit.y
            if is_standing(unit) and tally.clock > 0:
                _count_turns(battle, unit, tally)
        tally.clock, tally.side = battle.clock, battle.side


class Tallier(Watcher):
    def __init__(self, memory: Bytes, columns: list[int]) -> None:
        self._memory, self._columns = memory, columns
        self._tallies = np.zeros((len(memory), dtype_of(_Tally).itemsize), np.uint8)
        self.look(np.arange(len(memory)))

    def look(self, rows: Ints) -> None:
        tally_events(self._memory, rows, self._tallies)

    def counts(self) -> NDArray[Any]:
        sides = self._tallies.view(dtype_of(_Tally))[:, 0]["sides"]
        return np.dstack([sides["uses"][:, :, self._columns], *(sides[habit] for habit in HABITS)])
