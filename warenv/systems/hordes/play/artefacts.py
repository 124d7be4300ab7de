"""The artefacts that are used during a battle: the Hammer, the Talisman and the Horn. A command's general has them."""

from typing import Annotated

from warenv.engine.jit import rule
from warenv.engine.records import I16, U8, Array, Record, record, scratch
from warenv.game.events import note
from warenv.game.geometry import on_map
from warenv.game.rosters.records import MAX_FIELD
from warenv.game.status import NOBODY
from warenv.systems.hordes.measures import MAX_ELEMENTS
from warenv.systems.hordes.play.board import ahead, is_within, lift, occupant, put_near, take_off, terrain_at
from warenv.systems.hordes.play.fights import may_bespell
from warenv.systems.hordes.play.movement import is_far, is_idle
from warenv.systems.hordes.play.outcomes import suffer
from warenv.systems.hordes.play.troops import is_general, type_of
from warenv.systems.hordes.state import Arm, Artefact, Battle, Element, EventKind, Outcome, Place, Terrain


@record
class Features(Record):
    """Patches of one terrain, as runs of one list of squares."""

    count: int
    starts: Annotated[Array[I16], MAX_ELEMENTS + 1]
    squares: Annotated[Array[I16], MAX_FIELD * MAX_FIELD]
    numbers: Annotated[Array[U8], MAX_FIELD * MAX_FIELD]  # from 1


new_features = scratch(Features)


@rule
def wields(battle: Battle, artefact: int) -> bool:
    command = battle.commands[battle.commanding]
    general = battle.units[command.general]
    return (command.artefacts >> artefact) & 1 == 1 and not general.out and is_general(battle, general)


@rule
def use_up(battle: Battle, artefact: int) -> None:
    battle.commands[battle.commanding].artefacts &= ~(1 << artefact)


@rule
def may_hammer(battle: Battle, target: Element) -> bool:
    general = battle.units[battle.commands[battle.commanding].general]
    spared = battle.options.hammer_spares_generals and is_general(battle, target)
    if target.out or spared or type_of(battle, target).arm == Arm.STRONGHOLD:
        return False
    return target.side != general.side and is_within(general, target, battle.options.hammer_range)


@rule
def hammer(battle: Battle, target: Element) -> None:
    use_up(battle, Artefact.HAMMER)
    note(battle, EventKind.HAMMER, target.index, NOBODY, 0, 0, 0)
    battle.terrain[target.y * battle.width + target.x] = Terrain.IMPASSABLE.value
    suffer(battle, target, Outcome.DESTROYED, False, 0)


@rule
def spell_pips(battle: Battle, one: Element) -> int:
    return battle.options.spell_pips + is_far(battle, one)


@rule
def enslaver_of(battle: Battle, target: Element) -> int:
    """A magician of the command that could bespell it now, or NOBODY."""
    for one in battle.units[: battle.side_start[2]]:
        is_able = type_of(battle, one).spells > 0 and is_idle(battle, one) and may_bespell(battle, one, target)
        if is_able and spell_pips(battle, one) <= battle.commands[battle.commanding].pips:
            return one.index
    return NOBODY


@rule
def find_features(battle: Battle, found: Features) -> None:
    """Find the features that the Horn can move, by flood fill. Roads and pits stay where they are."""
    area, end, found.count, found.starts[0] = battle.width * battle.height, 0, 0, 0
    for square in range(area):
        found.numbers[square] = 0
    for square in range(area):
        terrain = battle.terrain[square]
        can_move = terrain >= Terrain.HILL and terrain != Terrain.IMPASSABLE
        if can_move and not found.numbers[square] and found.count < MAX_ELEMENTS:
            found.count, done = found.count + 1, end
            found.squares[end], found.numbers[square], end = square, found.count, end + 1
            while done < end:
                for direction in range(4):
                    x, y = ahead(found.squares[done] % battle.width, found.squares[done] // battle.width, direction, 1)
                    if terrain_at(battle, x, y) == terrain and not found.numbers[y * battle.width + x]:
                        found.squares[end], found.numbers[y * battle.width + x] = y * battle.width + x, found.count
                        end += 1
                done += 1
            found.starts[found.count] = end


@rule
def may_shift(battle: Battle, found: Features, number: int, direction: int) -> bool:
    """Whether the Horn can move a feature this way: only on to open ground, and never under a stronghold."""
    for place in range(found.starts[number], found.starts[number + 1]):
        square = found.squares[place]
        x, y = ahead(square % battle.width, square // battle.width, direction, battle.options.horn_shift)
        if not on_map(battle, x, y) or (terrain_at(battle, x, y) and found.numbers[y * battle.width + x] != number + 1):
            return False
        index = occupant(battle, x, y)
        if index != NOBODY and type_of(battle, battle.units[index]).arm == Arm.STRONGHOLD:
            return False
    return True


@rule
def shift_feature(battle: Battle, found: Features, number: int, direction: int) -> None:
    """Troops stay where they are, unless they cannot stand on what has come under them."""
    terrain = battle.terrain[found.squares[found.starts[number]]]
    note(battle, EventKind.HORN, NOBODY, NOBODY, terrain, direction & 3, 0)
    for place in range(found.starts[number], found.starts[number + 1]):
        battle.terrain[found.squares[place]] = Terrain.OPEN.value
    for place in range(found.starts[number], found.starts[number + 1]):
        square = found.squares[place]
        x, y = ahead(square % battle.width, square // battle.width, direction, battle.options.horn_shift)
        battle.terrain[y * battle.width + x], battle.subject = terrain, y * battle.width + x
    for one in battle.units[: battle.side_start[2]]:
        kind = type_of(battle, one)
        if not one.out and kind.arm != Arm.STRONGHOLD and kind.speeds[terrain_at(battle, one.x, one.y)] == 0:
            lift(battle, one)
            one.out = not put_near(battle, one, one.x, one.y)
            if one.out:
                take_off(battle, one, Place.QUIT)
