"""The report on a batch, as a Word document for the examiner to edit."""

import io
import re
from collections import defaultdict
from collections.abc import Sequence

import docx
from docx.document import Document
from docx.shared import Mm

from laidline.domain.examination import Examination
from laidline.domain.finding import CREDITS, LIMITS, Finding, distance_text
from laidline.reports import drawings
from laidline.reports.study import HEADER, RANK, best_by_sheet, groups, rows, summary

PICTURED = 40


def _xml(text: str) -> str:
    return re.sub(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", " ", text)


def _table(document: Document, lines: Sequence[Sequence[str]]) -> None:
    table = document.add_table(0, len(lines[0]), "Light List Accent 1")
    for line in lines:
        for cell, text in zip(table.add_row().cells, line, strict=True):
            cell.paragraphs[0].add_run(_xml(text)).font.size = Mm(2.8)


def _figures(document: Document, findings: Sequence[Finding]) -> None:
    cases = defaultdict(list)
    for finding in (each for each in findings if each.calibration):
        cases[finding.searched.collection, repr(finding.calibration)].append(finding)
    for (name, _), own in cases.items():
        assert own[0].calibration is not None
        document.add_picture(
            drawings.distributions(own[0].calibration, [f.matches[0].distance for f in own]),
            Mm(160),
        )
        views = len(own[0].captures)
        document.add_paragraph(
            _xml(
                f"The {len(own)} sheets of {views} view{'s' * (views > 1)} that were "
                f"searched in {name}."
            ),
            "Caption",
        )
        _table(document, [("On held-out groups", "Rate (95% limits)"), *own[0].calibration.rates()])
    if drawn := drawings.timeline(
        list({d.id: d for f in findings for d in f.convincing[:1]}.values())
    ):
        document.add_picture(drawn, Mm(160))
        document.add_paragraph("Dates of the references that were matched.", "Caption")
    for finding in sorted(best_by_sheet(findings), key=lambda f: RANK[f.verdict])[:PICTURED]:
        line, shown = (
            document.add_paragraph(),
            [close for close in finding.matches[:3] if close.picture],
        )
        line.paragraph_format.keep_with_next = True
        for jpeg in (finding.captures[0].picture, *(close.picture for close in shown)):
            line.add_run().add_picture(drawings.annotated(jpeg, finding.searched.window_mm), Mm(38))
            line.add_run(" ")
        others = ", ".join(f"{close.id} ({distance_text(close.distance)})" for close in shown)
        document.add_paragraph(
            _xml(f"{finding.title}, then {others}. {finding.headline}. {finding.sentence}"),
            "Caption",
        )


def word(examination: Examination) -> bytes:
    document, findings = docx.Document(), examination.findings
    document.core_properties.author, document.core_properties.comments = _xml(examination.who), ""
    document.sections[0].left_margin = document.sections[0].right_margin = Mm(22)
    document.add_heading(_xml(examination.title), 0)
    document.add_heading("Summary")
    if any(finding.searched.simulated for finding in findings):
        document.add_paragraph(
            "The references are simulated papers. This report says nothing of any real one."
        )
    document.add_paragraph(f"{examination.time[:10]}. {summary(findings)}")
    document.add_heading("Results")
    _table(document, [HEADER, *rows(findings)])
    for line in examination.skipped:
        document.add_paragraph(_xml(line))
    document.add_heading("Groups")
    for name, sheets in groups(findings).items():
        document.add_paragraph(_xml(f"Matching {name}: {', '.join(sheets)}"), "List Bullet")
    document.add_paragraph(
        "Sheets are grouped only by a convincing match with the same reference paper."
    )
    document.add_heading("Figures")
    _figures(document, findings)
    document.add_heading("The examiner's notes")
    document.add_paragraph(_xml(examination.notes))
    document.add_heading("Method")
    for searched in {
        finding.searched.collection: finding.searched for finding in findings
    }.values():
        _table(document, searched.lines())
        document.add_paragraph()
    document.add_heading("Limits")
    for limit in LIMITS:
        document.add_paragraph(limit, "List Bullet")
    document.add_heading("Credits")
    document.add_paragraph(CREDITS)
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()
