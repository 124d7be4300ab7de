"""A battle as a table of named fields, and back again."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from warenv.core.files import Place as Where
from warenv.core.files import Table, complaint
from warenv.core.names import shown
from warenv.engine.records import Bytes
from warenv.game.forms import as_list, entry, read_key
from warenv.systems.war_scene.files.scenario_file import TERRAIN_SIGNS
from warenv.systems.war_scene.kernels import raise_armies
from warenv.systems.war_scene.play.board import is_free, lift, square_at
from warenv.systems.war_scene.play.casualties import remove
from warenv.systems.war_scene.play.preparation import BLOCKADE, build
from warenv.systems.war_scene.rulebook import NOBODY
from warenv.systems.war_scene.saving.forms import HAPPENING, PHASE, Forms
from warenv.systems.war_scene.saving.soundness import POSITION, settle
from warenv.systems.war_scene.setup import setup_at
from warenv.systems.war_scene.state import MAX_EVENTS, Battle, Event, Place, Terrain, Trap, battle_at

_LISTS = ("terrain", "battalions", "units", "blockades", "traps", "events")
_SIGNS = {int(terrain): sign for sign, terrain in TERRAIN_SIGNS.items()}


def write_position(forms: Forms, battle: Battle) -> Table:
    pieces = [battle.units[index] for index in range(battle.unit_count)]
    events = [battle.events[index] for index in range(battle.first_event, battle.end_event)]
    return forms.battle(battle.phase, battle.round > 0).write(battle) | {
        "terrain": ["".join(_ground(battle, x, y) for x in range(battle.width)) for y in range(battle.height)],
        "battalions": [forms.battalion().write(battle.battalions[number]) for number in range(battle.battalion_count)],
        "units": [forms.unit(battle, unit).write(unit) for unit in pieces[: forms.fighter_count]],
        "blockades": [forms.blockade(unit).write(unit) for unit in pieces[forms.fighter_count :]],
        "traps": [forms.trap().write(battle.traps[number]) for number in range(1, battle.trap_count + 1)],
        "events": [forms.event(battle, event.kind).write(event) for event in events],
    }


def _ground(battle: Battle, x: int, y: int) -> str:
    square = square_at(battle, x, y)
    return _SIGNS[battle.units[square.occupant].kind if square.terrain == Terrain.BLOCKADE else square.terrain]


def read_position(forms: Forms, memory: Bytes, position: Any) -> None:
    """Fill an array of one battle, or raise `InputError`."""
    _raise_armies(forms, memory, position)
    battle = battle_at(memory, 0)
    started = read_key(forms.round, position, "round", POSITION) > 0
    forms.battle(read_key(PHASE, position, "phase", POSITION), started).read(battle, position, POSITION, _LISTS)
    for index in range(battle.unit_count):
        lift(battle, battle.units[index])
        battle.units[index].commander = NOBODY
    _read_terrain(battle, position)
    _read_traps(forms, battle, position)
    _read_blockades(forms, battle, position)
    for number, table in enumerate(position["battalions"]):
        forms.battalion().read(battle.battalions[number], table, (*POSITION, "battalions", number))
    for index, table in enumerate(position["units"]):
        forms.unit(battle, battle.units[index]).read(battle.units[index], table, (*POSITION, "units", index))
    settle(battle, forms.setup.prep_time)
    _read_events(forms, battle, position)


def _items(position: Any, key: str, fewest: int, most: int) -> Iterator[tuple[Any, Where]]:
    items = as_list(entry(position, key, POSITION), (*POSITION, key), fewest, most)
    return ((item, (*POSITION, key, index)) for index, item in enumerate(items))


def _raise_armies(forms: Forms, memory: Bytes, position: Any) -> None:
    """Muster the file's factions and armies in place of drawn ones, which sets all that never changes in a battle."""
    chosen = np.frombuffer(bytearray(forms.setup), np.uint8).reshape(1, -1)
    setup = setup_at(chosen, 0)
    setup.difficult_squares = setup.impassable_squares = setup.work_count = 0
    setup.has_wounds = False
    units = _items(position, "units", forms.fighter_count, forms.fighter_count)
    for number, (table, where) in enumerate(_items(position, "battalions", len(forms.agents), len(forms.agents))):
        muster = setup.battalions[number]
        muster.faction = read_key(forms.faction, table, "faction", where)
        for place in range(muster.army.count):
            unit, unit_where = next(units)
            muster.army.kinds[place] = read_key(forms.unit_type, unit, "kind", unit_where)
        if muster.has_commander:
            next(units)
    raise_armies(memory, np.zeros(1, np.int64), chosen)


def _read_terrain(battle: Battle, position: Table) -> None:
    for y, (row, where) in enumerate(_items(position, "terrain", battle.height, battle.height)):
        if not isinstance(row, str) or len(row) != battle.width or not set(row) <= TERRAIN_SIGNS.keys():
            raise complaint(where, f"should be {battle.width} of the signs {' '.join(TERRAIN_SIGNS)}, not {shown(row)}")
        for x, sign in enumerate(row):
            square_at(battle, x, y).terrain = TERRAIN_SIGNS[sign]


def _build(forms: Forms, battle: Battle, work: int, table: Any, where: Where) -> None:
    x, y = read_key(forms.x, table, "x", where), read_key(forms.y, table, "y", where)
    if not is_free(battle, x, y) or square_at(battle, x, y).trap != 0:
        raise complaint(where, f"[{x}, {y}] is impassable, or has another trap or blockade")
    build(battle, 0, work, x, y)


def _read_traps(forms: Forms, battle: Battle, position: Table) -> None:
    for table, where in _items(position, "traps", 0, forms.setup.prep_time):
        trap = Trap()
        forms.trap().read(trap, table, where)
        _build(forms, battle, trap.kind, table, where)
        battle.traps[battle.trap_count] = trap


def _read_blockades(forms: Forms, battle: Battle, position: Table) -> None:
    for table, where in _items(position, "blockades", 0, forms.setup.prep_time // battle.works.blockade_cost):
        _build(forms, battle, BLOCKADE, table, where)
        blockade = battle.units[battle.unit_count - 1]
        forms.blockade(blockade).read(blockade, table, where)
        if blockade.place == Place.DESTROYED:
            blockade.place = Place.FIELD
            remove(battle, blockade, Place.DESTROYED)
        elif blockade.hp == 0:
            raise complaint(where, "it has no hit points, so its place should be destroyed")


def _read_events(forms: Forms, battle: Battle, position: Table) -> None:
    battle.end_event = battle.first_event
    for table, where in _items(position, "events", 0, MAX_EVENTS):
        event = Event()
        forms.event(battle, read_key(HAPPENING, table, "kind", where)).read(event, table, where)
        if battle.end_event < battle.event_limit:
            battle.events[battle.end_event] = event
            battle.end_event += 1
