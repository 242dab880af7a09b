"""Start the dashboard."""

import os
import runpy
import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated
from urllib.parse import urlsplit

import typer

from laidline.cli import options as o

app = typer.Typer()


def _script() -> Path:
    package = Path(__file__).resolve().parents[1]
    in_checkout = package.parents[1] / "dashboard" / "Home.py"
    return in_checkout if in_checkout.is_file() else package.parent / "laidline_start" / "Home.py"


@app.command()
def serve(
    share: Annotated[bool, typer.Option("--share", help="Let in anyone who has a link.")] = False,
    address: Annotated[
        str | None, typer.Option(metavar="A", help="The address to listen on.")
    ] = None,
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, metavar="N", help="Else 8501, or the next free.")
    ] = None,
    public_url: Annotated[
        str | None, typer.Option(metavar="URL", help="Where a proxy shows it. Implies --share.")
    ] = None,
    workspace: o.WorkspaceDir = None,
    as_json: o.Json = False,
) -> None:
    """Open the dashboard."""
    if public_url and urlsplit(public_url).scheme not in ("http", "https"):
        raise typer.BadParameter("--public-url must start with http:// or https://.")
    from laidline.store.database import DamagedError
    from laidline.store.location import root_of

    with suppress(DamagedError):  # the page says so, and offers to restore a backup
        o.context(workspace, create=True)
    os.environ.update(
        LAIDLINE_WORKSPACE=str(root_of(workspace)),
        LAIDLINE_SHARE="1" if share or public_url else "",
        LAIDLINE_PUBLIC_URL=public_url or "",
        LAIDLINE_JSON="1" if as_json else "",
    )
    is_reached_directly = share and not public_url
    settings = {
        "server.address": address or ("0.0.0.0" if is_reached_directly else "127.0.0.1"),
        "server.port": port,
        "server.baseUrlPath": urlsplit(public_url).path.strip("/") if public_url else None,
        "server.headless": "true" if as_json else None,
    }
    flags = [f"--{name}={value}" for name, value in settings.items() if value is not None]
    sys.argv = ["streamlit", "run", str(_script()), *flags]
    runpy.run_module("streamlit", run_name="__main__")
