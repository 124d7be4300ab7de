"""A battle as one side may see it. Nothing else of a battle goes to the page."""

from dataclasses import dataclass, replace

from warenv.game.cards import Kind
from warenv.game.drawing import Drawing, Token
from warenv.game.status import SIDES, Result
from warenv.render.replay import rows_of
from warenv.systems.war_scene.umpire import Banner, Piece
from warenv.table.rolls import WantedRoll
from warenv.table.shelf import HUMAN
from warenv.table.sitting import Sitting
from warenv.table.windows import moment_of, undo_refusal, viewer_of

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
    """Grows with each change that this window can see, undoing included, and so never repeats."""
    name: str
    title: str
    result: str
    """ongoing, red_wins, blue_wins or draw."""
    side: str | None
    """Whose view this is; null for a spectator's."""
    seats: dict[str, str]
    real_dice: bool
    to_act: str | None
    prompt: str
    options: list[Option]
    """Empty unless a person of this side is to act."""
    wanted: WantedRoll | None
    """If the order is not given yet: post it again, with this roll added to its `rolls`."""
    may_correct: bool
    may_undo: bool
    undone: str | None
    """In the answer to an undo: what it took back."""
    notices: list[str]
    """What was found damaged in the stored battle, and what was done about it."""
    ground: list[str]
    tokens: list[Token]
    notes: list[str]
    banners: list[Banner]
    pieces: list[Piece]
    log: list[str]
    steps: list[Step]


def _wanted(sitting: Sitting, is_theirs: bool) -> WantedRoll | None:
    """Anyone may roll for a general. A person's order is their own until it has been given."""
    if sitting.commander == HUMAN:
        return sitting.wanted if is_theirs else None
    return sitting.wanted and replace(sitting.wanted, actions=[])


def view_of(sitting: Sitting, undone: str | None = None) -> View:
    side, status, umpire, ledger = viewer_of(sitting), sitting.status, sitting.umpire, sitting.ledger
    scene, is_theirs = (
        Drawing.of(sitting.system).scene(sitting.battles.memory, side),
        sitting.commander == HUMAN and status.side == side,
    )
    begun = sitting.begun and sitting.begun.actions
    options = [one for one in (sitting.options() if is_theirs else ()) if begun in (None, one[0])]
    return View(
        id=ledger.key,
        moment=moment_of(sitting),
        name=ledger.title,
        title=scene.title,
        result=Result(status.result).name.lower(),
        side=None if side is None else SIDES[side],
        seats=sitting.seats,
        real_dice=sitting.real_dice,
        to_act=None if status.result else sitting.system.agents[status.agent],
        prompt=umpire.prompt() if is_theirs else "",
        options=[Option(actions, one.kind, one.deed, one.odds, one.chance, one.square) for actions, one in options],
        wanted=_wanted(sitting, is_theirs),
        may_correct=umpire.may_correct,
        may_undo=not undo_refusal(sitting),
        undone=undone,
        notices=list(dict.fromkeys(ledger.notices)),
        ground=rows_of(scene),
        tokens=scene.tokens,
        notes=scene.notes,
        banners=umpire.banners(),
        pieces=umpire.pieces(),
        log=ledger.log(_LOG_LINES),
        steps=[Step(scene.tokens, log) for scene, log in sitting.frames if log],
    )
