import asyncio
import mimetypes

import httpx

from warenv.table.app import make_app
from warenv.table.library import Library
from warenv.table.store import Store


def test_scripts_have_their_type_whatever_the_windows_registry_says(tmp_path):
    mimetypes.add_type("text/plain", ".js")
    client = httpx.AsyncClient(transport=httpx.ASGITransport(make_app(Library(), Store(tmp_path))))
    assert (
        asyncio.run(client.get("http://127.0.0.1:8765/setup.js")).headers["content-type"].startswith("text/javascript")
    )
