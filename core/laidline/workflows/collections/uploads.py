"""Keep an image that was uploaded for a search."""

from dataclasses import replace

from laidline.domain.geometry import Scale
from laidline.domain.listing import Listing
from laidline.errors import ImageError
from laidline.imaging import scales
from laidline.imaging.decode import Photograph
from laidline.workflows.collections.adding import file_kinds, request, write
from laidline.workflows.context import Context
from laidline.workflows.measuring.vectors import frame_of

WAIT_S = 3


def keep_upload(
    ctx: Context,
    collection: str,
    name: str,
    content: bytes,
    references: Listing,
    scale: Scale,
    id: str = "",
) -> None:
    """Add an upload to a collection of prints, at the scale at which it was searched.

    It joins the record with that `id`, or else makes one that is named after it.
    """
    frame = frame_of(references)
    try:
        settled = scales.settle(frame, Photograph(content), scale, references.rigs)
    except ImageError as error:
        raise error.about(name) from error
    um_per_px = settled.own_um_per_px or frame.um_per_px
    target = ctx.find(collection)
    target_frame = target.frame if target else None
    is_same_rig = bool(target_frame and frame.has_size(target_frame.width, target_frame.height))
    given = replace(scale, um_per_px=um_per_px, same=is_same_rig and um_per_px is None)
    add_capture(ctx, collection, name, content, given, id)


def add_capture(
    ctx: Context, collection: str, name: str, content: bytes, scale: Scale, id: str = ""
) -> None:
    """Add one image to a collection of prints, or raise why it is refused."""
    images = request.from_uploads([(name, content)], None).images
    if not images:
        raise ImageError(file_kinds.way_out(name)).about(name)
    batch = request.Batch([replace(images[0], record=id)])
    options = request.Options(scale=scale, prints=True)
    outcome = write.add(ctx, collection, [batch], options, wait_s=WAIT_S)
    if outcome.refused:
        raise outcome.refused[0].error
