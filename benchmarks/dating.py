"""Dating on Paperbase. Each fifth of its packages is dated by a collection that lacks them."""

import csv
import re
import subprocess
import sys
import time

import numpy as np

from common import DATA, row, scratch
from laidline.domain.claims import NOT_SUPPORTED, date_claim
from laidline.domain.listing import Listing
from laidline.domain.question import Question
from laidline.domain.years import Years
from laidline.identify import papers
from laidline.workflows.identify import claims, search
from laidline.workflows.identify.dating import date_paper
from laidline.workflows.identify.evidence import Evidence
from laidline.workflows.measuring.measurements import read_query
from support import add_catalogue

# isort: split
from catalogues import listing_of

CATALOGUE = DATA / "catalogues" / "paperbase.csv"
FOUR = ("thickness", "gloss", "dminHex", "roughness")
ALL = (*FOUR, "auc", "resin", "backp")
SETS = {
    "Thickness, gloss, colour, roughness": FOUR,
    "Those, fluorescence, resin, backprint": ALL,
    "Fluorescence alone": ("auc",),
    "Roughness alone": ("roughness",),
}
PERIODS = (1925, 1946, 1971)
FOLDS = 5
SEED = 24
QUERY = {"thickness": "0.25", "gloss": "12", "dminHex": "#f0ece4", "roughness": "0.04", "auc": "3"}


def splits(records: list[dict[str, str]]) -> list[tuple[Listing, list[dict[str, str]]]]:
    """Return collections, each with the records that it lacks. A package is never divided."""
    packages = [re.match(r"\d*", record["catalog"])[0] for record in records]
    _, numbers = np.unique(packages, return_inverse=True)
    folds = np.random.default_rng(SEED).integers(0, FOLDS, numbers.max() + 1)[numbers]
    found = []
    for fold in range(FOLDS):
        kept = [record for record, own in zip(records, folds, strict=True) if own != fold]
        columns = {name: [each[name] for each in kept] for name in ("man", "bran", "surf", *ALL)}
        columns["date"] = ["c. " * int(each["circa"]) + each["year"] for each in kept]
        listing = listing_of(columns, [each["catalog"] for each in kept])
        found.append((listing, [r for r, own in zip(records, folds, strict=True) if own == fold]))
    return found


def evidence(listing: Listing, record: dict[str, str], fields: tuple[str, ...]) -> Evidence:
    """Return what a conservator would type: a backprint only where there is one."""
    query = read_query(listing, {name: record[name] for name in fields})
    return Evidence(
        listing=listing, papers=papers.together(listing, papers.Bond.PAPER), measured=query
    )


def is_complete(record: dict[str, str], fields: tuple[str, ...]) -> bool:
    """Say whether a record has all the fields. A blank backprint means none."""
    return all(record[name] or name == "backp" for name in fields)


def dates(folds: list[tuple[Listing, list[dict[str, str]]]], title: str) -> None:
    """Print how one set of observations dates the held-out records, by their bare years."""
    fields = SETS[title]
    results = []
    for listing, held_out in folds:
        complete = [each for each in held_out if is_complete(each, fields)]
        for record in complete[:: 1 if len(fields) > 1 else 3]:
            dating = date_paper(evidence(listing, record, fields))
            year = int(record["year"])
            first, last = (dating.first, dating.last) if dating.has_range else (1890, 2012)
            ruled_out = [
                date_claim("", Years(claimed, claimed), dating).outcome == NOT_SUPPORTED
                for claimed in (year, 1930)
            ]
            has = [dating.has_range, bool(record["backp"])]
            results.append([year, first <= year <= last, last - first, *ruled_out, *has])
    years, held, widths, wrongly, as_1930, has_range, has_backprint = np.array(results).T
    periods = np.digitize(years, PERIODS)
    row(
        title,
        len(years),
        f"{has_range.mean():.0%}",
        " / ".join(f"{100 * held[periods == each].mean():.0f}" for each in range(4)),
        f"{np.median(widths):.0f}",
        f"{np.median(widths[has_backprint > 0]):.0f}",
        f"{as_1930[years >= 1960].mean():.0%}",
        f"{wrongly.mean():.1%}",
        " / ".join(f"{100 * wrongly[periods == each].mean():.1f}" for each in range(4)),
    )


def makers(folds: list[tuple[Listing, list[dict[str, str]]]], maker: str) -> None:
    """Print the outcomes of one claimed maker, for its own papers and for the others."""
    outcomes: dict[bool, list[str]] = {True: [], False: []}
    for listing, held_out in folds:
        for record in [each for each in held_out if is_complete(each, ALL)][::3]:
            question = Question(claimed_maker=maker)
            _, (result,) = claims.dating_and_claims(evidence(listing, record, ALL), question)
            outcomes[maker in record["man"].split()].append(result.outcome)
    shares = [
        f"{outcomes[own].count(outcome) / len(outcomes[own]):.1%}"
        for own in (True, False)
        for outcome in ("supported", NOT_SUPPORTED)
    ]
    row(maker, len(outcomes[True]), *shares)


def times() -> None:
    """Print the seconds of a whole command, and of searches in one process."""
    with scratch() as ctx:
        add_catalogue(ctx, CATALOGUE.read_bytes())
        typed = [word for name, text in QUERY.items() for word in ("--measured", f"{name}={text}")]
        command = [sys.executable, "-c", "from laidline.cli.main import main; main()", "search"]
        command += [*typed, "--claimed-date", "1935", "--workspace", str(ctx.workspace.root)]
        began = time.perf_counter()
        subprocess.run(command, check=True, capture_output=True)
        print(f"The whole command: {time.perf_counter() - began:.2f} s (target 3 s)")
        for title, change in (("The first search", {}), ("A later one", {"gloss": "50"})):
            began = time.perf_counter()
            question = Question(measured=QUERY | change, claimed_date="1935")
            search.finding_by_measurements(ctx.listing("papers"), question)
            print(f"{title}: {time.perf_counter() - began:.2f} s")


def main() -> None:
    """Print the times, then the trials on every record that has the measurements."""
    times()
    with CATALOGUE.open(encoding="utf-8") as file:
        folds = splits(list(csv.DictReader(file)))
    row(
        *("From", "Records", "Given a range", "Held, by period", "Width", "With a backprint"),
        *("1960 on, claimed as 1930", "True dates ruled out", "By period"),
    )
    for title in SETS:
        dates(folds, title)
    row("Maker", "Its own", "Supported", "Ruled out", "Others: supported", "Ruled out")
    for maker in ("Kodak", "Ilford", "Ansco"):
        makers(folds, maker)


if __name__ == "__main__":
    main()
