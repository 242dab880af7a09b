"""How this server was started: on which workspace, and for whom."""

import hashlib
import ipaddress
import json
import os
import socket
import threading
from functools import cache
from pathlib import Path

import streamlit as st
import typer

from laidline.workflows.admin import team
from laidline.workflows.context import Context

LINK_PARAMETER = "link"
_EVERY_ADDRESS = ("0.0.0.0", "::")

first_page_drawn = threading.Event()


@cache
def _opened(root: str) -> Context:
    return Context.open(Path(root) if root else None)


def owner() -> Context:
    """Return the server's workspace as its owner sees it. It is made if there is none."""
    return _opened(os.environ.get("LAIDLINE_WORKSPACE", ""))


def reopen() -> None:
    """Forget all that was read from the workspace, since another has taken its place."""
    _opened.cache_clear()


def is_loopback(host: str | None) -> bool:
    """Return whether a name or an address can only mean this computer."""
    try:
        address = ipaddress.ip_address(host or "")
    except ValueError:
        return host == "localhost"
    as_ipv4 = getattr(address, "ipv4_mapped", None)
    return (as_ipv4 or address).is_loopback


def is_sharing() -> bool:
    """Return whether others are let in: by `--share`, or by an address that they can reach."""
    if os.environ.get("LAIDLINE_SHARE"):
        return True
    address = st.get_option("server.address")
    return bool(address) and not is_loopback(address)


def cookie_name() -> str:
    """Return this workspace's cookie name. Cookies ignore ports, so each needs its own."""
    digest = hashlib.sha256(os.fsencode(owner().workspace.root)).hexdigest()
    return f"laidline_{digest[:8]}"


def base_path() -> str:
    """Return the path under which the pages are served, with a slash at each end."""
    path = st.get_option("server.baseUrlPath").strip("/")
    return f"/{path}/" if path else "/"


def _host(*, from_here: bool) -> str:
    host: str = st.get_option("server.address") or "localhost"
    if host in _EVERY_ADDRESS:
        return "localhost" if from_here else socket.gethostname()
    is_ipv6 = ":" in host
    return f"[{host}]" if is_ipv6 else host


def url(token: str | None = None, *, from_here: bool = False) -> str:
    """Return the address of Home, as a link that signs in if `token` is given."""
    base = os.environ.get("LAIDLINE_PUBLIC_URL")
    if not base:
        scheme = "https" if st.get_option("server.sslCertFile") else "http"
        port = st.get_option("server.port")
        base = f"{scheme}://{_host(from_here=from_here)}:{port}{base_path()}"
    home = base.rstrip("/") + "/"
    return f"{home}?{LINK_PARAMETER}={token}" if token else home


def _standing_links() -> dict[str, str | None]:
    if not is_sharing():
        return {"owner": url(), "edit": None, "view": None}
    tokens = {link.actor: link.token for link in team.every(owner())}
    return {
        name: url(tokens[actor], from_here=name == "owner") for name, actor in team.STANDING.items()
    }


def announce() -> str:
    """Print the links, and return the owner's."""
    links = _standing_links()
    if os.environ.get("LAIDLINE_JSON"):
        typer.echo(json.dumps({"links": links}))
        return str(links["owner"])
    typer.echo(f"Laidline is running. Press Ctrl+C to stop it.\n\n  Open:  {links['owner']}")
    if is_sharing():
        typer.echo("         That link is yours alone. For colleagues:")
        typer.echo(f"  Edit:  {links['edit']}\n  View:  {links['view']}")
    return str(links["owner"])
