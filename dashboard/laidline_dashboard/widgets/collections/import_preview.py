"""What an import would change."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import streamlit as st

from laidline.domain import measurable
from laidline.domain.record_dates import ends_in, reading_of, years_in
from laidline.domain.text import counted, in_a_list
from laidline.domain.years import years
from laidline.tables.cell_merge import Effect
from laidline.workflows.collections import date_change
from laidline.workflows.collections.adding import date_notes, remarks
from laidline.workflows.collections.adding.plan import Plan
from laidline_dashboard import remedies
from laidline_dashboard.widgets.common.messages import plain
from laidline_dashboard.widgets.common.table import SHOWN_ROWS, table

_EFFECTS = {
    Effect.CORRECTS: "Corrected",
    Effect.EDIT_STAYS: "Your edit stays",
    Effect.CORRECTION_STAYS: "The later correction stays",
    Effect.OWN_STAYS: "Your value stays",
    Effect.FILLS: "Added",
}
"""In the order in which they deserve a look."""
_KINDS = {"number": "A measurement", "colour": "A measured colour"}
ROWS_SAMPLED = 200


class _List(NamedTuple):
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]


def _size(count: int) -> str:
    return f"{count / 1e9:,.1f} GB" if count >= 1e9 else f"{max(count / 1e6, 1):,.0f} MB"


def _dates(plan: Plan) -> list[tuple[str, str, str]]:
    """Return each way in which a date is typed, with its reading. The doubtful ones come first."""
    columns = plan.reading_columns
    parts = [*columns.of_the_date, *filter(None, [columns.approximate])]
    rows = (cells for _, cells in date_notes.dated_rows(plan))
    counts: Counter[tuple[bool, str, str]] = Counter()
    for typed, count in Counter(tuple(row.get(part, "") for part in parts) for row in rows).items():
        cells = dict(zip(parts, typed, strict=True))
        words = cells.get(columns.words, "")
        years_typed = " – ".join(filter(None, ends_in(cells, columns)))
        text = words if years(words) else " · ".join(filter(None, (words, years_typed)))
        if text:
            is_sure = bool(years(words) or (years_in(cells, columns) and not words))
            counts[is_sure, text, reading_of(cells, columns)] += count
    ordered = sorted(counts, key=lambda date: (date[0], date[1].isdecimal()))
    return [(date[1], date[2], f"{counts[date]:,}") for date in ordered]


def _new_fields(plan: Plan) -> list[tuple[str, str]]:
    """Return each field that the collection does not have yet, with how it will be read."""
    rows = [record.fields for record in plan.changed_records[:ROWS_SAMPLED]]
    roles = {
        plan.columns.date: "The paper's date",
        plan.columns.first_year: "The paper's first year",
        plan.columns.last_year: "The paper's last year",
        plan.columns.approximate: "Marks a rough date",
    }
    fields = []
    for name in plan.fields[len(plan.listing.collection.fields) :][:SHOWN_ROWS]:
        kind = measurable.guessed(name, [row.get(name, "") for row in rows])
        fields.append((name, roles.get(name) or _KINDS.get(str(kind), "Text")))
    return fields


def _changes(plan: Plan) -> list[tuple[str, ...]]:
    order = list(_EFFECTS)
    changes = sorted(plan.records.changes, key=lambda change: order.index(change.effect))
    return [(c.id, c.field, c.now, c.catalogue, _EFFECTS[c.effect]) for c in changes]


def _lists(plan: Plan) -> list[_List]:
    records = plan.records
    homes = records.draft.homes
    problems = [(each.file, remedies.worded(each.reason, each.remedy)) for each in plan.refused]
    notes = [[note.text] for note in remarks.on_plan(plan)]
    found = [(homes[file].record, file, homes[file].view) for file in records.joined]
    strays = [(file, homes[file].record) for file in records.without_row]
    imageless = [[record.id] for record in plan.rows_without_image]
    source = "In the edition" if plan.edition else "In the spreadsheet"
    new_ids = [ids for ids in records.draft.new_ids.items() if plan.listing.records[ids[0]].claims]
    return [
        _List("Problems", ["File", "Cause"], problems),
        _List("Images that move", ["File", "Leaves", "Joins"], records.moves),
        _List("Dates that change", date_change.HEADER, date_notes.changes(plan)),
        _List("Notes", ["Note"], notes),
        _List("Changes", ["Id", "Field", "Now", source, "Outcome"], _changes(plan)),
        _List("Ids that change", ["Now", "Afterwards"], new_ids),
        _List("Rows that found images", ["Id", "File", "View"], found),
        _List("Files without a row", ["File", "Will have the id"], strays),
        _List("Rows without an image", ["Id"], imageless),
        _List("Dates", ["As typed", "Read as", "Rows"], _dates(plan)),
        _List("New fields", ["Field", "Read as"], _new_fields(plan)),
    ]


def _show_lists(plan: Plan) -> None:
    filled = [each for each in _lists(plan) if each.rows]
    if not filled:
        return
    tabs = st.tabs([f"{each.title} ({len(each.rows):,})" for each in filled])
    for tab, each in zip(tabs, filled, strict=True):
        with tab:
            table(each.header, each.rows, each.title, max_rows=6)


def _facts(plan: Plan) -> str:
    facts = []
    if plan.batch.images or plan.edition:
        added, already = plan.image_counts
        facts.append(f"**{counted(added, 'image')}** to add, {already:,} already in")
    if plan.source_name:
        new, changed = plan.record_counts
        facts.append(f"**{counted(new, 'record')}** new, {changed:,} changed")
    if plan.records.moves:
        facts.append(f"**{counted(len(plan.records.moves), 'image')}** to move")
    if plan.bytes_needed:
        facts.append(f"up to {_size(plan.bytes_needed)} of {_size(plan.free_bytes)} free")
    name = plan.listing.collection.name
    return " · ".join([f"Into **{plain(name)}**", *facts] if name.strip() else facts)


def preview(plan: Plan, key: str, *, is_named: bool, label: str = "Add to the collection") -> bool:
    """Show a plan, and return whether the user has chosen to go ahead with it."""
    rivals = plan.catalogue.rivals if plan.catalogue else ()
    if rivals:
        titles = in_a_list([f'"{title}"' for title in rivals])
        st.warning(plain(f"{titles} could each be the papers' date. Choose the date column."))
    with st.container(horizontal=True, vertical_alignment="center"):
        is_ready = is_named and not plan.is_empty and not rivals
        pressed = st.button(label, key, type="primary", disabled=not is_ready)
        st.markdown(_facts(plan), width="stretch")
    if plan.bytes_needed > plan.free_bytes:
        st.warning(
            "The disk may fill up. If it does, what is in stays in, and you can resume later."
        )
    _show_lists(plan)
    return pressed and is_ready
