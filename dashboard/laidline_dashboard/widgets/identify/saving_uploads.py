"""Keep what was searched for as a print, or add it to one."""

from collections.abc import Sequence

import streamlit as st

from laidline.domain.capture import Capture
from laidline.domain.filenames import without_suffix, without_view
from laidline.domain.listing import Listing
from laidline.domain.question import Question
from laidline.domain.text import first_few, unused
from laidline.workflows.collections import manage, uploads
from laidline.workflows.context import Context
from laidline.workflows.identify import drafts
from laidline.workflows.prints import print_records
from laidline_dashboard import pages
from laidline_dashboard.widgets.common.messages import explained, plain
from laidline_dashboard.widgets.identify import queries, query_sources


def _collection(ctx: Context) -> str:
    names = [each.name for each in ctx.collections() if each.of_prints and not each.simulated]
    first = unused(manage.FIRST_PRINTS, [each.name for each in ctx.collections()])
    return st.selectbox("In the collection", names[::-1] or [first], accept_new_options=True) or ""


def _uploads(
    references: Listing, sheets: Sequence[Sequence[Capture]]
) -> list[print_records.Upload]:
    searched = {capture.name for sheet in sheets for capture in sheet}
    return [
        print_records.Upload(
            file.name, file.getvalue(), queries.given_scale(references, file.file_id)
        )
        for file in query_sources.uploads()
        if file.name in searched
    ]


def _keep_one(
    ctx: Context,
    references: Listing,
    images: Sequence[print_records.Upload],
    question: Question,
    subject: str,
) -> None:
    collection = _collection(ctx)
    known = list(ctx.listing(collection).records) if ctx.find(collection) else []
    stem = without_suffix(without_view(images[0].name)) if images else ""
    new = [unused(stem, known)] if stem else []
    id = st.selectbox(
        "As the print",
        [*new, *known],
        0 if new else None,
        lambda id: id if id in known else f"{id} (new)",
        key=f"keep.{subject}",
        placeholder="Type its number",
        accept_new_options=True,
        help="Type a new number, or choose a print to add this to.",
    )
    if not st.button("Keep it", type="primary", disabled=not id):
        return
    record, differing = print_records.keep_search(
        ctx, collection, id or "", images, references, question
    )
    notes = drafts.typed_on(ctx, subject) | drafts.typed_on(ctx, record.key)
    drafts.keep(ctx, ctx.collection(collection).key, record.key, notes)
    if differing:
        st.toast(plain(f"Its record keeps its own {first_few(differing)}."), duration="long")
    st.session_state.pop("uploads", None)
    pages.go("print", **pages.to_print(ctx.collection(collection), record))


def _keep_each(ctx: Context, references: Listing, images: Sequence[print_records.Upload]) -> None:
    collection = _collection(ctx)
    st.caption("Each sheet becomes a print, named after its file.")
    if st.button("Keep them", type="primary"):
        print_records.require_prints(ctx, collection)
        for each in images:
            with explained():
                uploads.keep_upload(
                    ctx, collection, each.name, each.content, references, each.scale
                )
                st.success(plain(f"{each.name} is in {collection}."))


def keep(
    ctx: Context,
    references: Listing,
    sheets: Sequence[Sequence[Capture]],
    question: Question,
    subject: str,
) -> None:
    """Offer to keep the sheets, apart from the references: a claimed date is not evidence."""
    images = _uploads(references, sheets)
    label = "Keep as prints" if len(sheets) > 1 else "Keep as a print"
    with st.popover(label, icon=":material/save:"), explained():
        if len(sheets) > 1:
            _keep_each(ctx, references, images)
        else:
            _keep_one(ctx, references, images, question, subject)
