"""The gate. As middleware it stands before pages, pictures, uploads, metrics and the websocket."""

import asyncio
from urllib.parse import quote, urlencode, urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from laidline.domain.actors import OWNER, Actor, Role
from laidline.workflows.admin import team
from laidline_dashboard import server_settings

RECHECK_S = 0.5
COOKIE_DAYS = 180
STILL_OWNER_PARAMETER = "still-owner"
"""Added to the address when the owner opens a colleague's link, so that the page can say so."""
POLICY_VIOLATION = 1008
"""The code with which a websocket is closed. Before it has opened, a browser sees this as 403."""

_FORWARDING = ("forwarded", "x-forwarded", "x-real-ip", "via", "cf-connecting-ip", "true-client-ip")
_HEADERS = {
    # Whatever text a user has typed, the browser asks no other host for anything.
    "Content-Security-Policy": (
        "default-src 'self' data: blob: 'unsafe-inline' 'unsafe-eval'; frame-ancestors 'self'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_LOCAL_ONLY = (
    "This Laidline answers only the computer that it runs on. "
    "Ask the person who runs it to share it and send you a link."
)
_OTHER_SITE = "Laidline does not answer other sites. Ask the person who runs it for a link."
_NO_LINK = "You need a link to open this Laidline. Ask the person who runs it for one."
_OLD_LINK = (
    "That link is not valid, or has been revoked. Ask the person who runs Laidline for a new one."
)


def _refusal(status: int, text: str) -> Response:
    style = "font: 18px/1.5 system-ui; max-width: 32em; margin: 20vh auto"
    page = f'<!doctype html><title>Laidline</title><body style="{style}"><h1>Laidline</h1><p>{text}'
    return HTMLResponse(page, status, {"Cache-Control": "no-store", "Laidline-Refused": "1"})


def _is_local(connection: HTTPConnection) -> bool:
    """A local Host defeats DNS rebinding; a forwarding header means that the peer is a proxy."""
    try:
        host = urlsplit(f"//{connection.headers.get('host', '')}").hostname
    except ValueError:
        return False
    return (
        server_settings.is_loopback(connection.client and connection.client.host)
        and server_settings.is_loopback(host)
        and not any(name.startswith(_FORWARDING) for name in connection.headers)
    )


def _is_same_origin(connection: HTTPConnection) -> bool:
    origin = connection.headers.get("origin")
    return origin is None or origin.partition("://")[2] == connection.headers.get("host")


def _is_signed_in_as_owner(connection: HTTPConnection) -> bool:
    actor = team.actor_for(
        server_settings.owner(), connection.cookies.get(server_settings.cookie_name(), "")
    )
    return actor is not None and actor.role is Role.OWNER


def _redirect_without_token(connection: HTTPConnection, *added: tuple[str, str]) -> Response:
    parameters = [
        (name, value)
        for name, value in connection.query_params.multi_items()
        if name != server_settings.LINK_PARAMETER
    ]
    address = "./" + quote(connection.scope["path"].rpartition("/")[2])
    if parameters or added:
        address += "?" + urlencode([*parameters, *added])
    return RedirectResponse(address, 303, {"Cache-Control": "no-store"})


def _sign_in(connection: HTTPConnection) -> Response:
    """Move the token from the address to a cookie, so that a copied address holds no secret.

    The owner stays the owner, whose own link is shown nowhere but in the terminal.
    """
    token = connection.query_params[server_settings.LINK_PARAMETER]
    actor = team.actor_for(server_settings.owner(), token)
    if actor is None:
        return _refusal(403, _OLD_LINK)
    if actor.role is not Role.OWNER and _is_signed_in_as_owner(connection):
        return _redirect_without_token(connection, (STILL_OWNER_PARAMETER, "1"))
    response = _redirect_without_token(connection)
    response.set_cookie(
        server_settings.cookie_name(),
        token,
        max_age=COOKIE_DAYS * 86400,
        path=server_settings.base_path().rstrip("/") or "/",
        secure=connection.scope["scheme"] == "https",
        httponly=True,
        samesite="lax",
    )
    return response


def admit(connection: HTTPConnection) -> Actor | Response:
    """Return who is asking, or the answer that they get instead."""
    if not _is_same_origin(connection):
        return _refusal(403, _OTHER_SITE)
    if not server_settings.is_sharing():
        return OWNER if _is_local(connection) else _refusal(403, _LOCAL_ONLY)
    if server_settings.LINK_PARAMETER in connection.query_params:
        return _sign_in(connection)
    token = connection.cookies.get(server_settings.cookie_name())
    if token is None:
        return _refusal(401, _NO_LINK)
    return team.actor_for(server_settings.owner(), token) or _refusal(403, _OLD_LINK)


def _with_headers(send: Send) -> Send:
    async def guarded(message: Message) -> None:
        if message["type"] == "http.response.start":
            MutableHeaders(scope=message).update(_HEADERS)
        await send(message)

    return guarded


async def _close_when_refused(connection: HTTPConnection, send: Send) -> None:
    while not isinstance(admit(connection), Response):
        await asyncio.sleep(RECHECK_S)
    await send({"type": "websocket.close", "code": POLICY_VIOLATION})


class Gate:
    """The middleware that lets a request through only with `scope["actor"]` set to its sender."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Pass a request on, or answer it with a refusal."""
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        connection = HTTPConnection(scope)
        answer = admit(connection)
        scope["actor"] = answer
        if scope["type"] == "http":
            app = answer if isinstance(answer, Response) else self._app
            await app(scope, receive, _with_headers(send))
        elif isinstance(answer, Response):
            await send({"type": "websocket.close", "code": POLICY_VIOLATION})
        else:
            watch = asyncio.create_task(_close_when_refused(connection, send))
            try:
                await self._app(scope, receive, send)
            finally:
                watch.cancel()
