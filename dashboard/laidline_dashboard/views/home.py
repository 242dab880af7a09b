"""Home: the steps to a first report, what the workspace holds, and where it is kept."""

from dataclasses import dataclass

import streamlit as st

from laidline.domain.listing import Listing
from laidline.domain.text import counted
from laidline.jobs import control
from laidline.workflows.admin import backups, demo, first_steps
from laidline.workflows.admin.first_steps import Step
from laidline.workflows.context import Context
from laidline.workflows.prints import work
from laidline_dashboard import pages
from laidline_dashboard.widgets.admin import restore_form
from laidline_dashboard.widgets.common import grid, jobs, pickers
from laidline_dashboard.widgets.common.messages import by_line, plain

THUMBNAILS = 8
RECENT_STEPS = 5


@dataclass(frozen=True, kw_only=True)
class _StepCard:
    title: str
    text: str
    button: str
    page: str
    tab: str | None = None


_STEPS = {
    Step.REFERENCES: _StepCard(
        title="Add references",
        text="Images of papers that you know, in raking light, and a spreadsheet of their "
        "makers and dates.",
        button="Add your papers",
        page="collections",
    ),
    Step.RIG: _StepCard(
        title="Check the rig",
        text="See whether your microscope and lamp give images that can be compared with the "
        "references.",
        button="Check the rig",
        page="collections",
        tab="Check the rig",
    ),
    Step.SEARCH: _StepCard(
        title="Search a print",
        text="Photograph a square centimetre of it. See the closest papers, and whether any is "
        "a match.",
        button="Search with an image",
        page="search",
    ),
    Step.REPORT: _StepCard(
        title="Write the report",
        text="Add your notes to a search, and download it as PDF or Word for the object's file.",
        button="Open the reports",
        page="examinations",
    ),
}


def _step(ctx: Context, step: Step, *, is_taken: bool, is_next: bool) -> None:
    card = _STEPS[step]
    number = list(Step).index(step) + 1
    badge = ""
    if is_taken:
        badge = ":green-badge[:material/check: Done]"
    elif is_next:
        badge = ":blue-badge[Next]"
    st.markdown(f"**{number}. {card.title}** {badge}")
    st.container(height="stretch").markdown(f":small[{card.text}]")
    if not ctx.may(pages.PAGES[card.page].role):
        st.caption("An editor does this.")
        return
    references = first_steps.references(ctx)
    parameters = {"c": references[0].name} if references else {}
    if card.tab:
        parameters["tab"] = card.tab
    needs_references = step is Step.RIG and not references
    if st.button(
        card.button, type="primary" if is_next else "secondary", disabled=needs_references
    ):
        pages.go(card.page, **parameters)


def _steps(ctx: Context) -> None:
    taken = first_steps.taken(ctx)
    open_steps = [step for step in Step if ctx.may(pages.PAGES[_STEPS[step].page].role)]
    next_step = next((step for step in open_steps if step not in taken), None)
    for step, column in zip(Step, st.columns(len(Step), gap="xsmall"), strict=True):
        with column.container(border=True, height="stretch", gap="xsmall", key=f"step.{step}"):
            _step(ctx, step, is_taken=step in taken, is_next=step is next_step)


def _whereabouts(ctx: Context) -> None:
    """Tell the owner, and nobody else, where the workspace is and when it was last backed up."""
    found = backups.whereabouts(ctx)
    if found is None:
        return
    place = f"Your work is kept in {plain(found.folder)}"
    if found.read_only:
        place += ", which is read-only"
    backup = "It has **never been backed up**."
    if found.backed_up:
        backup = f"It was last backed up on {found.backed_up.day} {found.backed_up:%B %Y at %H:%M}."
    with st.container(
        horizontal=True, vertical_alignment="center", gap="xsmall", key="whereabouts"
    ):
        st.markdown(f":material/folder: {place}. {backup}")
        pages.link("team", "Back it up")


def _recent_work(ctx: Context) -> None:
    lines = []
    for step in work.recent(ctx, RECENT_STEPS):
        address = pages.address("print", c=step.collection, p=step.record_key)
        if step.examination:
            address = pages.address("examinations", e=step.examination)
        lines.append(f"[{plain(step.words)}]({address}) {by_line(step.who, step.time)}")
    if lines:
        st.subheader("Recent work")
        st.markdown("  \n".join(lines))


def _example_buttons(ctx: Context, *, is_being_made: bool) -> None:
    simulated = [each for each in ctx.collections() if each.simulated and not each.of_prints]
    if not simulated and not is_being_made:
        return
    explanation = "Search the demo's simulated papers, to see what a result looks like."
    if st.button(
        "Try an example", icon=":material/science:", help=explanation, disabled=is_being_made
    ):
        calibrated_first = max(simulated, key=lambda each: bool(each.level))
        pages.go("search", c=calibrated_first.name, source="Example")
    case = None if is_being_made else demo.misdated_print(ctx)
    if case is None:
        return
    explanation = "A simulated print whose measurements speak against the date claimed for it."
    if st.button("See a misdated print", icon=":material/gavel:", help=explanation):
        pages.go("search", c=case.references, source="Sample", home=case.prints, r=case.id)


def _collection(listing: Listing) -> None:
    collection = listing.collection
    images = len(listing.samples)
    about, pictures = st.container(border=True).columns([1, 4], vertical_alignment="center")
    with about:
        badge = ":gray-badge[:material/science: Simulated]" if collection.simulated else ""
        if collection.of_prints:
            badge += " :blue-badge[Prints]"
        st.markdown(f"**{plain(collection.name)}** {badge}")
        st.caption(f"{counted(images, 'image')} · {counted(len(listing.records), 'record')}")
        pickers.credit(collection)
        with st.container(horizontal=True):
            pages.link("search", "Search", **pages.to_search(collection))
            pages.link("browse", "Browse", c=collection.name)
    with pictures:
        count = images or len(listing.items)  # a catalogue without images shows its glyphs
        stride = max(count // THUMBNAILS, 1)
        spread = listing.items[:count:stride][:THUMBNAILS]
        cards = [grid.card(listing, item, lines=0) for item in spread]
        grid.grid(cards, f"home.{collection.key}", THUMBNAILS, selectable=False)


def show(ctx: Context) -> None:
    """Draw the page. In a new workspace, this also starts making the demo."""
    restore_form.outcome()
    _steps(ctx)
    _whereabouts(ctx)
    _recent_work(ctx)
    is_running = any(job.task == "demo" and job.active for job in control.every(ctx))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader("Collections")
        _example_buttons(ctx, is_being_made=is_running or demo.is_wanted(ctx))
    if demo.is_wanted(ctx):
        jobs.await_job(ctx, "demo", "Making a demo of simulated papers", {})
        return
    jobs.show_jobs(ctx, "add", "demo", done=False)
    real_first = sorted(ctx.collections(), key=lambda each: (each.simulated, each.key))
    for collection in real_first:
        _collection(ctx.listing(collection.name))
    if not real_first:
        st.info("There are no collections yet. Add a folder of reference images to begin.")
