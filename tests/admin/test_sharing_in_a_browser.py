import re
import shutil
import subprocess
import time
from contextlib import contextmanager, suppress
from socket import create_connection

import pytest
from playwright.sync_api import expect

from laidline.domain.actors import Role
from laidline.tables.write import csv_bytes
from laidline.workflows.admin import team
from laidline.workflows.collections import edit
from laidline.workflows.measuring import methods
from laidline.workflows.teach import judgements, quick_models
from serving import SERVE, free_port, running, settled, titles, upload
from support import ROOT, add, add_catalogue, contents, need, paper, write_files

# The address is this machine's, but not the server's: a request to it would be noticed.
NASTY = "=1+1 <img src=//localhost:9/a> ![x](//localhost:9/b) **\"q'** $x$ :red[y] ../"


@pytest.fixture
def shared_site(full):
    with running(full.workspace.root, *SERVE, "--share") as server:
        yield server.links


def test_roles_privacy_conflicts_packs_and_revoking(full, shared_site, tab, tmp_path):
    owner = tab(shared_site["owner"].replace("?", "team?"))
    owner.get_by_role("textbox", name="A colleague's name").fill("Guest")
    owner.get_by_role("button", name="Make a link").click()
    expect(owner.locator("code")).to_have_count(3)
    guests_link = owner.locator("code").last.inner_text()
    owner.goto(guests_link.replace("?", "team?"))
    expect(owner.get_by_text("you are still the owner")).to_be_visible()
    guest = tab(guests_link.replace("?", "search?"))
    upload(guest, write_files(tmp_path, {"secret.png": paper(3, 9)}) / "secret.png")
    expect(titles(guest, "matches").first).to_have_text(re.compile("p3-"))
    assert "link=" not in guest.url and "laidline" not in guest.evaluate("document.cookie")
    expect(guest.get_by_text("Keep as a print")).to_have_count(0)
    expect(tab(guest.url).get_by_text("You need a link")).to_be_visible()
    viewer = tab(shared_site["view"].replace("?", "search?"))
    expect(viewer.get_by_text("Choose an image")).to_be_visible()
    viewer.goto(viewer.url.replace("search", "collections"))
    expect(viewer.get_by_text("Only an editor")).to_be_visible()

    editor = tab(shared_site["edit"].replace("?", "sample?c=papers&r=p0-0&"))
    editor.get_by_role("button", name="Edit fields").click()
    editor.get_by_role("textbox", name="date").fill("1901")
    edit.edit(full, "papers", full.listing("papers").records["p0-0"], {"maker": "Theirs"})
    editor.get_by_role("button", name="Save").click()
    expect(editor.get_by_text("Someone else changed")).to_contain_text("Theirs")
    settled(editor).get_by_role("button", name="Save").click()
    expect(editor.locator("dl.fields")).to_contain_text("1901")
    assert contents(full)["p0-0.png"][1]["maker"] == "Theirs"

    owner.goto(owner.url.replace("team", "collections?c=papers&tab=Pass on"))
    owner.get_by_role("textbox", name="Credit").fill("A lab")
    owner.get_by_role("button", name="Pack the collection").click()
    download = owner.get_by_role("link", name="Download papers.laidline")
    with owner.expect_download() as downloaded:
        download.click()
    downloaded.value.save_as(tmp_path / downloaded.value.suggested_filename)
    address = owner.url.replace("collections", download.get_attribute("href"))
    assert (owner.request.get(address).status, guest.request.get(address).status) == (200, 404)
    editor.goto(shared_site["edit"].replace("?", "collections?"))
    upload(editor, tmp_path / "papers.laidline")
    editor.get_by_role("button", name="Add the collection").click()
    expect(editor.get_by_text("Added 18 images")).to_be_visible()
    assert full.collection("papers (2)").edition.credit == "A lab"

    owner.goto(shared_site["owner"].replace("?", "team?"))
    owner.get_by_role("button", name="Revoke").click()
    owner.get_by_role("button", name="End it now").click()
    expect(guest.get_by_text("has been revoked")).to_be_visible()
    expect(guest.locator("img")).to_have_count(0)


def test_users_text_stays_text_on_every_page(ctx, site, tab, tmp_path):
    name, stem = NASTY, NASTY.replace("/", "∕")
    add(
        ctx,
        write_files(tmp_path / "in", {f"{stem}{n}.png": paper(n // 2, n) for n in range(10)}),
        to=name,
        rig=NASTY,
    )
    rows = [[f"{NASTY}{n}", f"{stem}{n}.png", f"{NASTY}{n // 2}", NASTY] for n in range(10)]
    add_catalogue(ctx, csv_bytes([["id", "file", NASTY, "date"], *rows]), to=name)
    quick_models.combine(ctx, name, NASTY, ["relief", "hwt"])
    methods.set_default(ctx, name, NASTY)
    piles = csv_bytes(
        [
            ["judge", "id", "pile"],
            *([f"{NASTY}{j}", row[0], row[2]] for j in range(2) for row in rows),
        ]
    )
    judgements.keep(
        ctx, name, NASTY, judgements.read(ctx.listing(name), NASTY, piles, "groups", NASTY)
    )
    page = tab(site + "browse")
    titles(page, "browse").first.click()
    expect(page.locator("h3")).to_have_text(re.compile(".?".join(map(re.escape, NASTY))))
    a, b = (sample.key for sample in ctx.listing(name).samples[:2])
    visits = [
        "",
        "search?source=Example",
        "map",
        "heatmaps",
        "compare?ms=relief",
        "evaluate?ms=relief",
        "train",
        "perception?tab=Judgements",
        "collections?tab=History",
        f"pair?a={a}&b={b}",
    ]
    for visit in visits:
        page.goto(site + visit)
        page.wait_for_function(
            "document.querySelector('[data-testid=stMain]')?.innerHTML.includes('=1+1')"
        )
        settled(page)
        assert not page.locator(
            'img[src*="localhost"], a[href*="//localhost"], .katex, [data-testid=stException]'
        ).count(), visit
    assert {path.name for path in tmp_path.iterdir()} == {"in", "workspace"}


@contextmanager
def nginx(folder, port, upstream):
    """The recipe in the manual, with its addresses made local and its certificate made here."""
    need(shutil.which("nginx"), "needs nginx")
    recipe = re.search(r"```nginx\n(.*?)```", (ROOT / "docs" / "sharing.md").read_text(), re.S)[1]
    certificate = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=test"]
    subprocess.run(
        [*certificate, "-keyout", folder / "laidline.key", "-out", folder / "laidline.crt"],
        check=True,
        capture_output=True,
    )
    for old, new in {
        "listen 443": f"listen 127.0.0.1:{port}",
        ":8501": f":{upstream}",
        "/etc/ssl": folder,
        "/var/log/nginx": folder,
    }.items():
        recipe = recipe.replace(old, str(new))
    scratch = "".join(
        f"{kind}_temp_path {folder};"
        for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/pid; events {{}} http "
        f"{{ {scratch} {recipe} }}"
    )
    with subprocess.Popen(["nginx", "-e", "stderr", "-c", folder / "nginx.conf"]) as proxy:
        for _ in range(100):
            with suppress(ConnectionError), create_connection(("127.0.0.1", port)):
                break
            time.sleep(0.05)
        try:
            yield
        finally:
            proxy.kill()


def test_the_proxy_recipe_under_a_sub_path(full, tab, tmp_path):
    port = free_port()
    with (
        running(
            full.workspace.root, *SERVE, "--public-url", f"https://127.0.0.1:{port}/papers/"
        ) as server,
        nginx(tmp_path, port, server.port),
    ):
        token = team.invite(full, "Guest", Role.VIEWER).token
        page = tab(
            server.links["view"].partition("?")[0] + f"?link={token}", ignore_https_errors=True
        )
        page.get_by_role("button", name="Search with an image").click()
        page.wait_for_url(re.compile("/papers/search"))
        upload(page, write_files(tmp_path, {"q.png": paper(3, 9)}) / "q.png")
        expect(page.locator('[class*="st-key-matches"] img').first).to_have_js_property(
            "naturalWidth", 192
        )
        titles(page, "matches").first.click()
        page.wait_for_url(re.compile("/papers/sample"))
        assert [c["secure"] for c in page.context.cookies() if c["value"] == token] == [True]
    log = (tmp_path / "laidline.log").read_text()
    assert "/papers/" in log and token not in log
