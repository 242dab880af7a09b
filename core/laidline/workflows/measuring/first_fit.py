"""Fit a method to a collection, as some methods do on their first use."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from laidline.analysis.retrieval import codes
from laidline.domain.arrays import Positions
from laidline.domain.listing import Listing
from laidline.errors import LaidlineError
from laidline.methods import combined, registry
from laidline.methods.base import Downloaded, Fittable, Method, Weights
from laidline.progress import Progress, silent
from laidline.workflows.context import Context
from laidline.workflows.measuring import cuts, known_groups, methods, model_cards, vectors

MIN_IMAGES = 8
MIN_GROUPS = 5
DEFAULT_PARTS = ("relief", "cnn")

_LEAST_TO_COMBINE = 3
_MOST_WINDOWS = {"relief": 400, "pcanet": 64, "cnn": 128}
_MOST_COMBINED_ON = 1200
_LEAST_WEIGHT = 1e-3

Card = dict[str, Any]


def require_images(listing: Listing, to: str, least: int = MIN_IMAGES) -> None:
    """Refuse a collection with too few different images. `to` says what for, as "train"."""
    count = len(set(listing.windows))
    if count < least:
        raise LaidlineError(
            f'It takes at least {least} different images to {to}, and "{listing.collection.name}" '
            f"has {count}. Add {least - count} more."
        )


def fit_on_windows(ctx: Context, listing: Listing, kind: str, progress: Progress) -> Weights:
    """Return the weights of a method that learns without labels, from a draw of the images."""
    method = registry.build(Weights(kind))
    if isinstance(method, Downloaded):
        method.fetch(progress)
    progress(f"Fitting {registry.label(kind)}", 0, 1)
    drawn = vectors.fair_draw(listing, _MOST_WINDOWS[kind])
    assert isinstance(method, Fittable)
    weights = method.fit(cuts.load(ctx.workspace.files, vectors.frame_of(listing), drawn)).weights
    progress(f"Fitting {registry.label(kind)}", 1, 1)
    return weights


def _whole_groups(groups: Positions) -> Positions:
    """Return the positions of as many samples as are combined on, a random group at a time."""
    lots = np.random.default_rng(0).permutation(len(groups))[groups]
    return np.argsort(lots, kind="stable")[:_MOST_COMBINED_ON]


def _require_groups(groups: Positions, records: Positions, group_by: str) -> None:
    _, one_a_record = np.unique(records, return_index=True)
    usable = int((np.bincount(groups[one_a_record]) > 1).sum())
    if usable < MIN_GROUPS:
        raise LaidlineError(
            f"Learning weights takes at least {MIN_GROUPS} groups of two or more records; "
            f'"{group_by}" has {usable}.'
        )


def _combination_of(
    ctx: Context,
    listing: Listing,
    parts: Mapping[str, Method],
    group_by: str | None,
    progress: Progress,
) -> tuple[Weights, Card]:
    """Weigh the named methods by the known groups of a field, or else equally."""
    from laidline.analysis import mixture  # SciPy's optimiser is slow to import

    groups = np.arange(len(listing.samples))
    if group_by:
        groups = known_groups.known_groups(listing, group_by)
    drawn = _whole_groups(groups)
    records = codes([listing.samples[at].record for at in drawn])
    if group_by:
        _require_groups(groups[drawn], records, group_by)

    lengths = []
    standardised = []
    for part in parts.values():
        matrix = vectors.matrix_of(ctx, listing, part, progress)[drawn]
        lengths.append(matrix.shape[1])
        standardised.append(mixture.standardised(part.distances(matrix, matrix)))

    weights = np.full(len(parts), 1 / len(parts))
    card: Card = {"group_by": group_by, "labelled": []}
    scores = ""
    if group_by:
        mix = mixture.mix([each.logs for each in standardised], groups[drawn], records)
        weights = mix.weights
        card["held_out_map"] = mix.held_out_map
        card["map_alone"] = dict(zip(parts, mix.alone_map, strict=True))
        card["labelled"] = [methods.image_mark(listing.samples[at]) for at in drawn]
        scores = (
            f" On known groups that it had not seen it scores {mix.held_out_map:.1%}, where 100% "
            f"puts the right papers first; the best method alone scores {max(mix.alone_map):.1%}."
        )

    shares = [
        combined.Share(
            name=name, length=length, weight=float(weight), log_mean=logs.mean, log_sd=logs.sd
        )
        for name, length, weight, logs in zip(parts, lengths, weights, standardised, strict=True)
        if weight > _LEAST_WEIGHT
    ]
    about = ", ".join(f"{registry.label(each.name)} {each.weight:.0%}" for each in shares)
    model = combined.combine([parts[share.name] for share in shares], shares)
    return model, model_cards.data_card(listing, f"{about}.{scores}") | card


def combination(
    ctx: Context, listing: Listing, names: Sequence[str], group_by: str | None, progress: Progress
) -> tuple[Weights, Card]:
    """Return the weights and the card of a model that combines methods or models by name."""
    require_images(listing, "combine methods", _LEAST_TO_COMBINE)
    choices = (methods.choice(ctx, name) for name in names)
    chosen = {choice.name: choice for choice in choices}
    if len(chosen) < 2:
        raise LaidlineError("Choose at least two methods to combine.")
    parts = {name: fitted(ctx, listing, choice, progress) for name, choice in chosen.items()}
    weights, card = _combination_of(ctx, listing, parts, group_by, progress)

    used = [chosen[share["name"]] for share in weights.settings["shares"]]
    labelled = set(card["labelled"]).union(*(choice.labelled for choice in chosen.values()))
    return weights, card | {
        "labelled": sorted(labelled),
        "largest": min(choice.largest for choice in used),
        "slow": any(choice.slow for choice in used),
    }


def _fit(
    ctx: Context, listing: Listing, chosen: methods.Choice, progress: Progress
) -> tuple[Weights, Card]:
    if chosen.kind != "combined":
        weights = fit_on_windows(ctx, listing, chosen.kind, progress)
        return weights, model_cards.data_card(listing, chosen.about)
    require_images(listing, "combine methods", _LEAST_TO_COMBINE)
    parts = {
        "relief": registry.build(registry.built_in("relief")),
        "cnn": registry.build(fit_on_windows(ctx, listing, "cnn", progress)),
    }
    return _combination_of(ctx, listing, parts, None, progress)


def fitted(
    ctx: Context, listing: Listing, chosen: methods.Choice, progress: Progress = silent
) -> Method:
    """Return the method, fitted to the collection first if it is of a kind that fits itself."""
    key = listing.collection.key
    method = methods.method_for(ctx, chosen, key)
    if method is None:
        with ctx.workspace.lock(f"fitting-{chosen.kind}", wait_s=-1):
            # Another process may have fitted it while this one waited for the lock.
            if methods.method_for(ctx, chosen, key) is None:
                weights, card = _fit(ctx, listing, chosen, progress)
                model_cards.keep(ctx, chosen.name, weights, card, home=key)
            method = methods.method_for(ctx, chosen, key)
    assert method is not None
    return method
