"""The models that are made in seconds: relief adapted to a collection, and methods combined."""

from collections.abc import Sequence
from typing import Any

from laidline.progress import Progress, silent
from laidline.workflows.context import Context
from laidline.workflows.measuring import first_fit, model_cards


def adapt(ctx: Context, collection: str, name: str, progress: Progress = silent) -> dict[str, Any]:
    """Refit relief's whitening on a collection's own images, and return the new model's card."""
    name = model_cards.free_name(ctx, name)
    listing = ctx.listing(collection)
    first_fit.require_images(listing, "adapt relief")
    weights = first_fit.fit_on_windows(ctx, listing, "relief", progress)
    about = f'Relief, adapted to "{listing.collection.name}" from its images alone.'
    return model_cards.keep(ctx, name, weights, model_cards.data_card(listing, about))


def combine(
    ctx: Context,
    collection: str,
    name: str,
    parts: Sequence[str] = first_fit.DEFAULT_PARTS,
    group_by: str | None = None,
    progress: Progress = silent,
) -> dict[str, Any]:
    """Combine methods, and return the new model's card.

    With a field of known groups, each part's weight is learned. Without one, they are equal.
    """
    name = model_cards.free_name(ctx, name)
    listing = ctx.listing(collection)
    weights, card = first_fit.combination(ctx, listing, parts, group_by, progress)
    return model_cards.keep(ctx, name, weights, card)
