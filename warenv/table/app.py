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
from warenv.game.editing import Editing
from warenv.render.export import VIEWER, as_page
from warenv.table import permissions
from warenv.table.library import HUMAN, Library
from warenv.table.middleware import StaleError, add_middleware
from warenv.table.requests import Change, Correction, DuelResult, NewBattle, Order, Position, Question, Rolled
from warenv.table.session import GameSession, settings_of
from warenv.table.store import Store
from warenv.table.views import View, view_of

api = APIRouter(prefix="/api")


class _Services:
    """What FastAPI injects into each route: the library and the store."""

    def __init__(self, request: Request) -> None:
        self.library: Library = request.app.state.library
        self.store: Store = request.app.state.store

    @contextmanager
    def session(self, key: str, side: str | None = None, change: Change | None = None) -> Iterator[GameSession]:
        with self.store.opened(key) as history:
            session = GameSession(self.library, history, side)
            if change and change.moment not in (None, moment := permissions.moment_of(session)):
                raise StaleError(f"the battle has gone on to moment {moment}, so nothing was done")
            yield session

    def copy_for_planning(self, key: str, side: str | None) -> tuple[Battles, str]:
        """A copy of the battle for this side to plan in, and the general to plan with. The database is free again.

        The copy still holds both sides' secrets and the real dice, so determinize it before playing it on.
        """
        with self.session(key, side) as session:
            permissions.check_may_plan(session)
            own = session.commander if session.commander not in (HUMAN, None) else None
            return Battles.copy_of(session.system, session.battles.memory), own or self.library.default_general


Services = Annotated[_Services, Depends()]
Side = Annotated[
    str | None, Query(description="The side whose window asks. Without it, the request is the game master's.")
]


def _seed(position: Position) -> int:
    return secrets.randbelow(MAX_SEED) if position.seed is None else position.seed


def _asked_about(services: Services, question: Question) -> Battles:
    return Battles.one(services.library.system(question.scenario, question.rules), question.seed or 0)


@api.post("/plan")
def orders_for_a_position(services: Services, question: Question) -> Plan:
    """A general's orders for a position that the caller keeps. Nothing is stored."""
    return plan_turn(_asked_about(services, question), services.library.general(question.general))


@api.post("/advice")
def advice_for_a_position(services: Services, question: Question) -> Advice:
    """The plan for a position that the caller keeps, with the win chance, which takes up to a second."""
    return advise(_asked_about(services, question), services.library.general(question.general))


@api.get("/shelf")
def what_is_on_offer(services: Services) -> dict[str, Any]:
    """Each scenario with its rules; the units and factions of all rules; each general, and whether it takes traits."""
    return services.library.contents()


@api.post("/layout")
def lay_out(services: Services, position: Position) -> dict[str, Any]:
    """A scenario with all that the seed draws written in: terrain, factions, armies and squares."""
    battles = Battles.one(system := services.library.system(position.scenario, position.rules), _seed(position))
    return Editing.of(system).editor(battles.memory).laid_out()


@api.get("/battles")
def list_battles(services: Services) -> list[dict[str, str]]:
    """The latest first."""
    return services.store.listing()


@api.post("/battles", status_code=201)
def start_battle(services: Services, new: NewBattle) -> View:
    """Generals that go before any person have played by the time that this returns, unless the dice are real."""
    system = services.library.system(new.scenario, new.rules)
    settings = settings_of(services.library, system, new.seats, new.real_dice)
    sides = ({name for agent, name in settings.seats.items() if agent.startswith(side)} for side in ("red", "blue"))
    name = new.name or " against ".join(", ".join(sorted(names)) for names in sides)
    with services.store.new(name.encode(errors="replace").decode(), settings) as history:
        return view_of(GameSession(services.library, history, seed=_seed(new)))


@api.get("/battles/{key}")
def look(services: Services, key: str, side: Side = None) -> View:
    """The battle as the people's side may see it."""
    with services.session(key, side) as session:
        return view_of(session)


@api.delete("/battles/{key}", status_code=204)
def delete_battle(services: Services, key: str) -> None:
    """Remove a battle for good, even one that is too damaged to open."""
    services.store.delete(key)


@api.post("/battles/{key}/orders")
def give_order(services: Services, key: str, order: Order, side: Side = None) -> View:
    """One of the view's options. With real dice, the answer may want a roll first."""
    with services.session(key, side, order) as session:
        session.order(order.actions, order.rolls)
        return view_of(session)


@api.post("/battles/{key}/general")
def let_general_play(services: Services, key: str, rolled: Rolled, side: Side = None) -> View:
    """The general that is to act plays its turn, or as far as the next roll that is wanted."""
    with services.session(key, side, rolled) as session:
        session.let_general_play(rolled.rolls)
        return view_of(session)


@api.post("/battles/{key}/corrections")
def correct(services: Services, key: str, change: Correction, side: Side = None) -> View:
    """Put a piece's square, hit points or conditions right."""
    with services.session(key, side, change) as session:
        permissions.check_may_correct(session, [change.piece])
        session.commit_edit(session.editor.correct(change.piece, change.hp, change.square, change.conditions))
        return view_of(session)


@api.post("/battles/{key}/duel")
def settle_duel(services: Services, key: str, result: DuelResult, side: Side = None) -> View:
    """End a Battle of Heroes that was played outside."""
    with services.session(key, side, result) as session:
        permissions.check_may_correct(session, result.hp, with_their_duels=True)
        session.commit_edit(session.editor.settle_duel(result.hp))
        return view_of(session)


@api.post("/battles/{key}/undo")
def undo(services: Services, key: str, change: Change, side: Side = None) -> View:
    """Take back one's own last change, with the generals' answers to it, or the last roll made for a general."""
    with services.session(key, side, change) as session:
        return view_of(session, permissions.undo(session))


@api.get("/battles/{key}/plan")
def orders_for_a_battle(services: Services, key: str, general: str | None = None, side: Side = None) -> Plan:
    """The turn at hand, as the seat's own general would play it, or the veteran, or the one named."""
    battles, own = services.copy_for_planning(key, side)
    return plan_turn(battles, services.library.general(general or own))


@api.get("/battles/{key}/chance")
def chance_of_winning(services: Services, key: str, side: Side = None) -> WinChance:
    """For the side to act. Its playouts take up to a second, and hold up no other request."""
    return win_chance(services.copy_for_planning(key, side)[0])


@api.get("/battles/{key}/advice")
def advice_for_a_battle(services: Services, key: str, general: str | None = None, side: Side = None) -> Advice:
    """The plan and the win chance in one answer."""
    battles, own = services.copy_for_planning(key, side)
    return advise(battles, services.library.general(general or own))


@api.get("/battles/{key}/replay")
def replay(services: Services, key: str) -> dict[str, Any]:
    """What a spectator has seen so far, as a file for `warenv replay`."""
    with services.session(key) as session:
        return session.replay().as_table()


@api.get("/battles/{key}/replay.html", response_class=HTMLResponse)
def replay_page(services: Services, key: str) -> Response:
    """The same as a page that opens anywhere."""
    with services.session(key) as session:
        return HTMLResponse(as_page(session.replay()))


@api.get("/battles/{key}/saved")
def saved_battle(services: Services, key: str, side: Side = None) -> dict[str, Any]:
    """A file for `warenv advise` and `warenv.load_battle`. A side's has other dice, and an attacker gets none."""
    with services.session(key, side) as session:
        return permissions.saved_battle(session)


def make_app(library: Library, store: Store) -> FastAPI:
    app = FastAPIOffline(redoc_url=None, title="warenv table", version=version("warenv"))
    app.state.library, app.state.store = library, store
    add_middleware(app)
    app.include_router(api)
    # On Windows these come from the registry, which may say text/plain, and a browser then refuses the file.
    for suffix, kind in ((".js", "text/javascript"), (".css", "text/css"), (".html", "text/html")):
        mimetypes.add_type(kind, suffix)
    app.mount("/viewer", StaticFiles(directory=VIEWER))
    app.mount("/", StaticFiles(directory=Path(__file__).parent / "static", html=True))
    return app
