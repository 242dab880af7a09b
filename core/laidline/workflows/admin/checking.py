"""Verify a workspace, rebuild what can be derived, and name what cannot."""

import io
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np
from PIL import Image

from laidline.domain.actors import Role
from laidline.domain.geometry import Frame
from laidline.domain.records import Sample
from laidline.errors import LaidlineError
from laidline.imaging import window
from laidline.imaging.decode import Photograph
from laidline.imaging.display import thumbnail
from laidline.methods import weights_file
from laidline.progress import Progress, silent
from laidline.store import integrity, models
from laidline.store.files import Files, sha256_of
from laidline.store.workspace import explained
from laidline.workflows.context import Context
from laidline.workflows.threads import in_threads


@dataclass
class Checked:
    samples: int = 0
    rebuilt: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    @property
    def summary(self) -> str:
        return (
            f"Checked {self.samples:,} images: {len(self.rebuilt):,} things rebuilt, "
            f"{len(self.problems):,} that cannot be."
        )


def _has_thumbnail(files: Files, sample: Sample) -> bool:
    with suppress(OSError):
        return (
            Image.open(io.BytesIO(files.thumbnail(sample.window).read_bytes())).load() is not None
        )
    return False


def _check_sample(files: Files, frame: Frame, sample: Sample) -> tuple[str | None, str | None]:
    """What was rebuilt, and what is lost. The window is cut afresh and compared."""
    stored = fresh = lost = None
    with suppress(LaidlineError):
        stored = files.load_window(sample.window)
    try:
        source = files.source_of(sample)
        if sha256_of(source) != sample.sha256:
            raise LaidlineError("The original has changed.")
        fresh = window.cut(Photograph(source), sample.box, frame)
    except LaidlineError:
        lost = "the original is missing or changed" + (
            ", and so is its window" if stored is None else ""
        )
    # Decoders differ a little between systems, most of all for JPEG.
    if fresh is not None and (
        stored is None
        or stored.shape != fresh.shape
        or np.abs(stored - fresh.astype(int)).max() > 1024
    ):
        files.save_window(sample.window, fresh, thumbnail(fresh))
        return "window", lost
    if stored is not None and not _has_thumbnail(files, sample):
        files.save_window(sample.window, stored, thumbnail(stored))
        return "thumbnail", lost
    return None, lost


def _model_faults(ctx: Context) -> list[str]:
    faults = []
    for model in models.every(ctx.workspace):
        with suppress(LaidlineError):
            if (
                weights_file.loads(models.weights(ctx.workspace, model))[0].digest
                == model.card["weights_sha256"]
            ):
                continue
        faults.append(f'The model "{model.name}" is damaged. Restore a backup, or make it again.')
    return faults


def check(ctx: Context, progress: Progress = silent) -> Checked:
    ctx.require(Role.OWNER, "check the workspace")
    found, files, recut = Checked(), ctx.workspace.files, []
    with explained(ctx.workspace.root), ctx.workspace.lock("images", wait_s=-1):
        found.problems += integrity.row_faults(ctx.workspace) + _model_faults(ctx)
        listings = [ctx.listing(collection.name) for collection in ctx.collections()]
        work = [(one.collection, s) for one in listings for s in one.samples]
        results = in_threads(
            lambda each: _check_sample(files, each[0].frame or Frame(0, 0, 0, 1), each[1]), work
        )
        for (collection, sample), (rebuilt, lost) in zip(work, results, strict=True):
            name = f"{collection.name}: {sample.file}"
            found.rebuilt += [f"{name}: its {rebuilt}"] * bool(rebuilt)
            found.problems += [f"{name}: {lost}. Add it again, or restore a backup."] * bool(lost)
            recut += [sample.window] * (rebuilt == "window")
            found.samples += 1
            progress("Checking images", found.samples, len(work))
        if dropped := integrity.drop_vectors(ctx.workspace, recut):
            found.rebuilt.append(f"{dropped:,} vectors, which are computed again when next used")
        for name, path in list(files.stored()):
            if not name:  # a write that was cut off
                path.unlink()
    return found
