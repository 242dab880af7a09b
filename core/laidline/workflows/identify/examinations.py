"""Saved examinations: make one from findings, keep it as it was, open it, and bin it."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from pydantic import ConfigDict, TypeAdapter
from safetensors import numpy as safetensors

from laidline.cache import derived
from laidline.domain.actors import Role
from laidline.domain.capture import Capture
from laidline.domain.examination import (
    MAX_NOTES,
    Examination,
    Particulars,
    checked_opinion,
    local_time,
)
from laidline.domain.finding import Finding, QueryImage
from laidline.domain.geometry import Scale
from laidline.domain.names import MAX_NAME
from laidline.domain.printable import printable
from laidline.domain.question import Question
from laidline.errors import LaidlineError, NotFoundError
from laidline.imaging.window import Window
from laidline.reports.hidden_fields import without_hidden_fields
from laidline.store import bin, examinations, final_reports
from laidline.store.examinations import Contents, Entry
from laidline.store.workspace import Workspace, new_keys, now
from laidline.workflows.context import Context
from laidline.workflows.identify.summaries import Summary, summary_of
from laidline.workflows.measuring import methods, model_sources


@dataclass(frozen=True, kw_only=True)
class Asked:
    """What was asked in an examination, which is all that running it again needs of the user."""

    question: Question
    scale: Scale = field(default_factory=Scale)
    prints_key: int | None = None
    """The collection that the sheets belong to, if they are stored records."""
    record_keys: Mapping[str, str] = field(default_factory=dict)
    """Once it is saved, the key of each of those records, by the id that it had then."""
    is_only_what_was_tried: bool = False
    """Earlier releases copied a print's own date and values into the question."""


_PICTURES_AS_TEXT = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")
_BODY = TypeAdapter(list[Examination], config=_PICTURES_AS_TEXT)
"""Stored as a list of one, since pydantic takes no settings for a plain dataclass."""
_ASKED = TypeAdapter(Asked)
_SUMMARY = TypeAdapter(Summary)


def usual_title(findings: Sequence[Finding]) -> str:
    """Return what an examination of these findings is called unless the user says otherwise."""
    titles = {finding.title for finding in findings}
    if len(titles) == 1:
        return findings[0].title
    references = dict.fromkeys(finding.searched.collection for finding in findings)
    return f"{len(titles)} sheets against {', '.join(references)}"


def examination(
    ctx: Context,
    findings: Sequence[Finding],
    *,
    title: str = "",
    notes: str = "",
    opinion: str = "",
    particulars: Particulars | None = None,
) -> Examination:
    """Return illustrated findings as an examination of this moment. Nothing is stored."""
    if len(notes) > MAX_NOTES:
        raise LaidlineError(f"The notes are over the limit of {MAX_NOTES:,} characters.")
    return Examination(
        title=" ".join(printable(title.strip() or usual_title(findings)).split())[:MAX_NAME],
        findings=list(findings),
        notes=printable(notes),
        opinion=checked_opinion(opinion),
        who=ctx.actor.name,
        time=now(),
        particulars=(particulars or Particulars()).checked(),
    )


def _window_name(image: Capture | QueryImage) -> str:
    return f"{image.sha256} {image.box.left} {image.box.top} {image.box.side}"


def _area_name(image: Capture | QueryImage) -> str:
    return f"{_window_name(image)} area"


def _collections_shown(ctx: Context, made: Examination, asked: Asked) -> list[int]:
    keys = {finding.searched.collection_key for finding in made.findings}
    if asked.prints_key is not None:
        keys.add(asked.prints_key)
    if made.grouping:
        keys.update(made.grouping.draws_on)
    for name in {finding.searched.method for finding in made.findings if finding.captures}:
        keys.update(methods.choice(ctx, name).collection_keys)
    for finding in made.findings:
        for image in finding.captures:
            if image.sample_key is not None:
                home, _ = ctx.locate(image.sample_key)
                keys.add(home.collection.key)
    first = made.findings[0].searched.collection_key  # the bin files it under the first
    return [first, *sorted(keys - {first})]


def _with_record_keys(ctx: Context, made: Examination, asked: Asked) -> Asked:
    if asked.prints_key is None:
        return asked
    records = ctx.listing(collection_name(ctx, asked.prints_key)).records
    ids = [finding.title for finding in made.findings if finding.title in records]
    return replace(asked, record_keys={id: records[id].key for id in ids})


def save(
    ctx: Context,
    made: Examination,
    asked: Asked,
    *,
    captures: Sequence[Capture] = (),
    sender: str,
) -> int:
    """Keep an examination with the windows and areas of its uploads, and return its key.

    `sender` names the browser tab or the job. If it has just sent the same examination, as after
    a double click, that one's key comes back.
    """
    ctx.require(Role.EDITOR, "save an examination")
    uploads = [each for each in captures if each.sample is None]
    windows = {_window_name(each): each.window for each in uploads}
    windows |= {_area_name(each): each.area for each in uploads if each.area is not None}
    asked = replace(_with_record_keys(ctx, made, asked), is_only_what_was_tried=True)
    summary = _SUMMARY.dump_json(summary_of(made, asked.record_keys, asked.prints_key)).decode()
    contents = Contents(
        body=_BODY.dump_json([made]),
        asked=_ASKED.dump_json(asked),
        windows=safetensors.save(windows),
    )
    timeless = _BODY.dump_json([replace(made, time="")])
    request = f"{sender} {hashlib.sha256(timeless).hexdigest()}"
    shown = _collections_shown(ctx, made, asked)
    with ctx.workspace.writing() as db:
        key = examinations.saved_for(db, request)
        if key is None:
            (key,) = new_keys(db, 1)
            entry = Entry(
                key=key, collections=shown, title=made.title, who=made.who, time=made.time
            )
            examinations.add(db, entry, contents, request, summary)
    return key


def _may_see(ctx: Context, entry: Entry) -> bool:
    if ctx.actor.collections is None:
        return True
    if not all(map(ctx.sees, entry.collections)):
        return False
    # A model's name and description speak of the collections that it was made from.
    findings = _as_saved(ctx.workspace, entry).findings
    used = {finding.searched.method for finding in findings if finding.captures}
    return not any(model_sources.names_a_hidden_model(ctx, name) for name in used)


def every(ctx: Context) -> list[Entry]:
    """Return the saved examinations that show only collections which this person may see."""
    entries = examinations.every(ctx.workspace)
    return [entry for entry in entries if _may_see(ctx, entry)]


def entry_of(ctx: Context, key: int) -> Entry:
    """Return the entry of one saved examination, if this person may see it."""
    for entry in every(ctx):
        if entry.key == key:
            return entry
    raise NotFoundError("There is no such examination. It may be in the bin.")


@derived
def _as_saved(workspace: Workspace, entry: Entry) -> Examination:
    return _BODY.validate_json(examinations.load(workspace, entry.key).body)[0]


def asked_in(ctx: Context, key: int) -> Asked:
    """Return what was asked in a saved examination."""
    return _ASKED.validate_json(examinations.asked(ctx.workspace, entry_of(ctx, key).key))


@derived
def _summary(workspace: Workspace, entry: Entry, stored: str | None) -> Summary:
    if stored:
        return _SUMMARY.validate_json(stored)
    asked = _ASKED.validate_json(examinations.asked(workspace, entry.key))
    return summary_of(_as_saved(workspace, entry), asked.record_keys, asked.prints_key)


def summaries(ctx: Context) -> dict[int, Summary]:
    """Return what each examination that this person may see is about, by its key."""
    stored = examinations.summaries(ctx.workspace)
    return {each.key: _summary(ctx.workspace, each, stored.get(each.key)) for each in every(ctx)}


def load(ctx: Context, key: int) -> Examination:
    """Return an examination as it was saved, but for any field that has since been hidden."""
    saved = _as_saved(ctx.workspace, entry_of(ctx, key))
    today = {collection.key: collection for collection in ctx.collections()}
    findings = []
    for finding in saved.findings:
        references = today.get(finding.searched.collection_key)
        findings.append(without_hidden_fields(finding, references) if references else finding)
    return replace(saved, findings=findings)


@dataclass(frozen=True)
class Inputs:
    """What an examination was made from."""

    asked: Asked
    windows: dict[str, Window]

    def window_of(self, image: QueryImage) -> Window:
        """Return the window of one of its uploads."""
        name = image.sha256 if self.are_of_first_release else _window_name(image)
        return self.windows[name]

    def area_of(self, image: QueryImage) -> Window | None:
        """Return the area of one of its uploads, if it had one. Release 0.2 kept none."""
        return self.windows.get(_area_name(image))

    @property
    def are_of_first_release(self) -> bool:
        """Whether release 0.1.0 cut the windows, which it named by their file's hash alone."""
        return any(" " not in name for name in self.windows)


def inputs(ctx: Context, key: int) -> Inputs:
    """Return the question and the uploads' windows of a saved examination."""
    contents = examinations.load(ctx.workspace, entry_of(ctx, key).key)
    return Inputs(_ASKED.validate_json(contents.asked), safetensors.load(contents.windows))


def collection_name(ctx: Context, key: int) -> str:
    """Return the present name of a collection that an examination knows by its key."""
    for collection in ctx.collections():
        if collection.key == key:
            return collection.name
    raise NotFoundError("a collection that it used has been deleted.")


def label_of(entry: Entry) -> str:
    """Return the words that tell an examination from any other, whatever its title and day."""
    return f"{entry.title} · {local_time(entry.time):%Y-%m-%d %H:%M} · no. {entry.key}"


def delete(ctx: Context, key: int) -> None:
    """Move an examination to the bin."""
    ctx.require(Role.EDITOR, "delete an examination")
    entry = entry_of(ctx, key)
    if any(report.examination == key for report in final_reports.every(ctx.workspace)):
        raise LaidlineError("It has a final report, which is kept. A later one can replace it.")
    label = f'The examination "{label_of(entry)}"'
    with ctx.workspace.writing() as db:
        examinations.set_binned(db, key, True)
        bin.mark(db, entry.collections[0], label, ctx.actor.name, "examination", key)
