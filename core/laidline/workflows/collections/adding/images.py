"""Plan each image from its header: its name, whether it is new, and where its window lies."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from laidline.domain.geometry import Box, Frame
from laidline.domain.listing import Listing
from laidline.domain.records import Sample
from laidline.domain.text import first_few
from laidline.errors import ImageError
from laidline.imaging import scales, window
from laidline.imaging.decode import Photograph
from laidline.progress import Progress
from laidline.workflows.collections.adding.batch_scale import Header, Scaler
from laidline.workflows.collections.adding.outcome import Refusal
from laidline.workflows.collections.adding.request import Incoming, Options
from laidline.workflows.collections.adding.sample_names import Namer
from laidline.workflows.threads import in_threads

FILES_SAMPLED = 30


@dataclass(frozen=True, kw_only=True)
class PlannedImage:
    """An image as it would be stored."""

    incoming: Incoming
    file: str
    """The name it is stored under."""
    width: int
    height: int
    um_per_px: float | None
    """Its scale, where that is not the collection's."""
    box: Box
    previous: Sample | None
    """The sample that it is a copy or a new version of."""
    same_content: bool

    @property
    def unchanged(self) -> bool:
        """Whether the collection already has this very window of this very file."""
        old = self.previous
        if old is None or not self.same_content:
            return False
        return old.box == self.box and old.um_per_px == self.um_per_px


@dataclass(frozen=True, kw_only=True)
class ImagePlan:
    """The images of a batch, and the collection's geometry once they are in."""

    frame: Frame | None
    scale_source: str
    images: list[PlannedImage] = field(default_factory=list)
    refused: list[Refusal] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    of_other_size: Mapping[str, Sequence[Incoming]] = field(default_factory=dict)
    """By size, the new files that neither have the collection's size nor state their scale."""


def _header(incoming: Incoming) -> Header | ImageError:
    try:
        photograph = Photograph(incoming.content)
        window.check_size(photograph.width, photograph.height)
    except ImageError as error:
        return error
    return Header(
        width=photograph.width,
        height=photograph.height,
        stated_scale=photograph.stated_scale,
        has_display_copy=photograph.has_display_copy,
    )


def commonest_width(files: Sequence[Incoming]) -> int | None:
    """Return the long side of most of the first files, for turning a field width into a scale."""
    headers = map(_header, files[:FILES_SAMPLED])
    sizes = [header.size for header in headers if isinstance(header, Header)]
    frame = window.frame_for(sizes, None)
    return frame.width if frame else None


def _without_repeats(files: Sequence[Incoming]) -> list[Incoming]:
    """Return each file once, though it was given both by itself and in its folder."""
    by_path = {file.source or place: file for place, file in enumerate(files)}
    return list(by_path.values())


def plan_images(
    listing: Listing,
    files: Sequence[Incoming],
    options: Options,
    progress: Progress,
    *,
    quick: bool,
) -> ImagePlan:
    """Plan a batch's images. With `quick`, one with its old size and time of change is not read."""
    for typed in (options.scale.um_per_px, *options.um_per_px_by_size.values()):
        scales.check_scale(typed)
    files = _without_repeats(files)
    namer = Namer(listing, replace_namesakes=options.replace_namesakes, trust_stamps=quick)
    refused = []
    readable = []
    for done, (file, header) in enumerate(zip(files, in_threads(_header, files), strict=True), 1):
        if isinstance(header, ImageError):
            refused.append(Refusal.of(file.name, header))
        else:
            readable.append((file, header, namer.name(file)))
        progress("Looking at the files", done, len(files))
    collection = listing.collection
    if not readable:
        return ImagePlan(
            frame=collection.frame, scale_source=collection.scale_source, refused=refused
        )

    scaler = Scaler(listing, [(header, name) for _, header, name in readable], options)
    images = []
    for file, header, name in readable:
        old = name.previous
        centre = old.box.centre if old and (old.width, old.height) == header.size else None
        try:
            um_per_px = scaler.own_scale(header, name)
            box = window.place(scaler.frame, header.width, header.height, um_per_px, centre)
        except ImageError as error:
            refused.append(Refusal.of(file.name, error))
            continue
        planned = PlannedImage(
            incoming=file,
            file=name.file,
            width=header.width,
            height=header.height,
            um_per_px=um_per_px,
            box=box,
            previous=old,
            same_content=name.same_content,
        )
        images.append(planned)
    of_other_size = defaultdict(list)
    for file, header, name in readable:
        if scaler.needs_a_scale(header, name):
            of_other_size[header.size_name].append(file)
    notes = scaler.notes if images else []
    copied = [name.file for _, header, name in readable if header.has_display_copy]
    if copied:
        notes.append(
            f"{first_few(copied)}: the page of 8 bits is taken for a copy for display, and the "
            "deeper one is used."
        )
    return ImagePlan(
        frame=scaler.frame,
        scale_source=scaler.scale_source,
        images=images,
        refused=refused,
        notes=notes,
        of_other_size=of_other_size,
    )
