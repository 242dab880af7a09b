"""Team and backup: who may come in, and keeping their work safe."""

from datetime import date
from pathlib import Path

import streamlit as st

from laidline.domain.actors import Actor, Role
from laidline.jobs import control
from laidline.workflows.admin import backups, team
from laidline.workflows.context import Context
from laidline_dashboard import server_settings
from laidline_dashboard.widgets.admin import devices, restore_form
from laidline_dashboard.widgets.common import jobs
from laidline_dashboard.widgets.common.messages import done, explained, plain

_MAY = {
    Role.VIEWER: "view and search",
    Role.EDITOR: "also import, edit, judge and train",
}


def _rights(ctx: Context, actor: Actor) -> str:
    role = actor.role.name.capitalize()
    if actor.collections is None:
        return f"{role} of all collections"
    names = [each.name for each in ctx.collections() if each.key in actor.collections]
    return f"{role} of {', '.join(names) or 'no collection'}"


def _link(ctx: Context, actor: Actor, token: str) -> None:
    who, address, button = st.columns([1.5, 3, 0.8], vertical_alignment="center")
    who.markdown(f"**{plain(actor.name)}**  \n:small[{plain(_rights(ctx, actor))}]")
    if actor.role is Role.OWNER:
        address.caption(
            "Yours alone. It is printed when Laidline starts; replacing it signs you out."
        )
    else:
        address.code(server_settings.url(token), language=None, wrap_lines=True)
    label = "Replace" if actor in team.STANDING.values() else "Revoke"
    with button.popover(label, key=f"revoke.{token[:6]}"):
        if st.button("End it now, open windows too", f"end.{actor.name}", type="primary"):
            team.revoke(ctx, actor.name)
            if actor.role is Role.OWNER:
                server_settings.announce()
            done("That link no longer works.")


def _collections_to_offer(ctx: Context, form: str) -> list[str]:
    """A chosen name stays on offer after a rename, or the limit would silently become "All"."""
    names = [collection.name for collection in ctx.collections()]
    offered = list(dict.fromkeys([*st.session_state.get(f"{form}.offered", ()), *names]))
    st.session_state[f"{form}.offered"] = offered
    return offered


def _invite(ctx: Context) -> None:
    """The form keeps what was entered until a link has been made of it."""
    made = st.session_state.get("invitations", 0)
    form = f"invite.{made}"
    with st.form(form), st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input(
            "A colleague's name", help="It stands beside their changes in the history."
        )
        role = st.selectbox("May", list(_MAY), format_func=_MAY.__getitem__)
        offered = _collections_to_offer(ctx, form)
        chosen = st.multiselect("Collections", offered, placeholder="All", key=f"{form}.limit")
        submitted = st.form_submit_button("Make a link", type="primary")
    if submitted:
        link = team.invite(ctx, name, role, chosen or None)
        st.session_state["invitations"] = made + 1
        done(f"Made a link for {link.actor.name}: {_rights(ctx, link.actor)}.")


def _links(ctx: Context) -> None:
    st.subheader("Links")
    if not server_settings.is_sharing():
        st.info(
            "Laidline now answers only this computer. To let colleagues in, stop it and "
            "start it with `laidline serve --share`."
        )
        return
    with explained():
        for link in team.every(ctx):
            _link(ctx, link.actor, link.token)
        _invite(ctx)


def _describe(kept: backups.Whereabouts) -> None:
    where = f"The workspace is in {kept.folder}."
    if kept.read_only:
        where += " It is read-only."
    when = "It has never been backed up."
    if kept.backed_up:
        when = f"It was last backed up on {kept.backed_up:%d %B %Y at %H:%M}."
    st.caption(plain(f"{where} {when}"))


def _suggested_file(kept: backups.Whereabouts) -> str:
    folder = Path(kept.backup_file).parent if kept.backup_file else Path.home()
    return str(folder / f"laidline-{date.today()}.zip")


def _backup(ctx: Context, kept: backups.Whereabouts) -> None:
    st.subheader("Backup")
    _describe(kept)
    suggested = st.session_state.setdefault("backup.suggested", _suggested_file(kept))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        typed = st.text_input("To this file, best on another disk", suggested)
        wants_backup = st.button("Back up now")
        wants_check = st.button("Check the workspace")
    with explained():
        if wants_backup:
            file = Path(typed.strip().strip('"'))  # Windows copies a path with quotes
            destination = backups.destination_for(kept.folder, file)
            control.start(ctx, "backup", "Backing up", {"file": str(destination.path)})
        if wants_check:
            control.start(ctx, "check", "Checking the workspace", {})
    jobs.show_jobs(ctx, "backup", "check")


def show(ctx: Context) -> None:
    """Draw the page, which is the owner's alone."""
    kept = backups.whereabouts(ctx)
    if kept:
        _backup(ctx, kept)
        if not kept.read_only:
            is_busy = any(job.active for job in control.every(ctx))
            restore_form.show(kept.folder, ctx.actor, kept.backup_file, is_busy=is_busy)
    _links(ctx)
    if kept:
        st.subheader("This computer")
        devices.show()
