"""What the user should know about images that went in."""

from collections import defaultdict

from laidline.domain.listing import Listing
from laidline.workflows.context import Context
from laidline.workflows.measuring import captures


def remarks(ctx: Context, listing: Listing, added: set[str]) -> list[str]:
    """Identical files, and captures that differ from the rest of the collection."""
    twins = defaultdict(list)
    for sample in listing.samples:
        twins[sample.sha256].append(sample.file)
    notes = [
        f"Identical files: {', '.join(f)}."
        for f in twins.values()
        if len(f) > 1 and added.intersection(f)
    ]
    if new := [sample for sample in listing.samples if sample.file in added]:
        found = zip(new, captures.faults_of_stored(ctx, listing, new), strict=True)
        notes += [f"{sample.file}: {fault.text}" for sample, faults in found for fault in faults]
    return notes
