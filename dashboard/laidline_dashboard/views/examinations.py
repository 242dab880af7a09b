"""Reports: saved examinations, and studies of a whole collection of prints."""

from functools import partial

import streamlit as st

from laidline.domain.actors import Role
from laidline.domain.examination import Examination
from laidline.domain.finding import Finding
from laidline.domain.text import counted
from laidline.jobs import control
from laidline.reports import contents
from laidline.reports.sections import doubts, groups, particulars, study
from laidline.reports.study_rows import study_rows
from laidline.tables.write import xlsx_bytes
from laidline.workflows.context import Context
from laidline.workflows.identify import examinations, rerun, signature
from laidline_dashboard import pages
from laidline_dashboard.remedies import TO_RESTORE
from laidline_dashboard.widgets.common import charts, jobs, url
from laidline_dashboard.widgets.common.downloads import download, hand_over
from laidline_dashboard.widgets.common.messages import done, explained, plain
from laidline_dashboard.widgets.common.table import table
from laidline_dashboard.widgets.identify import final_reports, findings, report_button, report_list
from laidline_dashboard.widgets.identify.new_study import new_study

SHOWN_LINES = 20


def _figures(saved: Examination, key: int) -> None:
    """Offer each figure of the report. The report is built only while the menu is open."""
    menu = st.popover("Figures", icon=":material/image:", key=f"figures.{key}", on_change="rerun")
    if not menu.open:
        return
    from laidline.reports.files import figure_file  # its libraries are slow to import

    figures = contents.document(saved).figures
    with menu:
        if not figures:
            st.caption("This report has no figures.")
            return
        numbers = range(len(figures))
        name_of = url.distinct(numbers, lambda number: figures[number].name)
        chosen = figures[st.selectbox("Figure", numbers, format_func=name_of, width=380)]
        with st.container(horizontal=True):
            charts.figure_buttons(chosen.name, partial(figure_file, chosen), "figure")


def _run_again(ctx: Context, saved: Examination, key: int) -> None:
    involved = examinations.entry_of(ctx, key).collections
    arguments = {
        "collections": [each.name for each in ctx.collections() if each.key in involved],
        "key": key,
        "circumstances": rerun.circumstances(ctx, key),
    }
    control.start(ctx, "rerun", f"Running {saved.title} again", arguments)


def _latest_rerun(ctx: Context, key: int) -> None:
    """Show the latest run of this examination, unless anything has changed since it began."""
    own = [job for job in control.every(ctx) if job.task == "rerun" and job.arguments["key"] == key]
    with st.container():
        if own and own[0].arguments.get("circumstances") == rerun.circumstances(ctx, key):
            jobs.show_job(ctx, own[0])


def _actions(ctx: Context, saved: Examination, key: int) -> None:
    stated = saved.particulars
    about = [stated.accession_number, stated.artist, stated.title, stated.examiner]
    about.append(f"As it was on {particulars.day_of(saved.time)}, saved by {saved.who}")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(plain(" · ".join(part for part in about if part)), width="stretch")
        final_reports.offer(ctx, saved, key)
        if not saved.is_of_one_sheet:
            name = f"findings {saved.title}"[:100] + ".xlsx"
            download("Spreadsheet", name, lambda: xlsx_bytes(study_rows(saved)), f"rows.{key}")
        # A PDF may be refused, and a download button has no way to say why.
        wants_pdf = st.button("Draft PDF", f"saved.{key}.pdf", icon=":material/download:")
        make = partial(report_button.document_file, saved, ".docx")
        download("Draft Word", report_button.file_name(saved, ".docx"), make, f"saved.{key}.docx")
        _figures(saved, key)
        if st.button("Run it again", f"rerun.{key}", icon=":material/replay:"):
            _run_again(ctx, saved, key)
        may_bin = ctx.may(Role.EDITOR) and all(
            each.examination != key for each in signature.every(ctx)
        )
        if may_bin and st.button("Move to the bin", f"bin.{key}", type="tertiary"):
            examinations.delete(ctx, key)
            url.put("e", None)
            done(f'Moved "{saved.title}" to the bin. {TO_RESTORE}')
    if wants_pdf:
        with explained(), st.spinner("Writing the report"):
            hand_over(
                report_button.file_name(saved, ".pdf"), report_button.document_file(saved, ".pdf")
            )


def _lines(lines: list[str]) -> None:
    shown = [f"- :small[{plain(line)}]" for line in lines[:SHOWN_LINES]]
    if len(lines) > SHOWN_LINES:
        shown.append(f"- :small[The report has {len(lines) - SHOWN_LINES:,} more.]")
    if shown:
        st.markdown("\n".join(shown))


def _address_of_print(ctx: Context, key: int, id: str) -> str:
    """Return where a print of an examination is today, or nothing if it has no file."""
    asked = examinations.asked_in(ctx, key)
    for collection in ctx.collections():
        if collection.key == asked.prints_key and collection.of_prints and id in asked.record_keys:
            return pages.address("print", c=collection.name, p=asked.record_keys[id])
    return ""


def _print_link(ctx: Context, key: int, id: str, words: str) -> str:
    address = _address_of_print(ctx, key, id)
    return f"[{plain(words)}]({address})" if address else plain(words)


def _finding(ctx: Context, finding: Finding, key: int) -> None:
    if _address_of_print(ctx, key, finding.title):
        st.markdown(_print_link(ctx, key, finding.title, f"The file of {finding.title}"))
    findings.show_finding(finding, "saved", None)


def _doubts(ctx: Context, saved: Examination, key: int) -> None:
    sentences = doubts.summary(saved)
    if not sentences:
        return
    ruled_out = doubts.ruled_out(saved)
    lines = []
    for number, claim in ruled_out[:SHOWN_LINES]:
        finding = saved.findings[number]
        name = _print_link(ctx, key, finding.title, finding.title)
        lines.append(
            f"- **{name}**, {plain(claim.claimed)}. {plain(doubts.reason(finding, claim))}"
        )
    if len(ruled_out) > SHOWN_LINES:
        lines.append(
            f"- The report and the spreadsheet have {len(ruled_out) - SHOWN_LINES:,} more."
        )
    st.container(border=True).markdown("\n".join([f"**{plain(' '.join(sentences))}**", *lines]))


def _study(ctx: Context, saved: Examination, key: int) -> None:
    _doubts(ctx, saved, key)
    if saved.grouping:
        st.markdown(f"**{plain(saved.grouping.summary)}**", help=plain(saved.grouping.basis))
        listed = [groups.group_sentence(group) for group in groups.shared_groups(saved)]
        _lines([*listed, *groups.changes_by_hand(saved.grouping)])
    st.markdown(plain(" ".join(study.summary(saved))))
    results = study.table(saved)
    table(results.header, results.rows, "study", max_rows=15)
    if saved.skipped:
        st.warning(f"{counted(len(saved.skipped), 'sheet')} could not be searched.")
    _lines([*saved.skipped, *saved.remarks])
    labels = [f"{finding.title}, in {finding.searched.collection}" for finding in saved.findings]
    number = url.select(
        "Sheet", "sheet", range(len(labels)), format_func=labels.__getitem__, width=400
    )
    _finding(ctx, saved.findings[number], key)


def _saved(ctx: Context, key: int) -> None:
    saved = examinations.load(ctx, key)
    _actions(ctx, saved, key)
    final_reports.show(ctx, saved, key)
    _latest_rerun(ctx, key)
    if saved.is_of_one_sheet:
        _finding(ctx, saved.findings[0], key)
    else:
        _study(ctx, saved, key)
    if saved.notes:
        st.markdown("**The examiner's notes**")
        st.text(saved.notes)


def show(ctx: Context) -> None:
    """Draw the chosen examination, and the way to start a study."""
    is_any = bool(examinations.every(ctx))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        key = report_list.choose(ctx) if is_any else None
        if ctx.may(Role.EDITOR):
            new_study(ctx)
    jobs.show_jobs(ctx, "study", done=False)
    if is_any and key is None:
        st.info("No saved examination has those words and that outcome.")
    elif key is None:
        st.info(
            "Search for a print and press Report there: what you save is kept here as it was. "
            "For many prints at once, add them as a collection of their own and study it."
        )
        pages.link("search", "Search for a print")
    elif url.get("e") not in ("", str(key)):
        st.warning("That examination is not here. It may be in the bin.")
        st.button("Show the newest", on_click=url.put, args=("e", None))
    else:
        _saved(ctx, key)
