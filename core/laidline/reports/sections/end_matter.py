"""The end of every report: the examiner's notes, the limits, and an appendix for repeating it."""

from collections.abc import Sequence

from laidline.domain.examination import Examination
from laidline.domain.finding import CREDITS, LIMITS, Finding, Neighbour
from laidline.domain.measurements import with_unit
from laidline.domain.search_settings import SearchSettings
from laidline.methods import registry
from laidline.reports.disclosure import EXPLANATION
from laidline.reports.document import Block, Style, Table, facts, paragraphs, titled
from laidline.reports.sections.interpretation import rates, thresholds_sentence
from laidline.reports.sections.particulars import collection_name, day_of, searches


def notes(examination: Examination) -> list[Block]:
    """Return the examiner's own words."""
    written = [paragraph.strip() for paragraph in examination.notes.splitlines()]
    return titled(
        "The examiner's notes", paragraphs(*written) or paragraphs("None."), Style.HEADING
    )


def limits() -> list[Block]:
    """Return what no report of this kind can show."""
    return titled("Limits", paragraphs(*LIMITS, style=Style.BULLET), Style.HEADING)


def _record(searched: SearchSettings, neighbour: Neighbour) -> str:
    fields = [
        f"{searched.label(name)}: {with_unit(value, searched.units.get(name, ''))}"
        for name, value in neighbour.fields.items()
    ]
    lines = ["; ".join(fields)]
    if neighbour.sha256:
        lines.append(f"{neighbour.file}: {neighbour.sha256}")
    return "\n".join(line for line in lines if line)


def _references(searched: SearchSettings, findings: Sequence[Finding]) -> list[Block]:
    records = {
        neighbour.id: _record(searched, neighbour)
        for finding in findings
        for neighbour in (*finding.rows, *finding.matches)
    }
    if not records:
        return []
    header = ["Paper", "Its record, and the SHA-256 of its image"]
    return [Table(header=header, rows=list(records.items()), widths=(1, 4))]


def _trials(findings: Sequence[Finding]) -> list[Block]:
    """Return the rates of each kind of search in a study, such as with one view and with four."""
    remaining = [finding for finding in findings if finding.calibration]
    blocks: list[Block] = []
    while remaining:
        calibration = remaining[0].calibration
        assert calibration is not None
        titles = [finding.title for finding in remaining if finding.calibration == calibration]
        whose = "every sheet" if len(titles) == len(findings) else ", ".join(titles)
        blocks += paragraphs(f"The trials behind the verdict on {whose}:")
        blocks += [rates(calibration), *paragraphs(thresholds_sentence(calibration))]
        remaining = [finding for finding in remaining if finding.calibration != calibration]
    return blocks


def _queries(findings: Sequence[Finding]) -> list[Block]:
    rows = {
        (
            capture.name,
            f"{capture.width}×{capture.height} pixels; a window of {capture.box.side} at "
            f"{capture.box.left}, {capture.box.top}\n{capture.sha256}",
        ): None
        for finding in findings
        for capture in finding.captures
    }
    if not rows:
        return []
    header = ["Image examined", "Its size, its window and its SHA-256"]
    return [Table(header=header, rows=list(rows), widths=(1, 4))]


def _about_pictures(findings: Sequence[Finding]) -> list[Block]:
    has_pictures = any(
        finding.captures or any(row.picture for row in finding.rows) for finding in findings
    )
    return titled("The pictures", paragraphs(EXPLANATION) if has_pictures else [])


def _citation(searched: SearchSettings, day: str) -> str:
    lines = [
        f"{collection_name(searched)}, revision {searched.revision}, searched on {day}.",
        searched.credit or "No credit or licence is recorded for it. Ask whoever keeps it.",
    ]
    return "\n".join(lines)


def _how_to_cite(examination: Examination) -> list[Block]:
    """Cite the version that searched, which for a saved examination may not be this one."""
    settings = searches(examination.findings)
    day = day_of(examination.time)
    rows = [("The references", _citation(searched, day)) for searched in settings]
    rows.append(("The program", f"Laidline, version {settings[0].version} [computer software]."))
    return titled("How to cite", [*facts(rows), *paragraphs(CREDITS, style=Style.SMALL)])


def appendix(examination: Examination) -> list[Block]:
    """Return the settings, files and records that are needed to repeat and cite each search."""
    blocks: list[Block] = []
    for searched in searches(examination.findings):
        findings = [
            finding
            for finding in examination.findings
            if finding.searched.collection_key == searched.collection_key
        ]
        own = facts(searched.lines(registry.label(searched.method)))
        if not examination.is_of_one_sheet:
            own += _trials(findings)
        own += [*_queries(findings), *_references(searched, findings)]
        blocks += titled(f"The search in {collection_name(searched)}", own)
    blocks += [*_about_pictures(examination.findings), *_how_to_cite(examination)]
    return titled("Appendix: to repeat this examination", blocks, Style.HEADING)
