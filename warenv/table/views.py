"""A battle as one side may see it. Nothing else of a battle goes to the page."""

from dataclasses import dataclass, replace

from warenv.game.cards import Kind
from warenv.game.drawing import Token
from warenv.game.editing import Banner, Piece
from warenv.game.status import SIDES, Result
from warenv.render.replay import rows_of
from warenv.table.library import HUMAN
from warenv.table.permissions import correctable, moment_of, undo_refusal, viewer_of
from warenv.table.rolls import WantedRoll
from warenv.table.session import GameSession

_LOG_LINES = 200


@dataclass(frozen=True)
class Option:
    actions: list[int]
    """What to post, to give this order."""
    kind: Kind
    deed: str
    odds: str
    chance: float | None
    square: tuple[int, int] | None


@dataclass(frozen=True)
class Step:
    """On the way to a view."""

    tokens: list[Token]
    log: list[str]


@dataclass(frozen=True)
class View:
    id: str
    moment: int
    """A number that grows with each change that this window can see, undoing included, and so never repeats."""
    name: str
    title: str
    result: str
    """One of ongoing, red_wins, blue_wins and draw."""
    side: str | None
    """Whose view this is; null for a spectator's."""
    seats: dict[str, str]
    real_dice: bool
    to_act: str | None
    prompt: str
    options: list[Option]
    """The legal orders, if a person of this side is to act."""
    wanted: WantedRoll | None
    """The roll that an order still needs. Post the order again, with this roll added to its `rolls`."""
    may_correct: bool
    correctable: list[int]
    """The keys of the pieces that are this window's to correct, whenever `may_correct` is true."""
    may_undo: bool
    undone: str | None
    """What was taken back, in the answer to an undo."""
    notices: list[str]
    """What was found damaged in the stored battle, and what was done about it."""
    ground: list[str]
    tokens: list[Token]
    notes: list[str]
    banners: list[Banner]
    pieces: list[Piece]
    log: list[str]
    steps: list[Step]


def _wanted(session: GameSession, is_theirs: bool) -> WantedRoll | None:
    """The roll to show. Anyone may roll for a general, but a person's order is their own until it has been given."""
    if session.commander == HUMAN:
        return session.wanted if is_theirs else None
    return session.wanted and replace(session.wanted, actions=[])


def view_of(session: GameSession, undone: str | None = None) -> View:
    side, status, editor, history = viewer_of(session), session.status, session.editor, session.history
    scene, is_theirs = session.scene(side), session.commander == HUMAN and status.side == side
    pending = session.pending and session.pending.actions
    options = [one for one in (session.options() if is_theirs else ()) if pending in (None, one[0])]
    return View(
        id=history.key,
        moment=moment_of(session),
        name=history.title,
        title=scene.title,
        result=Result(status.result).name.lower(),
        side=None if side is None else SIDES[side],
        seats=session.seats,
        real_dice=session.real_dice,
        to_act=None if status.result else session.system.agents[status.agent],
        prompt=editor.prompt() if is_theirs else "",
        options=[Option(actions, one.kind, one.deed, one.odds, one.chance, one.square) for actions, one in options],
        wanted=_wanted(session, is_theirs),
        may_correct=editor.may_correct,
        correctable=correctable(session),
        may_undo=not undo_refusal(session),
        undone=undone,
        notices=list(dict.fromkeys(history.notices)),
        ground=rows_of(scene),
        tokens=scene.tokens,
        notes=scene.notes,
        banners=editor.banners(),
        pieces=editor.pieces(),
        log=history.log(_LOG_LINES),
        steps=[Step(scene.tokens, log) for scene, log in session.frames if log],
    )
