"""A collection's papers: its records, joined where the catalogue or the images show twins."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from laidline.cache import derived
from laidline.domain.arrays import Positions
from laidline.domain.listing import Listing
from laidline.identify import papers
from laidline.identify.papers import Bond
from laidline.identify.twins import seen_twins
from laidline.methods import registry
from laidline.methods.base import Method, Vectors
from laidline.progress import Progress, silent
from laidline.workflows.context import Context
from laidline.workflows.measuring import vectors
from laidline.workflows.measuring.measurements import pictured_records
from laidline.workflows.measuring.properties import record_positions


def finder() -> Method:
    """Return the method that twins are found by. They are the same whatever the search uses."""
    return registry.build(registry.built_in(registry.DEFAULT))


@derived
def lots(listing: Listing) -> Positions:
    """Return a random number for each sample, which is the same in any workspace that has it."""
    return np.array([int(key[:12], 16) for key in listing.windows], np.int64)


@derived
def usual_view_of_each(listing: Listing) -> Positions:
    """Return one sample of each pictured record, in the commonest view as far as it has that."""
    ((view, _),) = Counter(sample.view for sample in listing.samples).most_common(1)
    chosen = (
        min(listing.samples_of[id], key=lambda sample: sample.view != view)
        for id in listing.pictured_ids
    )
    return np.array([listing.position(sample.key) for sample in chosen])


@dataclass(frozen=True, eq=False)
class _Images:
    """A collection's images under the finder. What is seen in them outlives an edit of a field."""

    listing: Listing
    vectors: Vectors

    @property
    def cache_key(self) -> object:
        return self.listing.images_version


@derived
def _seen(images: _Images) -> Positions:
    from laidline.methods.relief import (
        standard_errors,  # with SciPy, which a catalogue does without
    )

    chosen = usual_view_of_each(images.listing)
    own = images.vectors[chosen]
    return seen_twins(
        lambda rows: finder().distances(own[rows], own),
        standard_errors(own),
        lots(images.listing)[chosen],
    )


def seen(ctx: Context, listing: Listing, progress: Progress = silent) -> Positions:
    """Return, for each of `listing.records`, the first record that its image is a twin of."""
    numbers = np.arange(len(listing.records))
    if listing.samples:
        pictured = pictured_records(listing)
        images = _Images(listing, vectors.matrix_of(ctx, listing, finder(), progress))
        numbers[pictured] = pictured[_seen(images)]
    return numbers


def papers_of(ctx: Context, listing: Listing, progress: Progress = silent) -> Positions:
    """Return a number for each of `listing.records`, which is equal for twins."""
    return papers.together(listing, Bond.PAPER, [seen(ctx, listing, progress)])


@derived
def records_of_samples(listing: Listing) -> Positions:
    """Return the place of each sample's record among `listing.records`."""
    places = record_positions(listing)
    return np.array([places[sample.record] for sample in listing.samples], np.intp)


def sheets_of_samples(listing: Listing) -> Positions:
    """Return a number for each sample, which is equal for those of one sheet."""
    return np.asarray(papers.together(listing, Bond.SHEET)[records_of_samples(listing)])
