"""An element's type, its rank and its slot, and the enemies that it touches."""

from warenv.engine.jit import rule
from warenv.game.status import NOBODY
from warenv.systems.hordes.play.board import ahead, occupant
from warenv.systems.hordes.state import Arm, Battle, Element, ElementType


@rule
def type_of(battle: Battle, one: Element) -> ElementType:
    return battle.types[one.kind]


@rule
def neighbour(battle: Battle, one: Element, direction: int) -> int:
    x, y = ahead(one.x, one.y, direction, 1)
    return occupant(battle, x, y)


@rule
def faces(battle: Battle, one: Element, other: Element) -> bool:
    return type_of(battle, one).arm != Arm.STRONGHOLD and neighbour(battle, one, one.facing) == other.index


@rule
def front_foe(battle: Battle, one: Element) -> int:
    """The enemy that its front touches, or NOBODY."""
    index = NOBODY if type_of(battle, one).arm == Arm.STRONGHOLD else neighbour(battle, one, one.facing)
    return index if index != NOBODY and battle.units[index].side != one.side else NOBODY


@rule
def is_pressed_from(battle: Battle, one: Element, direction: int) -> bool:
    """Whether an enemy's front touches it on that side."""
    index = neighbour(battle, one, direction)
    return index != NOBODY and battle.units[index].side != one.side and faces(battle, battle.units[index], one)


@rule
def is_engaged(battle: Battle, one: Element) -> bool:
    engaged = False
    for direction in range(4):
        index = neighbour(battle, one, direction)
        if index != NOBODY and battle.units[index].side != one.side:
            engaged = engaged or faces(battle, one, battle.units[index]) or faces(battle, battle.units[index], one)
    return engaged


@rule
def is_general(battle: Battle, one: Element) -> bool:
    """A stolen general commands nothing."""
    return battle.commands[one.command].general == one.index and one.side == one.owner


@rule
def slot_of(battle: Battle, one: Element, side: int) -> int:
    slot = one.index - battle.side_start[side]
    return slot + battle.side_start[2] * (slot < 0)


@rule
def picked(battle: Battle, slot: int) -> Element:
    return battle.units[(slot + battle.side_start[battle.side]) % battle.side_start[2]]
