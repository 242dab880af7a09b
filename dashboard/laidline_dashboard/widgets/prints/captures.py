"""A print's captures, and the box that adds one."""

import streamlit as st

from laidline.domain.actors import Role
from laidline.domain.geometry import Scale
from laidline.domain.listing import Item, Listing
from laidline.domain.records import Record
from laidline.workflows.collections import uploads
from laidline.workflows.context import Context
from laidline_dashboard import pages
from laidline_dashboard.widgets.common import grid
from laidline_dashboard.widgets.common.messages import done, explained
from laidline_dashboard.widgets.common.scale import scale_input
from laidline_dashboard.widgets.surface import same_sheet

_CARD_PX = 132


def _add(ctx: Context, prints: Listing, record: Record, key: str) -> None:
    file = st.file_uploader("A raking-light image of this print", key=key)
    if file is None:
        return
    with st.expander("If its size is not that of the other captures"):
        is_same = st.checkbox("It has the same magnification", key=f"{key}.same")
        um_per_px = None if is_same else scale_input(key, None)
    if st.button("Add it", f"{key}.add", type="primary"):
        scale = Scale(um_per_px, same=is_same)
        uploads.add_capture(
            ctx, prints.collection.name, file.name, file.getvalue(), scale, record.id
        )
        done(f"Added {file.name}.")


def show(ctx: Context, prints: Listing, record: Record) -> None:
    """Draw the captures. Each opens at full size, where its window can be moved."""
    samples = prints.samples_of.get(record.id, [])
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("**Captures**" if samples else "**Captures** :gray[None yet.]")
        if ctx.may(Role.EDITOR):
            key = f"capture.{record.key}.{[sample.key for sample in samples]}"
            menu = st.popover(
                "Add a capture", icon=":material/add:", type="tertiary", key=f"{key}.menu"
            )
            with menu, explained():
                _add(ctx, prints, record, key)
        same_sheet.offer(samples)
    cards = [
        grid.card(
            prints,
            Item(record, sample),
            0,
            title=sample.file,
            href=pages.address("sample", c=prints.collection.name, s=sample.key),
            width_mm=prints.window_mm,
        )
        for sample in samples
    ]
    if cards:
        grid.grid(cards, "captures", len(cards), selectable=False, card_px=_CARD_PX)
