"""Plan each image from its header: its name, whether it is new, and where its window lies."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from laidline.domain.filenames import without_suffix
from laidline.domain.geometry import Box, Frame, Scale
from laidline.domain.listing import Listing
from laidline.domain.records import Sample
from laidline.errors import ImageError, UnknownScaleError
from laidline.imaging import window
from laidline.imaging.decode import Photograph
from laidline.progress import Progress
from laidline.store.files import sha256_of
from laidline.workflows.collections.adding.request import Incoming, Options, Refusal
from laidline.workflows.threads import in_threads


@dataclass(frozen=True)
class Planned:
    incoming: Incoming
    file: str
    """The name it is stored under."""
    width: int
    height: int
    um_per_px: float | None
    box: Box
    previous: Sample | None
    """The sample that it is a copy or a new version of."""
    same_content: bool

    @property
    def unchanged(self) -> bool:
        old = self.previous
        return bool(
            old and self.same_content and (old.box, old.um_per_px) == (self.box, self.um_per_px)
        )


@dataclass(frozen=True)
class ImagePlan:
    frame: Frame | None
    images: list[Planned]
    refused: list[Refusal]
    unknown_scale: int


def _size(incoming: Incoming) -> tuple[int, int] | ImageError:
    try:
        photograph = Photograph(incoming.content)
        window.check_size(photograph.width, photograph.height)
    except ImageError as error:
        return error
    return photograph.width, photograph.height


def commonest_width(files: Sequence[Incoming]) -> int | None:
    """The long side of most of the first files, for turning a field width into a scale."""
    frame = window.frame_for((s for s in map(_size, files[:30]) if isinstance(s, tuple)), None)
    return frame.width if frame else None


def _frame(known: Frame | None, sizes: Sequence[tuple[int, int]], scale: Scale) -> Frame | None:
    if known is None:
        return window.frame_for(sizes, scale.um_per_px)
    if known.um_per_px is None and any(scale.same or known.has_size(*size) for size in sizes):
        return replace(known, um_per_px=scale.um_per_px)  # the same rig, and now its scale is known
    return known


class _Names:
    """Finds the sample that a file is a version of, or else a name that is free."""

    def __init__(self, listing: Listing, options: Options, *, trust_stamps: bool) -> None:
        self._by_source = {s.source: s for s in listing.samples if s.source}
        self._by_file = listing.by_file
        self._given: set[str] = set()
        self._replace, self._trust_stamps = options.replace_namesakes, trust_stamps

    def _is_copy(self, incoming: Incoming, sample: Sample) -> bool:
        if self._trust_stamps and (incoming.source, incoming.stamp) == (
            sample.source,
            sample.stamp,
        ) != ("", ""):
            return True
        return sha256_of(incoming.content) == sample.sha256

    def resolve(self, incoming: Incoming) -> tuple[str, Sample | None, bool]:
        if sample := self._by_source.get(incoming.source):
            self._given.add(sample.file)
            return sample.file, sample, self._is_copy(incoming, sample)
        longer = f"{incoming.folder}/{incoming.name}".lstrip("/")
        stem = without_suffix(longer)
        name, attempt = incoming.name, 0
        while True:
            if name not in self._given:
                sample = self._by_file.get(name)
                same = sample is not None and self._is_copy(incoming, sample)
                if sample is None or same or self._replace:
                    self._given.add(name)
                    return name, sample, same
            attempt += 1
            name = longer if attempt == 1 else f"{stem} ({attempt}){longer[len(stem) :]}"


def plan_images(
    listing: Listing,
    files: Sequence[Incoming],
    options: Options,
    progress: Progress,
    *,
    quick: bool,
) -> ImagePlan:
    """`quick` takes a file with its old size and time of change as unchanged, unread."""
    window.check_scale(options.scale.um_per_px)
    files = list({file.source or place: file for place, file in enumerate(files)}.values())
    refused, sized, unknown_scale = [], [], 0
    for done, (file, size) in enumerate(zip(files, in_threads(_size, files), strict=True), 1):
        progress("Reading headers", done, len(files))
        if isinstance(size, ImageError):
            refused.append(Refusal.of(file.name, size))
        else:
            sized.append((file, size))
    known = listing.collection.frame if listing.samples else None
    frame = _frame(known, [size for _, size in sized], options.scale)
    names, images = _Names(listing, options, trust_stamps=quick), []
    for done, (file, size) in enumerate(sized, 1):
        assert frame is not None
        progress("Comparing with the collection", done, len(sized))
        name, old, same = names.resolve(file)
        alike = old if old and (old.width, old.height) == size else None
        try:
            if alike and options.scale == Scale():
                um_per_px = alike.um_per_px
            else:
                um_per_px = window.own_scale(frame, *size, options.scale)
            box = window.place(frame, *size, um_per_px, alike.box.centre if alike else None)
        except ImageError as error:
            refused.append(Refusal.of(file.name, error))
            unknown_scale += isinstance(error, UnknownScaleError)
        else:
            images.append(Planned(file, name, *size, um_per_px, box, old, same))
    return ImagePlan(frame or listing.collection.frame, images, refused, unknown_scale)
