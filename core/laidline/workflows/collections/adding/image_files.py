"""Store one image's files, and measure it. No row is written here.

The methods are imported on first use, so that adding a spreadsheet does not wait for SciPy.
"""

from contextlib import nullcontext
from dataclasses import dataclass
from threading import Lock

import numpy as np

from laidline.domain.records import Sample
from laidline.errors import ImageError
from laidline.imaging.decode import Photograph
from laidline.methods.base import Method, Vectors, Windows, fingerprint, measured_parts
from laidline.store import vectors
from laidline.store.files import sha256_of
from laidline.workflows.collections.adding.images import PlannedImage
from laidline.workflows.collections.adding.outcome import Refusal
from laidline.workflows.collections.adding.plan import Plan
from laidline.workflows.context import Context
from laidline.workflows.measuring import cuts
from laidline.workflows.measuring.vectors import key_of

LARGE_PIXELS = 30_000_000
_LARGEST_BLOCK_BYTES = 30_000_000
_one_large_image = Lock()


@dataclass(frozen=True, kw_only=True)
class StoredImage:
    """An image whose files are on the disk, waiting for its row."""

    planned: PlannedImage
    sample: Sample
    vectors: dict[str, dict[str, Vectors]]
    """By the method's fingerprint and then by key, where not already known. Each has one row."""


def is_whole(ctx: Context, plan: Plan, image: PlannedImage) -> bool:
    """Return whether an image is already stored, with all the files that it should have."""
    old = image.previous
    if old is None or not image.unchanged:
        return False
    files = ctx.workspace.files
    paths = [
        files.window(old.window),
        files.thumbnail(old.window),
        files.window(old.area or old.window),
    ]
    if not all(path.exists() for path in paths):
        return False
    if old.linked:
        return plan.options.link and bool(image.incoming.source)
    original = files.original(old.sha256)
    return original.exists() and sha256_of(original) == old.sha256


def _quick_methods(ctx: Context, plan: Plan) -> list[Method]:
    """Return what is measured on the way in, so that a long import can be searched meanwhile."""
    from laidline.workflows.measuring import captures, methods

    collection = plan.listing.collection
    chosen = methods.choice(ctx, None, collection)
    method = None if chosen.slow else methods.method_for(ctx, chosen, collection.key)
    parts = measured_parts(method) if method else []
    return [*parts, *captures.measured_on_import()]


def _keep_freed_memory() -> None:
    """Spare each image the thousands of page faults of getting its arrays' memory afresh.

    glibc keeps freed memory for reuse up to twice the largest block that it has had back.
    """
    np.empty(_LARGEST_BLOCK_BYTES, np.uint8)


class ImageStore:
    """Stores the images of one plan. Several threads may call it at once."""

    def __init__(self, ctx: Context, plan: Plan) -> None:
        assert plan.images.frame is not None
        _keep_freed_memory()
        self._plan = plan
        self._frame = plan.images.frame
        self._files = ctx.workspace.files
        self._methods = {fingerprint(method): method for method in _quick_methods(ctx, plan)}
        self._measured = {name: vectors.windows(ctx.workspace, name) for name in self._methods}

    def _cut(self, image: PlannedImage) -> cuts.Cut:
        is_large = image.width * image.height > LARGE_PIXELS
        with _one_large_image if is_large else nullcontext():
            return cuts.cut(Photograph(image.incoming.content), image.box, self._frame)

    def store(self, image: PlannedImage) -> StoredImage | Refusal:
        """Save an image's original, window and thumbnail, or return why that cannot be done."""
        incoming = image.incoming
        try:
            stamp = incoming.stamp
            sha256 = sha256_of(incoming.content)
            made = self._cut(image)
        except ImageError as error:
            return Refusal.of(incoming.name, error)
        except OSError as error:
            return Refusal(incoming.name, f"the file cannot be read ({error.strerror}).")

        original = self._files.original(sha256)
        is_there = original.exists() and sha256_of(original) == sha256
        linked = self._plan.options.link and bool(incoming.source) and not is_there
        if not linked and not is_there:
            self._files.copy(incoming.content, original)
        if incoming.stamp != stamp:
            if not is_there:
                original.unlink(missing_ok=True)
            return Refusal(incoming.name, "the file changed while it was read. Add it again.")
        sample = self._sample(image, sha256=sha256, stamp=stamp, linked=linked)
        sample = cuts.keep(self._files, sample, self._frame, made)

        windows = Windows(made.window[None], self._frame.reduction, [made.area])
        measured = {
            name: {key: method.describe(windows)}
            for name, method in self._methods.items()
            if (key := key_of(sample, method)) not in self._measured[name]
        }
        return StoredImage(planned=image, sample=sample, vectors=measured)

    def _sample(self, image: PlannedImage, *, sha256: str, stamp: str, linked: bool) -> Sample:
        old = image.previous
        home = self._plan.records.draft.homes[image.file]
        return Sample(
            key=old.key if old else self._plan.records.sample_keys.get(image.file, 0),
            record=home.record,
            file=image.file,
            view=old.view if old and old.view_set_by_hand else home.view,
            rig=self._rig(image),
            sha256=sha256,
            width=image.width,
            height=image.height,
            um_per_px=image.um_per_px,
            box=image.box,
            window="",
            source=image.incoming.source,
            stamp=stamp,
            linked=linked,
            view_set_by_hand=bool(old and old.view_set_by_hand),
        )

    def _rig(self, image: PlannedImage) -> str:
        """Return the named rig, else the one that gave images of this size and scale."""
        from laidline.workflows.measuring import captures

        if self._plan.options.rig:
            return self._plan.options.rig
        if image.previous and image.previous.rig:
            return image.previous.rig
        listing = self._plan.listing
        implied = captures.implied_rig(listing, image.width, image.height, image.um_per_px)
        if implied or image.um_per_px is None:
            return implied or ""
        return f"{image.um_per_px:g} µm a pixel"
