"""Keep an image that was uploaded for a search."""

from laidline.domain.geometry import Scale
from laidline.domain.listing import Listing
from laidline.errors import ImageError
from laidline.imaging.decode import Photograph
from laidline.imaging.window import own_scale
from laidline.workflows.collections.adding import request, write
from laidline.workflows.context import Context
from laidline.workflows.measuring.vectors import frame_of


def keep_upload(
    ctx: Context, collection: str, name: str, content: bytes, references: Listing, scale: Scale
) -> None:
    """`scale` was given for searching `references`, which need not be where the image goes."""
    frame, target = frame_of(references), ctx.find(collection)
    try:
        photograph = Photograph(content)
        um_per_px = own_scale(frame, photograph.width, photograph.height, scale) or frame.um_per_px
    except ImageError as error:
        raise error.about(name) from error
    same_rig = bool(
        target and target.frame and frame.has_size(target.frame.width, target.frame.height)
    )
    options = request.Options(scale=Scale(um_per_px, same=same_rig and um_per_px is None))
    batch = request.from_uploads([(name, content)], None)
    for refusal in write.add(ctx, collection, [batch], options, wait_s=3).refused:
        raise refusal.error
