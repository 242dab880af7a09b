"""The quick fits: adapt relief, combine methods, and let a method fit itself on first use."""

from collections.abc import Sequence
from typing import Any

from laidline.progress import Progress, silent
from laidline.workflows.context import Context
from laidline.workflows.measuring import model_cards
from laidline.workflows.measuring.self_fitting import (
    DEFAULT_PARTS,
    combination,
    fit_on_windows,
    require_images,
)


def adapt(ctx: Context, collection: str, name: str, progress: Progress = silent) -> dict[str, Any]:
    """Refit relief's whitening on a collection's own images, as a new model."""
    name, listing = model_cards.free_name(ctx, name), ctx.listing(collection)
    require_images(listing, "adapt relief")
    weights = fit_on_windows(ctx, listing, "relief", progress)
    about = f'Relief, adapted to "{listing.collection.name}" without labels.'
    return model_cards.keep(ctx, name, weights, model_cards.data_card(listing, about))


def combine(
    ctx: Context,
    collection: str,
    name: str,
    parts: Sequence[str] = DEFAULT_PARTS,
    group_by: str | None = None,
    progress: Progress = silent,
) -> dict[str, Any]:
    """With known groups the weights are learned; without, they are equal."""
    name = model_cards.free_name(ctx, name)
    return model_cards.keep(
        ctx, name, *combination(ctx, ctx.listing(collection), parts, group_by, progress)
    )
