"""Commands that say which paper a print is on."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from laidline.cli import options as o
from laidline.cli import output, remedies
from laidline.domain.geometry import Scale, StatedScaleChoice
from laidline.errors import ImageError

if TYPE_CHECKING:
    from laidline.domain.capture import Capture
    from laidline.domain.finding import Finding
    from laidline.domain.listing import Listing
    from laidline.domain.question import Question
    from laidline.workflows.context import Context

app = typer.Typer()

Images = Annotated[
    list[Path] | None,
    typer.Argument(help="Raking-light images. None is kept.", callback=o.expand_wildcards),
]
NoTurn = Annotated[bool, typer.Option("--no-turn", help="Do not try the quarter turns.")]
OneSheet = Annotated[
    bool, typer.Option("--one-sheet", help="The images are views or places of one sheet.")
]
Rig = Annotated[str | None, typer.Option(metavar="NAME", help="The rig that captured them.")]
Measured = Annotated[
    list[str] | None,
    typer.Option(metavar="FIELD=VALUE", help="Such as thickness=0.25. May be repeated."),
]
References = Annotated[
    list[str] | None,
    typer.Option("--collection", "-c", metavar="NAME", help="The references. May be repeated."),
]
ClaimedDate = Annotated[str, typer.Option(metavar="DATE", help="A date to test.")]
ClaimedMaker = Annotated[str, typer.Option(metavar="NAME", help="A maker to test.")]


def measured_from(pairs: Sequence[str] | None) -> dict[str, str]:
    """Return the values of --measured by field."""
    measured = {}
    for pair in pairs or ():
        field, equals, value = pair.rpartition("=")
        if not (field.strip() and equals and value.strip()):
            raise typer.BadParameter(f'write --measured as FIELD=VALUE, not as "{pair}".')
        measured[field.strip()] = value
    return measured


def sheets_from(
    listing: "Listing", images: Sequence[Path], scale: Scale, rig: str | None, one_sheet: bool
) -> list[list["Capture"]]:
    """Cut each image's window for a collection. One that is refused is named and left out."""
    from laidline.workflows.measuring import captures

    found = []
    for image in images:
        try:
            query = captures.capture(listing, image.name, image, scale)
        except ImageError as error:
            output.warn(f"Refused {image}: {remedies.message(error)}")
        else:
            found.append(query if rig is None else captures.on_rig(listing, query, rig))
    return [found] if one_sheet and found else [[each] for each in found]


@dataclass(frozen=True, kw_only=True)
class Query:
    """The images of a command that searches, and what it says about them."""

    images: Sequence[Path]
    scale: Scale
    rig: str | None
    one_sheet: bool
    method: str | None
    question: "Question"


@dataclass(frozen=True)
class Answers:
    """The findings of a command, each with the sheet that it is about."""

    findings: list["Finding"]
    sheets: list[list["Capture"]]
    some_were_refused: bool


def answers_to(ctx: "Context", collections: Sequence[str], query: Query) -> Answers:
    """Search each collection for each sheet. One without images is searched by measurements."""
    from laidline.workflows.identify import calibration
    from laidline.workflows.identify import search as searching
    from laidline.workflows.measuring import derived_fields, spaces

    if not query.images and not query.question.measured:
        raise typer.BadParameter("give an image, or --measured FIELD=VALUE.")
    findings = []
    every_sheet: list[list[Capture]] = []
    some_were_refused = False
    for name in collections:
        listing = derived_fields.listing(ctx, name)
        question = query.question
        if name != collections[0]:
            question = replace(
                question, measured=searching.shared_values(listing, question.measured)
            )
        if not query.images or (question.measured and not listing.samples):
            findings.append(searching.finding_by_measurements(listing, question))
            every_sheet.append([])
            continue
        with output.progress_bars() as progress:
            space = spaces.space(ctx, name, query.method, progress)
            calibration.prepare(ctx, space, progress)
        sheets = sheets_from(space.listing, query.images, query.scale, query.rig, query.one_sheet)
        findings += [searching.finding_for(ctx, space, each, question) for each in sheets]
        every_sheet += sheets
        some_were_refused |= sum(map(len, sheets)) < len(query.images)
    return Answers(findings, every_sheet, some_were_refused)


def _sentence(finding: "Finding") -> str:
    return remedies.worded(finding.sentence, finding.remedy)


def _dating_json(finding: "Finding") -> dict[str, Any] | None:
    dating = finding.dating
    if dating is None or dating.trial is None or not dating.has_range:
        return None
    return {
        "first": dating.first,
        "last": dating.last,
        "basis": dating.basis,
        "held": dating.trial.held,
        "knowing_nothing": [dating.trial.blind_first, dating.trial.blind_last],
        "sentence": f"{dating.sentence} {dating.reliability}",
        "ruled_out_until": dating.ruled_out_until,
        "timeline": [asdict(span) for span in dating.timeline],
        "reasons": [each.sentence for each in dating.reasons],
    }


def claims_json(finding: "Finding") -> dict[str, Any]:
    """Return a finding's `dating` and `claims`, as every command gives them."""
    claims = [
        {"claim": claim.claim, "outcome": claim.outcome, "sentence": claim.sentence}
        for claim in finding.claims
    ]
    return {"dating": _dating_json(finding), "claims": claims}


def _json(finding: "Finding") -> dict[str, Any]:
    magnification = finding.magnification
    return {
        "query": finding.title,
        "collection": finding.searched.collection,
        "matches": [
            {
                "id": match.id,
                "file": match.file or None,
                "distance": match.distance,
                "shared_by": match.shared_by,
                "agreement": {each.field: each.outcome for each in match.agreements},
            }
            for match in finding.matches
        ],
        "verdict": finding.verdict,
        "sentence": _sentence(finding),
        "error_rate": finding.error_rate or None,
        "reason": finding.reason,
        "turn": finding.turn,
        "areas": [round(each.area.windows, 2) if each.area else 1 for each in finding.captures],
        "magnification": magnification
        and {"id": magnification.closest.id, "times": magnification.times},
        **claims_json(finding),
        "notes": finding.observations,
        "same_place": finding.same_place and finding.same_place.values,
    }


def _print(finding: "Finding", *, name_collection: bool) -> None:
    from laidline.domain.finding import distance_text
    from laidline.domain.measurements import agreement_summary

    title = (
        f"{finding.title}, in {finding.searched.collection}" if name_collection else finding.title
    )
    lines = [f"{title}: {finding.headline}. {_sentence(finding)}", finding.error_rate]
    lines += [f"{claim.headline}. {claim.beside_dating}" for claim in finding.claims]
    if finding.dating:
        reasons = [each.sentence for each in finding.dating.reasons]
        lines += [finding.dating.sentence, *reasons, finding.dating.reliability]
    for line in filter(None, [*lines, *finding.observations]):
        output.say(line)
    fields = finding.searched.headline
    header = ["distance", "id", *map(finding.searched.label, fields)]
    rows = [
        [distance_text(match.distance), match.id, *(match.fields.get(name, "") for name in fields)]
        for match in finding.rows
    ]
    if finding.papers:
        header.append("one of")
        for row, match in zip(rows, finding.rows, strict=True):
            row.append(match.paper.words if match.paper else "")
    if finding.measurements:
        header.append("measurements")
        for row, match in zip(rows, finding.rows, strict=True):
            row.append(agreement_summary(match.agreements))
    output.table(header, rows)


def _remarks(findings: Sequence["Finding"]) -> list[str]:
    """Return what holds for all the findings: their method, their credit, and the odds of error."""
    from laidline.domain.finding import false_matches_expected

    lines = []
    for searched in (finding.searched for finding in findings):
        lines.append(f"Method: {searched.method}. {searched.about}")
        if searched.simulated:
            lines.append("The references are simulated.")
        if searched.credit:
            lines.append(f"References: {searched.credit}")
    if sum(finding.verdict is not None for finding in findings) > 1:
        lines.append(false_matches_expected(findings))
    return list(dict.fromkeys(lines))


@app.command()
def search(
    images: Images = None,
    measured: Measured = None,
    method: o.MethodName = None,
    count: Annotated[int, typer.Option("-k", min=1, metavar="N", help="How many to list.")] = 10,
    claimed_date: ClaimedDate = "",
    claimed_maker: ClaimedMaker = "",
    um_per_px: o.UmPerPx = None,
    same_scale: o.SameScale = False,
    stated_scale: o.StatedScale = StatedScaleChoice.ASK,
    no_turn: NoTurn = False,
    one_sheet: OneSheet = False,
    rig: Rig = None,
    references: References = None,
    workspace: o.WorkspaceDir = None,
    as_json: o.Json = False,
) -> None:
    """List the papers that are closest to each image, or to what was measured, with a verdict."""
    from laidline.domain.question import Question

    question = Question(
        count=count,
        turns=not no_turn,
        claimed_date=claimed_date,
        claimed_maker=claimed_maker,
        measured=measured_from(measured),
    )
    query = Query(
        images=images or [],
        scale=o.scale(um_per_px, same_scale, stated_scale),
        rig=rig,
        one_sheet=one_sheet,
        method=method,
        question=question,
    )
    ctx, first = o.opened(workspace, references[0] if references else None, of_prints=False)
    names = list(dict.fromkeys(ctx.collection(name).name for name in references or [first]))
    answers = answers_to(ctx, names, query)
    if as_json:
        output.emit([_json(finding) for finding in answers.findings])
    else:
        for finding in answers.findings:
            _print(finding, name_collection=len(names) > 1)
    for line in _remarks(answers.findings):
        output.warn(line)
    raise typer.Exit(1 if answers.some_were_refused else 0)


@app.command()
def calibrate(
    group_by: o.GroupBy,
    method: o.MethodName = None,
    collection: o.CollectionName = None,
    workspace: o.WorkspaceDir = None,
    as_json: o.Json = False,
) -> None:
    """Use a collection's repeated captures, so that a search can also say "no match"."""
    from laidline.reports import sentences
    from laidline.workflows.identify import calibration, rule_inputs
    from laidline.workflows.measuring import spaces

    ctx, name = o.opened(workspace, collection)
    with output.progress_bars() as progress:
        limits = calibration.calibrate(ctx, name, group_by, method, progress)
    if split := rule_inputs.unnamed_split(ctx, spaces.space(ctx, name, method)):
        output.warn(f"{split} {sentences.NAME_THE_RIGS}")
    if as_json:
        facts = asdict(limits)
        del facts["present"], facts["absent"]
        facts |= {"groups": facts.pop("repeated"), "papers": limits.groups}
        output.emit({"level": group_by, "can_say_match": limits.can_say_match, **facts})
        return
    output.say(
        f"From {limits.repeated} groups: match under {limits.match_below:.4g}, no match over "
        f"{limits.none_above:.4g}."
    )
    if not limits.can_say_match:
        output.say(
            'These papers are too alike for confident verdicts: the most it will say is "possible".'
        )
    output.table(["In held-out trials", "Rate (95% limits)"], limits.rates())
