"""What the wall fetches: its code, its renderer, a map's table, and pictures by the thousand."""

import gzip
import hashlib
from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from urllib.parse import urlencode

from starlette.requests import Request
from starlette.responses import Response

from laidline.errors import NotFoundError
from laidline.workflows.context import Context
from laidline.workflows.explore import maps
from laidline.workflows.explore.wall import atlases
from laidline.workflows.explore.wall.table import table
from laidline.workflows.measuring import panels, spaces
from laidline.workflows.measuring.panels import Panel
from laidline.workflows.measuring.rulers import MEASUREMENTS
from laidline_dashboard.widgets.common.url import is_number

KEPT = {"Cache-Control": "private, max-age=86400"}
"""For an address that carries its content's hash, so that a kept copy is never stale."""

_GZIPPED = {"Content-Encoding": "gzip"}
_RENDERER = "deck.js"
_RENDERER_IN_PYDECK = "pydeck/nbextension/static/index.js"


@cache
def _scripts() -> dict[str, bytes]:
    """Return each file gzipped, by name. deck.gl is the copy that its makers ship in pydeck."""
    paths = {path.name: path for path in Path(__file__).with_name("assets").glob("wall/*.js")}
    paths[_RENDERER] = Path(str(distribution("pydeck").locate_file(_RENDERER_IN_PYDECK)))
    return {name: gzip.compress(paths[name].read_bytes(), 1, mtime=0) for name in sorted(paths)}


@cache
def code_address() -> str:
    """Return the folder from which the browser loads the scripts. It changes when they do."""
    return f"wall/code/{hashlib.sha256(b''.join(_scripts().values())).hexdigest()[:16]}/"


def table_address(panel: Panel, made: maps.Map) -> str:
    """Return the address of a map's table. It changes when the table does."""
    parameters = {
        "c": [listing.collection.name for listing in panel.listings],
        "m": panel.method,
        "by_record": int(panel.by_record),
        "v": table(panel, made).digest,
    }
    return f"wall/table?{urlencode(parameters, doseq=True)}"


def _script(_ctx: Context, request: Request) -> Response:
    content = _scripts().get(request.path_params["name"])
    if content is None:
        raise NotFoundError("There is no such script.")
    return Response(content, headers=KEPT | _GZIPPED, media_type="text/javascript")


def _measured_panel(ctx: Context, request: Request) -> Panel:
    """Measuring is for a job, which the page starts. No request does it."""
    names = request.query_params.getlist("c")
    method = request.query_params.get("m")
    is_ready = method == MEASUREMENTS or all(
        spaces.is_ready(ctx, name, method, names[0]) for name in names
    )
    if not (is_ready and 0 < len(names) <= 2):
        raise NotFoundError("There is no such map.")
    return panels.panel(ctx, names, method, request.query_params.get("by_record") == "1")


def _table(ctx: Context, request: Request) -> Response:
    panel = _measured_panel(ctx, request)
    content = table(panel, maps.load(ctx, panel) or maps.sketch(panel)).content
    headers = {"Cache-Control": "no-store", **_GZIPPED}
    return Response(content, headers=headers, media_type="application/json")


def _page(ctx: Context, request: Request) -> Response:
    return Response(atlases.page(ctx, **request.path_params), headers=KEPT, media_type="image/jpeg")


def _strip(ctx: Context, request: Request) -> Response:
    keys = [int(key) for key in request.query_params.get("s", "").split(".") if is_number(key)]
    content = atlases.strip(ctx, sample_keys=keys, **request.path_params)
    kind = "png" if content.startswith(b"\x89PNG") else "jpeg"
    return Response(content, headers=KEPT, media_type=f"image/{kind}")


ANSWERS = {
    "wall/code/{version}/{name}": _script,
    "wall/table": _table,
    "wall/{collection_key:int}/{side:int}/page/{number:int}": _page,
    "wall/{collection_key:int}/{side:int}/strip": _strip,
}
"""What answers each address, for the person who asks."""
