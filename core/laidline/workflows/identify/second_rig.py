"""Register another rig, from its captures of sheets that the collection already holds."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from laidline.analysis import rig
from laidline.domain.actors import Role
from laidline.domain.capture import Capture
from laidline.domain.filenames import without_view
from laidline.domain.geometry import Scale
from laidline.domain.listing import Listing
from laidline.domain.names import checked_name
from laidline.domain.records import Sample
from laidline.domain.text import find, folded
from laidline.errors import LaidlineError
from laidline.identify.limits import MIN_PAPERS
from laidline.store import collections, history
from laidline.workflows.collections.adding import request, write
from laidline.workflows.collections.adding.outcome import Outcome
from laidline.workflows.collections.uploads import WAIT_S
from laidline.workflows.context import Context
from laidline.workflows.identify import calibration
from laidline.workflows.measuring.captures import UNNAMED
from laidline.workflows.measuring.vectors import frame_of

_MEASURED_PAIRS = 10


@dataclass(frozen=True, eq=False)
class Pair:
    """A capture from the other rig, and the stored sample of the same sheet."""

    capture: Capture
    sample: Sample


def _sheet_name(file: str) -> str:
    return folded(without_view(PurePosixPath(file).name))


def paired(listing: Listing, captures: Sequence[Capture]) -> tuple[list[Pair], list[str]]:
    """Pair each capture with the one record whose id or image it is named after.

    Also returns a sentence for each capture that could not be paired.
    """
    ids_by_name = defaultdict(set)
    for sample in listing.samples:
        ids_by_name[folded(sample.record)].add(sample.record)
        ids_by_name[_sheet_name(sample.file)].add(sample.record)
    stored = {sample.sha256 for sample in listing.samples}
    pairs = []
    problems = []
    for capture in captures:
        ids = ids_by_name[_sheet_name(capture.name)]
        if capture.sha256 in stored:
            problems.append(f"{capture.name} is already in the collection.")
        elif len(ids) > 1:
            problems.append(f"{capture.name} could be of {' or '.join(sorted(ids))}.")
        elif not ids:
            problems.append(f"{capture.name} is not named after the id or the image of a paper.")
        else:
            samples = listing.samples_of[next(iter(ids))]
            same_view = [sample for sample in samples if sample.view == capture.view]
            pairs.append(Pair(capture, (same_view or samples)[0]))
    return pairs, problems


def magnification(ctx: Context, listing: Listing, pairs: Sequence[Pair]) -> float:
    """Return how much larger the other rig shows the same textures, or 1 if it seems not to."""
    reduction = frame_of(listing).reduction
    measured = []
    for pair in pairs[:_MEASURED_PAIRS]:
        stored = ctx.workspace.files.load_window(pair.sample.window)
        theirs = rig.variants(pair.capture.window, reduction)
        measured.append((theirs, rig.variants(stored, reduction)))
    return rig.magnification(measured)


def shared_sheets(listing: Listing) -> dict[str, int]:
    """Return, for each rig but the collection's first, how many sheets both have captured."""
    first = min(listing.samples, key=lambda sample: sample.key).rig
    records_by_rig = defaultdict(set)
    for sample in listing.samples:
        records_by_rig[sample.rig].add(sample.record)
    on_the_first = records_by_rig.pop(first)
    return {name or UNNAMED: len(own & on_the_first) for name, own in records_by_rig.items()}


def _rig_name(listing: Listing, typed: str, pairs: Sequence[Pair]) -> str:
    name = checked_name(typed, "rig")
    if find(name, {pair.sample.rig or UNNAMED for pair in pairs}):
        raise LaidlineError(f'The references were captured on "{name}". Choose another name.')
    return find(name, [known for known, *_ in listing.rigs]) or name


def register(
    ctx: Context, collection: str, name: str, pairs: Sequence[Pair], scale: Scale
) -> Outcome:
    """Add the captures to their papers' records, as taken on the rig of this name.

    It is one import, which can be undone. Once enough sheets have been captured on both rigs, a
    collection that has no known groups takes those repeats as its groups.
    """
    ctx.require(Role.EDITOR, "register a rig")
    listing = ctx.listing(collection)
    name = _rig_name(listing, name, pairs)
    images = []
    for pair in pairs:
        assert pair.capture.source is not None
        # In a folder of its own, since it may have the name of the first rig's image.
        file = f"{name.replace('/', '-')}/{pair.capture.name}"
        images.append(request.Incoming(file, pair.capture.source, record=pair.sample.record))
    options = request.Options(scale=scale, rig=name)
    outcome = write.add(ctx, collection, [request.Batch(images)], options, wait_s=WAIT_S)
    listing = ctx.listing(collection)
    if calibration.level_of(listing) is None and shared_sheets(listing).get(name, 0) >= MIN_PAPERS:
        key = listing.collection.key
        with ctx.workspace.writing() as db:
            collections.update(db, key, level=calibration.BY_RECORD)
            history.note(db, ctx.actor.name, key, f'Calibrated on the repeats from "{name}"')
    return outcome
