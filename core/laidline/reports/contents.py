"""The order of a report's sections. To add a section, write its function and list it here."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

from laidline.domain.examination import Examination
from laidline.domain.finding import Finding
from laidline.reports.document import Block, Document, Style, Text, paragraphs, titled
from laidline.reports.sections import (
    conclusion,
    doubts,
    end_matter,
    groups,
    interpretation,
    observations,
    opinion,
    particulars,
    same_sheet,
    study,
    surfaces,
)

Section: TypeAlias = Callable[[Finding], list[Block]]
"""Gives no blocks for a finding that it has nothing to say of."""

CONCLUSION: Sequence[Section] = (
    conclusion.answer,
    conclusion.claims,
)
UNDER_THE_OPINION: Sequence[Section] = (
    conclusion.error_rates,
    conclusion.query_and_closest,
    conclusion.measured_beside_closest,
)
OBSERVATIONS: Sequence[Section] = (
    observations.captures,
    observations.closest_papers_explained,
    observations.measurements,
    surfaces.side_by_side,
    same_sheet.proof,
)
INTERPRETATION: Sequence[Section] = (
    interpretation.verdict,
    interpretation.dates_of_matches,
    interpretation.dating,
)
EACH_SHEET_OF_A_STUDY: Sequence[Section] = (
    observations.closest_papers,
    observations.agreements,
    observations.remarks,
    conclusion.in_brief,
)

MOST_SHEETS_IN_FULL = 100
"""Past this many, a report runs to hundreds of pages, and Word's takes minutes to write."""
_LONGEST_NAME_IN_FOOTER = 60


def _blocks(sections: Sequence[Section], finding: Finding) -> list[Block]:
    return [block for section in sections for block in section(finding)]


def _first_page(examination: Examination) -> list[Block]:
    (finding,) = examination.findings
    usual = "Which reference paper does this sheet resemble, and how much does the likeness mean?"
    return [
        *particulars.head(examination, "Examination of paper"),
        *particulars.question(examination, usual),
        *titled("What was found", _blocks(CONCLUSION, finding), Style.HEADING),
        *opinion.opinion(examination),
        *_blocks(UNDER_THE_OPINION, finding),
    ]


def _one_sheet(finding: Finding) -> list[Block]:
    return [
        *titled("Observations", _blocks(OBSERVATIONS, finding), Style.HEADING),
        *titled("Interpretation", _blocks(INTERPRETATION, finding), Style.HEADING),
    ]


def _sheet_by_sheet(findings: Sequence[Finding]) -> list[Block]:
    blocks: list[Block] = []
    if len(findings) > MOST_SHEETS_IN_FULL:
        blocks.append(Text(f"These are the first {MOST_SHEETS_IN_FULL}. The table has them all."))
    for finding in findings[:MOST_SHEETS_IN_FULL]:
        heading = f"{finding.title}, in {particulars.collection_name(finding.searched)}"
        blocks += titled(heading, _blocks(EACH_SHEET_OF_A_STUDY, finding))
    return titled("Sheet by sheet", blocks, Style.HEADING)


def _study(examination: Examination) -> list[Block]:
    usual = "Which reference papers do these sheets resemble?"
    if examination.grouping:
        usual = "Which of these prints are on the same paper, and which references are they like?"
    if any(finding.claims for finding in examination.findings):
        usual = f"Which of these prints are on paper that does not fit what is claimed? {usual}"
    found = paragraphs(*doubts.summary(examination), *study.summary(examination))
    return [
        *particulars.head(examination, "Study of papers"),
        *particulars.question(examination, usual),
        *titled("What was found", [*found, *doubts.named(examination)], Style.HEADING),
        *opinion.opinion(examination),
        *doubts.in_full(examination),
        *groups.in_words(examination),
        *study.results(examination),
        *groups.in_pictures(examination),
        *_sheet_by_sheet(examination.findings),
    ]


def _footer(examination: Examination) -> str:
    name = examination.particulars.accession_number or examination.title
    time = examination.signing.time if examination.signing else examination.time
    number = particulars.number_of(examination)
    parts = [number, name[:_LONGEST_NAME_IN_FOOTER], particulars.day_of(time)]
    if any(finding.searched.simulated for finding in examination.findings):
        parts.append("simulated references")
    return " · ".join(parts)


def document(examination: Examination) -> Document:
    """Return the report on an examination, as content that any renderer can set."""
    if examination.is_of_one_sheet:
        first_page = _first_page(examination)
        body = _one_sheet(examination.findings[0])
    else:
        first_page = []
        body = _study(examination)
    body += [
        *end_matter.notes(examination),
        *end_matter.limits(),
        *end_matter.appendix(examination),
    ]
    return Document(
        title=examination.title,
        author=examination.particulars.examiner,
        footer=_footer(examination),
        first_page=first_page,
        body=body,
    )
