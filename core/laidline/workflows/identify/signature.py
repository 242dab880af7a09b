"""Make a saved examination a final report: numbered, with its examiner's opinion, and kept."""

import json
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace

from laidline.domain.actors import Role
from laidline.domain.examination import Examination, Signing, checked_opinion, local_time
from laidline.errors import LaidlineError, NotAllowedError, NotFoundError
from laidline.store import final_reports, history
from laidline.store.workspace import new_keys, now
from laidline.workflows.context import Context
from laidline.workflows.identify import examinations, particulars

FinalReport = final_reports.Entry


def every(ctx: Context) -> list[FinalReport]:
    """Return the final reports that this person may know of, the newest first."""
    visible = {entry.key for entry in examinations.every(ctx)}
    return [each for each in final_reports.every(ctx.workspace) if each.examination in visible]


def successor(ctx: Context, report: FinalReport) -> FinalReport | None:
    """Return the report that replaces one, if this person may know of it."""
    return next((each for each in every(ctx) if each.replaces == report.number), None)


def in_force(ctx: Context, examination: int) -> FinalReport | None:
    """Return the latest final report on what an examination is about."""
    summaries = examinations.summaries(ctx)
    own = summaries[examination]
    same = (each for each in every(ctx) if own.is_of_the_same_as(summaries[each.examination]))
    return next(same, None)


def _fields_shown(ctx: Context, key: int, made: Examination) -> dict[int, list[str]]:
    shown: dict[int, set[str]] = defaultdict(set)
    for finding in made.findings:
        own = shown[finding.searched.collection_key]
        own.update(each.field for each in finding.measurements)
        for neighbour in (*finding.matches, *finding.papers, finding.closest):
            own.update(neighbour.fields if neighbour else ())
    prints_key = examinations.asked_in(ctx, key).prints_key
    measured = [each for finding in made.findings for each in finding.measurements]
    names = {name for each in measured for name in (each.field, each.label)}
    for collection in ctx.collections():
        if collection.key == prints_key:
            prints = ctx.listing(collection.name)
            shown[collection.key].update(particulars.reported_fields(prints, names))
    return {collection: sorted(fields) for collection, fields in shown.items()}


def _next_number(ctx: Context, time: str) -> str:
    year = f"{local_time(time).year}-"
    taken = sum(each.number.startswith(year) for each in final_reports.every(ctx.workspace))
    return f"{year}{taken + 1:03}"


def _files(made: Examination, needed: str) -> dict[str, bytes]:
    from laidline.reports.files import report_file  # its libraries are slow to import

    files = {suffix: report_file(made, suffix) for suffix in {needed, ".docx"}}
    if ".pdf" not in files:
        with suppress(LaidlineError):  # a script that only Word can set
            files[".pdf"] = report_file(made, ".pdf")
    return files


def check_may_sign(ctx: Context, opinion: str) -> str:
    """Return the opinion as it will be printed, or refuse before any work is done."""
    ctx.require(Role.EDITOR, "make a report final")
    opinion = checked_opinion(opinion)
    if not opinion:
        raise LaidlineError("A final report needs the examiner's opinion. Write it first.")
    return opinion


def make_final(
    ctx: Context, key: int, opinion: str, examiner: str, *, needed: str = ".docx"
) -> FinalReport:
    """Give a saved examination a number and store its files, of which one kind is `needed`.

    It replaces the latest final report on the same object. The same request twice makes one report.
    """
    opinion = check_may_sign(ctx, opinion)
    saved = examinations.load(ctx, key)
    stated = replace(saved.particulars, examiner=examiner).checked()
    with ctx.workspace.lock("reports"):
        earlier = in_force(ctx, key)
        wanted = (key, opinion, stated.examiner)
        if earlier and (earlier.examination, earlier.opinion, earlier.examiner) == wanted:
            return earlier
        time = now()
        signing = Signing(
            number=_next_number(ctx, time), time=time, replaces=earlier.number if earlier else ""
        )
        files = _files(replace(saved, opinion=opinion, particulars=stated, signing=signing), needed)
        fields = json.dumps(_fields_shown(ctx, key, saved))
        collection = examinations.entry_of(ctx, key).collections[0]
        with ctx.workspace.writing() as db:
            entry = FinalReport(
                key=new_keys(db, 1)[0],
                examination=key,
                number=signing.number,
                replaces=signing.replaces,
                who=ctx.actor.name,
                time=time,
                examiner=stated.examiner,
                opinion=opinion,
                fields=fields,
                has_pdf=".pdf" in files,
            )
            final_reports.add(db, entry, files)
            history.note(db, entry.who, collection, f"Made report {entry.number} final")
    return entry


def is_withheld(ctx: Context, report: FinalReport) -> bool:
    """Say whether a viewer is asking for a file that shows a field which is hidden today."""
    if ctx.actor.role >= Role.EDITOR:
        return False
    shown = json.loads(report.fields)
    return any(
        setting.hidden and name in shown.get(str(collection.key), ())
        for collection in ctx.collections()
        for name, setting in collection.field_settings.items()
    )


def file_of(ctx: Context, report_key: int, suffix: str) -> bytes:
    """Return a final report's file, the very bytes that were stored."""
    report = next((each for each in every(ctx) if each.key == report_key), None)
    if report and is_withheld(ctx, report):
        raise NotAllowedError(
            "This report shows a field that has since been hidden. Ask an editor."
        )
    content = report and final_reports.file(ctx.workspace, report.key, suffix)
    if not content:
        raise NotFoundError("There is no such report.")
    return content
