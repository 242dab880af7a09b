"""Dating and anachronisms on Paperbase, with records that share a catalogue number held out."""

import time

import numpy as np

from common import DATA, row, scratch
from laidline.domain.listing import Listing
from laidline.workflows.identify import anachronisms, claims, dating
from laidline.workflows.measuring import measurements
from support import add_catalogue

FOUR = ("thickness", "gloss", "dminHex", "roughness")
QUERY = {"thickness": "0.25", "gloss": "12", "dminHex": "#f0ece4", "roughness": "0.04", "auc": "3"}
SETS = {
    "roughness": ("roughness",),
    "thickness, gloss, colour, roughness": FOUR,
    "those and fluorescence": (*FOUR, "auc"),
}


def search(listing: Listing) -> float:
    """Return the CPU seconds of a whole search by measurements, with a range and a claim."""
    began = time.process_time()
    query = measurements.read_query(listing, QUERY)
    allowed = measurements.allowed_records(listing, None)
    records = list(listing.records.values())
    for position in np.argsort(measurements.distances(listing, query, allowed=allowed))[:12]:
        measurements.agreements(listing, query, records[position])
        measurements.glyph(listing, records[position])
    dating.date_paper(listing, query, allowed)
    claims.weigh_claims(listing, "1935", "", [], records, query)
    return time.process_time() - began


def main() -> None:
    """Print the times, then the trials on every record that has the measurements."""
    with scratch() as ctx:
        add_catalogue(ctx, (DATA / "catalogues" / "paperbase.csv").read_bytes())
        listing = ctx.listing("papers")
    print(f"First search, with its trials: {search(listing):.2f} s of CPU")
    print(f"Later searches: {search(listing):.3f} s of CPU (target 0.5 s)")

    count = len(listing.records)
    everything = np.ones(count, bool)
    row("From", "Records", "Error", "Knowing nothing", "Held", "Width", "Range", "Wrong flags")
    for name, fields in SETS.items():
        trial = dating.trial(dating.evidence_for(listing, fields, everything), count)
        flags = anachronisms.wrong_flags(listing, fields, everything, count)
        row(
            name,
            trial.count,
            f"{trial.mean_error_years:.1f}",
            f"{trial.blind_error_years:.1f}",
            f"{trial.held:.1%}",
            f"{trial.median_width_years:.0f}",
            "given" if trial.beats_knowing_nothing else "withheld",
            f"{flags.flagged / flags.count:.1%}",
        )
    flags = anachronisms.wrong_flags(listing, (*FOUR, "auc", "resin", "backp"), everything, count)
    print(f"With resin and backprint too: {flags.flagged / flags.count:.1%} wrongly flagged")
    print("Targets, for the four: error ≤ 9, held ≥ 88%, width ≤ 40, wrong flags ≤ 3%")


if __name__ == "__main__":
    main()
