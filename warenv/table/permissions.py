"""What a window may know, correct and take back. A window is one side's, or with no side the game master's.

No refusal here depends on whether there really are any secrets, as that would give one away.
"""

from collections.abc import Collection
from dataclasses import replace

from warenv.core.errors import InputError
from warenv.core.files import Table
from warenv.engine.dice import seed_dice
from warenv.game.battles import Battles
from warenv.game.saved_battles import battle_table, setup_table
from warenv.game.status import SIDES
from warenv.table.history import LostBattleError
from warenv.table.serialization import Command
from warenv.table.session import GameSession


def viewer_of(session: GameSession) -> int | None:
    """The side that the window shows. The game master's shows the people's, or of two such, the one to act."""
    if session.window is not None:
        return session.window
    people = session.human_sides
    return min(people, default=None) if len(people) < 2 else session.status.side


def moment_of(session: GameSession) -> int:
    """The moment that the window shows, which does not count the other side's secret orders."""
    is_kept_out = session.window not in (None, session.editor.secretive_side)
    return session.history.moment - session.history.unseen * is_kept_out


def _is_closed(session: GameSession, side: int) -> bool:
    """Whether a side's affairs are closed to the window. Anyone may be looking at the game master's."""
    viewer = viewer_of(session)
    return viewer not in (None, side) and (session.window is not None or side == session.editor.secretive_side)


def check_may_plan(session: GameSession) -> None:
    """Refuse a plan to the side that is not to act, since a plan is made from what the other side knows."""
    if not session.status.result and _is_closed(session, side := session.status.side):
        raise InputError(f"it is {SIDES[side]}'s turn, and its plans are its own; ask again on your turn")


def saved_battle(session: GameSession) -> Table:
    """The battle as a file. A side gets it with other dice, since the battle's own tell every roll to come."""
    copy, secretive = Battles.copy_of(session.system, session.battles.memory), session.editor.secretive_side
    if session.window is not None:
        if secretive is not None and secretive != session.window:
            raise InputError(
                f"a saved battle would show any secret traps of {SIDES[secretive]}'s;"
                f" the game master can save it, at this address without the side"
            )
        copy.first.seed = 0
        seed_dice(copy.first.dice, 0, copy.first.steps, -1)
    return setup_table(session.system) | battle_table(copy.memory, session.system)


def correctable(session: GameSession) -> list[int]:
    """The pieces that the window may correct. One that another person has a stake in is for the game master."""
    rivals = set() if session.window is None else session.human_sides - {session.window}
    sides = dict(zip(session.system.agents, session.system.sides, strict=True))
    # An obstacle has no owner, and so is both sides' concern.
    return [one.key for one in session.editor.pieces() if not rivals or sides.get(one.agent or "") == session.window]


def check_may_correct(session: GameSession, keys: Collection[int], with_their_duels: bool = False) -> None:
    """Refuse a change to another person's pieces. The result of a duel changes all who are in it."""
    pieces, allowed = session.editor.pieces(), correctable(session)
    duels = {piece.duel for piece in pieces if with_their_duels and piece.key in keys} - {None}
    for piece in pieces:
        if (piece.key in keys or piece.duel in duels) and piece.key not in allowed:
            name = f"{piece.agent or 'the'} {piece.name}"
            raise InputError(f"{name} is not yours to correct; the game master can, at this address without the side")


def _last_command(session: GameSession) -> Command | None:
    """What an undo would take back. A general's order that has had no roll yet does not count."""
    pending = session.pending
    return pending if pending and (pending.rolls or not pending.by_general) else session.history.last_command


def undo_refusal(session: GameSession) -> str:
    """Why the window cannot undo now, or nothing. Anyone may take back the turn of a side that has only generals."""
    if not (command := _last_command(session)):
        return "there is nothing to undo"
    if command.side is None:
        return "" if session.window is None else "the last change was the game master's, and is not yours to undo"
    if command.side in session.human_sides and _is_closed(session, command.side):
        return (
            f"the last order was {SIDES[command.side]}'s, and can only be undone in {SIDES[command.side]}'s own window"
        )
    return ""


def undo(session: GameSession) -> str:
    """Take back the last command, or only the last roll that was made for a general. Returns what it was, in words."""
    history, command = session.history, _last_command(session)
    if (refusal := undo_refusal(session)) or not command:
        raise InputError(refusal)
    if command is session.pending:
        history.advance(0)
    else:
        history.remove(command)
    is_roll = command.by_general and command.rolls
    history.set_pending(replace(command, rolls=command.rolls[:-1]) if is_roll else None)
    try:
        session.load()
    except LostBattleError:
        raise InputError("that cannot be undone, as all the earlier positions are damaged or missing") from None
    if not is_roll:
        return command.text
    return f"the roll of {command.rolls[-1]}" if command.rolls[-1] else "the computer's roll"
