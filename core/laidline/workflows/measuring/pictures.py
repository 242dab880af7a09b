"""The pictures that pages show of stored samples."""

from laidline.cache import derived
from laidline.domain.records import Sample
from laidline.errors import NotFoundError
from laidline.imaging import display
from laidline.imaging.decode import Photograph
from laidline.imaging.display import TILE_PX, Zoomable
from laidline.store.files import has_no_original
from laidline.store.workspace import Workspace
from laidline.workflows.context import Context

WINDOW_PX = 512


def _sample(ctx: Context, collection_key: int, sample_key: int) -> Sample:
    for collection in ctx.collections():
        if collection.key == collection_key:
            listing = ctx.listing(collection.name)
            return listing.samples[listing.position(sample_key)]
    raise NotFoundError("There is no such collection.")


@derived
def _zoomable(workspace: Workspace, sample: Sample) -> Zoomable:
    return Zoomable(Photograph(workspace.files.source_of(sample)))


def thumbnail(ctx: Context, collection_key: int, sample_key: int) -> bytes:
    """Return the small JPEG of a sample's window."""
    sample = _sample(ctx, collection_key, sample_key)
    return ctx.workspace.files.thumbnail(sample.window).read_bytes()


def window(ctx: Context, collection_key: int, sample_key: int) -> bytes:
    """Return a larger JPEG of a sample's window."""
    sample = _sample(ctx, collection_key, sample_key)
    return display.thumbnail(ctx.workspace.files.load_window(sample.window), WINDOW_PX)


def overview(ctx: Context, collection_key: int, sample_key: int) -> bytes:
    """Return a JPEG of a sample's whole image."""
    return _zoomable(ctx.workspace, _sample(ctx, collection_key, sample_key)).overview()


def tile(ctx: Context, collection_key: int, sample_key: int, column: int, row: int) -> bytes:
    """Return a PNG of one tile of a sample's real pixels."""
    sample = _sample(ctx, collection_key, sample_key)
    if column * TILE_PX >= sample.width or row * TILE_PX >= sample.height:
        raise NotFoundError("That tile lies outside the image.")
    return _zoomable(ctx.workspace, sample).tile(column, row)


def has_original(ctx: Context, sample: Sample) -> bool:
    """Return whether a sample came with its whole image. Raises if that has since been lost."""
    if has_no_original(sample):
        return False
    _zoomable(ctx.workspace, sample)
    return True
