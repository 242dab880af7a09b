"""What one browser tab remembers: who it is, and its selection. Nothing here is shared."""

from collections.abc import Iterable
from dataclasses import replace

import streamlit as st

from laidline.errors import NotAllowedError
from laidline.workflows.admin import team
from laidline.workflows.context import Context
from laidline_dashboard import hosting


def context() -> Context:
    """Asked afresh on every run, so that a revoked link stops working at once."""
    ctx = hosting.owner()
    if not hosting.is_sharing():
        return ctx
    actor = team.actor_for(ctx, st.context.cookies.get(hosting.cookie_name(), ""))
    if actor is None:
        raise NotAllowedError(
            "Your link has been revoked. Ask the person who runs Laidline for a new one."
        )
    return replace(ctx, actor=actor)


def selection() -> frozenset[int]:
    """The keys of the selected samples, in whatever collection."""
    return frozenset(st.session_state.get("selection", ()))


def select(keys: Iterable[int]) -> None:
    st.session_state["selection"] = frozenset(keys)
