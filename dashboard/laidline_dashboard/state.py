"""What one browser tab remembers: who it is, its selection and its last views."""

from collections.abc import Iterable
from dataclasses import replace

import streamlit as st

from laidline.errors import NotAllowedError
from laidline.workflows.admin import team
from laidline.workflows.context import Context
from laidline_dashboard import server_settings


def context() -> Context:
    """Return who is acting. It is asked on every run, so that a revoked link stops at once."""
    ctx = server_settings.owner()
    if not server_settings.is_sharing():
        return ctx
    actor = team.actor_for(ctx, st.context.cookies.get(server_settings.cookie_name(), ""))
    if actor is None:
        raise NotAllowedError(
            "Your link has been revoked. Ask the person who runs Laidline for a new one."
        )
    return replace(ctx, actor=actor)


def selection() -> frozenset[int]:
    """Return the keys of the selected samples, in whatever collection."""
    return frozenset(st.session_state.get("selection", ()))


def select(keys: Iterable[int]) -> None:
    """Make these samples the whole selection."""
    st.session_state["selection"] = frozenset(keys)


def remember_view(page: str, parameters: dict[str, list[str]]) -> None:
    """Note the parameters of the address with which a page is being shown."""
    st.session_state[f"view.{page}"] = parameters


def last_view(page: str) -> dict[str, list[str]]:
    """Return the parameters with which a page was last shown, or none if it has not been."""
    return dict(st.session_state.get(f"view.{page}", {}))
