"""`warenv table` serves the browser table and its API."""

import socket
import webbrowser
from argparse import Namespace
from importlib.util import find_spec

import platformdirs

from warenv.agents.plan import plan_turn
from warenv.core.errors import InputError
from warenv.core.files import blame
from warenv.game.battles import Battles


def run(arguments: Namespace) -> None:
    if not all(map(find_spec, ("fastapi", "fastapi_offline", "uvicorn"))):
        raise InputError("the table needs its extra: pip install 'warenv[table]'")
    import uvicorn

    from warenv.table.app import make_app
    from warenv.table.library import Library
    from warenv.table.middleware import LOOPBACK
    from warenv.table.store import Store

    library = Library(arguments.files, arguments.rules, arguments.general)
    with blame("--dir"):
        store = Store(arguments.dir or platformdirs.user_data_path("warenv"))
    with blame(f"--port {arguments.port}"):
        listener = socket.create_server((LOOPBACK, arguments.port))
    # Whatever has to be compiled is compiled now, where the terminal says so, and not behind a silent page.
    plan_turn(
        Battles.one(library.system(next(iter(library.scenarios)), None), 0), library.general(library.default_general)
    )
    address = f"http://{LOOPBACK}:{listener.getsockname()[1]}/"
    print(f"The table is at {address} and its API at {address}docs\nBattles are kept in {store.path}", flush=True)
    if not arguments.no_browser:
        webbrowser.open(address)
    uvicorn.Server(uvicorn.Config(make_app(library, store), log_level="warning")).run([listener])
