"""The table's routes. Each function's docstring is its entry on the OpenAPI page."""

import mimetypes
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Depends, FastAPI, Query, Request, Response
from fastapi.responses import HTMLResponse
from fastapi.staticfiles import StaticFiles
from fastapi_offline import FastAPIOffline

from warenv.agents.plan import Plan, plan_turn
from warenv.core.limits import MAX_SEED
from warenv.evaluation.advice import Advice, advise
from warenv.evaluation.win_chance import WinChance, win_chance
from warenv.game.battles import Battles
from warenv.render.export import VIEWER, as_page
from warenv.systems.war_scene.umpire import CONDITIONS, Umpire
from warenv.table import windows
from warenv.table.guards import StaleError, guard
from warenv.table.requests import Change, Correction, DuelResult, NewBattle, Order, Position, Question, Rolled
from warenv.table.shelf import HUMAN, Shelf
from warenv.table.sitting import Sitting, settings_of
from warenv.table.store import Store
from warenv.table.views import View, view_of

api = APIRouter(prefix="/api")


class _Room:
    def __init__(self, request: Request) -> None:
        self.shelf: Shelf = request.app.state.shelf
        self.store: Store = request.app.state.store

    @contextmanager
    def sitting(self, key: str, side: str | None = None, change: Change | None = None) -> Iterator[Sitting]:
        with self.store.opened(key) as ledger:
            sitting = Sitting(self.shelf, ledger, side)
            if change and change.moment not in (None, moment := windows.moment_of(sitting)):
                raise StaleError(f"the battle has gone on to moment {moment}, so nothing was done")
            yield sitting

    def position(self, key: str, side: str | None) -> tuple[Battles, str]:
        """A copy of the battle for this side to plan in, and the general to plan with. The database is free again.

        The copy still holds both sides' secrets and the real dice, so determinize it before playing it on.
        """
        with self.sitting(key, side) as sitting:
            windows.check_may_plan(sitting)
            own = sitting.commander if sitting.commander not in (HUMAN, None) else None
            return Battles.copy_of(sitting.system, sitting.battles.memory), own or "veteran"


Room = Annotated[_Room, Depends()]
Side = Annotated[
    str | None, Query(description="The side whose window asks. Without it, the request is the game master's.")
]


def _seed(position: Position) -> int:
    return secrets.randbelow(MAX_SEED) if position.seed is None else position.seed


def _asked_about(room: Room, question: Question) -> Battles:
    return Battles.one(room.shelf.system(question.scenario, question.rules), question.seed or 0)


@api.post("/plan")
def orders_for_a_position(room: Room, question: Question) -> Plan:
    """A general's orders for a position that the caller keeps. Nothing is stored."""
    return plan_turn(_asked_about(room, question), room.shelf.general(question.general))


@api.post("/advice")
def advice_for_a_position(room: Room, question: Question) -> Advice:
    """The plan for a position that the caller keeps, with the win chance, which takes up to a second."""
    return advise(_asked_about(room, question), room.shelf.general(question.general))


@api.get("/shelf")
def what_is_on_offer(room: Room) -> dict[str, Any]:
    """Each scenario with its rules; the units and factions of all rules; each general, and whether it takes traits."""
    return room.shelf.contents() | {"conditions": CONDITIONS}


@api.post("/layout")
def lay_out(room: Room, position: Position) -> dict[str, Any]:
    """A scenario with all that the seed draws written in: terrain, factions, armies and squares."""
    battles = Battles.one(system := room.shelf.system(position.scenario, position.rules), _seed(position))
    return Umpire(system, battles.memory).laid_out()


@api.get("/battles")
def list_battles(room: Room) -> list[dict[str, str]]:
    """The latest first."""
    return room.store.listing()


@api.post("/battles", status_code=201)
def start_battle(room: Room, new: NewBattle) -> View:
    """Generals that go before any person have played by the time that this returns, unless the dice are real."""
    system = room.shelf.system(new.scenario, new.rules)
    settings = settings_of(room.shelf, system, new.seats, new.real_dice)
    sides = ({name for agent, name in settings.seats.items() if agent.startswith(side)} for side in ("red", "blue"))
    name = new.name or " against ".join(", ".join(sorted(names)) for names in sides)
    with room.store.new(name.encode(errors="replace").decode(), settings) as ledger:
        return view_of(Sitting(room.shelf, ledger, seed=_seed(new)))


@api.get("/battles/{key}")
def look(room: Room, key: str, side: Side = None) -> View:
    """The battle as the people's side may see it."""
    with room.sitting(key, side) as sitting:
        return view_of(sitting)


@api.delete("/battles/{key}", status_code=204)
def delete_battle(room: Room, key: str) -> None:
    """Remove a battle for good, even one that is too damaged to open."""
    room.store.delete(key)


@api.post("/battles/{key}/orders")
def give_order(room: Room, key: str, order: Order, side: Side = None) -> View:
    """One of the view's options. With real dice, the answer may want a roll first."""
    with room.sitting(key, side, order) as sitting:
        sitting.order(order.actions, order.rolls)
        return view_of(sitting)


@api.post("/battles/{key}/general")
def let_general_play(room: Room, key: str, rolled: Rolled, side: Side = None) -> View:
    """The general that is to act plays its turn, or as far as the next roll that is wanted."""
    with room.sitting(key, side, rolled) as sitting:
        sitting.let_general_play(rolled.rolls)
        return view_of(sitting)


@api.post("/battles/{key}/corrections")
def correct(room: Room, key: str, change: Correction, side: Side = None) -> View:
    """Put a piece's square, hit points or conditions right."""
    with room.sitting(key, side, change) as sitting:
        sitting.corrected(sitting.umpire.correct(change.piece, change.hp, change.square, change.conditions))
        return view_of(sitting)


@api.post("/battles/{key}/duel")
def settle_duel(room: Room, key: str, result: DuelResult, side: Side = None) -> View:
    """End a Battle of Heroes that was played outside."""
    with room.sitting(key, side, result) as sitting:
        sitting.corrected(sitting.umpire.settle_duel(result.hp))
        return view_of(sitting)


@api.post("/battles/{key}/undo")
def undo(room: Room, key: str, change: Change, side: Side = None) -> View:
    """Take back one's own last change, with the generals' answers to it, or the last roll made for a general."""
    with room.sitting(key, side, change) as sitting:
        return view_of(sitting, windows.undo(sitting))


@api.get("/battles/{key}/plan")
def orders_for_a_battle(room: Room, key: str, general: str | None = None, side: Side = None) -> Plan:
    """The turn at hand, as the seat's own general would play it, or the veteran, or the one named."""
    battles, own = room.position(key, side)
    return plan_turn(battles, room.shelf.general(general or own))


@api.get("/battles/{key}/chance")
def chance_of_winning(room: Room, key: str, side: Side = None) -> WinChance:
    """For the side to act. Its playouts take up to a second, and hold up no other request."""
    return win_chance(room.position(key, side)[0])


@api.get("/battles/{key}/advice")
def advice_for_a_battle(room: Room, key: str, general: str | None = None, side: Side = None) -> Advice:
    """The plan and the win chance in one answer."""
    battles, own = room.position(key, side)
    return advise(battles, room.shelf.general(general or own))


@api.get("/battles/{key}/replay")
def replay(room: Room, key: str) -> dict[str, Any]:
    """What a spectator has seen so far, as a file for `warenv replay`."""
    with room.sitting(key) as sitting:
        return sitting.replay().as_table()


@api.get("/battles/{key}/replay.html", response_class=HTMLResponse)
def replay_page(room: Room, key: str) -> Response:
    """The same as a page that opens anywhere."""
    with room.sitting(key) as sitting:
        return HTMLResponse(as_page(sitting.replay()))


@api.get("/battles/{key}/saved")
def saved_battle(room: Room, key: str, side: Side = None) -> dict[str, Any]:
    """A file for `warenv advise` and `warenv.load_battle`. A side's has other dice, and an attacker gets none."""
    with room.sitting(key, side) as sitting:
        return windows.saved_battle(sitting)


def make_app(shelf: Shelf, store: Store) -> FastAPI:
    app = FastAPIOffline(redoc_url=None, title="warenv table", version=version("warenv"))
    app.state.shelf, app.state.store = shelf, store
    guard(app)
    app.include_router(api)
    # On Windows these come from the registry, which may say text/plain, and a browser then refuses the file.
    for suffix, kind in ((".js", "text/javascript"), (".css", "text/css"), (".html", "text/html")):
        mimetypes.add_type(kind, suffix)
    app.mount("/viewer", StaticFiles(directory=VIEWER))
    app.mount("/", StaticFiles(directory=Path(__file__).parent / "static", html=True))
    return app
