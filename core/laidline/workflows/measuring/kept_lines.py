"""The laid and chain lines of a collection's sheets: kept, exported, and ranked.

They are no fields of a record, so they never count as evidence of a date.
"""

import math
from dataclasses import dataclass, replace

from laidline.domain.actors import Role
from laidline.domain.lines import KeptLines, Likeness, Lines, Markings
from laidline.domain.listing import Listing
from laidline.domain.records import Sample
from laidline.errors import ConflictError, LaidlineError
from laidline.progress import Progress, silent
from laidline.store import sheet_lines
from laidline.workflows.context import Context
from laidline.workflows.measuring import lines, photographs


@dataclass(frozen=True)
class Sheet:
    """One image with its lines."""

    sample: Sample
    kept: KeptLines
    likeness: Likeness | None = None
    """How near it is to the sheet that the collection was ranked by."""

    @property
    def values(self) -> dict[str, object]:
        """The sheet as it is exported."""
        values = {"id": self.sample.record, "file": self.sample.file, **self.kept.values}
        if near := self.likeness:
            values |= {"distance": round(near.distance, 2), "reversed": near.is_reversed}
        return values


def _scale_of(listing: Listing, sample: Sample, kept: KeptLines | None) -> float | None:
    return (kept and kept.markings.um_per_px) or photographs.scale_of(listing, sample)


def _is_current(listing: Listing, sample: Sample, kept: KeptLines | None) -> bool:
    """Say whether an image was measured at the scale that it has now."""
    um_per_px = _scale_of(listing, sample, kept)
    return bool(kept and um_per_px and math.isclose(kept.lines.um_per_px, um_per_px, rel_tol=1e-3))


def kept_of(ctx: Context, listing: Listing, sample: Sample) -> KeptLines | None:
    """Return what is kept of one image."""
    return sheet_lines.every(ctx.workspace, listing.collection.key).get(sample.sha256)


def _measured(ctx: Context, listing: Listing, sample: Sample, markings: Markings) -> KeptLines:
    whole = photographs.of_sample(ctx, listing, sample)
    return KeptLines(lines=lines.measure(whole, markings), markings=markings)


def keep(
    ctx: Context, listing: Listing, sample: Sample, markings: Markings, seen: Markings
) -> None:
    """Measure an image with these markings, and keep both. `seen` are those that they replace."""
    ctx.require(Role.EDITOR, "keep a sheet's lines")
    kept = _measured(ctx, listing, sample, markings)
    with ctx.workspace.writing() as db:
        before = sheet_lines.get(db, listing.collection.key, sample.sha256)
        if before and before.markings not in (seen, markings):
            raise ConflictError(
                "Someone else has corrected this sheet meanwhile. Look at their lines first."
            )
        sheet_lines.put(db, listing.collection.key, sample.sha256, kept)


def unmeasured(ctx: Context, listing: Listing) -> list[Sample]:
    """Return the images of known scale that have no lines kept, or none at that scale."""
    kept = sheet_lines.every(ctx.workspace, listing.collection.key)
    return [
        sample
        for sample in listing.samples
        if _scale_of(listing, sample, kept.get(sample.sha256))
        and not _is_current(listing, sample, kept.get(sample.sha256))
    ]


def measure_all(ctx: Context, listing: Listing, progress: Progress = silent) -> list[str]:
    """Measure and keep what is lacking, and return a line for each image that could not be read."""
    samples = unmeasured(ctx, listing)
    if samples:
        ctx.require(Role.EDITOR, "measure a collection's lines")
    kept = sheet_lines.every(ctx.workspace, listing.collection.key)
    refusals = []
    for done, sample in enumerate(samples, 1):
        markings = kept[sample.sha256].markings if sample.sha256 in kept else Markings()
        try:
            keep(ctx, listing, sample, markings, seen=markings)
        except LaidlineError as error:
            refusals.append(f"{sample.file}: {error.cause}")
        progress("Measuring laid and chain lines", done, len(samples))
    return refusals


def sheets(ctx: Context, listing: Listing) -> list[Sheet]:
    """Return the measured images, from the fewest laid lines a centimetre to the most."""
    kept = sheet_lines.every(ctx.workspace, listing.collection.key)
    measured = [
        Sheet(sample, kept[sample.sha256])
        for sample in listing.samples
        if _is_current(listing, sample, kept.get(sample.sha256))
    ]
    return sorted(measured, key=lambda sheet: sheet.kept.lines.laid_per_cm or math.inf)


def ranked(ctx: Context, listing: Listing, like: Lines, but: Sample | None = None) -> list[Sheet]:
    """Return the measured laid sheets, those whose lines are most like these first."""
    from laidline.surface.moulds import likeness

    others = (sheet for sheet in sheets(ctx, listing) if not but or sheet.sample.key != but.key)
    compared = [(near, sheet) for sheet in others if (near := likeness(like, sheet.kept.lines))]
    compared.sort(key=lambda pair: pair[0].distance)
    return [replace(sheet, likeness=near) for near, sheet in compared]
