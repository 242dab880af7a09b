"""What is claimed for a print and what was measured on it, as its record has them."""

import streamlit as st

from laidline.domain.actors import Role
from laidline.domain.listing import Listing
from laidline.domain.records import Record
from laidline.domain.text import natural
from laidline.workflows.context import Context
from laidline.workflows.identify import particulars
from laidline.workflows.identify.offered_fields import offered_fields
from laidline.workflows.measuring import properties
from laidline.workflows.prints import print_records
from laidline_dashboard.widgets.common import url
from laidline_dashboard.widgets.common.messages import done, plain

_BOX_PX = 190


def claims(ctx: Context, prints: Listing, record: Record) -> None:
    """Show the claimed date and the paper's maker, which an editor may change."""
    date, maker = particulars.claims_of(prints, record, print_records.references_for(ctx, prints))
    if not ctx.may(Role.EDITOR):
        date, maker = (plain(text or "none") for text in (date, maker))
        st.markdown(f"**Claimed date:** {date} · **Paper's maker:** {maker}")
        return
    key = f"claims.{record.key}.{record.revision}"
    with st.form(key, border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        new_date = st.text_input("Claimed date", date, placeholder="c. 1935", width=_BOX_PX)
        new_maker = st.text_input("Paper's maker, not the artist", maker, width=_BOX_PX)
        is_sent = st.form_submit_button("Save the claim")
    if is_sent:
        changed_date = None if new_date == date else new_date
        print_records.set_claims(
            ctx, prints, record, changed_date, None if new_maker == maker else new_maker
        )
        done("Saved.")


def measurement(ctx: Context, prints: Listing, record: Record) -> None:
    """Let an editor record one of the things that some references record."""
    if not ctx.may(Role.EDITOR):
        return
    offered: dict[str, Listing] = {}
    for references in print_records.references_for(ctx, prints):
        for name in offered_fields(references).every:
            offered.setdefault(name, references)
    if not offered:
        return
    key = f"measurement.{record.key}.{record.revision}"
    with st.container(horizontal=True, vertical_alignment="bottom"):
        field = st.selectbox(
            "Add a measurement",
            list(offered),
            None,
            url.distinct(offered, lambda field: offered[field].label(field)),
            key,
            placeholder="Such as a thickness",
            width=_BOX_PX,
        )
        if field is None:
            return
        own = properties.property_of(offered[field], field)
        text: str | None
        if own.kind == "category":
            choices = sorted(own.spellings, key=natural)
            text = st.selectbox("Its value", choices, None, key=f"{key}.{field}", width=_BOX_PX)
        else:
            unit = "#rrggbb" if own.kind == "colour" else own.unit or own.unit_of_length
            label = f"Its value ({plain(unit)})" if unit else "Its value"
            hint = own.extent or None
            text = st.text_input(label, key=f"{key}.{field}", placeholder=hint, width=_BOX_PX)
        is_sent = st.button("Save the value", f"{key}.save")
    if is_sent:
        print_records.set_measurement(ctx, prints, record, offered[field], field, text or "")
        done("Saved.")
