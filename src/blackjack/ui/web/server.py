"""The local server: the page, its JSON routes, and the checks that keep other sites out."""

import ipaddress
import json
import socket
from collections.abc import Mapping
from urllib.parse import urlsplit

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from blackjack.errors import BlackjackError, InvalidValueError
from blackjack.storage.session_database import KEPT_SECONDS, SessionDatabaseError
from blackjack.ui.guarded_engine import BrokenEngineError
from blackjack.ui.hints import value_table_of
from blackjack.ui.web.coach_handler import read_request
from blackjack.ui.web.own_report import REPORT_POLICY
from blackjack.ui.web.session_store import OpenSession, SessionStore
from blackjack.ui.web.site import REPORT, media_type, page_files, with_report

MAX_BODY_BYTES = 1024
MAX_COACH_BODY_BYTES = 2_000_000
"""Room for the browser's progress and a plan."""

_COOKIE_PREFIX = "blackjack-"
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def create_app(
    store: SessionStore,
    host: str = "127.0.0.1",
    port: int = 0,
    report: Mapping[str, bytes] | None = None,
) -> Starlette:
    """`host` and `port` are where the server listens. `report` is as in `page_files`."""
    files = with_report(page_files("served", report), report or {})
    # Browsers share cookies between the ports of one host.
    prefix = f"{_COOKIE_PREFIX}{port}-"
    cookie, last_played = prefix + store.name, f"{prefix}last"

    async def static(request: Request) -> Response:
        _check_host(request, host)
        name = request.path_params["name"] or "index.html"
        if name not in files:
            raise HTTPException(404, "there is no such page")
        headers = _HEADERS | ({"Content-Security-Policy": REPORT_POLICY} if name == REPORT else {})
        return Response(files[name], 200, headers, media_type(name))

    # A request may name a game, and the name of one's own game spells out its paytables.
    longest_move = MAX_BODY_BYTES + len(json.dumps(store.menu.first))

    async def answer(opened: OpenSession, body: bytes | None = None) -> Response:
        # In a thread, so that a slow engine holds up nobody else.
        async with opened.turn:
            page = await run_in_threadpool(store.answer, opened, body)
        response = JSONResponse(page, 200, _HEADERS)
        if not opened.has_not_played:
            _set_cookie(response, last_played, f"{store.name}.{opened.token}")
        return response

    async def open_table(request: Request) -> Response:
        await _checked_body(request, host)
        opened = _returning_session(store, request.cookies, cookie) or store.admit()
        if opened is None:
            raise HTTPException(503, "every table is taken: try again later")
        # The table that this browser last played at may be from a run with another file, or none.
        name, _, token = request.cookies.get(last_played, "").partition(".")
        if is_another := token not in ("", opened.token):
            table = "a new table" if opened.has_not_played else "your table from this server's file"
            opened.session.notices.append(
                f"This is {table}: your last one {store.why_closed(token, name)}."
            )
        response = await answer(opened)
        _set_cookie(response, cookie, opened.token)
        if is_another and opened.has_not_played and not store.is_another_file(name):
            response.delete_cookie(last_played)  # A loss is told once.
        return response

    def seated(request: Request) -> OpenSession:
        if not (opened := _returning_session(store, request.cookies, cookie)):
            raise HTTPException(410, "your table has closed")
        return opened

    async def move(request: Request) -> Response:
        body = await _checked_body(request, host, longest_move)
        return await answer(seated(request), body)

    async def coach(request: Request) -> Response:
        asked = read_request(await _checked_body(request, host, MAX_COACH_BODY_BYTES))
        opened = seated(request)
        async with opened.turn:
            rules = await run_in_threadpool(lambda: opened.session.controller.view.rules)
        await run_in_threadpool(value_table_of, rules)  # The table plays on while this solves.
        async with opened.turn:
            said = await run_in_threadpool(opened.coach_handler.answer, opened.session, asked)
        return JSONResponse(said, 200, _HEADERS)

    routes = [
        Route("/api/table", open_table, methods=["POST"]),
        Route("/api/move", move, methods=["POST"]),
        Route("/api/coach", coach, methods=["POST"]),
        Route("/{name:path}", static),
    ]
    errors = (HTTPException, BlackjackError, ClientDisconnect)
    return Starlette(routes=routes, exception_handlers=dict.fromkeys(errors, _refusal))


def _set_cookie(response: Response, name: str, value: str) -> None:
    response.set_cookie(name, value, KEPT_SECONDS, httponly=True, samesite="strict")


def _returning_session(
    store: SessionStore, cookies: dict[str, str], ours: str
) -> OpenSession | None:
    """Other ports' cookies count too, since a file of tables may have been served from there."""
    names = sorted(
        (name for name in cookies if name.startswith(_COOKIE_PREFIX)), key=lambda name: name != ours
    )
    return next(filter(None, (store.find(cookies[name]) for name in names)), None)


async def _refusal(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return JSONResponse({"error": error.detail}, error.status_code, _HEADERS)
    status = 500 if isinstance(error, BrokenEngineError | SessionDatabaseError) else 409
    status = 400 if isinstance(error, InvalidValueError | ClientDisconnect) else status
    return JSONResponse({"error": str(error)}, status, _HEADERS)


async def _checked_body(request: Request, host: str, limit: int = MAX_BODY_BYTES) -> bytes:
    _check_host(request, host)
    own_origin = f"http://{request.headers['host']}"
    if request.headers.get("origin", own_origin) != own_origin:
        raise HTTPException(403, "requests from other sites are refused")
    # No form on another site can send this type, and no script can without asking first.
    if request.headers.get("content-type", "").split(";")[0].strip().lower() != "application/json":
        raise HTTPException(415, "the content type must be application/json")
    body = b""
    async for chunk in request.stream():
        body += chunk
        if len(body) > limit:
            raise HTTPException(413, f"a request is at most {limit} bytes")
    return body


def _check_host(request: Request, host: str) -> None:
    """Another site's name can be pointed at this machine, so only our own names are answered."""
    try:
        name = urlsplit(f"//{request.headers.get('host', '')}").hostname or ""
    except ValueError:
        name = ""
    if name == host.lower() or _is_loopback(name):
        return
    machine = socket.gethostname().lower()
    if _is_loopback(host) or not (_address(name) or name in (machine, f"{machine}.local")):
        raise HTTPException(400, "the Host header does not name this server")


def _is_loopback(name: str) -> bool:
    return name == "localhost" or bool((address := _address(name)) and address.is_loopback)


def _address(name: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(name)
    except ValueError:
        return None
