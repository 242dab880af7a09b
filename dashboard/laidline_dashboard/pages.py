"""The list of pages, their headings, and the ways to get from one to another."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from html import escape
from importlib import import_module
from typing import Any, NoReturn
from urllib.parse import urlencode

import streamlit as st

from laidline.domain.actors import Role
from laidline.domain.collection import Collection
from laidline.domain.records import Record
from laidline.workflows.context import Context
from laidline_dashboard import state
from laidline_dashboard.widgets.common import upgrade_notice, url
from laidline_dashboard.widgets.common.messages import explained, plain


class Section(StrEnum):
    """A part of the menu, in the order in which the parts are shown."""

    TOP = ""
    MORE = "More"
    METHODS = "Methods"
    MANAGE = "Manage"


@dataclass(frozen=True, kw_only=True)
class Entry:
    """One page, as the menu and the page's heading show it."""

    title: str
    """Pages with one title are the steps of one sitting, and have one place in the menu."""
    step: str = ""
    answers: str
    """One line on what the page is for."""
    icon: str
    section: Section | None = Section.TOP
    """None for a page that is reached only from another."""
    role: Role = Role.VIEWER
    related: Sequence[str] = ()
    """The pages that the heading links to, for the same collection."""


PAGES = {
    "home": Entry(
        title="Home",
        answers="Which paper is this? Laidline compares a sheet's relief with your references.",
        icon="home",
    ),
    "search": Entry(
        title="Search",
        answers="Which reference papers does this print resemble, and is any of them a match?",
        icon="image_search",
        related=("compare",),
    ),
    "browse": Entry(
        title="Browse",
        answers="What does this collection hold?",
        icon="grid_view",
    ),
    "groups": Entry(
        title="Groups",
        answers="Which of these prints are on the same paper?",
        icon="workspaces",
        related=("heatmaps", "compare"),
    ),
    "map": Entry(
        title="Map",
        answers="Which papers are alike? The more alike two are, the nearer they tend to lie.",
        icon="scatter_plot",
        related=("heatmaps", "compare"),
    ),
    "examinations": Entry(
        title="Reports",
        answers="What was found, written up for the object's file.",
        icon="description",
    ),
    "heatmaps": Entry(
        title="Heatmaps",
        answers="How alike is every pair of papers, and where does a specialist disagree?",
        icon="gradient",
        section=Section.MORE,
        related=("map", "compare"),
    ),
    "pair": Entry(
        title="Side by side",
        answers="Do these two papers look alike, and are they the very same sheet?",
        icon="difference",
        section=Section.MORE,
    ),
    "lines": Entry(
        title="Laid and chain lines",
        answers="How do this sheet's lines measure, and which sheets may be from its mould?",
        icon="straighten",
        section=Section.MORE,
    ),
    "compare": Entry(
        title="Compare methods",
        answers="Do different methods find the same closest papers?",
        icon="compare",
        section=Section.METHODS,
        related=("map", "heatmaps"),
    ),
    "evaluate": Entry(
        title="Test and improve",
        step="1. Test the methods",
        answers="How often does each method find the right paper in your collection?",
        icon="fact_check",
        section=Section.METHODS,
    ),
    "train": Entry(
        title="Test and improve",
        step="2. Make a better one",
        answers="Would a method that has learned from your own papers find them more often?",
        icon="fact_check",
        section=Section.METHODS,
        role=Role.EDITOR,
    ),
    "judge": Entry(
        title="Judge by eye",
        step="1. Judge",
        answers="Which papers look alike to you? Your answers test and teach the methods.",
        icon="visibility",
        section=Section.METHODS,
        role=Role.EDITOR,
    ),
    "perception": Entry(
        title="Judge by eye",
        step="2. Learn from the answers",
        answers="Do the judges agree, and can Laidline learn to see papers as they do?",
        icon="visibility",
        section=Section.METHODS,
    ),
    "collections": Entry(
        title="Collections",
        answers="Add papers, describe and check them, and pass them on.",
        icon="inventory_2",
        section=Section.MANAGE,
        role=Role.EDITOR,
    ),
    "team": Entry(
        title="Team and backup",
        answers="Who may open this workspace, and is it safely backed up?",
        icon="group",
        section=Section.MANAGE,
        role=Role.OWNER,
    ),
    "print": Entry(
        title="Print",
        answers="What is claimed for this print, and what has been found?",
        icon="folder_open",
        section=None,
    ),
    "sample": Entry(
        title="Paper",
        answers="What is known about this paper, and which others are closest to it?",
        icon="image",
        section=None,
    ),
}


def steps(ctx: Context, name: str) -> list[str]:
    """Return the pages of one sitting that this person may open, in their order."""
    title = PAGES[name].title
    return [each for each, entry in PAGES.items() if entry.title == title and ctx.may(entry.role)]


def _heading(ctx: Context, name: str) -> None:
    """Draw the title, the line on what the page answers and the links onward, in one row."""
    entry = PAGES[name]
    row = st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="heading")
    with row:
        st.html(f"<hgroup><h1>{escape(entry.title)}</h1><p>{escape(entry.answers)}</p></hgroup>")
        same_collection = {"c": url.get("c")} if url.get("c") else {}
        for other in entry.related:
            link(other, PAGES[other].title, **same_collection)
        if len(sitting := steps(ctx, name)) > 1:
            chosen = st.segmented_control(
                "Step",
                sitting,
                default=name,
                required=True,
                format_func=lambda each: plain(PAGES[each].step),
                label_visibility="collapsed",
            )
            if chosen and chosen != name:
                go(chosen, **as_left(chosen, url.get("c")))


def show(name: str) -> None:
    """Draw a page under its heading, if the person may open it."""
    with explained():
        ctx = state.context()
        _heading(ctx, name)
        ctx.require(PAGES[name].role, "open this page")
        state.remember_view(name, url.parameters())
        upgrade_notice.notice(ctx, name)
        import_module(f"laidline_dashboard.views.{name}").show(ctx)


def page(name: str, *, listed: bool = True) -> st.Page:
    """Return a page as Streamlit's navigation takes it. Its name is its address."""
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
    """Return a page's address. It is relative, so that it holds under a proxy's sub-path."""
    return f"{name}?{urlencode(parameters, doseq=True)}"


def go(name: str, **parameters: str | Sequence[str]) -> NoReturn:
    """Open another page. `assets/history.js` sees to it that Back returns to the present view."""
    st.switch_page(page(name), query_params=parameters)


def link(name: str, label: str, **parameters: Any) -> None:
    """Draw a link to a page, which opens with these parameters in its address."""
    st.page_link(page(name), label=label, query_params=parameters)


def to_search(collection: Collection) -> dict[str, str]:
    """Return the parameters that search in some references, or for one of some prints."""
    if collection.of_prints:
        return {"source": "Sample", "home": collection.name}
    return {"c": collection.name}


def to_print(prints: Collection, record: Record) -> dict[str, str]:
    """Return the parameters that open a print's file."""
    return {"c": prints.name, "p": record.key}


def as_left(name: str, collection: str) -> dict[str, list[str]]:
    """Return the parameters that open a page on a collection as this tab last showed it."""
    view = state.last_view(name)
    if view.get("c") == [collection]:
        return view
    return {"c": [collection]}
