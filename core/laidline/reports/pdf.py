"""The report on an examination, as a PDF. Observation, interpretation and notes stand apart."""

import io
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape

import matplotlib
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.units import mm
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.platypus import (
    Flowable,
    Image,
    PageBreak,
    Paragraph,
    SimpleDocTemplate,
    Spacer,
    Table,
)

from laidline.domain.examination import Examination
from laidline.domain.finding import CREDITS, LIMITS, Finding, distance_text, false_matches_expected
from laidline.reports import drawings

WIDTH = 170 * mm
PICTURED = 6
_BODY = ParagraphStyle("body", fontName="DejaVuSans", fontSize=9, leading=12.5, spaceAfter=3)
_SMALL = ParagraphStyle("small", _BODY, fontSize=7.2, leading=9.4, spaceAfter=0)
_HEADING = ParagraphStyle(
    "heading",
    _BODY,
    fontName="DejaVuSans-Bold",
    fontSize=11,
    spaceBefore=11,
    spaceAfter=5,
    keepWithNext=1,
)
_TITLE = ParagraphStyle("title", _HEADING, fontSize=16, leading=20, spaceBefore=0)


@cache
def _register_fonts() -> None:
    """Matplotlib's DejaVu has Latin, Greek and Cyrillic, and is on every machine that we are."""
    for name in ("DejaVuSans", "DejaVuSans-Bold"):
        pdfmetrics.registerFont(
            TTFont(name, Path(matplotlib.get_data_path(), "fonts", "ttf", f"{name}.ttf"))
        )


def _text(text: str, style: ParagraphStyle = _BODY) -> Paragraph:
    return Paragraph(escape(text).replace("\n", "<br/>"), style)


def _picture(file: io.BytesIO, width: float, height: float = 200 * mm) -> Image:
    return Image(file, width, height, kind="proportional", hAlign="LEFT")


def _table(rows: Sequence[Sequence[Any]], shares: Sequence[float], *, ruled: bool = True) -> Table:
    cells = [
        [_text(cell, _SMALL) if isinstance(cell, str) else cell for cell in row] for row in rows
    ]
    style: list[Any] = [("VALIGN", (0, 0), (-1, -1), "TOP"), ("LEFTPADDING", (0, 0), (-1, -1), 0)]
    style += [("LINEBELOW", (0, 0), (-1, -1), 0.25, "#bbbbbb")] * ruled
    return Table(
        cells, [WIDTH * share for share in shares], style=style, hAlign="LEFT", splitInRow=1
    )


def _query(finding: Finding) -> list[Flowable]:
    cells: list[list[Flowable]] = []
    for shown in finding.captures:
        name = f"{shown.name}{f' ({shown.view})' * bool(shown.view)}"
        if len(finding.captures) == 1 and shown.overview:
            cells.append(
                [
                    _picture(drawings.whole_capture(shown), 80 * mm, 52 * mm),
                    _text(f"{name}, with its window", _SMALL),
                ]
            )
            name = "The analysed window" + ". Outlined tiles hold a mark" * bool(shown.marked)
        side = 52 * mm if len(finding.captures) == 1 else 39 * mm
        window = drawings.annotated(shown.picture, finding.searched.window_mm, shown.marked)
        cells.append([_picture(window, side, side), _text(name, _SMALL)])
    across = 2 if len(finding.captures) == 1 else 4
    rows = [[*cells[n : n + across], *[""] * across][:across] for n in range(0, len(cells), across)]
    checks = finding.observations
    if not any(shown.faults for shown in finding.captures):
        checks = [
            *checks,
            "Capture checks (clipping, focus, picture content, marks, light direction) "
            "found no fault.",
        ]
    return [
        _text("Observation: the query", _HEADING),
        _table(rows, [1 / across] * across, ruled=False),
        *map(_text, checks),
    ]


def _closest(finding: Finding) -> list[Flowable]:
    rows = []
    for rank, close in enumerate(finding.matches[:PICTURED], 1):
        about = (
            f"{rank}. {close.id}\nDistance {distance_text(close.distance)}"
            + '\nWithin the "match" threshold' * close.convincing
        )
        fields = "; ".join(f"{name}: {value[:200]}" for name, value in close.fields.items())
        picture = (
            _picture(drawings.annotated(close.picture, None), 22 * mm, 22 * mm)
            if close.picture
            else ""
        )
        rows.append([picture, about, fields[:900]])
    listed = _table(rows, [0.15, 0.25, 0.6]) if rows else _text("No reference passed the filters.")
    return [_text("Observation: the closest papers", _HEADING), listed]


def _verdict(finding: Finding) -> list[Flowable]:
    story: list[Flowable] = [
        _text(f"Interpretation: {finding.headline.lower()}", _HEADING),
        _text(finding.sentence),
    ]
    if calibration := finding.calibration:
        story.append(
            _picture(drawings.distributions(calibration, [finding.matches[0].distance]), WIDTH)
        )
        limits = (
            f"match under {distance_text(calibration.match_below)}; none over "
            f"{distance_text(calibration.none_above)}"
        )
        basis = (
            f'{calibration.groups} groups by "{finding.searched.level}"; rates on held-out '
            "groups, with 95% limits"
        )
        story += [
            _table(
                [("Thresholds", limits), ("Calibrated on", basis), *calibration.rates()], [0.5, 0.5]
            ),
            Spacer(0, 6),
        ]
    if finding.convincing:
        story.append(_text(finding.range_of_dates))
        story += (
            [_picture(drawn, WIDTH)] if (drawn := drawings.timeline(finding.convincing)) else []
        )
    return story + [
        _text(f"{each.claim}: {each.outcome}. {each.sentence}") for each in finding.claims
    ]


def _repeating(finding: Finding) -> list[Flowable]:
    files = [
        (
            shown.name,
            f"SHA-256 {shown.sha256}\n{shown.width}×{shown.height}; window of "
            f"{shown.box.side} at {shown.box.left}, {shown.box.top}",
        )
        for shown in finding.captures
    ]
    files += [
        (f"Reference {close.file}", f"SHA-256 {close.sha256}")
        for close in finding.matches[:PICTURED]
    ]
    return [
        _text("To repeat this search", _HEADING),
        _table([*finding.searched.lines(), *files], [0.27, 0.73]),
    ]


def pdf(examination: Examination) -> bytes:
    _register_fonts()
    findings, simulated = (
        examination.findings,
        any(f.searched.simulated for f in examination.findings),
    )
    story: list[Flowable] = [
        _text(examination.title, _TITLE),
        _text(f"Comparison of paper texture · {examination.time[:10]} · {examination.who}"),
    ]
    story += [
        _text("The references are simulated papers. This report says nothing of any real one.")
    ] * simulated
    story += [_text(false_matches_expected(findings))] * (len(findings) > 1)
    story += map(_text, examination.skipped)
    for number, finding in enumerate(findings):
        if len(findings) > 1:
            story += [*[PageBreak()] * bool(number), _text(finding.title, _TITLE)]
        story += [
            _text(f"{finding.headline}. {finding.sentence}"),
            *_query(finding),
            *_closest(finding),
            *_verdict(finding),
            *_repeating(finding),
        ]
    story += [_text("The examiner's notes", _HEADING), _text(examination.notes or "None.")]
    story += [_text("Limits", _HEADING), *map(_text, LIMITS), Spacer(0, 6), _text(CREDITS, _SMALL)]

    def footer(canvas: Any, document: Any) -> None:
        canvas.setFont("DejaVuSans", 7)
        canvas.drawString(
            20 * mm,
            10 * mm,
            f"{examination.title[:90]} · page "
            f"{document.page}{' · simulated references' * simulated}",
        )

    file = io.BytesIO()
    margins: dict[str, Any] = dict.fromkeys(
        ("leftMargin", "rightMargin", "topMargin", "bottomMargin"), 18 * mm
    )
    SimpleDocTemplate(
        file, pagesize=A4, title=examination.title, creator="Laidline", **margins
    ).build(story, footer, footer)
    return file.getvalue()
