"""A battle as one side may see it. Nothing else of a battle goes to the page."""

from dataclasses import dataclass

from warenv.core.cards import Kind
from warenv.core.errors import InputError
from warenv.core.names import resolve
from warenv.core.scene import Token
from warenv.core.status import SIDES, Result
from warenv.render.replay import rows_of
from warenv.systems.war_scene.umpire import Banner, Piece
from warenv.table.rolls import WantedRoll
from warenv.table.shelf import HUMAN
from warenv.table.sitting import Sitting

_LOG_MOMENTS, _LOG_LINES = 100, 200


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
    """Counts the requests that have changed the battle."""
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
    """If the order is not given yet: post it again, with this roll added."""
    may_correct: bool
    may_undo: bool
    ground: list[str]
    tokens: list[Token]
    notes: list[str]
    banners: list[Banner]
    pieces: list[Piece]
    log: list[str]
    steps: list[Step]


def viewer_of(sitting: Sitting, asked: str | None) -> int | None:
    """The side asked for, which must have a person on it. Otherwise the people's side, or whichever is to act."""
    people = sitting.human_sides
    if asked is not None:
        if (side := SIDES.index(resolve("side", asked, SIDES))) not in people:
            raise InputError(f"side: no person plays {SIDES[side]}")
        return side
    return min(people, default=None) if len(people) < 2 else sitting.status.side


def check_may_plan(sitting: Sitting, asked: str | None) -> None:
    """A plan is made from what the side to act knows, so nobody on the other side may have it.

    The game master's window may, unless it shows the players' view and the plan is a defender's.
    """
    viewer, acting = viewer_of(sitting, asked), sitting.status.side
    is_private = asked is not None or (viewer is not None and acting == sitting.umpire.defender)
    if is_private and acting != viewer and not sitting.status.result:
        raise InputError(f"it is {SIDES[acting]}'s turn, and its plans are its own; ask again on your turn")


def view_of(sitting: Sitting, asked: str | None = None) -> View:
    side, status, umpire, ledger = viewer_of(sitting, asked), sitting.status, sitting.umpire, sitting.ledger
    scene, is_theirs = (
        sitting.system.scene(sitting.battles.memory, side),
        sitting.commander == HUMAN and status.side == side,
    )
    begun = ledger.begun
    options = [one for one in (sitting.options() if is_theirs else ()) if begun in (None, one[0])]
    return View(
        id=ledger.key,
        moment=ledger.moment,
        name=ledger.title,
        title=scene.title,
        result=Result(status.result).name.lower(),
        side=None if side is None else SIDES[side],
        seats=sitting.seats,
        real_dice=sitting.real_dice,
        to_act=None if status.result else sitting.system.agents[status.agent],
        prompt=umpire.prompt() if is_theirs else "",
        options=[Option(actions, one.kind, one.deed, one.odds, one.chance, one.square) for actions, one in options],
        wanted=sitting.wanted,
        may_correct=umpire.may_correct,
        may_undo=bool(ledger.moment or begun),
        ground=rows_of(scene),
        tokens=scene.tokens,
        notes=scene.notes,
        banners=umpire.banners(),
        pieces=umpire.pieces(),
        log=[line for log in ledger.latest("log", _LOG_MOMENTS) for line in log][-_LOG_LINES:],
        steps=[Step(scene.tokens, log) for scene, log in sitting.frames if log],
    )
