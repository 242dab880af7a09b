"""Run a saved examination again, and say what differs today. The saved one is never touched."""

import hashlib
from dataclasses import replace
from datetime import date
from importlib.metadata import version

from laidline.domain.capture import Capture
from laidline.domain.finding import Finding, QueryImage
from laidline.domain.geometry import Scale
from laidline.domain.listing import Listing
from laidline.domain.search_settings import SearchSettings
from laidline.errors import (
    CancelledError,
    ImageError,
    LaidlineError,
    NotFoundError,
    UnknownScaleError,
)
from laidline.progress import Progress, silent
from laidline.reports.changes import differences
from laidline.store import saved_groups
from laidline.workflows.context import Context
from laidline.workflows.identify import examinations, search
from laidline.workflows.identify.examinations import Asked, Inputs
from laidline.workflows.measuring import captures, derived_fields, methods, spaces
from laidline.workflows.measuring.vectors import frame_of

_OLD_WINDOW = (
    "its window was cut by an earlier release, which took no account of a tone curve. "
    "If the file is linear, upload it again"
)


def _window_still_fits(image: QueryImage, then: SearchSettings, references: Listing) -> bool:
    if frame_of(references).window_px != then.window_px:
        return False
    was_resampled = image.box.side != then.window_px
    return not was_resampled or references.window_mm == then.window_mm


def _upload(image: QueryImage, then: SearchSettings, references: Listing, kept: Inputs) -> Capture:
    if not _window_still_fits(image, then, references):
        raise ImageError("the references' window or scale has changed. Upload the image again.")
    return Capture(
        name=image.name,
        window=kept.window_of(image),
        area=kept.area_of(image),
        sha256=image.sha256,
        width=image.width,
        height=image.height,
        box=image.box,
        um_per_px=image.um_per_px,
        view=image.view,
    )


def _stored_sheet(ctx: Context, old: Finding, references: Listing, scale: Scale) -> list[Capture]:
    """Return the record's images as they are today, each in the view that it was searched in."""
    first = old.captures[0]
    assert first.sample_key is not None
    home, sample = ctx.locate(first.sample_key)
    try:
        sheet = captures.sheet_of(ctx, references, home, sample.record, scale)
    except UnknownScaleError:  # the user was asked this at the time, and the finding has the answer
        answer = Scale(um_per_px=first.um_per_px, same=True)
        sheet = captures.sheet_of(ctx, references, home, sample.record, answer)
    views = {image.sample_key: image.view for image in old.captures}
    return [
        replace(capture, view=views.get(capture.sample.key, capture.view))
        for capture in sheet
        if capture.sample
    ]


def _by_measurements(ctx: Context, old: Finding, references: str, asked: Asked) -> Finding:
    stored = None
    if asked.prints_key is not None:
        prints = ctx.listing(examinations.collection_name(ctx, asked.prints_key))
        record = prints.by_key.get(asked.record_keys.get(old.title, ""))
        if record is None:
            raise NotFoundError("its record has been deleted.")
        stored = (prints, record)
    listing = derived_fields.listing(ctx, references)
    return search.finding_by_measurements(listing, asked.question, stored)


def _searched_again(ctx: Context, old: Finding, kept: Inputs, progress: Progress) -> Finding:
    references = examinations.collection_name(ctx, old.searched.collection_key)
    if not old.captures:
        return _by_measurements(ctx, old, references, kept.asked)
    method = methods.name_of_used(ctx, old.searched.method, old.searched.fingerprint)
    space = spaces.space(ctx, references, method, progress)
    if any(image.sample_key is not None for image in old.captures):
        sheet = _stored_sheet(ctx, old, space.listing, kept.asked.scale)
    else:
        sheet = [_upload(image, old.searched, space.listing, kept) for image in old.captures]
    sheet = [replace(capture, rig=old.searched.rig) for capture in sheet]
    return search.finding_for(ctx, space, sheet, kept.asked.question)


def _without_the_records_values(ctx: Context, asked: Asked) -> Asked:
    """Let the print's record speak again, wherever it has a value today."""
    names = [each.name for each in ctx.collections() if each.key == asked.prints_key]
    if not names or len(asked.record_keys) != 1:  # a study never copied any
        return asked
    prints = ctx.listing(names[0])
    record = prints.by_key.get(next(iter(asked.record_keys.values())))
    if record is None:
        return asked
    tried = asked.question
    typed = {
        name: text for name, text in tried.measured.items() if not (text and name in record.fields)
    }
    date = "" if prints.years_of(record) else tried.claimed_date
    return replace(asked, question=replace(tried, measured=typed, claimed_date=date))


def changes(ctx: Context, key: int, progress: Progress = silent) -> list[str]:
    """Return a line for each thing that the same searches give now and did not give then."""
    findings = examinations.load(ctx, key).findings
    kept = examinations.inputs(ctx, key)
    if kept.asked.prints_key is not None and not kept.asked.is_only_what_was_tried:
        kept = replace(kept, asked=_without_the_records_values(ctx, kept.asked))
    several = len({finding.searched.collection_key for finding in findings}) > 1
    lines = []
    for done, old in enumerate(findings, 1):
        try:
            found = differences(old, _searched_again(ctx, old, kept, progress))
        except CancelledError:
            raise
        except LaidlineError as error:
            found = [f"cannot be run again: {error.cause}"]
        if found and kept.are_of_first_release:
            found.append(_OLD_WINDOW)
        name = f"{old.title}, in {old.searched.collection}" if several else old.title
        lines += [f"{name}: {change}" for change in found]
        progress("Searching again", done, len(findings))
    return lines


def circumstances(ctx: Context, key: int) -> str:
    """Return a digest of all that the outcome of running an examination again depends on.

    An outcome may be shown for as long as this stays the same, and never past the day.
    """
    involved = examinations.entry_of(ctx, key).collections
    revisions = [(each.key, each.revision) for each in ctx.collections() if each.key in involved]
    regrouped = [saved_groups.latest(ctx.workspace, collection) for collection in involved]
    state = (revisions, regrouped, methods.choices(ctx), version("laidline"), date.today())
    return hashlib.sha256(repr(state).encode()).hexdigest()
