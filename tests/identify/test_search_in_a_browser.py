import re

from playwright.sync_api import expect

from serving import titles, upload
from support import add, shared


def test_an_uploaded_real_paper_finds_its_sheet(ctx, site, tab):
    papers = sorted(shared("papers").glob("*.png"))
    add(ctx, *(path for path in papers if path.name != "yale-02-4.png"))
    page = tab(site)
    page.get_by_role("button", name="Search with an image").click()
    page.wait_for_url(re.compile("search"))
    upload(page, shared("papers/yale-02-4.png"))
    expect(titles(page, "matches").first).to_have_text(re.compile("yale-02-[123]"))
    assert len(ctx.listing("papers").samples) == 111
    with page.expect_download() as download:
        page.get_by_role("button", name="Results").click()
    assert download.value.path().read_text().splitlines()[1].startswith("yale-02-4.png,1,yale-02-")
