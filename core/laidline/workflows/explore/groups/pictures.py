"""Pictures of prints and references that show equal widths of paper."""

from dataclasses import dataclass

from laidline.domain.listing import Listing
from laidline.domain.records import Sample
from laidline.imaging.display import thumbnail
from laidline.workflows.context import Context
from laidline.workflows.explore.groups.tree import PrintTree
from laidline.workflows.measuring.vectors import frame_of


@dataclass(frozen=True, kw_only=True)
class CommonWidth:
    """The width of paper that both collections' windows hold."""

    width_mm: float | None
    shares: dict[int, float]
    """The share of its window that shows that width, by each collection's key."""

    def is_whole(self, listing: Listing) -> bool:
        """Say whether a collection's stored thumbnails already show that width."""
        return self.shares[listing.collection.key] > 0.99

    def picture(self, ctx: Context, listing: Listing, sample: Sample) -> bytes:
        """Return a JPEG of the middle of a sample's window, at that width."""
        window = ctx.workspace.files.load_window(sample.window)
        margin = round(len(window) * (1 - self.shares[listing.collection.key]) / 2)
        middle = slice(margin, len(window) - margin)
        return thumbnail(window[middle, middle])


def common_width(tree: PrintTree) -> CommonWidth:
    """Return the narrower of the prints' and the references' windows."""
    prints = tree.prints
    references = tree.references.listing if tree.references else prints
    # Prints without a scale can be compared only where they have the references'.
    reference_um = frame_of(references).um_per_px
    print_um = tree.question.scale.um_per_px or frame_of(prints).um_per_px or reference_um
    if tree.question.scale.same:
        print_um = reference_um or print_um
    widths_um = {
        references.collection.key: frame_of(references).window_px * (reference_um or print_um or 1),
        prints.collection.key: frame_of(prints).window_px * (print_um or 1),
    }
    narrower = min(widths_um.values())
    return CommonWidth(
        width_mm=narrower / 1000 if print_um else None,
        shares={key: narrower / width for key, width in widths_um.items()},
    )
