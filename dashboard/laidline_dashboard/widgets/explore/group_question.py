"""Choose the prints to group, and the references that say how alike one paper looks."""

import math

import streamlit as st

from laidline.domain.collection import Collection
from laidline.domain.geometry import Scale
from laidline.domain.grouping import GroupQuestion
from laidline.domain.listing import Listing
from laidline.identify.limits import MIN_PAPERS
from laidline.workflows.context import Context
from laidline.workflows.measuring import methods
from laidline_dashboard.widgets.common import pickers, url
from laidline_dashboard.widgets.explore.choices import one_or_none


def _pictured(ctx: Context) -> list[Listing]:
    listings = [ctx.listing(each.name) for each in ctx.collections() if each.frame]
    return [listing for listing in listings if listing.samples]


def _forget_the_cut() -> None:
    url.put("cut", None)


def _forget_the_references() -> None:
    _forget_the_cut()
    url.put("same", None)


def _likeliest_prints(listing: Listing) -> tuple[bool, bool, bool, int]:
    """Return a sort key: real before simulated, then named so, uncalibrated, and the smallest."""
    collection = listing.collection
    is_named_so = "print" in collection.name.casefold()
    return collection.simulated, not is_named_so, bool(collection.level), len(listing.pictured_ids)


def _prints(ctx: Context) -> Listing:
    """Draw the choice of prints, which is remembered apart from the collection last searched."""
    pictured = _pictured(ctx)
    if pictured and "last.prints" not in st.session_state:
        st.session_state["last.prints"] = min(pictured, key=_likeliest_prints).collection.name
    if url.get("c") and not url.get("prints"):
        url.put("prints", url.get("c"))
    prints = pickers.collection(ctx, "Prints", "prints")
    name = prints.collection.name
    if url.get("c") not in ("", name):  # another collection has just been chosen
        for key in url.parameters().keys() - {"prints", "references", "m"}:
            url.put(key, None)
    if url.get("c") != name:
        url.put("c", name)  # for the links to the related pages
    return prints


def _scales_are_known(prints: Collection, references: Collection) -> bool:
    """Say whether the prints can be cut to the references' frame without asking anything."""
    if prints.frame is None or references.frame is None:
        return False
    if prints.frame.um_per_px and references.frame.um_per_px:
        return True
    return references.frame.has_size(prints.frame.width, prints.frame.height)


def _references(ctx: Context, prints: Listing) -> Collection | None:
    """Draw the choice of references, which starts on the largest that can set a limit."""
    own = prints.collection
    others = [each for each in _pictured(ctx) if each.collection.key != own.key]
    able = [
        each
        for each in others
        if len(each.pictured_ids) >= MIN_PAPERS
        and each.collection.simulated == own.simulated
        and _scales_are_known(own, each.collection)
    ]
    able.sort(key=lambda each: (each.has_views != prints.has_views, -len(each.pictured_ids)))
    by_name = {each.collection.name: each.collection for each in others}

    chosen = one_or_none(
        "References",
        "references",
        list(by_name),
        able[0].collection.name if able else None,
        label_of=lambda name: pickers.collection_label(by_name[name]),
        nothing="None",
        then=_forget_the_references,
        help="They show how alike two captures must be to count as one paper, and date the groups.",
    )
    if chosen is None:
        return None
    pickers.credit(by_name[chosen])
    return by_name[chosen]


def chosen_cut() -> float | None:
    """Return the cut that the address holds, if it is a usable number."""
    try:
        cut = float(url.get("cut"))
    except ValueError:
        return None
    return cut if 0 <= cut < math.inf else None


def question(ctx: Context) -> tuple[Listing, GroupQuestion]:
    """Draw the controls, and return the prints with what is asked of them."""
    prints = _prints(ctx)
    references = _references(ctx, prints) if prints.samples else None
    same_scale = False
    if references and not _scales_are_known(prints.collection, references):
        same_scale = url.switch("Captured at the references' magnification", "same")
        if not same_scale:
            st.caption(
                "The images differ in size, so the references are not used until you switch this "
                "on, or give both collections their scale under Collections."
            )
            references = None
    default = methods.choice(ctx, None, references or prints.collection).name
    with st.expander("Method"):
        offered = list(methods.choices(ctx))
        method = url.select(
            "Method", "m", offered, default, _forget_the_cut, label_visibility="collapsed"
        )
    return prints, GroupQuestion(
        prints=prints.collection.name,
        references=references.name if references else None,
        method=method,
        scale=Scale(same=same_scale),
    )
