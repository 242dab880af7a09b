"""The list of pages, and the ways to get from one to another."""

from collections.abc import Sequence
from importlib import import_module
from typing import Any, NamedTuple, NoReturn
from urllib.parse import urlencode

import streamlit as st

from laidline.domain.actors import Role
from laidline_dashboard import state
from laidline_dashboard.widgets.common.messages import explained


class Entry(NamedTuple):
    title: str
    icon: str
    section: str | None
    """None for a page that is reached only from another."""
    role: Role = Role.VIEWER


PAGES = {
    "home": Entry("Home", "home", ""),
    "search": Entry("Search", "image_search", ""),
    "browse": Entry("Browse", "grid_view", ""),
    "examinations": Entry("Reports", "description", ""),
    "map": Entry("Map", "scatter_plot", "Group"),
    "heatmaps": Entry("Heatmaps", "gradient", "Group"),
    "evaluate": Entry("Evaluate", "fact_check", "Check methods"),
    "compare": Entry("Compare", "compare", "Check methods"),
    "judge": Entry("Judge", "how_to_vote", "Teach", Role.EDITOR),
    "perception": Entry("Perception", "psychology", "Teach"),
    "train": Entry("Train", "model_training", "Teach", Role.EDITOR),
    "collections": Entry("Collections", "inventory_2", "Manage", Role.EDITOR),
    "team": Entry("Team and backup", "group", "Manage", Role.OWNER),
    "pair": Entry("Pair", "compare", None),
    "sample": Entry("Sample", "image", None),
}


def show(name: str) -> None:
    with explained():
        ctx = state.context()
        ctx.require(PAGES[name].role, "open this page")
        import_module(f"laidline_dashboard.views.{name}").show(ctx)


def page(name: str, *, listed: bool = True) -> st.Page:
    entry = PAGES[name]
    return st.Page(
        lambda: show(name),
        title=entry.title,
        icon=f":material/{entry.icon}:",
        url_path=name,
        default=name == "home",
        visibility="visible" if listed and entry.section is not None else "hidden",
    )


def address(name: str, **parameters: object) -> str:
    """Relative, so that it holds under a proxy's sub-path."""
    return f"{name}?{urlencode(parameters, doseq=True)}"


def go(name: str, **parameters: str | Sequence[str]) -> NoReturn:
    st.switch_page(page(name), query_params=parameters)


def link(name: str, label: str, **parameters: Any) -> None:
    st.page_link(page(name), label=label, query_params=parameters)
