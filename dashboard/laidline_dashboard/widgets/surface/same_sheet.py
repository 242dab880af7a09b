"""Ask whether two captures show the very same sheet."""

from collections.abc import Sequence
from dataclasses import replace

import streamlit as st

from laidline.domain.records import Sample
from laidline.imaging.scales import check_scale
from laidline.workflows.context import Context
from laidline.workflows.measuring import overlays
from laidline.workflows.measuring.photographs import Whole
from laidline_dashboard import pages
from laidline_dashboard.widgets.common import grid, url
from laidline_dashboard.widgets.common.scale import scale_input
from laidline_dashboard.widgets.surface import proof, sources

SAME = "same"
"""The value of `q` in the address of Side by side that asks this question."""


def _at_their_scales(chosen: Sequence[sources.Chosen]) -> list[Whole]:
    """Ask for the scales that are not known. They matter only if the magnifications differ."""
    wholes = [each.whole for each in chosen]
    if all(whole.um_per_px for whole in wholes):
        return wholes
    with st.expander("If their magnifications differ by over 20%"):
        for number, whole in enumerate(wholes):
            if whole.um_per_px is None:
                st.caption(f"The {('first', 'second')[number]} capture")
                um_per_px = scale_input(f"same.{number}.{chosen[number].id}", max(whole.size_px))
                check_scale(um_per_px)
                wholes[number] = replace(whole, um_per_px=um_per_px)
    return wholes


def of_any_two(ctx: Context) -> None:
    """Draw the choice of two captures, uploaded or stored, and what comes of them."""
    left, right = st.columns([1, 2.3], gap="medium")
    with left:
        first = sources.choose(ctx, "First capture", "a")
        second = sources.choose(ctx, "Second capture", "b")
        if first is None or second is None:
            right.info(
                "Choose two captures of one place, such as before and after a loan. They may "
                "differ in lamp, and by a third of the frame, a few degrees, quarter turns and "
                "20% of zoom. No upload is kept."
            )
            return
        wholes = _at_their_scales([first, second])
        if first.stored and second.stored:
            pages.link("pair", "How alike are the two papers?", a=url.get("a"), b=url.get("b"))
    with right:
        with st.spinner("Laying them over each other"):
            overlay = overlays.lay_over(*wholes)
        proof.show(overlay, first.whole.name, second.whole.name, "proof")
        if overlay.proof is None:
            cards = [grid.Card(grid.inline(each.picture()), each.name) for each in wholes]
            grid.grid(cards, "unaligned", 2, selectable=False)


def offer(samples: Sequence[Sample]) -> None:
    """Link to the comparison for a record's captures: of its last two in one view, or of one.

    The other capture can then be changed for any stored one, or for an upload.
    """
    if not samples:
        return
    latest = max(samples, key=lambda sample: sample.key)
    earlier = [each.key for each in samples if each.view == latest.view and each is not latest]
    keys = {"a": max(earlier), "b": latest.key} if earlier else {"a": latest.key}
    pages.link("pair", "Is it the very same sheet?", q=SAME, **keys)
