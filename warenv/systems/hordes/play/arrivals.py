"""Coming on to the field after the start: gods, dragons, lurkers, fresh hordes, the ensorcelled, and allies."""

from warenv.engine.jit import rule
from warenv.game.events import note
from warenv.game.status import NOBODY
from warenv.systems.hordes.play.board import ahead, can_stand, home_of, in_bad_going, put, put_near, terrain_at
from warenv.systems.hordes.play.troops import is_general, type_of
from warenv.systems.hordes.state import Arm, Arrival, Battle, Element, EventKind, Order, Place, Terrain

_MOST_AMBUSHES = 3


@rule
def is_summoned_by(battle: Battle, one: Element, order: int) -> bool:
    arrival, waits = type_of(battle, one).arrival, one.place == Place.WAITING
    if one.command != battle.commanding or one.side != one.owner:
        return False
    if order == Order.LURKER:
        return arrival == Arrival.LURKER and (waits or one.place == Place.QUIT) and one.appearances < _MOST_AMBUSHES
    if order == Order.HORDE:
        return arrival == Arrival.HORDE and one.place >= Place.QUIT and not is_general(battle, one)
    if order == Order.UNSPELL:
        return one.place == Place.ENSORCELLED
    return waits and arrival == (Arrival.GOD if order == Order.GOD else Arrival.DRAGON)


@rule
def summoned(battle: Battle, order: int) -> int:
    """The first element that an order would bring on, or NOBODY."""
    for one in battle.units[battle.side_start[battle.active] : battle.side_start[battle.active + 1]]:
        if one.out and is_summoned_by(battle, one, order):
            return one.index
    return NOBODY


@rule
def summons_pips(battle: Battle, one: Element, order: int) -> int:
    return 1 + one.appearances if order == Order.LURKER else 1 if order == Order.HORDE else battle.options.arrival_pips


@rule
def _announce(battle: Battle, one: Element, facing: int) -> None:
    one.facing, one.done, one.moved, one.appearances = facing, True, True, one.appearances + 1
    note(battle, EventKind.ARRIVAL, one.index, NOBODY, one.x, one.y, 0)


@rule
def arrive(battle: Battle, one: Element, x: int, y: int) -> None:
    if put_near(battle, one, x, y):
        _announce(battle, one, 2 * one.side)


@rule
def summon(battle: Battle, order: int) -> None:
    """All of a command's dragons come at once. A freed magician stands where he was, and a hero by the enemy's hold."""
    one = battle.units[summoned(battle, order)]
    general, (x, y) = battle.units[battle.commands[one.command].general], home_of(battle, one.side)
    if order == Order.GOD and not general.out:
        x, y = ahead(general.x, general.y, general.facing, 2)
    elif order == Order.UNSPELL:
        x, y = (one.x + 0, one.y + 0) if type_of(battle, one).spells else home_of(battle, 1 - one.side)
    elif order == Order.HORDE:
        one.character = NOBODY
    for index in range(one.index, battle.side_start[2] if order == Order.DRAGONS else one.index + 1):
        if is_summoned_by(battle, battle.units[index], order):
            arrive(battle, battle.units[index], x, y)


@rule
def ambush_side(battle: Battle, lurker: Element, target: Element) -> int:
    """From which side of an enemy in bad going it could spring, itself in bad going; the front if it can. Or NOBODY."""
    exposed = not target.out and target.side != lurker.side and type_of(battle, target).arm != Arm.STRONGHOLD
    for turn in range(4 if exposed and in_bad_going(battle, target) else 0):
        x, y = ahead(target.x, target.y, target.facing + turn, 1)
        if terrain_at(battle, x, y) >= Terrain.ROUGH and can_stand(battle, lurker, x, y):
            return (target.facing + turn) & 3
    return NOBODY


@rule
def ambush(battle: Battle, lurker: Element, target: Element) -> None:
    side = ambush_side(battle, lurker, target)
    x, y = ahead(target.x, target.y, side, 1)
    put(battle, lurker, x, y)
    _announce(battle, lurker, (side + 2) & 3)


@rule
def bring_allies(battle: Battle, number: int) -> None:
    battle.commands[number].present = True
    for one in battle.units[: battle.side_start[2]]:
        if one.command == number and one.place == Place.WAITING and type_of(battle, one).arrival <= Arrival.HORDE:
            x, y = home_of(battle, one.side)
            arrive(battle, one, x, (y + battle.height // 4 * (1 - 2 * one.side)) % battle.height)
