"""What a window may know and take back. It is one side's, or with no side the game master's.

No refusal here depends on whether there really are any secrets, as that would give one away.
"""

from dataclasses import replace

from warenv.core.errors import InputError
from warenv.core.files import Table
from warenv.engine.dice import seed_dice
from warenv.game.battles import Battles
from warenv.game.saved_battles import battle_table, setup_table
from warenv.game.status import SIDES
from warenv.table.cells import Deed
from warenv.table.ledger import LostBattleError
from warenv.table.sitting import Sitting


def viewer_of(sitting: Sitting) -> int | None:
    """The window's side. The game master's shows the people's side, or with people on both, whichever is to act."""
    if sitting.window is not None:
        return sitting.window
    people = sitting.human_sides
    return min(people, default=None) if len(people) < 2 else sitting.status.side


def moment_of(sitting: Sitting) -> int:
    """The attacker's window does not count the defender's secret orders."""
    is_attacker = sitting.window not in (None, sitting.umpire.defender)
    return sitting.ledger.moment - sitting.ledger.unseen * is_attacker


def _is_closed(sitting: Sitting, side: int) -> bool:
    """Whether a side's affairs are closed to the window. The attacker may be looking at the game master's."""
    viewer = viewer_of(sitting)
    return viewer not in (None, side) and (sitting.window is not None or side == sitting.umpire.defender)


def check_may_plan(sitting: Sitting) -> None:
    """A plan is made from what the side to act knows, so nobody on the other side may have it."""
    if not sitting.status.result and _is_closed(sitting, side := sitting.status.side):
        raise InputError(f"it is {SIDES[side]}'s turn, and its plans are its own; ask again on your turn")


def saved_battle(sitting: Sitting) -> Table:
    """The game master's is whole. A side's has other dice, since the battle's own tell every roll to come."""
    copy, defender = Battles.copy_of(sitting.system, sitting.battles.memory), sitting.umpire.defender
    if sitting.window is not None:
        if defender is not None and defender != sitting.window:
            raise InputError(
                f"a saved battle would show any secret traps of {SIDES[defender]}'s;"
                f" the game master can save it, at this address without the side"
            )
        copy.first.seed = 0
        seed_dice(copy.first.dice, 0, copy.first.steps, -1)
    return setup_table(sitting.system) | battle_table(copy.memory, sitting.system)


def _last_deed(sitting: Sitting) -> Deed | None:
    """A general's order that has had no roll yet is nothing that the table did."""
    begun = sitting.begun
    return begun if begun and (begun.rolls or not begun.by_general) else sitting.ledger.last_deed


def undo_refusal(sitting: Sitting) -> str:
    """Why the window cannot undo now, or nothing. Anyone may take back the turn of a side that has only generals."""
    if not (deed := _last_deed(sitting)):
        return "there is nothing to undo"
    if deed.side is None:
        return "" if sitting.window is None else "the last change was the game master's, and is not yours to undo"
    if deed.side in sitting.human_sides and _is_closed(sitting, deed.side):
        return f"the last order was {SIDES[deed.side]}'s, and can only be undone in {SIDES[deed.side]}'s own window"
    return ""


def undo(sitting: Sitting) -> str:
    """Take back the last deed, or only the last roll that was made for a general. Returns what it was, in words."""
    ledger, deed = sitting.ledger, _last_deed(sitting)
    if (refusal := undo_refusal(sitting)) or not deed:
        raise InputError(refusal)
    if deed is sitting.begun:
        ledger.advance(0)
    else:
        ledger.remove(deed)
    is_roll = deed.by_general and deed.rolls
    ledger.set_begun(replace(deed, rolls=deed.rolls[:-1]) if is_roll else None)
    try:
        sitting.load()
    except LostBattleError:
        raise InputError("that cannot be undone, as all the earlier positions are damaged or missing") from None
    if not is_roll:
        return deed.text
    return f"the roll of {deed.rolls[-1]}" if deed.rolls[-1] else "the computer's roll"
