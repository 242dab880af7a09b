"""Study a collection of prints, keep an examination as it was, and run one again."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from pydantic import ConfigDict, TypeAdapter
from safetensors import numpy as safetensors

from laidline.cache import derived
from laidline.domain.actors import Role
from laidline.domain.capture import Capture
from laidline.domain.examination import Examination
from laidline.domain.finding import Finding
from laidline.domain.geometry import Scale
from laidline.domain.names import checked_name
from laidline.domain.question import Question
from laidline.errors import ImageError, LaidlineError, NotFoundError
from laidline.imaging.decode import Photograph
from laidline.imaging.display import Zoomable
from laidline.progress import Progress, silent
from laidline.reports.changes import differences
from laidline.store import bin, examinations
from laidline.store.examinations import Entry
from laidline.store.workspace import Workspace, now
from laidline.workflows.context import Context
from laidline.workflows.identify import examine
from laidline.workflows.measuring import captures, spaces
from laidline.workflows.measuring.vectors import frame_of

PICTURED = 12
_KEPT = TypeAdapter(
    list[Examination], config=ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")
)


@dataclass(frozen=True)
class _Asked:
    question: Question
    scale: Scale


_ASKED = TypeAdapter(_Asked)


def illustrated(ctx: Context, finding: Finding, query: Sequence[Capture] = ()) -> Finding:
    """With its own copy of every picture, so that it outlives changes to the collection."""
    listing, files = ctx.listing(finding.searched.collection), ctx.workspace.files
    matches, shown = list(finding.matches), list(finding.captures)
    for number, close in enumerate(matches[:PICTURED]):
        window = listing.samples[listing.position(close.sample_key)].window
        matches[number] = replace(close, picture=files.thumbnail(window).read_bytes())
    if len(query) == 1:
        with suppress(LaidlineError):  # a linked original may have moved
            source = query[0].source or (
                files.source_of(query[0].sample) if query[0].sample else None
            )
            shown[0] = replace(
                shown[0], overview=Zoomable(Photograph(source)).overview() if source else b""
            )
    return replace(finding, matches=matches, captures=shown)


def examination(
    ctx: Context, title: str, findings: Sequence[Finding], notes: str = ""
) -> Examination:
    return Examination(
        " ".join(title.split())[:200] or "Examination", list(findings), notes, ctx.actor.name, now()
    )


def study(
    ctx: Context,
    prints: str,
    references: Sequence[str],
    method: str | None = None,
    scale: Scale | None = None,
    progress: Progress = silent,
) -> Examination:
    """Every sheet of one collection against each of the others. Its fields are never read."""
    home, findings, skipped = ctx.listing(prints), list[Finding](), []
    frame_of(home)
    if not references or any(
        ctx.collection(name).key == home.collection.key for name in references
    ):
        raise LaidlineError(
            "Choose one or more reference collections, other than the prints themselves."
        )
    for name in references:
        space = spaces.space(ctx, name, method, progress)
        for done, samples in enumerate(home.samples_of.values(), 1):
            try:
                own = {sample.view: sample for sample in reversed(samples)}.values()
                query = [
                    captures.capture_of_sample(ctx, space.listing, home, s, scale or Scale())
                    for s in own
                ]
            except ImageError as error:
                skipped.append(f"{samples[0].record} could not be searched in {name}: {error}")
            else:
                findings.append(
                    illustrated(
                        ctx, examine.examine(ctx, space, query, Question(count=3), progress)[0]
                    )
                )
            progress(f"Searching {name}", done, len(home.samples_of))
    if not findings:
        raise LaidlineError(skipped[0])
    return replace(
        examination(ctx, f"{home.collection.name} against {', '.join(references)}", findings),
        skipped=skipped,
    )


def save(
    ctx: Context,
    made: Examination,
    question: Question,
    queries: Sequence[Capture] = (),
    scale: Scale | None = None,
) -> int:
    """An upload's window is kept with it, so that it can be run again."""
    ctx.require(Role.EDITOR, "save an examination")
    keys = {finding.searched.collection_key for finding in made.findings}
    stored = {shown.sample_key for finding in made.findings for shown in finding.captures}
    keys |= {
        c.key
        for c in ctx.collections()
        if any(ctx.listing(c.name).has(key) for key in stored if key)
    }
    windows = {each.sha256: each.window for each in queries if each.sample is None}
    entry = Entry(
        0, sorted(keys), checked_name(made.title[:100], "examination"), made.who, made.time
    )
    asked = _ASKED.dump_json(_Asked(question, scale or Scale()))
    return examinations.save(
        ctx.workspace, entry, _KEPT.dump_json([made]), asked, safetensors.save(windows)
    )


def every(ctx: Context) -> list[Entry]:
    return [
        entry
        for entry in examinations.every(ctx.workspace)
        if all(map(ctx.sees, entry.collections))
    ]


def _entry(ctx: Context, key: int) -> Entry:
    if (entry := next((each for each in every(ctx) if each.key == key), None)) is None:
        raise NotFoundError("There is no such examination. It may be in the bin.")
    return entry


def load(ctx: Context, key: int) -> Examination:
    _entry(ctx, key)
    return _load(ctx.workspace, key)


@derived
def _load(workspace: Workspace, key: int) -> Examination:
    return _KEPT.validate_json(examinations.load(workspace, key)[0])[0]


def delete(ctx: Context, key: int) -> None:
    ctx.require(Role.EDITOR, "delete an examination")
    entry = _entry(ctx, key)
    with ctx.workspace.writing() as db:
        examinations.set_binned(db, key, True)
        bin.mark(
            db,
            entry.collections[0],
            f'The examination "{entry.title}"',
            ctx.actor.name,
            "examination",
            key,
        )


def rerun(ctx: Context, key: int, progress: Progress = silent) -> list[str]:
    """What the same searches give now that they did not give then. The saved one is untouched."""
    saved, (_, asked_json, packed) = load(ctx, key), examinations.load(ctx.workspace, key)
    asked, windows, changes = _ASKED.validate_json(asked_json), safetensors.load(packed), []
    names = {collection.key: collection.name for collection in ctx.collections()}
    for done, old in enumerate(saved.findings, 1):
        try:
            if old.searched.collection_key not in names:
                raise NotFoundError("its references have been deleted.")
            space, query = (
                spaces.space(
                    ctx, names[old.searched.collection_key], old.searched.method, progress
                ),
                [],
            )
            for s in old.captures:
                if s.sample_key:
                    made = captures.capture_of_sample(
                        ctx, space.listing, *ctx.locate(s.sample_key), asked.scale
                    )
                elif (frame_of(space.listing).window_px, space.listing.window_mm) != (
                    old.searched.window_px,
                    old.searched.window_mm,
                ):
                    raise ImageError(
                        "the references' window or scale has changed. Upload the image again."
                    )
                else:
                    made = Capture(
                        s.name, windows[s.sha256], s.sha256, s.width, s.height, s.box, s.um_per_px
                    )
                query.append(replace(made, view=s.view, rig=old.searched.rig))
            found = differences(
                old, examine.examine(ctx, space, query, asked.question, progress)[0]
            )
        except (NotFoundError, ImageError) as error:
            found = [f"cannot be run again: {error}"]
        changes += [f"{old.title}: {change}" for change in found]
        progress("Searching again", done, len(saved.findings))
    return changes
