"""The wall's pictures: kept pages of small ones, and strips of larger ones that are made to order.

Each holds images of one collection and nothing else, so whoever sees the collection may have it.
"""

import hashlib
import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from laidline.cache import derived
from laidline.domain.listing import Listing
from laidline.errors import NotFoundError
from laidline.imaging import display, mosaics
from laidline.progress import Progress, silent
from laidline.store import atlases
from laidline.workflows.context import Context
from laidline.workflows.measuring.vectors import frame_of

PAGE_KEYS = 1024
"""A page holds the samples whose keys fall in one such range, so a change touches few pages."""
ACROSS = 32
STRIP_PX = 4096
"""The side of the largest texture that every browser takes."""
SIDES_PX = (128, 64, 32, 16, 8, 4)

_MOST_PIXELS = STRIP_PX**2 // 2


@dataclass(frozen=True, kw_only=True)
class Page:
    """Some of a collection's images, in the order of their keys."""

    collection: int
    number: int
    keys: Sequence[int]
    windows: Sequence[str]
    digest: str


@derived
def pages(listing: Listing) -> dict[int, Page]:
    """Return a collection's pages, by number."""
    windows: dict[int, dict[int, str]] = defaultdict(dict)
    for sample in sorted(listing.samples, key=lambda each: each.key):
        windows[sample.key // PAGE_KEYS][sample.key] = sample.window
    return {
        number: Page(
            collection=listing.collection.key,
            number=number,
            keys=list(own),
            windows=list(own.values()),
            digest=hashlib.sha256("".join(own.values()).encode()).hexdigest()[:16],
        )
        for number, own in windows.items()
    }


def every_page(listings: Sequence[Listing]) -> list[Page]:
    """Return the pages of all these collections."""
    return [each for listing in listings for each in pages(listing).values()]


def side_px(listings: Sequence[Listing]) -> int:
    """Return the largest size at which all the pictures of these collections fit one texture."""
    cells = sum(ACROSS * math.ceil(len(each.keys) / ACROSS) for each in every_page(listings))
    return next((side for side in SIDES_PX if cells * side**2 <= _MOST_PIXELS), SIDES_PX[-1])


def _listing(ctx: Context, collection_key: int) -> Listing:
    for collection in ctx.collections():
        if collection.key == collection_key:
            return ctx.listing(collection.name)
    raise NotFoundError("There is no such collection.")


def page(ctx: Context, collection_key: int, number: int, side: int) -> bytes:
    """Return the JPEG of a page, with `ACROSS` pictures of that side in a row."""
    wanted = pages(_listing(ctx, collection_key)).get(number)
    if wanted is None or side not in SIDES_PX:
        raise NotFoundError("There is no such page.")
    files = ctx.workspace.files
    name = f"{collection_key}-{number}-{side}"
    content = atlases.load(files, name, wanted.digest)
    if content is None:
        pictures = [mosaics.shrunk(files.thumbnail(key), side) for key in wanted.windows]
        content = mosaics.mosaic(pictures, side, ACROSS)
        if all(pictures):  # a missing one may yet be mended by a check
            atlases.save(files, name, wanted.digest, content)
    return content


def prepare(ctx: Context, listings: Sequence[Listing], progress: Progress = silent) -> None:
    """Make the pages that the wall of these collections opens with, where they are not yet kept."""
    wanted = every_page(listings)
    side = side_px(listings)
    for done, each in enumerate(wanted):
        progress("Gathering the pictures", done, len(wanted))
        page(ctx, each.collection, each.number, side)


def strip(ctx: Context, collection_key: int, side: int, sample_keys: Sequence[int]) -> bytes:
    """Return some windows side by side. At their own size, they are a PNG of their real pixels."""
    listing = _listing(ctx, collection_key)
    windows = [listing.windows[listing.position(key)] for key in sample_keys]
    if not 0 < side * len(windows) <= STRIP_PX or side > frame_of(listing).window_px:
        raise NotFoundError("There is no such strip.")
    files = ctx.workspace.files
    is_whole = side == frame_of(listing).window_px
    if is_whole or side > display.THUMBNAIL_PX:
        shown = [display.window_picture(files.load_window(key), side) for key in windows]
        return mosaics.mosaic(shown, side, len(shown), lossless=is_whole)
    small = [mosaics.shrunk(files.thumbnail(key), side) for key in windows]
    return mosaics.mosaic(small, side, len(small))
