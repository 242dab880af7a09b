"""Follow the guide in Chromium on simulated papers, and take its pictures afresh.

python scripts/pictures.py      (after `make test`, with Chromium and poppler installed)
"""

import io
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, sync_playwright

from laidline.demo import collection
from laidline.tables.write import csv_bytes

ROOT = Path(__file__).resolve().parents[1]
sys.path.append(str(ROOT / "tests"))

from serving import open_tab, running, settled, upload  # noqa: E402

PICTURES = ROOT / "docs" / "pictures"
REFERENCES = 150
WANTED = 8
"""The number of the sheet that the print is on."""
DRAWN_MS = 3000


def write_files(folder: Path) -> tuple[Path, Path]:
    """Return a folder of references with their catalogue, and the image of a print."""
    references = folder / "references"
    references.mkdir()
    sheets = [collection.sheet(number, 0) for number in range(REFERENCES)]
    for sheet in sheets:
        Image.fromarray(sheet.image("rr")).save(references / f"{sheet.id}.png")
    rows = [[sheet.id, *sheet.fields.values()] for sheet in sheets]
    (references / "catalogue.csv").write_bytes(csv_bytes([["id", *sheets[0].fields], *rows]))
    query = folder / "simulated print.png"
    Image.fromarray(collection.sheet(WANTED, 7).image("rr")).save(query)
    return references, query


def keep(png: bytes, name: str) -> None:
    """Save a picture with few enough colours to keep the repository small."""
    picture = Image.open(io.BytesIO(png)).convert("RGB")
    few = picture.quantize(255, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE)
    few.save(PICTURES / f"{name}.png", optimize=True)


def take(page: Page, name: str) -> None:
    """Keep a picture of the window, once its charts are drawn."""
    settled(page).mouse.move(0, 0)
    page.wait_for_timeout(DRAWN_MS)
    keep(page.screenshot(), name)


def add(page: Page, references: Path) -> None:
    """Take step 2 of the guide."""
    page.get_by_role("button", name="Add your papers").click()
    settled(page).get_by_label("Name of the new collection").fill("Simulated references")
    settled(page).get_by_text("A folder").click()
    upload(page, references)
    page.get_by_role("spinbutton", name="Scale").fill(f"{collection.SHEET_UM_PER_PX:g}")
    page.keyboard.press("Enter")
    take(page, "add")
    page.get_by_role("button", name="Add to the collection").click()
    page.get_by_text(f"Added {REFERENCES} images").wait_for()


def look_round(page: Page) -> None:
    """Open the wall as a grid."""
    page.get_by_role("link", name="Map").first.click()
    page.get_by_text("This one keeps").wait_for(timeout=300_000)
    page.locator(".wall").get_by_text("Grid", exact=True).click()
    take(page, "map")


def search(page: Page, query: Path) -> None:
    """Take steps 4 and 5."""
    page.get_by_role("link", name="Search").first.click()
    upload(page, query)
    page.get_by_role("button", name="Report", exact=False).first.wait_for()
    take(page, "search")
    page.get_by_role("button", name="Test a claim").first.click()
    page.get_by_label("Claimed date").fill("c. 1915")
    page.keyboard.press("Enter")
    settled(page).keyboard.press("Escape")
    settled(page).locator(".js-plotly-plot").first.evaluate(
        "chart => chart.scrollIntoView({block: 'center'})"
    )
    take(page, "date")


def sign(page: Page, folder: Path) -> None:
    """Take step 6, and keep the report's first page."""
    page.locator(".st-key-report-open button").first.click()
    typed = {
        "Examiner": "Example examiner",
        "Accession number": "Simulated print",
        "Your opinion, for page one": "An example, on simulated papers.",
    }
    for label, text in typed.items():
        settled(page).get_by_label(label).fill(text)
        page.get_by_label(label).blur()
    settled(page).get_by_role("button", name="Make it final").click()
    page.wait_for_url("**/examinations?e=*")
    with page.expect_download() as download:
        settled(page).get_by_role("button", name="Final PDF").click()
    download.value.save_as(report := folder / "report.pdf")
    first_page = ["pdftoppm", "-png", "-r", "80", "-singlefile", str(report)]
    keep(subprocess.run(first_page, check=True, capture_output=True).stdout, "report")


with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
    references, query = write_files(Path(scratch))
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    with running(Path(scratch) / "workspace") as server:
        page = open_tab(browser, server.links["owner"])
        add(page, references)
        look_round(page)
        search(page, query)
        sign(page, Path(scratch))
