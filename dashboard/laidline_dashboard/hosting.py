"""How this server was started: on which workspace, and for whom."""

import hashlib
import ipaddress
import os
import socket
from functools import cache
from pathlib import Path

from streamlit import config

from laidline.workflows.context import Context

LINK_PARAMETER = "link"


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


def url(token: str | None = None) -> str:
    host = config.get_option("server.address") or "localhost"
    host = (
        socket.gethostname() if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    )
    scheme = "https" if config.get_option("server.sslCertFile") else "http"
    direct = f"{scheme}://{host}:{config.get_option('server.port')}{base_path()}"
    base = (os.environ.get("LAIDLINE_PUBLIC_URL") or direct).rstrip("/") + "/"
    return f"{base}?{LINK_PARAMETER}={token}" if token else base
