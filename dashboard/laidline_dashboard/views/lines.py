"""Laid and chain lines: measure one sheet, correct it, keep it, and find others like it."""

from dataclasses import dataclass, replace
from functools import partial

import streamlit as st

from laidline.domain.actors import Role
from laidline.domain.lines import KeptLines, Lines, Markings, as_rows, chain_text
from laidline.errors import LaidlineError
from laidline.imaging.scales import check_scale
from laidline.workflows.context import Context
from laidline.workflows.measuring import kept_lines, lines
from laidline_dashboard.widgets.common.downloads import download_csv
from laidline_dashboard.widgets.common.messages import done, explained, plain
from laidline_dashboard.widgets.surface import moulds, sheet_tools, sources
from laidline_dashboard.widgets.surface.sources import Chosen


@dataclass(frozen=True)
class _Draft:
    """One tab's markings of one image, and the kept ones that they began from."""

    markings: Markings
    seen: Markings


def _draft_key(chosen: Chosen) -> str:
    return f"lines.draft.{chosen.id}"


def _discard(chosen: Chosen) -> None:
    st.session_state.pop(_draft_key(chosen), None)


def _change(chosen: Chosen, draft: _Draft, markings: Markings) -> None:
    """Take new markings, unless the sheet cannot be measured with them."""
    try:
        lines.measure(chosen.whole, markings)
    except LaidlineError as error:  # a box would be drawn above the page, and move the sheet
        st.toast(plain(error), icon=":material/error:")
    else:
        st.session_state[_draft_key(chosen)] = replace(draft, markings=markings)


def _ask_scale(chosen: Chosen, draft: _Draft) -> None:
    with explained():
        um_per_px = sheet_tools.given_scale(chosen)
        check_scale(um_per_px)
        if um_per_px and um_per_px != draft.markings.um_per_px:
            _change(chosen, draft, replace(draft.markings, um_per_px=um_per_px))
            st.rerun()


def _figures(chosen: Chosen, draft: _Draft, found: Lines) -> None:
    markings = draft.markings
    is_corrected = markings.chain_lines is not None
    st.markdown(f":blue[**Laid lines**] {found.laid_text}")
    st.markdown(f":green[**Chain intervals**] {chain_text(found.chain_mm)}")
    notes = [f"At {found.um_per_px:.4g} µm a pixel."]
    if is_corrected:
        notes.append("The chain lines were corrected by hand, and stay so.")
    if not found.rulings:
        notes.append("Wove paper has none. If you see some, check the scale, or mark an area.")
    st.caption(" ".join(notes))
    undoings = {
        "Find the chain lines again": replace(markings, chain_lines=None),
        "Measure all of the paper": replace(markings, area=None),
    }
    for label, undone in undoings.items():
        if undone != markings:
            st.button(label, on_click=_change, args=(chosen, draft, undone), icon=":material/undo:")


def _keeping(ctx: Context, chosen: Chosen, draft: _Draft, *, is_kept: bool) -> None:
    if chosen.stored is None or not ctx.may(Role.EDITOR):
        return
    label = "Kept with the record" if is_kept else "Keep with the record"
    if st.button(label, type="primary", disabled=is_kept):
        with explained():
            kept_lines.keep(ctx, *chosen.stored, draft.markings, draft.seen)
            _discard(chosen)
            done("The lines are kept with the record.")
    if draft.markings != draft.seen:
        st.button("Discard", on_click=_discard, args=(chosen,))


def show(ctx: Context) -> None:
    """Draw the page for an upload, or for the stored image that the address names."""
    left, right = st.columns([1.7, 1], gap="medium")
    with right:
        chosen = sources.choose(ctx, "Sheet", "s")
    if chosen is None:
        left.info(
            "Choose a photograph of a whole sheet or a detail, in transmitted or raking light. It "
            "may be a negative, lie at any angle, and show a ruler. No upload is kept."
        )
        return
    kept = kept_lines.kept_of(ctx, *chosen.stored) if chosen.stored else None
    seen = kept.markings if kept else Markings()
    draft = st.session_state.get(_draft_key(chosen), _Draft(seen, seen))
    has_scale = bool(draft.markings.um_per_px or chosen.whole.um_per_px)
    found = lines.measure(chosen.whole, draft.markings) if has_scale else None
    with left:
        tool = sheet_tools.tool(chosen, has_scale=has_scale)
        sheet_tools.sheet(chosen, found, draft.markings, tool, partial(_change, chosen, draft))
    with right:
        if found is None:
            st.info("The scale is not known. Click two marks on the ruler, or type the scale.")
        if tool == sheet_tools.RULER:
            _ask_scale(chosen, draft)
        if found is None:
            return
        _figures(chosen, draft, found)
        now = KeptLines(lines=found, markings=draft.markings)
        with st.container(horizontal=True):
            _keeping(ctx, chosen, draft, is_kept=now == kept)
            download_csv(
                "CSV", "lines", lambda: as_rows([{"file": chosen.whole.name, **now.values}])
            )
    moulds.show(ctx, chosen, found)
