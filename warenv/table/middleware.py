"""Keeping the table to this machine's own pages and programs, and turning faults into plain answers."""

import sqlite3
from collections.abc import Awaitable, Callable

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.middleware.trustedhost import TrustedHostMiddleware

from warenv.core.errors import InputError
from warenv.core.files import complaint
from warenv.table.history import NoSuchBattleError

LOOPBACK = "127.0.0.1"
MAX_BODY_BYTES = 1_000_000

_POLICY = "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'"
_INLINE = "; script-src 'self' 'unsafe-inline'; style-src 'self' 'unsafe-inline'"
"""What the policy also allows the two pages that are one file: the API's, and a replay."""


class StaleError(InputError):
    """A request was made for a moment that the battle has left."""


def _refusal(status: int, message: str) -> JSONResponse:
    return JSONResponse({"detail": message.encode(errors="replace").decode()}, status)


def add_middleware(app: FastAPI) -> None:
    @app.middleware("http")
    async def own_pages_only(request: Request, proceed: Callable[[Request], Awaitable[Response]]) -> Response:
        headers, home = request.headers, f"http://{request.headers.get('host')}"
        if headers.get("origin", home) != home:
            return _refusal(403, "the table answers no other site's pages")
        if "transfer-encoding" in headers or int(headers.get("content-length", 0)) > MAX_BODY_BYTES:
            return _refusal(413, f"a request needs a Content-Length, of at most {MAX_BODY_BYTES:,} bytes")
        response = await proceed(request)
        inline = request.url.path.endswith(("/docs", "/replay.html"))
        response.headers["Content-Security-Policy"] = _POLICY + _INLINE * inline
        response.headers["Cache-Control"], response.headers["X-Content-Type-Options"] = "no-store", "nosniff"
        return response

    app.add_middleware(TrustedHostMiddleware, allowed_hosts=[LOOPBACK, "localhost"], www_redirect=False)

    @app.exception_handler(InputError)
    def bad_input(_: Request, error: InputError) -> JSONResponse:
        return _refusal({NoSuchBattleError: 404, StaleError: 409}.get(type(error), 422), str(error))

    @app.exception_handler(sqlite3.Error)
    def unsaved(_: Request, error: sqlite3.Error) -> JSONResponse:
        return _refusal(507, f"that could not be saved, so nothing has changed: {error}")

    @app.exception_handler(RequestValidationError)
    def bad_request(_: Request, errors: RequestValidationError) -> JSONResponse:
        error = errors.errors()[0]
        return _refusal(422, str(complaint(tuple(error["loc"][1:]), error["msg"])))
