"""What an outcome costs, in army points, and how lucky a pair of rolls was."""

from warenv.engine.jit import rule
from warenv.game.status import NOBODY
from warenv.systems.hordes.play.board import ahead, can_stand, occupant
from warenv.systems.hordes.play.outcomes import verdict
from warenv.systems.hordes.play.troops import front_foe, is_general, type_of
from warenv.systems.hordes.state import Arm, Arrival, Battle, Contest, Element, Outcome


@rule
def worth_of(battle: Battle, one: Element) -> float:
    kind = type_of(battle, one)
    if kind.arm == Arm.STRONGHOLD:
        return 14.0
    return kind.cost * (0.7 if kind.arrival == Arrival.HORDE else 1.0) + 6.0 * is_general(battle, one)


@rule
def loss_by(battle: Battle, one: Element, outcome: int, hemmed: bool) -> float:
    if outcome >= Outcome.ENSORCELLED or (hemmed and outcome != Outcome.NOTHING):
        return worth_of(battle, one)
    return 0.4 if outcome == Outcome.FLEE else 0.1 if outcome == Outcome.RECOIL else 0.0


@rule
def is_hemmed(battle: Battle, one: Element, foe: Element) -> bool:
    """Whether a recoil would destroy it, roughly."""
    x, y = 2 * one.x - foe.x, 2 * one.y - foe.y
    hemmed = occupant(battle, x, y) == NOBODY and not can_stand(battle, one, x, y)
    for direction in range(4):
        x, y = ahead(one.x, one.y, direction, 1)
        index = occupant(battle, x, y)
        if index != NOBODY and index != foe.index and battle.units[index].side != one.side:
            hemmed = hemmed or front_foe(battle, battle.units[index]) == one.index
    return hemmed


@rule
def note_luck(battle: Battle) -> None:
    """Add to the luck what the fight's dice cost each of its elements, against the mean of all 36 throws."""
    fight = battle.fight
    for which in range(2):
        one, foe = battle.units[fight.elements[which]], battle.units[fight.elements[1 - which]]
        hemmed, excess = fight.contest == Contest.MELEE and is_hemmed(battle, one, foe), 0.0
        for throw in range(36):
            own, theirs = 1 + throw // 6, 1 + throw % 6
            outcome = verdict(battle, which, own + fight.factors[which], theirs + fight.factors[1 - which])
            was_thrown = own == fight.dice[which] and theirs == fight.dice[1 - which]
            excess += loss_by(battle, one, outcome, hemmed) * (was_thrown - 1 / 36)
        battle.luck += excess * (2 * one.side - 1) * 2 / max(battle.totals[one.side], 2)
