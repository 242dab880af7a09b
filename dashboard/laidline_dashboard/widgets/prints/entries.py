"""A print's comments and attachments."""

from functools import partial

import streamlit as st

from laidline.domain.actors import Role
from laidline.domain.listing import Listing
from laidline.domain.records import Record
from laidline.workflows.context import Context
from laidline.workflows.prints import entries
from laidline.workflows.prints.entries import FileEntry
from laidline_dashboard.remedies import TO_RESTORE
from laidline_dashboard.widgets.common import grid
from laidline_dashboard.widgets.common.downloads import download
from laidline_dashboard.widgets.common.messages import by_line, done, explained, plain

_PREVIEW_PX = 132


def _remove_button(ctx: Context, record: Record, entry: FileEntry) -> None:
    if ctx.may(Role.EDITOR) and st.button(
        "", f"remove.{entry.key}", "Move it to the bin", icon=":material/close:", type="tertiary"
    ):
        entries.delete(ctx, entry.key, record.id)
        done(f"Moved to the bin. {TO_RESTORE}")


def comments(ctx: Context, prints: Listing, record: Record) -> None:
    """Draw the comments, the oldest first, and the box for another."""
    said = [each for each in entries.of_print(ctx, prints, record) if each.size is None]
    st.markdown("**Comments**" if said else "**Comments** :gray[None yet.]")
    for entry in said:
        with st.container(gap=None):
            with st.container(horizontal=True, vertical_alignment="center"):
                st.markdown(by_line(entry.who, entry.time), width="stretch")
                _remove_button(ctx, record, entry)
            st.text(entry.words)
    if not ctx.may(Role.EDITOR):
        return
    turn = f"comment.{record.key}"
    with st.form(f"{turn}.{st.session_state.get(turn, 0)}", border=False):
        text = st.text_area(
            "Your comment", height=68, max_chars=entries.MAX_COMMENT, label_visibility="collapsed"
        )
        is_sent = st.form_submit_button("Add the comment")
    if is_sent:
        entries.comment(ctx, prints, record, text)
        st.session_state[turn] = st.session_state.get(turn, 0) + 1
        st.rerun()


def _attach(ctx: Context, prints: Listing, record: Record, key: str) -> None:
    label = "A photograph of the verso, a letter, or any other file"
    file = st.file_uploader(label, key=key, max_upload_size=entries.MAX_ATTACHMENT_MB)
    if file and st.button("Attach it", f"{key}.add", type="primary"):
        entries.attach(ctx, prints, record, file.name, file.getvalue())
        done(f"Attached {file.name}.")


def attachments(ctx: Context, prints: Listing, record: Record) -> None:
    """Draw the attachments. Each is a download, with a picture that was drawn afresh from it."""
    attached = [each for each in entries.of_print(ctx, prints, record) if each.size is not None]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("**Attachments**" if attached else "**Attachments** :gray[None yet.]")
        if ctx.may(Role.EDITOR):
            key = f"attach.{record.key}.{[each.key for each in attached]}"
            menu = st.popover(
                "Attach a file", icon=":material/add:", type="tertiary", key=f"{key}.menu"
            )
            with menu, explained():
                _attach(ctx, prints, record, key)
    previews = entries.previews_of(ctx, attached)
    for entry in attached:
        with st.container(horizontal=True, vertical_alignment="center"):
            if previews[entry.key]:
                st.image(grid.inline(previews[entry.key]), width=_PREVIEW_PX)
            make = partial(entries.content_of, ctx, entry.key)
            download(plain(entry.words), entry.words, make, f"attachment.{entry.key}")
            st.markdown(by_line(entry.who, entry.time), width="stretch")
            _remove_button(ctx, record, entry)
