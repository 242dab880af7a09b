"""Commands that answer the conservator's question."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from laidline.cli import options as o
from laidline.cli import output, remedies
from laidline.domain.geometry import Scale
from laidline.errors import ImageError

if TYPE_CHECKING:
    from laidline.domain.capture import Capture
    from laidline.domain.listing import Listing

app = typer.Typer()

Images = Annotated[list[Path], typer.Argument(help="Raking-light images. None is kept.")]
NoTurn = Annotated[bool, typer.Option("--no-turn", help="Do not try the quarter turns.")]
OneSheet = Annotated[bool, typer.Option("--one-sheet", help="The images are views of one sheet.")]
Rig = Annotated[str | None, typer.Option(metavar="NAME", help="The rig that captured them.")]


def sheets_from(
    listing: "Listing", images: Sequence[Path], scale: Scale, rig: str | None, one_sheet: bool
) -> list[list["Capture"]]:
    from laidline.workflows.measuring import captures

    found = []
    for image in images:
        try:
            made = captures.capture(listing, image.name, image, scale)
        except ImageError as error:
            output.warn(f"Refused {image}: {remedies.message(error)}")
        else:
            found.append(made if rig is None else captures.on_rig(listing, made, rig))
    return [found] if one_sheet and found else [[each] for each in found]


@app.command()
def search(
    images: Images,
    method: o.MethodName = None,
    count: Annotated[int, typer.Option("-k", min=1, metavar="N", help="How many to list.")] = 10,
    um_per_px: o.UmPerPx = None,
    same_scale: o.SameScale = False,
    no_turn: NoTurn = False,
    one_sheet: OneSheet = False,
    rig: Rig = None,
    collection: o.CollectionName = None,
    workspace: o.WorkspaceDir = None,
    as_json: o.Json = False,
) -> None:
    """List the papers that are closest to each image, with a verdict."""
    scale = o.scale(um_per_px, same_scale)
    from laidline.domain.finding import distance_text, false_matches_expected
    from laidline.domain.question import Question
    from laidline.workflows.identify import search as searching
    from laidline.workflows.measuring import spaces

    ctx, name = o.opened(workspace, collection)
    question = Question(count=count, turns=not no_turn)
    with output.progress_bars() as progress:
        space = spaces.space(ctx, name, method, progress)
        queries = sheets_from(space.listing, images, scale, rig, one_sheet)
        results = [searching.finding_for(ctx, space, query, question) for query in queries]
    if as_json:
        output.emit(
            [
                {
                    "query": f.title,
                    "matches": [
                        {"id": m.id, "file": m.file, "distance": m.distance} for m in f.matches
                    ],
                    "verdict": f.verdict,
                    "sentence": f.sentence,
                    "turn": f.turn,
                    "notes": f.observations,
                }
                for f in results
            ]
        )
    else:
        for finding in results:
            for line in (
                f"{finding.title}: {finding.headline}. {finding.sentence}",
                *finding.observations,
            ):
                output.say(line)
            fields = finding.searched.headline
            rows = (
                [distance_text(m.distance), m.id, *(m.fields.get(f, "") for f in fields)]
                for m in finding.matches
            )
            output.table(["distance", "id", *fields], rows)
    output.warn(
        f"Method: {space.choice.name}. {space.choice.about}"
        + " The references are simulated." * space.listing.collection.simulated
    )
    if sum(each.verdict is not None for each in results) > 1:
        output.warn(false_matches_expected(results))
    raise typer.Exit(1 if sum(map(len, queries)) < len(images) else 0)


@app.command()
def calibrate(
    group_by: o.GroupBy,
    method: o.MethodName = None,
    collection: o.CollectionName = None,
    workspace: o.WorkspaceDir = None,
    as_json: o.Json = False,
) -> None:
    """Set the thresholds for verdicts from a collection's known groups."""
    from laidline.workflows.identify import calibration

    with output.progress_bars() as progress:
        made = calibration.calibrate(*o.opened(workspace, collection), group_by, method, progress)
    if as_json:
        facts = {
            name: value for name, value in asdict(made).items() if name not in ("present", "absent")
        }
        return output.emit({"level": group_by, "can_say_match": made.can_say_match, **facts})
    output.say(
        f"From {made.groups} groups: match under {made.match_below:.4g}, none over "
        f"{made.none_above:.4g}."
    )
    if not made.can_say_match:
        output.say(
            'These papers are too alike for confident verdicts: the most it will say is "possible".'
        )
    return output.table(["On held-out groups", "Rate (95% limits)"], made.rates())
