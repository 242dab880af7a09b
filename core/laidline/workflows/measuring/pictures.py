"""The pictures that pages show of stored samples."""

from functools import lru_cache
from pathlib import Path

from laidline.domain.records import Sample
from laidline.errors import NotFoundError
from laidline.imaging import display
from laidline.imaging.decode import Photograph
from laidline.imaging.display import TILE_PX, Zoomable
from laidline.store.files import Files
from laidline.workflows.context import Context


def _sample(ctx: Context, collection_key: int, sample_key: int) -> Sample:
    for collection in ctx.collections():
        if collection.key == collection_key:
            listing = ctx.listing(collection.name)
            return listing.samples[listing.position(sample_key)]
    raise NotFoundError("There is no such collection.")


@lru_cache(maxsize=4)
def _zoomable(root: Path, sample: Sample) -> Zoomable:
    return Zoomable(Photograph(Files(root).source_of(sample)))


def thumbnail(ctx: Context, collection_key: int, sample_key: int) -> bytes:
    sample = _sample(ctx, collection_key, sample_key)
    return ctx.workspace.files.thumbnail(sample.window).read_bytes()


def window(ctx: Context, collection_key: int, sample_key: int) -> bytes:
    sample = _sample(ctx, collection_key, sample_key)
    return display.thumbnail(ctx.workspace.files.load_window(sample.window), 512)


def overview(ctx: Context, collection_key: int, sample_key: int) -> bytes:
    return _zoomable(ctx.workspace.root, _sample(ctx, collection_key, sample_key)).overview()


def tile(ctx: Context, collection_key: int, sample_key: int, column: int, row: int) -> bytes:
    sample = _sample(ctx, collection_key, sample_key)
    if column * TILE_PX >= sample.width or row * TILE_PX >= sample.height:
        raise NotFoundError("That tile lies outside the image.")
    return _zoomable(ctx.workspace.root, sample).tile(column, row)


def check_original(ctx: Context, sample: Sample) -> None:
    """Raises, with the remedy, if the whole image cannot be shown."""
    _zoomable(ctx.workspace.root, sample)
