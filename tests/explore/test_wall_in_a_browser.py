"""The wall as a team's server gives it, under a sub-path."""

import io
import re
from urllib.parse import urlencode

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from laidline.domain.actors import Role
from laidline.domain.fields import FieldSetting
from laidline.domain.filters import Filters
from laidline.workflows.admin import team
from laidline.workflows.collections import deletion, field_settings
from laidline.workflows.context import Context
from laidline.workflows.explore import maps
from laidline.workflows.measuring import panels
from serving import SERVE, free_port, running
from support import add, add_catalogue, write_files
from walls import click, spots, still

MAKERS = [*(f"Maker {letter}" for letter in "ABCDEFGHIJK" * 2), "Müller", "STRASSE", ""]
LIT = """({ wall }) => [...wall.table.units]
  .filter((unit) => wall.filters.passing[unit]).map((unit) => wall.table.titleOf(unit))"""


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    """Gives a workspace and its address. `measured` has no images, and `loans` is for the owner."""
    folder = tmp_path_factory.mktemp("wall")
    ctx = Context.open(folder / "workspace")
    for name, numbers in (("papers", range(4)), ("loans", range(4, 6))):
        rows = [f"{n}.png,{name} lender {n}" for n in numbers]
        files = {f"{n}.png": n for n in numbers} | {
            "catalogue.csv": "\n".join(["file,lender", *rows])
        }
        add(ctx, write_files(folder / name, files), to=name)
    rows = [f"r{n},{maker},c. {1900 + 4 * n},{n + 1},0.{40 - n}" for n, maker in enumerate(MAKERS)]
    add_catalogue(ctx, "\n".join(["id,maker,date,gloss,thickness", *rows]), to="measured")
    panel = panels.panel(ctx, ["measured"])
    places = maps.sketch(panel).places
    maps.save(ctx, panel, maps.Map(places=places, fitted=np.ones(len(panel), bool), kept=1.0))
    port = free_port()
    site = f"http://127.0.0.1:{port}/lab/"
    with running(ctx.workspace.root, *SERVE, "--public-url", site, port=port):
        yield ctx, site


@pytest.fixture
def visit(served, tab, request):
    """Opens the wall as a viewer who may see `papers` and `measured`."""
    ctx, site = served
    token = team.invite(ctx, request.node.name[:40], Role.VIEWER, ["papers", "measured"]).token
    return lambda query: tab(f"{site}map?{query}&link={token}", reduced_motion="reduce")


def test_layouts_and_filters_follow_the_catalogue_and_the_address(served, visit):
    page = visit("c=measured&layout=timeline&by.x=gloss&by.y=thickness")
    across = [x for x, _ in spots(page).values()]
    assert len(across) == len(MAKERS) and across == sorted(across) and across[0] < across[-1]
    click(page, "Plot")
    xs, ys = zip(*spots(page).values(), strict=True)
    assert (np.diff(xs) > 0).all() and (np.diff(ys) > 0).all()  # glossier, and thinner
    click(page, "Grid")
    assert len({tuple(spot) for spot in spots(page).values()}) == len(MAKERS)

    click(page, "Filters")
    page.get_by_role("checkbox", name="Maker B").click()
    expect(page.locator(".count")).to_have_text("2 of 25 papers")
    page.go_back()
    expect(page.locator(".count")).to_have_text("25 papers")

    listing = served[0].listing("measured")
    for query, filters in [
        ({"q": "muller"}, Filters("muller")),
        ({"f.is.maker": ["straße", "maker  a"]}, Filters(values={"maker": ["straße", "maker  a"]})),
        ({"f.range.date": [1911, 1920]}, Filters(ranges={"date": (1911, 1920)})),
        ({"q": "r1", "f.range.gloss": [2, 12]}, Filters("r1", ranges={"gloss": (2, 12)})),
    ]:
        address = "?" + urlencode({"c": "measured", **query}, doseq=True)
        page.evaluate("(address) => history.replaceState(null, '', address)", address)
        click(page, "Heaps")
        passing = [listing.items[at].record.id for at in np.flatnonzero(listing.passing(filters))]
        assert passing and still(page).evaluate(LIT) == passing

    find = page.get_by_role("searchbox", name="Find text")
    find.fill("nothing like this")
    page.locator("p.empty").get_by_role("button", name="Clear filters").click()
    expect(page.locator(".legend .name").last).to_have_text("Not recorded")
    expect(page.locator(".legend")).not_to_contain_text("Müller")
    find.fill("Müller")  # the colours go to the values that pass
    expect(page.locator(".legend button:not(.empty) .name")).to_have_text(["Müller"])


def test_a_paper_is_named_opened_and_seen_in_its_real_pixels_at_its_address(served, visit):
    ctx, _ = served
    page = visit("c=papers&layout=grid")
    page.mouse.move(*spots(page)["2"])
    expect(page.locator(".tip")).to_contain_text("papers lender 2")
    page.mouse.down()
    page.mouse.up()
    expect(page.locator(".closest .title")).to_have_count(3)
    click(page, "Real pixels")
    page.wait_for_url(re.compile("#at="))
    page.reload()
    expect(page.locator(".side h2")).to_have_text("2")
    x, y = spots(page)["2"]
    middle = {"x": x - 64, "y": y - 64, "width": 128, "height": 128}
    seen = np.asarray(Image.open(io.BytesIO(page.screenshot(clip=middle))).convert("L"))
    window = ctx.workspace.files.load_window(ctx.listing("papers").samples_of["2"][0].window)
    shifted = (np.roll(window, shift, (0, 1)) for shift in np.argwhere(np.ones((3, 3))) - 1)
    assert max(np.corrcoef(w[32:-32, 32:-32].flat, seen.flat)[0, 1] for w in shifted) > 0.9
    with page.expect_download() as download:
        click(page, "Download")
        click(page, "Numbers")
    assert len(download.value.path().read_text().splitlines()) == 5


def test_a_browser_without_webgl_is_told_what_to_do(served, tab):
    ctx, site = served
    page = tab("about:blank")
    page.add_init_script("HTMLCanvasElement.prototype.getContext = () => null")
    page.goto(f"{site}map?link={team.invite(ctx, 'Plain', Role.VIEWER).token}")
    expect(page.locator(".wall")).to_contain_text("Browse shows the same papers")


def test_nothing_hidden_or_deleted_can_be_fetched(served, browser):
    """It comes last, since it deletes a collection."""
    ctx, site = served

    def visitor(*invitation):
        request = browser.new_context().request
        if invitation:
            request.get(f"{site}?link={team.invite(ctx, *invitation).token}")
        return lambda address: request.get(f"{site}wall/{address}")

    def addresses(name):
        key, sample = ctx.collection(name).key, ctx.listing(name).samples[0].key
        return [f"table?c={name}", f"{key}/128/page/0", f"{key}/64/strip?s={sample}"]

    def statuses(fetch, wanted):
        return {fetch(address).status for address in wanted}

    stranger, colleague = visitor(), visitor("Colleague", Role.VIEWER)
    guest = visitor("Guest", Role.VIEWER, ["papers"])
    own, hidden = addresses("papers"), [*addresses("loans"), "table?c=papers&c=loans"]
    assert statuses(stranger, [*own, "code/0/deck.js"]) == {401}
    assert statuses(colleague, own + hidden) == statuses(guest, own) == {200}
    borrowed = f"{ctx.collection('papers').key}/64/strip?s={ctx.listing('loans').samples[0].key}"
    assert statuses(guest, [*hidden, borrowed, "table?c=unknown", "table"]) == {404}
    assert "loans" not in guest(own[0]).text()

    assert "papers lender 1" in guest(own[0]).text()
    field_settings.set_field(ctx, "papers", "lender", FieldSetting(hidden=True))
    assert "lender" not in guest(own[0]).text()
    together = colleague(hidden[-1]).text()
    assert "loans lender 4" in together and "papers lender" not in together

    deletion.delete_collection(ctx, "loans")
    assert statuses(colleague, hidden) == {404}
