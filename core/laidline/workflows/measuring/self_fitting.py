"""Fit a method to a collection, as some methods do on their first use."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from laidline.analysis.retrieval import codes
from laidline.domain.listing import Listing
from laidline.domain.positions import Positions
from laidline.errors import LaidlineError
from laidline.methods import combined, registry
from laidline.methods.base import Fittable, Method, Weights
from laidline.progress import Progress, silent
from laidline.workflows.context import Context
from laidline.workflows.measuring import known_groups, methods, model_cards, vectors

MIN_IMAGES = 8


MIN_GROUPS = 5


DEFAULT_PARTS = ("relief", "cnn")


_FITTED_ON = {"relief": 400, "pcanet": 64}


_COMBINED_ON = 1200


def require_images(listing: Listing, to: str, least: int = MIN_IMAGES) -> None:
    if (count := len(set(listing.windows))) < least:
        raise LaidlineError(
            f'It takes at least {least} different images to {to}, and "{listing.collection.name}" '
            f"has {count}. Add {least - count} more."
        )


def fit_on_windows(ctx: Context, listing: Listing, kind: str, progress: Progress) -> Weights:
    progress(f"Fitting {kind}", 0, 1)
    keys = sorted(set(listing.windows))[: _FITTED_ON.get(kind, 64)]  # hashes: a fair draw
    frame, method = vectors.frame_of(listing), registry.build(Weights(kind))
    assert isinstance(method, Fittable)
    weights = method.fit(vectors.load_windows(ctx, frame, keys)).weights
    progress(f"Fitting {kind}", 1, 1)
    return weights


def _whole_groups(known: Positions) -> Positions:
    """Up to `_COMBINED_ON` positions, taking one group after another at random."""
    order = np.random.default_rng(0).permutation(len(known))[known]
    return np.argsort(order, kind="stable")[:_COMBINED_ON]


def combination(
    ctx: Context, listing: Listing, names: Sequence[str], group_by: str | None, progress: Progress
) -> tuple[Weights, dict[str, Any]]:
    from laidline.analysis import mixing

    require_images(listing, "combine methods", 3)
    chosen = list({c.name: c for c in (methods.choice(ctx, name) for name in names)}.values())
    if len(chosen) < 2:
        raise LaidlineError("Choose at least two methods to combine.")
    known = (
        known_groups.known_groups(listing, group_by)
        if group_by
        else np.arange(len(listing.samples))
    )
    at, records = _whole_groups(known), codes([sample.record for sample in listing.samples])
    usable = int((np.bincount(known[np.unique(records[at])]) > 1).sum())
    if group_by and usable < MIN_GROUPS:
        raise LaidlineError(
            f"Learning weights takes at least {MIN_GROUPS} groups of two or more records; "
            f'"{group_by}" has {usable}.'
        )
    parts = [fitted(ctx, listing, choice, progress) for choice in chosen]
    matrices = [vectors.matrix_of(ctx, listing, part, progress)[at] for part in parts]
    logs = [mixing.standardised(p.distances(m, m)) for p, m in zip(parts, matrices, strict=True)]
    labelled = {mark for choice in chosen for mark in choice.labelled}
    weights, card = np.full(len(parts), 1 / len(parts)), {}
    if group_by:
        mix = mixing.mix([each[0] for each in logs], known[at], records[at])
        labelled |= {methods.image_mark(listing.samples[n]) for n in at}
        alone = {choice.name: score for choice, score in zip(chosen, mix.alone_map, strict=True)}
        weights, card = mix.weights, {"held_out_map": mix.held_out_map, "map_alone": alone}
    used = np.flatnonzero(weights > 1e-3)
    shares = [
        combined.Share(chosen[n].name, matrices[n].shape[1], float(weights[n]), *logs[n][1:])
        for n in used
    ]
    about = ", ".join(f"{share.name} {share.weight:.0%}" for share in shares) + "."
    if group_by:
        about += (
            f" MAP {mix.held_out_map:.1%} on groups held out; the best part alone has "
            f"{max(mix.alone_map):.1%}."
        )
    return combined.combine([parts[n] for n in used], shares), {
        **model_cards.data_card(listing, about),
        **card,
        "group_by": group_by,
        "labelled": sorted(labelled),
        "largest": min(chosen[n].largest for n in used),
        "slow": any(chosen[n].slow for n in used),
    }


def fitted(
    ctx: Context, listing: Listing, chosen: methods.Choice, progress: Progress = silent
) -> Method:
    """The method, fitted to the collection first if it is of the kind that fits itself."""
    key = listing.collection.key
    while (method := methods.method_for(ctx, chosen, key)) is None:
        with ctx.workspace.lock(f"fitting-{chosen.kind}", wait_s=-1):
            if methods.method_for(ctx, chosen, key):
                continue
            if chosen.kind == "combined":
                weights, card = combination(ctx, listing, DEFAULT_PARTS, None, progress)
            else:
                weights = fit_on_windows(ctx, listing, chosen.kind, progress)
                card = model_cards.data_card(listing, chosen.about)
            model_cards.keep(ctx, chosen.name, weights, card, home=key)
    return method
