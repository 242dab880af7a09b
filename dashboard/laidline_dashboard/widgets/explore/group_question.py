"""Choose the prints to group, and the references that say how alike one paper looks.

The controls start on the saved settings. The address holds only what is being tried instead.
"""

import math
from dataclasses import replace
from typing import NamedTuple

import streamlit as st

from laidline.domain.collection import Collection
from laidline.domain.geometry import Scale
from laidline.domain.grouping import GroupQuestion
from laidline.domain.listing import Listing
from laidline.identify.limits import MIN_PAPERS
from laidline.methods import registry
from laidline.workflows.context import Context
from laidline.workflows.explore.groups import saved
from laidline.workflows.measuring import methods
from laidline_dashboard.widgets.common import kinds, pickers, url
from laidline_dashboard.widgets.explore.choices import one_or_none

_TRIED = ("references", "same", "m", "cut")
_CHOSEN_HERE = "groups.chosen"
_OFF = "0"


class Asked(NamedTuple):
    """The prints, and what the controls ask of them."""

    prints: Listing
    question: GroupQuestion
    is_complete: bool
    """It is false while the chosen references wait for an answer about the scale."""


def _address() -> list[str]:
    return [url.get(name) for name in ("prints", *_TRIED)]


def mark_as_chosen() -> None:
    """Note that the settings in the address were chosen with a control, and came in no link."""
    st.session_state[_CHOSEN_HERE] = _address()


def was_chosen() -> bool:
    """Say, once, whether the settings in the address were chosen with a control in this tab."""
    return bool(st.session_state.pop(_CHOSEN_HERE, None) == _address())


def is_trying() -> bool:
    """Say whether the address holds any setting."""
    return any(map(url.get, _TRIED))


def stop_trying() -> None:
    """Take the settings out of the address, so that the saved ones show."""
    for name in _TRIED:
        url.put(name, None)


def back_to_the_suggestion() -> None:
    """Choose to have no cut by hand."""
    url.put("cut", url.NOTHING)
    mark_as_chosen()


def _pictured(ctx: Context) -> list[Listing]:
    listings = [ctx.listing(each.name) for each in ctx.collections() if each.frame]
    return [listing for listing in listings if listing.samples]


def _other_distances() -> None:
    url.put("cut", None)
    mark_as_chosen()


def _other_references() -> None:
    url.put("same", None)
    _other_distances()


def _other_scale() -> None:
    url.put("same", url.get("same") or _OFF)
    _other_distances()


def _likeliest_prints(listing: Listing) -> tuple[bool, bool, bool, bool, int]:
    """Return a sort key: prints first, then real, named so, uncalibrated, and the smallest."""
    collection = listing.collection
    is_named_so = "print" in collection.name.casefold()
    return (
        not collection.of_prints,
        collection.simulated,
        not is_named_so,
        bool(collection.level),
        len(listing.pictured_ids),
    )


def _prints(ctx: Context) -> Listing:
    """Draw the choice of prints, which is remembered apart from the collection last searched."""
    pictured = _pictured(ctx)
    if pictured and "last.prints" not in st.session_state:
        st.session_state["last.prints"] = min(pictured, key=_likeliest_prints).collection.name
    if url.get("c") and not url.get("prints"):
        url.put("prints", url.get("c"))
    prints = pickers.collection(ctx, "Prints", "prints", of_prints=True)
    kinds.offer_prints(ctx, prints.collection, "groups")
    name = prints.collection.name
    if url.get("c") not in ("", name):  # another collection has just been chosen
        for key in url.parameters().keys() - {"prints"}:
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


def _unlikeliness(prints: Listing, references: Listing) -> tuple[bool, bool, int]:
    """Return a sort key: references that have views and a scale as the prints do, the largest."""
    return (
        references.has_views != prints.has_views,
        (references.window_mm is None) != (prints.window_mm is None),
        -len(references.pictured_ids),
    )


def _references(ctx: Context, prints: Listing, left: GroupQuestion | None) -> Collection | None:
    """Draw the choice of references. It starts as saved, or on the largest that can set a limit."""
    own = prints.collection
    others = [
        each
        for each in _pictured(ctx)
        if each.collection.key != own.key and not each.collection.of_prints
    ]
    able = [
        each
        for each in others
        if len(each.pictured_ids) >= MIN_PAPERS
        and each.collection.simulated == own.simulated
        and _scales_are_known(own, each.collection)
    ]
    able.sort(key=lambda each: _unlikeliness(prints, each))
    by_name = {each.collection.name: each.collection for each in others}
    likeliest = able[0].collection.name if able else None

    chosen = one_or_none(
        "References",
        "references",
        list(by_name),
        left.references if left else likeliest,
        label_of=lambda name: pickers.collection_label(by_name[name]),
        nothing="None",
        then=_other_references,
        help="They show how alike two captures must be to count as one paper, and date the groups.",
    )
    if chosen is None:
        return None
    pickers.credit(by_name[chosen])
    return by_name[chosen]


def _same_scale(references: Collection, left: GroupQuestion | None) -> bool:
    """Ask whether prints of another size have the references' scale, and return the answer."""
    is_on = left is not None and left.references == references.name and left.scale.same
    if url.get("same"):
        is_on = url.get("same") != _OFF
    st.toggle("Captured at the references' magnification", **url.bound("same", is_on, _other_scale))
    if not is_on:
        st.caption(
            "The images differ in size, so the references are not used until you switch this "
            "on, or give both collections their scale under Collections → Describe."
        )
    return is_on


def _method(ctx: Context, leading: Collection, left: GroupQuestion | None) -> str:
    """Draw the choice of a method. One that a person chose outlasts a change of references."""
    default = methods.choice(ctx, None, leading).name
    if left and left.method:
        led = ctx.collection(left.references or left.prints)
        if left.method != methods.choice(ctx, None, led).name:
            default = left.method
    offered = list(methods.choices(ctx))
    with st.expander("Method"):
        return url.select(
            "Method",
            "m",
            offered,
            default,
            _other_distances,
            format_func=registry.label,
            label_visibility="collapsed",
        )


def _cut(question: GroupQuestion, left: GroupQuestion | None) -> float | None:
    """Return the cut in the address, or else the saved one if the distances are the same."""
    if not url.get("cut"):
        is_same = left and (left.references, left.method) == (question.references, question.method)
        return left.cut if left and is_same else None
    try:
        cut = float(url.get("cut"))
    except ValueError:
        return None
    return cut if 0 <= cut < math.inf else None


def asked(ctx: Context) -> Asked:
    """Draw the controls, and return what they ask."""
    prints = _prints(ctx)
    left = saved.question_left(ctx, prints)
    chosen = _references(ctx, prints, left) if prints.samples else None
    references = chosen
    same_scale = False
    if chosen and not _scales_are_known(prints.collection, chosen):
        same_scale = _same_scale(chosen, left)
        references = chosen if same_scale else None
    question = GroupQuestion(
        prints=prints.collection.name,
        references=references.name if references else None,
        method=_method(ctx, references or prints.collection, left),
        scale=Scale(same=same_scale),
    )
    return Asked(prints, replace(question, cut=_cut(question, left)), references is chosen)
