import asyncio
import subprocess
import sys
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from laidline.domain.actors import Role
from laidline.workflows.admin import team
from laidline_dashboard import server_settings
from laidline_dashboard.access import Gate
from serving import SERVE, running

PATHS = [
    "/",
    "/browse",
    "/media/a.csv",
    "/static/a.js",
    "/app/static/a",
    "/_stcore/metrics",
    "/_stcore/health",
    "/_stcore/upload_file/a/b",
    "/results/1",
    "/pictures/1/2/thumbnail",
]


def get(server, path, **headers):
    connection = HTTPConnection("127.0.0.1", server.port)
    connection.request(
        "GET", path, headers={name.replace("_", "-"): v for name, v in headers.items()}
    )
    response = connection.getresponse()
    response.text = response.read().decode(errors="replace")
    return response


def socket(server, **headers):
    return connect(
        f"ws://127.0.0.1:{server.port}/_stcore/stream", additional_headers=headers, proxy=None
    )


def cookie_for(server, link):
    return get(server, f"/?{urlsplit(link).query}").getheader("set-cookie").partition(";")[0]


def thumbnail_of(ctx):
    listing = ctx.listing("papers")
    return f"/pictures/{listing.collection.key}/{listing.samples[0].key}/thumbnail"


def test_by_default_only_this_machine_is_answered(full):
    with running(full.workspace.root) as server:
        assert get(server, "/").status == 200
        assert get(server, thumbnail_of(full), Host="localhost").status == 200
        for headers in (
            {"Host": "papers.example"},
            {"X_Forwarded_For": "127.0.0.1"},
            {"Forwarded": "for=x"},
            {"Origin": "http://papers.example"},
        ):
            assert {get(server, path, **headers).status for path in PATHS} == {403}
        with pytest.raises(InvalidStatus, match="403"):
            socket(server, Origin="http://papers.example")


@pytest.mark.parametrize(
    ("peer", "passes"), [("::1", True), ("::ffff:127.0.0.1", True), ("192.0.2.1", False)]
)
def test_a_peer_on_another_machine_is_refused_whatever_host_it_names(peer, passes):
    reached = []

    async def record(*_):
        reached.append(_)

    scope = {"type": "http", "client": (peer, 1), "headers": [(b"host", b"localhost")]}
    asyncio.run(Gate(record)(scope, None, record))  # a made-up request: nothing is sent
    assert (reached[0][0] is scope) == passes


@pytest.mark.parametrize(
    ("address", "shares"),
    [(None, False), ("127.0.0.1", False), ("localhost", False), ("0.0.0.0", True)],
)
def test_naming_an_address_that_others_can_reach_means_sharing(monkeypatch, address, shares):
    monkeypatch.setattr(server_settings.st, "get_option", {"server.address": address}.get)
    assert server_settings.is_sharing() == shares


def test_warming_up_runs_through_and_changes_no_record(full):
    before = full.collection("papers")
    warm = "from laidline_dashboard import warm_server; warm_server.warm_up()"
    subprocess.run([sys.executable, "-c", warm], check=True)
    assert full.collection("papers") == before


def test_while_sharing_everything_needs_a_link_that_survives_a_restart(full):
    links = {link.actor.name: link.token for link in team.every(full)}
    picture = thumbnail_of(full)
    with running(full.workspace.root, *SERVE, "--share") as server:
        assert {get(server, path).status for path in PATHS} == {401}
        assert "Ask the person" in get(server, "/").text
        assert get(server, "/?link=guess%C3%A9").status == 403
        with pytest.raises(InvalidStatus, match="403"):
            socket(server)
        printed = [address.partition("link=")[2] for address in server.links.values()]
        assert printed == list(links.values())
        assert len(set(printed)) == 3

        query = urlsplit(server.links["view"]).query
        answer = get(server, f"/browse?c=papers&{query}")
        assert (answer.status, answer.getheader("location")) == (303, "./browse?c=papers")
        assert "HttpOnly" in answer.getheader("set-cookie")
        assert "SameSite=lax" in answer.getheader("set-cookie")
        answer = get(server, f"/?{query}", Cookie=cookie_for(server, server.links["owner"]))
        assert (answer.status, answer.getheader("set-cookie")) == (303, None)

        viewer = cookie_for(server, server.links["view"])
        limited = cookie_for(server, f"?link={team.invite(full, 'Guest', Role.VIEWER, []).token}")
        assert get(server, picture, Cookie=viewer).status == 200
        assert get(server, picture, Cookie=limited).status == 404
        with socket(server, Cookie=viewer) as session, pytest.raises(ConnectionClosed):
            team.revoke(full, team.STANDING["view"].name)
            session.recv(timeout=30)
        assert {get(server, path, Cookie=viewer).status for path in PATHS} == {403}
