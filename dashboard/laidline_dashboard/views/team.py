"""Team: who may come in, and keeping their work safe."""

from datetime import date
from pathlib import Path

import streamlit as st

from laidline.domain.actors import Role
from laidline.jobs import control
from laidline.workflows.admin import team
from laidline.workflows.context import Context
from laidline_dashboard import hosting
from laidline_dashboard.widgets.common import jobs
from laidline_dashboard.widgets.common.messages import done, explained, plain

_MAY = {
    Role.VIEWER: "view and search",
    Role.EDITOR: "also import, edit, judge and train",
    Role.OWNER: "do everything",
}


def _links(ctx: Context) -> None:
    names = {collection.key: collection.name for collection in ctx.collections()}
    for link in team.every(ctx):
        actor, standing = link.actor, link.actor in team.STANDING.values()
        who, address, button = st.columns([1.5, 3, 0.8], vertical_alignment="center")
        where = (
            ""
            if actor.collections is None
            else " in "
            + (
                ", ".join(names[k] for k in sorted(actor.collections) if k in names)
                or "no collection"
            )
        )
        who.markdown(
            f"**{plain(actor.name)}**  "
            f"\n:small[{actor.role.name.capitalize()}{' ' * bool(where)}{plain(where)}]"
        )
        if actor.role is Role.OWNER:
            address.caption(
                "Yours alone. It is printed when Laidline starts; replacing it signs you out."
            )
        else:
            address.code(hosting.url(link.token), language=None)
        with button.popover("Replace" if standing else "Revoke", key=f"revoke.{link.token[:6]}"):
            if st.button("End it now, open windows too", f"end.{actor.name}", type="primary"):
                team.revoke(ctx, actor.name)
                if actor.role is Role.OWNER:
                    hosting.announce()
                done("That link no longer works.")


def _invite(ctx: Context) -> None:
    with (
        st.form("invite", clear_on_submit=True),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        name = st.text_input(
            "A colleague's name", help="It stands beside their changes in the history."
        )
        role = st.selectbox("May", [Role.VIEWER, Role.EDITOR], format_func=_MAY.__getitem__)
        chosen = st.multiselect(
            "Collections", [c.name for c in ctx.collections()], placeholder="All"
        )
        if st.form_submit_button("Make a link", type="primary"):
            team.invite(ctx, name, role, chosen or None)
            done(f"Made a link for {name}.")


def _keeping(ctx: Context) -> None:
    st.subheader("Backup")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        file = st.text_input(
            "To this file, best on another disk", str(Path.home() / f"laidline-{date.today()}.zip")
        )
        if st.button("Back up now"):
            control.start(ctx, "backup", "Backing up", {"file": file.strip().strip('"')})
        if st.button("Check the workspace"):
            control.start(ctx, "check", "Checking the workspace", {})
    jobs.show_jobs(ctx, "backup", "check")


def show(ctx: Context) -> None:
    st.subheader("Links")
    if hosting.is_sharing():
        with explained():
            _links(ctx)
            _invite(ctx)
    else:
        st.info(
            "Laidline now answers only this computer. To let colleagues in, stop it and "
            "start it with `laidline serve --share`."
        )
    _keeping(ctx)
