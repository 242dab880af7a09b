"""Use Laidline as a Windows user would, under Wine, from a path with an accent and a space.

    .venv/bin/python scripts/wine.py WORK IMAGES

WORK is a folder for the pretended computer, which takes 4 GB and is used again by the next run.
IMAGES is a folder of at least a dozen PNG captures of one size. It needs requirements-dev.txt,
micromamba, and Debian's wine, wine64, binutils-mingw-w64-x86-64 and chromium. It takes minutes, so
CI does not run it.

Python comes from conda-forge and uv from PyPI, so uv's installer and its download of Python are
not tried. Nor are permissions, which Wine does not keep as Windows does.
"""

import argparse
import json
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path
from typing import Any

from playwright.sync_api import Page, sync_playwright

from laidline_dashboard.pages import PAGES
from wine_computer import LAIDLINE, Computer

IMAGES = r"..\Łódź 和紙"
"""Most of these letters are not in the code page."""
QUERY = r"..\Abzug [1].png"
DECOY = r"..\Abzug 1.png"
"""What the query's name would stand for, if it were taken as a pattern."""
CATALOGUE = r"..\Katalog ż.csv"
MAKER = "Łódź Brně"
DEEP = "\\".join(["..", *["a folder with a long name"] * 7])
"""The files of a workspace here lie past the 260 characters that Windows usually opens."""
LARGEST_DIFFERENCE = 1e-4
"""How far a distance may lie from the one on Linux. Pages show three decimals."""


def step(name: str, went_well: object) -> None:
    """Print what was tried, and stop if it failed."""
    if not went_well:
        sys.exit(f"failed  {name}")
    print(f"ok      {name}", flush=True)


def lay_out_the_files(pc: Computer, images: Path) -> None:
    """Keep two images back to search with, and make the rest references with a catalogue."""
    query, decoy, *references = sorted(images.glob("*.png"), key=lambda path: path.name[::-1])
    shutil.copyfile(query, pc.path(QUERY))
    shutil.copyfile(decoy, pc.path(DECOY))
    pc.path(IMAGES).mkdir()
    rows = ["id;maker;date"]
    for number, image in enumerate(references):
        shutil.copyfile(image, pc.path(IMAGES) / image.name)
        rows.append(f"{image.stem};{MAKER};{1900 + number % 100}")
    pc.path(CATALOGUE).write_text("\r\n".join(rows), "windows-1250")


def on_linux(pc: Computer, *arguments: str | Path) -> Any:
    """Run a command of Laidline's without Wine, in a workspace of its own."""
    command = [sys.executable, "-m", "laidline.cli.main", *map(str, arguments), "--json"]
    done = subprocess.run([*command, "--workspace", pc.home / "Linux"], capture_output=True)
    if done.returncode:
        sys.exit(f"failed  {command}\n{done.stderr.decode()}")
    return json.loads(done.stdout)


def distances(results: Any) -> dict[str, float]:
    """Return the distance of each match of a search, by its file, the closest first."""
    return {match["file"]: match["distance"] for match in results[0]["matches"]}


def add_and_search(pc: Computer) -> None:
    """Add images and a catalogue, and compare two methods' answers with those on Linux."""
    catalogue = ("--catalogue", CATALOGUE, "--encoding", "windows-1250")
    added = pc.laidline("add", IMAGES, *catalogue, "-c", "Papiers déposés")["added"]
    step(f"add {added} images", added == on_linux(pc, "add", pc.path(IMAGES))["added"])
    step("keep them in the local data folder", (pc.data / "workspace").is_dir())
    step("read a Central European catalogue", pc.laidline("list")[0]["fields"]["maker"] == MAKER)
    step("print to a pipe in the code page", r"\u0141" in pc.run(LAIDLINE, "list"))
    for method in ("relief", "triplet"):
        found = distances(pc.laidline("search", QUERY, "-m", method))
        wanted = distances(on_linux(pc, "search", pc.path(QUERY), "-m", method))
        step(f"search by {method}, in the order of Linux", list(found) == list(wanted))
        apart = max(abs(found[file] - wanted[file]) for file in wanted)
        step(f"give its distances, to {apart:.0e}", apart < LARGEST_DIFFERENCE)
    step("search with a wildcard", len(pc.laidline("search", r"..\Abzug*.png")) == 2)
    step("find no graphics card", pc.laidline("device")["in_use"] == "cpu")


def write_files(pc: Computer) -> None:
    """Report, back up, restore and pack."""
    pdf, word = r"..\Bericht für Łódź.pdf", r"..\Bericht für Łódź.docx"
    pc.laidline("report", QUERY, "--out", pdf)
    step("write a PDF", pc.path(pdf).read_bytes().startswith(b"%PDF"))
    notes = "100%% rag, from %USERNAME%"
    pc.laidline("report", QUERY, "--out", word, "--notes", notes)
    with zipfile.ZipFile(pc.path(word)) as parts:
        text = parts.read("word/document.xml").decode()
    step("write a Word report", MAKER in text and notes in text)

    found = distances(pc.laidline("search", QUERY))
    pc.laidline("backup", r"..\Sicherung ü.zip")
    pc.laidline("restore", r"..\Sicherung ü.zip", "--workspace", DEEP)
    restored = distances(pc.laidline("search", QUERY, "--workspace", DEEP))
    step("back up, and restore to a very long path", restored == found)
    pc.laidline("pack", "--out", r"..\Päckchen.laidline")
    elsewhere = ("--workspace", r"..\Kollegin Ж")
    pc.laidline("add", r"..\Päckchen.laidline", *elsewhere)
    passed_on = distances(pc.laidline("search", QUERY, *elsewhere))
    step("pack, and add the pack elsewhere", list(passed_on) == list(found))
    step("check", pc.laidline("check")["ok"])


def is_drawn(pc: Computer, page: Page, name: str) -> bool:
    """Wait for the server, keep a screenshot in WORK, and tell whether the page shows no fault."""
    page.locator("h1").first.wait_for(state="attached")
    page.wait_for_timeout(1000)
    page.wait_for_selector("[data-test-script-state=notRunning]")
    page.screenshot(path=pc.work / f"{name}.png")
    return not page.get_by_test_id("stException").count()


def use_the_pages(pc: Computer, page: Page, address: str) -> None:
    """Search, map and back up, with jobs in child processes, and restore under the server."""
    page.goto(f"{address}search")
    page.locator("input[type=file]").first.set_input_files(pc.path(QUERY))
    page.locator('[class*="st-key-matches"] .card').first.wait_for()
    step("search in a browser", is_drawn(pc, page, "found"))

    with page.expect_response(re.compile(r"/wall/\d+/\d+/page/")) as pictures:
        page.goto(f"{address}map")
    page.get_by_text("Nearness on a map is not evidence").wait_for(state="attached")
    step("fit a map in a job, and draw its wall", pictures.value.ok and is_drawn(pc, page, "wall"))

    page.goto(f"{address}team")
    page.get_by_role("button", name="Back up now").click()
    ended = page.get_by_text(re.compile("^(Done|Failed)$")).first.inner_text()
    step("back up in a job", ended == "Done")
    page.reload()
    page.get_by_role("combobox", name="From this backup").click()
    page.get_by_role("option").first.click()
    page.get_by_role("button", name="Set it aside and restore").click()
    page.get_by_text("Restore that file to go back").wait_for()
    step("restore while the server runs", is_drawn(pc, page, "restored"))

    for name in (name for name, entry in PAGES.items() if entry.section is not None):
        page.goto(address if name == "home" else address + name)
        step(f"open the page {name}", is_drawn(pc, page, name))


def main(work: Path, images: Path) -> None:
    """Try everything in turn."""
    pc = Computer(work.resolve())
    pc.install_windows()
    pc.unpack()
    lay_out_the_files(pc, images)
    with pc.launched() as address, sync_playwright() as playwright:
        step("start by Laidline.bat", address)
        add_and_search(pc)
        write_files(pc)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.set_default_timeout(600_000)
        use_the_pages(pc, page, address)
        step("print no traceback", "Traceback" not in pc.said())
    with pc.launched():
        step("start again with no set-up", "Setting Laidline up" not in pc.said())
    pc.path(r".venv\Lib\site-packages\duckdb\__init__.py").unlink()
    with pc.launched():
        step("mend a half-removed .venv", pc.laidline("list"))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Try Laidline under Wine.")
    parser.add_argument("work", type=Path, help="a folder for the pretended computer")
    parser.add_argument("images", type=Path, help="a folder of PNG captures")
    main(**vars(parser.parse_args()))
