"""Restore a backup over the workspace, after saying what will happen."""

from pathlib import Path

import streamlit as st

from laidline.domain.actors import Actor
from laidline.domain.text import counted
from laidline.workflows.admin import backups, replacement
from laidline_dashboard import server_settings
from laidline_dashboard.widgets.common.messages import explained, plain

_DONE = "restore.done"


def _restore(root: Path, file: Path, actor: Actor) -> None:
    """It runs in the page and not as a job, since a job needs a workspace that opens."""
    bar = st.progress(0.0, "Restoring")

    def progress(stage: str, done: int, total: int) -> None:
        bar.progress(done / max(total, 1), stage)

    made = replacement.replace_with(root, file, actor, progress)
    server_settings.reopen()
    text = (
        f"Restored {file.name}. The workspace as it was is set aside in {made.set_aside}. "
        "Restore that file to go back."
    )
    if made.ended_links:
        text += f" {counted(made.ended_links, 'link')} of colleagues ended: make new ones."
    st.session_state.clear()  # it names samples and collections of the workspace that has gone
    st.session_state[_DONE] = text
    st.rerun()


def outcome() -> None:
    """Say where the workspace was set aside, if this tab has restored a backup."""
    if _DONE in st.session_state:
        st.success(plain(st.session_state[_DONE]), icon=":material/check:")


def show(root: Path, actor: Actor, last_backup: str | None, *, is_busy: bool = False) -> None:
    """Draw the choice of a backup, and restore it once the owner has confirmed."""
    st.subheader("Restore")
    outcome()
    near = [Path(last_backup)] if last_backup else []
    known = [str(each) for file in [*near, root] for each in replacement.backups_near(file)]
    typed = st.selectbox(
        "From this backup",
        list(dict.fromkeys(known)),
        None,
        key="restore.file",
        placeholder="Choose a backup, or paste its path",
        accept_new_options=True,
    )
    if not typed:
        return
    file = Path(typed.strip().strip('"'))
    with explained():
        backups.names_in_backup(file)
        st.warning(
            "Everything in this workspace will be replaced by the backup. It is first set aside "
            f"whole, as a backup in {plain(root.parent)}. Your colleagues' links will end."
        )
        if is_busy:
            st.caption("Wait until the work that is running has ended, or cancel it.")
        if st.button("Set it aside and restore", type="primary", disabled=is_busy):
            _restore(root, file, actor)
