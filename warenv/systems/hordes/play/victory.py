"""Losses, and how a battle ends."""

from warenv.engine.jit import rule
from warenv.game.endings import Ending
from warenv.game.status import NOBODY, Result
from warenv.game.victory import declare_winner
from warenv.systems.hordes.play.champions import roll_aftermath
from warenv.systems.hordes.play.troops import type_of
from warenv.systems.hordes.state import Arm, Battle, Element, Place


@rule
def is_lost(one: Element) -> bool:
    return one.place >= Place.ENSORCELLED or one.side != one.owner


@rule
def chief_of(battle: Battle, side: int) -> Element:
    """The general of the side's first command."""
    number = 0
    while battle.commands[number].side != side:
        number += 1
    return battle.units[battle.commands[number].general]


@rule
def update_strength(battle: Battle) -> None:
    """Allies count half towards an army's total, and in full as losses. Those cut off count for neither."""
    for side in range(2):
        battle.totals[side] = battle.losses[side] = whole = 0
        for number in range(battle.command_count):
            battle.commands[number].share *= battle.commands[number].side != side
        for one in battle.units[battle.side_start[side] : battle.side_start[side + 1]]:
            cost, command = type_of(battle, one).cost * (one.place != Place.CUT_OFF), battle.commands[one.command]
            battle.totals[side] += cost * (1 if one.allied else 2)
            battle.losses[side] += 2 * cost * is_lost(one)
            whole, command.share = whole + cost, command.share + cost * (not is_lost(one))
        battle.strength[side] = 0.0
        beaten = battle.result == Result.BLUE_WINS - side
        for number in range(battle.command_count):
            command = battle.commands[number]
            if command.side == side:
                command.share *= (not beaten) / max(whole, 1)
                battle.strength[side] += command.share


@rule
def has_lost_hold(battle: Battle, side: int) -> bool:
    fort = battle.units[battle.side_start[side + 1] - 1]
    return type_of(battle, fort).arm == Arm.STRONGHOLD and fort.out


@rule
def is_beaten(battle: Battle, side: int) -> bool:
    broken = is_lost(chief_of(battle, side)) or 2 * battle.losses[side] >= battle.totals[side]
    return has_lost_hold(battle, side) or (broken and battle.losses[side] > battle.losses[1 - side])


@rule
def judge(battle: Battle, is_last: bool) -> None:
    """Decide whether a bound has ended the battle. After the last, the side that has lost fewer points wins."""
    update_strength(battle)
    red, blue = is_beaten(battle, 0), is_beaten(battle, 1)
    if has_lost_hold(battle, 0) != has_lost_hold(battle, 1):
        red, blue = has_lost_hold(battle, 0), has_lost_hold(battle, 1)
    if is_last and not (red or blue):
        red, blue = battle.losses[0] >= battle.losses[1], battle.losses[1] >= battle.losses[0]
    if red or blue:
        declare_winner(battle, NOBODY if red and blue else int(red))
        update_strength(battle)
        roll_aftermath(battle)


@rule
def ending_of(battle: Battle) -> Ending:
    loser = int(battle.result == Result.RED_WINS)
    if has_lost_hold(battle, loser):
        return Ending.STRONGHOLD
    if is_beaten(battle, loser):
        return Ending.GENERAL if is_lost(chief_of(battle, loser)) else Ending.ROUT
    return Ending.TIME if battle.result == Result.DRAW else Ending.FEWER_LOSSES
