"""How this server was started: on which workspace, and for whom."""

import hashlib
import ipaddress
import json
import os
import socket
import threading
from functools import cache
from pathlib import Path

import typer
from streamlit import config

from laidline.workflows.admin import team
from laidline.workflows.context import Context

LINK_PARAMETER = "link"
first_page_drawn = threading.Event()


@cache
def _opened(root: str) -> Context:
    return Context.open(Path(root) if root else None)


def owner() -> Context:
    return _opened(os.environ.get("LAIDLINE_WORKSPACE", ""))


def is_loopback(host: str | None) -> bool:
    try:
        address = ipaddress.ip_address(host or "")
    except ValueError:
        return host == "localhost"
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback


def is_sharing() -> bool:
    """Only on request: by `--share`, or by naming an address that others can reach."""
    address = config.get_option("server.address")
    return bool(os.environ.get("LAIDLINE_SHARE") or (address and not is_loopback(address)))


def cookie_name() -> str:
    """Cookies ignore ports, so two workspaces on one machine need two names."""
    return "laidline_" + hashlib.sha256(os.fsencode(owner().workspace.root)).hexdigest()[:8]


def base_path() -> str:
    return f"/{config.get_option('server.baseUrlPath').strip('/')}/".replace("//", "/")


def url(token: str | None = None, *, from_here: bool = False) -> str:
    host = config.get_option("server.address") or "localhost"
    host = "localhost" if from_here and host in ("0.0.0.0", "::") else host
    host = (
        socket.gethostname() if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    )
    scheme = "https" if config.get_option("server.sslCertFile") else "http"
    direct = f"{scheme}://{host}:{config.get_option('server.port')}{base_path()}"
    base = (os.environ.get("LAIDLINE_PUBLIC_URL") or direct).rstrip("/") + "/"
    return f"{base}?{LINK_PARAMETER}={token}" if token else base


def announce() -> str:
    """Print the links, and give the owner's."""
    links: dict[str, str | None] = {"owner": url(), "edit": None, "view": None}
    if is_sharing():
        tokens = {link.actor: link.token for link in team.every(owner())}
        links = {
            name: url(tokens[actor], from_here=name == "owner")
            for name, actor in team.STANDING.items()
        }
    if os.environ.get("LAIDLINE_JSON"):
        typer.echo(json.dumps({"links": links}))
    else:
        typer.echo(f"Laidline is running. Press Ctrl+C to stop it.\n\n  Open:  {links['owner']}")
    if is_sharing() and not os.environ.get("LAIDLINE_JSON"):
        typer.echo("         That link is yours alone. For colleagues:")
        typer.echo(f"  Edit:  {links['edit']}\n  View:  {links['view']}")
    return str(links["owner"])
