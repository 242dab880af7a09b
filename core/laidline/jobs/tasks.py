"""What a job can do. A task takes JSON arguments and gives lines for the user, a summary first."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from laidline.progress import Progress
from laidline.records import Columns, Scale
from laidline.workflows import (
    attributes,
    backups,
    calibration,
    checking,
    demo,
    examinations,
    fitting,
    maps,
    panels,
    perception,
    reframe,
    spaces,
    train,
)
from laidline.workflows.adding import request, write
from laidline.workflows.context import Context
from laidline.workflows.examine import Question


@dataclass(frozen=True)
class Run:
    ctx: Context
    progress: Progress
    inputs: Path
    """Holds the job's uploads, named 0, 1, 2 and so on."""


def _add(
    run: Run,
    collection: str,
    paths: list[str],
    uploads: list[str],
    catalogue: str | None,
    options: dict[str, Any],
) -> list[str]:
    """`catalogue` names the last input; `uploads` names those before it."""
    table = request.Incoming(catalogue, run.inputs / str(len(uploads))) if catalogue else None
    if paths:
        batches = request.from_paths(run.ctx, [Path(path) for path in paths], table)
    else:
        files = [(name, run.inputs / str(number)) for number, name in enumerate(uploads)]
        batches = [request.from_uploads(files, table)]
    parts: dict[str, Any] = {
        "columns": Columns(**options["columns"]),
        "scale": Scale(**options["scale"]),
    }
    outcome = write.add(
        run.ctx, collection, batches, request.Options(**options | parts), run.progress
    )
    refused = [f"{file}: {reason}" for file, reason in outcome.refused]
    return [outcome.summary, *refused, *outcome.notes]


def _demo(run: Run) -> list[str]:
    demo.make(run.ctx, run.progress)
    return ["The demo is ready."]


def _vectors(run: Run, collection: str, method: str, fitted_to: str | None = None) -> list[str]:
    spaces.space(run.ctx, collection, method, run.progress, fitted_to=fitted_to)
    return [f"{method} is ready."]


def _methods(run: Run, collections: list[str], names: list[str]) -> list[str]:
    for name in names:
        panels.panel(run.ctx, collections, name, progress=run.progress)
    return [f"{', '.join(names)}: ready."]


def _frame(run: Run, collection: str, um_per_px: float | None, window_px: int | None) -> list[str]:
    reframe.set_frame(run.ctx, collection, um_per_px, window_px, run.progress)
    spaces.space(run.ctx, collection, None, run.progress)
    return ["The scale and window are set."]


def _train(run: Run, collection: str, name: str, settings: dict[str, Any]) -> list[str]:
    card = train.train(run.ctx, collection, name, train.Settings(**settings), run.progress)
    return [f"{name} is ready, after {card['steps']:,} steps ({card['stopped']})."]


def _adapt(run: Run, collection: str, name: str) -> list[str]:
    fitting.adapt(run.ctx, collection, name, run.progress)
    spaces.space(run.ctx, collection, name, run.progress)
    return [f"{name} is ready."]


def _combine(
    run: Run, collection: str, name: str, parts: list[str], group_by: str | None
) -> list[str]:
    card = fitting.combine(run.ctx, collection, name, parts, group_by, run.progress)
    return [f"{name} is ready. {card['about']}"]


def _map(run: Run, collections: list[str], method: str, by_record: bool) -> list[str]:
    maps.fit(
        run.ctx, panels.panel(run.ctx, collections, method, by_record, run.progress), run.progress
    )
    return ["The map is ready."]


def _backup(run: Run, file: str) -> list[str]:
    files, linked = backups.backup(run.ctx, Path(file), run.progress)
    return [
        f"Backed up {files:,} files.",
        *[f"{linked:,} linked originals are not in it."] * bool(linked),
    ]


def _check(run: Run) -> list[str]:
    found = checking.check(run.ctx, run.progress)
    return [found.summary, *found.problems, *(f"Rebuilt {each}" for each in found.rebuilt)]


def _calibrate(run: Run, collection: str, method: str, case: str | None = None) -> list[str]:
    space = spaces.space(run.ctx, collection, method, run.progress)
    attributes.attach(run.ctx, space.listing)  # a filter may name one
    asked = calibration.CASES.validate_json(case) if case else calibration.usual_case(space.listing)
    made = calibration.for_case(
        run.ctx, space, space.listing.collection.level or "", asked, run.progress
    )
    return [f"Calibrated on {made.groups} groups."]


def _study(run: Run, collections: list[str], method: str | None, same_scale: bool) -> list[str]:
    scale = Scale(same=same_scale)
    made = examinations.study(run.ctx, collections[0], collections[1:], method, scale, run.progress)
    examinations.save(run.ctx, made, Question(count=3), scale=scale)
    return [f'Saved as "{made.title}".', *made.skipped]


def _rerun(run: Run, collections: list[str], key: int) -> list[str]:
    changes = examinations.rerun(run.ctx, key, run.progress)
    return ["These things differ now." if changes else "It gives the same results today.", *changes]


def _perception(
    run: Run, collection: str, assessment: str, names: list[str], settings: dict[str, Any]
) -> list[str]:
    how = perception.Settings(**settings)
    cards = [
        perception.fit(run.ctx, collection, assessment, name, how, run.progress) for name in names
    ]
    return ["Learned.", *cards[0]["lacking"]]


TASKS: dict[str, Callable[..., list[str]]] = {
    "add": _add,
    "demo": _demo,
    "vectors": _vectors,
    "methods": _methods,
    "frame": _frame,
    "perception": _perception,
    "calibrate": _calibrate,
    "study": _study,
    "rerun": _rerun,
    "backup": _backup,
    "check": _check,
    "map": _map,
    "train": _train,
    "adapt": _adapt,
    "combine": _combine,
}
