"""What an import would change."""

import streamlit as st

from laidline.domain.text import counted
from laidline.workflows.collections.adding.plan import Plan
from laidline_dashboard import remedies
from laidline_dashboard.widgets.common.table import table


def _size(count: int) -> str:
    return f"{count / 1e9:,.1f} GB" if count >= 1e9 else f"{max(count / 1e6, 1):,.0f} MB"


def _lists(plan: Plan) -> None:
    records, unlisted = plan.records, set(plan.records.without_row)
    lists: dict[str, tuple[list[str], list[list[str]]]] = {
        "Problems": (
            ["File", "Cause"],
            [[each.file, remedies.worded(each.reason, each.remedy)] for each in plan.refused],
        ),
        "Rows that found images": (
            ["Id", "File", "View"],
            [
                [id, file, view]
                for file, (id, view) in records.homes.items()
                if file not in unlisted
            ],
        ),
        "Files without a row": (
            ["File", "Will have the id"],
            [[f, records.homes[f][0]] for f in records.without_row],
        ),
        "Rows without an image": (
            ["Id", "Row"],
            [[r.id, str(r.claims[0].row)] for r in plan.rows_without_image],
        ),
        "Changes": (
            ["Id", "Field", "Now", "In the catalogue", "Outcome"],
            [
                [c.id, c.field, c.now, c.catalogue, "Your edit stays" if c.kept else "Changes"]
                for c in records.changes
            ],
        ),
        "Notes": (["Note"], [[note] for note in plan.notes]),
    }
    filled = {
        f"{title} ({len(rows):,})": (head, rows) for title, (head, rows) in lists.items() if rows
    }
    for tab, (title, (header, rows)) in zip(
        st.tabs(list(filled)) if filled else [], filled.items(), strict=True
    ):
        with tab:
            table(header, rows, title, max_rows=6)


def preview(plan: Plan, same_scale_key: str, *, ready: bool) -> bool:
    """True once the user has chosen to go ahead."""
    if plan.unknown_scale and plan.frame:
        with st.container(horizontal=True, vertical_alignment="center", border=True):
            st.markdown(
                f"{counted(plan.unknown_scale, 'image')} not of the size "
                f"{plan.frame.width}×{plan.frame.height}: give the scale above, or confirm that "
                "it is the same.",
                width="stretch",
            )
            st.button(
                "Same scale", on_click=st.session_state.update, args=({same_scale_key: True},)
            )
    _lists(plan)
    changed = plan.changed_records
    new = sum(not record.revision for record in changed)
    facts = [
        (
            f"**{counted(len(plan.to_write), 'image')}** to add, "
            f"{len(plan.images) - len(plan.to_write):,} already in"
        ),
        f"**{counted(new, 'record')}** new, {len(changed) - new:,} changed",
    ]
    if plan.to_write and plan.frame:
        facts.append(f"window {plan.frame.window_px} px")
        facts.append(f"needs up to {_size(plan.bytes_needed)} of {_size(plan.free_bytes)} free")
    if plan.bytes_needed > plan.free_bytes:
        st.warning(
            "The disk may fill up. If it does, what is in stays in, and you can resume later."
        )
    with st.container(horizontal=True, vertical_alignment="center"):
        pressed = st.button(
            "Add to the collection",
            type="primary",
            disabled=not (ready and (plan.images or plan.records.records)),
        )
        st.markdown(" · ".join(facts), width="stretch")
    return pressed
