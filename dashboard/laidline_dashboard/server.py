"""What the web server adds to Streamlit's: the gate, pictures, and a start-up routine."""

import gc
import threading
import webbrowser
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import replace
from importlib import import_module

import streamlit as st
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from laidline.errors import LaidlineError
from laidline.jobs import control, pace
from laidline.workflows.context import Context
from laidline.workflows.measuring import pictures
from laidline_dashboard import freed_memory, remedies, server_settings, wall_files, warm_server
from laidline_dashboard.access import Gate
from laidline_dashboard.streamlit_private import force_option

Answer = Callable[[Context, Request], Response]


def _ahead_of_jobs(app: ASGIApp) -> ASGIApp:
    """Make jobs give way to an upload, as they do to the page that follows it."""

    async def answer(scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") == "PUT":
            with pace.someone_waiting(server_settings.owner().workspace.files):
                await app(scope, receive, send)
        else:
            await app(scope, receive, send)

    return answer


def middleware() -> list[Middleware]:
    """Return what every request passes through. While sharing, that needs a workspace."""
    if server_settings.is_sharing():
        try:
            server_settings.owner()
        except LaidlineError as error:
            raise SystemExit(remedies.message(error)) from error
    return [Middleware(Gate), Middleware(_ahead_of_jobs)]


def _route(path: str, answer: Answer) -> Route:
    """What the person may not see is not found, just as what does not exist."""

    def for_the_sender(request: Request) -> Response:
        try:
            return answer(replace(server_settings.owner(), actor=request.scope["actor"]), request)
        except (LaidlineError, FileNotFoundError):
            return Response(status_code=404)

    return Route(server_settings.base_path() + path, for_the_sender)


def _picture(path: str, make: Callable[..., bytes], media_type: str) -> Route:
    def answer(ctx: Context, request: Request) -> Response:
        content = make(ctx, **request.path_params)
        return Response(content, headers=wall_files.KEPT, media_type=media_type)

    return _route(f"pictures/{{collection_key:int}}/{{sample_key:int}}/{path}", answer)


def _result(ctx: Context, request: Request) -> Response:
    path = control.result(ctx, request.path_params["job"])
    headers = {"Cache-Control": "no-store", "Content-Disposition": "attachment"}
    return FileResponse(path, headers=headers, media_type="application/octet-stream")


def routes() -> list[Route]:
    """Return the addresses of a stored sample's pictures, of a job's file, and of the wall's."""
    return [
        _picture("thumbnail", pictures.thumbnail, "image/jpeg"),
        _picture("window", pictures.window, "image/jpeg"),
        _picture("overview", pictures.overview, "image/jpeg"),
        _picture("{column:int}-{row:int}", pictures.tile, "image/png"),
        _route("results/{job}", _result),
        *(_route(path, answer) for path, answer in wall_files.ANSWERS.items()),
    ]


@asynccontextmanager
async def lifespan(_app: object) -> AsyncIterator[None]:
    """Print the links, open the browser, and warm up, as the server starts."""
    # Again here, for a server that was started in a way that reads no settings file.
    force_option("browser.gatherUsageStats", False)
    force_option("client.showErrorDetails", "none")
    gc.set_threshold(50_000)  # a large collection is many objects, and none of them is garbage
    freed_memory.start_giving_back()
    # Plotly uses pandas as soon as any thread has begun to import it, and then fails.
    import_module("pandas")
    own_link = server_settings.announce()
    if not st.get_option("server.headless"):
        threading.Thread(target=webbrowser.open, args=[own_link], daemon=True).start()
    threading.Thread(target=warm_server.run, daemon=True).start()
    yield
