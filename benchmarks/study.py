"""A study of 200 prints against about 7,000 references, and the page of one of them."""

import csv
import re
import time

import numpy as np

from common import DATA, capture, chromium, large, row, scratch, timed
from laidline.domain.claims import DATE, MAKER
from laidline.reports.sections import doubts
from laidline.tables.write import csv_bytes
from laidline.workflows.explore import study
from laidline.workflows.identify import examinations
from serving import open_tab, running, settled
from support import add, add_catalogue

PRINTS = 200
RECORDED = (
    "catalog",
    "year",
    "circa",
    "man",
    "thickness",
    "gloss",
    "dminHex",
    "roughness",
    "auc",
    "backp",
)


def table(records, names):
    return csv_bytes([names, *([record[name] for name in names] for record in records)])


def by_measurements(ctx):
    """Paperbase's own records, blanks and all, against the packages that remain."""
    with (DATA / "catalogues" / "paperbase.csv").open(encoding="utf-8") as file:
        records = list(csv.DictReader(file))
    alone = [record for record in records if record["catalog"].isdecimal()]
    prints = list(np.random.default_rng(26).choice(alone, PRINTS, replace=False))
    gone = {record["catalog"] for record in prints}
    kept = [each for each in records if re.match(r"\d*", each["catalog"])[0] not in gone]
    add_catalogue(ctx, table(kept, list(records[0])), to="references")
    add_catalogue(ctx, table(prints, RECORDED), to="prints", prints=True)
    return "references"


def by_images(ctx):
    """Simulated whole frames with dates, against generated references."""
    large(ctx, 7000)
    folder = ctx.workspace.root.parent / "prints"
    folder.mkdir()
    for number in range(PRINTS):
        capture(folder / f"p{number}.png", number)
    rows = [f"p{number},{1900 + number % 90}" for number in range(PRINTS)]
    (folder / "catalogue.csv").write_text("\n".join(["id,date", *rows]))
    add(ctx, folder, to="prints", prints=True)
    return "large"


def page_seconds(ctx):
    """Open three prints' files from Browse, each by a click."""
    with chromium() as browser, running(ctx.workspace.root) as server:
        page = open_tab(browser, server.links["owner"] + "browse?c=prints")
        for number in range(3):
            card = settled(page).locator(".card .title").nth(number)
            began = time.perf_counter()
            card.click()
            page.get_by_text("A study against").wait_for()
            yield f"{time.perf_counter() - began:.2f}"
            page.go_back()


def main() -> None:
    """Print the seconds of each study, and of a print's page once it has been saved."""
    row("Prints", "Study, s", "Of processor time", "Ruled out: dates, makers", "A print's page, s")
    for prepare in (by_measurements, by_images):
        with scratch() as ctx:
            request = study.StudyRequest(prints="prints", references=[prepare(ctx)])
            began = time.process_time()
            made, seconds = timed(study.study, ctx, request)
            used = time.process_time() - began
            examinations.save(ctx, made.examination, made.asked, sender="benchmark")
            subjects = [claim.subject for _, claim in doubts.ruled_out(made.examination)]
            counts = f"{subjects.count(DATE)}, {subjects.count(MAKER)}"
            row(
                prepare.__name__,
                f"{seconds:.0f}",
                f"{used:.0f}",
                counts,
                ", ".join(page_seconds(ctx)),
            )


if __name__ == "__main__":
    main()
