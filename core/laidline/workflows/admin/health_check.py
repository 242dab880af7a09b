"""Verify a workspace, rebuild what can be derived, and name what cannot."""

import io
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum

import numpy as np
from PIL import Image

from laidline.domain.actors import Role
from laidline.domain.geometry import Frame
from laidline.domain.records import Sample
from laidline.errors import LaidlineError
from laidline.imaging.decode import Photograph
from laidline.imaging.display import thumbnail
from laidline.imaging.window import Window
from laidline.methods import weights_file
from laidline.progress import Progress, silent
from laidline.store import integrity, models
from laidline.store.files import Files, has_no_original, remove, sha256_of
from laidline.workflows.context import Context
from laidline.workflows.measuring import cuts, old_cuts
from laidline.workflows.measuring.cuts import Cut
from laidline.workflows.threads import in_threads

DECODERS_DIFFER_BY = 1024
"""In levels of 65535. Decoders differ a little between systems, most of all for JPEG."""


@dataclass
class Checkup:
    """What a check of the workspace looked at, mended, and could not mend."""

    samples: int = 0
    rebuilt: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    @property
    def summary(self) -> str:
        """One sentence with the three counts."""
        return (
            f"Checked {self.samples:,} images: {len(self.rebuilt):,} things rebuilt, "
            f"{len(self.problems):,} that cannot be."
        )

    @property
    def lines(self) -> list[str]:
        """A line for each problem, and then for each thing that was rebuilt."""
        return [*self.problems, *(f"Rebuilt {each}" for each in self.rebuilt)]


class _Part(StrEnum):
    WINDOW = "window"
    AREA = "area"
    THUMBNAIL = "thumbnail"


@dataclass(frozen=True, kw_only=True)
class _Entry:
    collection: str
    frame: Frame
    sample: Sample


@dataclass(frozen=True, kw_only=True)
class _Condition:
    """Which part of a sample has to be made again and from what, and what of it is lost."""

    faulty: _Part | None
    cut: Cut | None
    loss: str | None


def _has_thumbnail(files: Files, sample: Sample) -> bool:
    try:
        Image.open(io.BytesIO(files.thumbnail(sample.window).read_bytes())).load()
    except OSError:
        return False
    return True


def _fresh(files: Files, entry: _Entry) -> Cut | None:
    try:
        source = files.source_of(entry.sample)
        if sha256_of(source) != entry.sample.sha256:
            return None
        return cuts.cut(Photograph(source), entry.sample.box, entry.frame)
    except LaidlineError:
        return None


def _agree(stored: Window | None, fresh: Window | None) -> bool:
    if stored is None or fresh is None or stored.shape != fresh.shape:
        return False
    return bool(np.abs(stored - fresh.astype(int)).max() <= DECODERS_DIFFER_BY)


def _loss(sample: Sample, stored: Window | None, fresh: Cut | None) -> str | None:
    if fresh is not None:
        return None
    if has_no_original(sample):
        return "its window is missing or damaged" if stored is None else None
    if stored is None:
        return "the original is missing or changed, and so is its window"
    return "the original is missing or changed"


def _condition(files: Files, entry: _Entry) -> _Condition:
    """The window and its area are cut afresh from the original, and compared with those stored."""
    sample = entry.sample
    stored = cuts.stored(files, sample.window)
    fresh = _fresh(files, entry)
    loss = _loss(sample, stored, fresh)
    if fresh and not _agree(stored, fresh.window):
        return _Condition(faulty=_Part.WINDOW, cut=fresh, loss=loss)
    has_area = sample.area and not has_no_original(sample)
    if fresh and has_area and not _agree(cuts.stored(files, sample.area or ""), fresh.area):
        return _Condition(faulty=_Part.AREA, cut=fresh, loss=loss)
    if stored is not None and not _has_thumbnail(files, sample):
        return _Condition(faulty=_Part.THUMBNAIL, cut=Cut(stored, None), loss=loss)
    return _Condition(faulty=None, cut=None, loss=loss)


def _save(files: Files, sample: Sample, cut: Cut) -> None:
    files.save_window(sample.window, cut.window, thumbnail(cut.window))
    if sample.area and cut.area is not None:
        files.save_window(sample.area, cut.area)


def _is_whole(ctx: Context, model: models.Model) -> bool:
    try:
        weights, _ = weights_file.loads(models.weights(ctx.workspace, model))
    except LaidlineError:
        return False
    return bool(weights.digest == model.card["weights_sha256"])


def _model_faults(ctx: Context) -> list[str]:
    return [
        f'The model "{model.name}" is damaged. Restore a backup, or make it again.'
        for model in models.including_binned(ctx.workspace)
        if not _is_whole(ctx, model)
    ]


def _entries(ctx: Context) -> list[_Entry]:
    entries = []
    for collection in ctx.collections():
        if collection.frame is None:
            continue
        for sample in ctx.listing(collection.name).samples:
            entries.append(
                _Entry(collection=collection.name, frame=collection.frame, sample=sample)
            )
    return entries


def _check_images(
    ctx: Context, entries: Sequence[_Entry], found: Checkup, progress: Progress
) -> list[str]:
    """Note and mend the faults of images. Return the keys of the windows that were cut again."""
    files = ctx.workspace.files
    recut: list[str] = []
    conditions = in_threads(lambda entry: _condition(files, entry), entries)
    for entry, condition in zip(entries, conditions, strict=True):
        name = f"{entry.collection}: {entry.sample.file}"
        if condition.loss:
            found.problems.append(f"{name}: {condition.loss}. Add it again, or restore a backup.")
        if condition.faulty and ctx.workspace.read_only:
            found.problems.append(
                f"{name}: its {condition.faulty} is missing or damaged, and cannot be made again "
                "in a read-only workspace."
            )
        elif condition.cut is not None:
            _save(files, entry.sample, condition.cut)
            found.rebuilt.append(f"{name}: its {condition.faulty}")
        if condition.faulty in (_Part.WINDOW, _Part.AREA):
            recut += filter(None, [entry.sample.window, entry.sample.area])
        found.samples += 1
        progress("Checking images", found.samples, len(entries))
    return recut


def _remove_cut_off_writes(files: Files) -> None:
    for key, path in list(files.stored()):
        if not key:
            remove(path)


def check(ctx: Context, progress: Progress = silent) -> Checkup:
    """Verify the database, the models and every image, and mend what can be derived again."""
    ctx.require(Role.OWNER, "check the workspace")
    workspace = ctx.workspace
    found = Checkup()
    with workspace.changing_images(progress):
        integrity.read_every_block(workspace)
        found.rebuilt += old_cuts.catch_up(ctx, progress, retry=True)
        found.problems += integrity.row_faults(workspace)
        found.problems += _model_faults(ctx)
        recut = _check_images(ctx, _entries(ctx), found, progress)
        dropped = integrity.drop_vectors(workspace, recut)
        if dropped:
            found.rebuilt.append(f"{dropped:,} vectors, which are computed again when next used")
        if not workspace.read_only:
            _remove_cut_off_writes(workspace.files)
    return found
