"""The results of a study of many sheets, as one table.

Distances from two collections or two methods are not on one scale. So nothing here sets one
against another, and the table holds none.
"""

from collections import Counter, defaultdict

from laidline.domain.examination import Examination
from laidline.domain.finding import HEADLINES, Finding, false_matches_expected
from laidline.domain.grouping import Group
from laidline.domain.text import counted, in_a_list
from laidline.reports.document import Block, Style, Table, paragraphs, titled
from laidline.reports.sections import pictures
from laidline.reports.sections.particulars import collection_name, searches

_WIDTHS = {
    "Sheet": 1.8,
    "Group": 1.5,
    "References": 2.5,
    "Verdict": 2.3,
    "Closest paper": 4.2,
    "Likely years": 2.1,
    "Remarks": 3.6,
}


def summary(examination: Examination) -> list[str]:
    """Return one sentence on each collection's verdicts, then one on the matches to doubt."""
    sentences = []
    for searched in searches(examination.findings):
        counts = Counter(
            finding.verdict
            for finding in examination.findings
            if finding.searched.collection_key == searched.collection_key and finding.captures
        )
        if not counts:
            continue
        parts = [
            f"{words.lower()} for {counts[verdict]:,}"
            for verdict, words in HEADLINES.items()
            if counts[verdict]
        ]
        sheets = counted(counts.total(), "sheet")
        sentences.append(
            f"Of {sheets} searched in {collection_name(searched)}: {', '.join(parts)}."
        )
    if any(finding.captures for finding in examination.findings):
        sentences.append(false_matches_expected(examination.findings))
    return sentences


def _closest_cell(finding: Finding) -> str:
    closest = finding.closest
    if closest is None:
        return ""
    values = pictures.headline_values(finding, closest)
    return f"{closest.id}: {values}" if values else closest.id


def _verdict_cell(finding: Finding) -> str:
    return finding.headline if finding.captures else "None: no image"


def _years_cell(finding: Finding) -> str:
    dating = finding.dating
    return f"{dating.first} to {dating.last}" if dating and dating.has_range else ""


def _remarks_cell(finding: Finding) -> str:
    remarks = [claim.headline for claim in finding.claims]
    if finding.closest:
        outcomes = {each.label: each.outcome for each in finding.closest.agreements}
        remarks += [
            f"{label} {outcome}"
            for label, outcome in outcomes.items()
            if outcome == "plainly differs"
        ]
    remarks += [fault.name for capture in finding.captures for fault in capture.faults]
    if finding.turn:
        remarks.append("turned")
    if finding.better_views:
        remarks.append("views may be swapped")
    if finding.magnification:
        remarks.append(f"like {finding.magnification.closest.id} at another magnification")
    return "; ".join(dict.fromkeys(remarks))


def table(examination: Examination) -> Table:
    """Return a row for each search, without the columns that would say nothing."""
    findings = examination.findings
    groups = examination.grouping.groups if examination.grouping else ()
    group_of = {id: _name_in_table(group) for group in groups for id in group.ids}
    columns = {
        "Sheet": [finding.title for finding in findings],
        "Group": [group_of.get(finding.title, "") for finding in findings],
        "References": [collection_name(finding.searched) for finding in findings],
        "Verdict": [_verdict_cell(finding) for finding in findings],
        "Closest paper": [_closest_cell(finding) for finding in findings],
        "Likely years": [_years_cell(finding) for finding in findings],
        "Remarks": [_remarks_cell(finding) for finding in findings],
    }
    if len(searches(findings)) == 1:
        del columns["References"]
    if not any(finding.captures for finding in findings):
        del columns["Verdict"]
    columns = {title: cells for title, cells in columns.items() if any(cells)}
    return Table(
        header=list(columns),
        rows=list(zip(*columns.values(), strict=True)),
        widths=[_WIDTHS[title] for title in columns],
    )


def _name_in_table(group: Group) -> str:
    return group.name if len(group.members) > 1 or group.given_name else "alone"


def _dating_rates(examination: Examination) -> list[str]:
    """Return how far to trust the years, once for each kind of evidence that they rest on."""
    held: dict[str, list[float]] = defaultdict(list)
    for finding in examination.findings:
        if finding.dating and finding.dating.has_range and finding.dating.trial:
            basis = f"{in_a_list(finding.dating.basis)} in {finding.searched.collection}"
            held[basis].append(finding.dating.trial.held)
    return [
        f"Likely years from {basis}: in trials on the references of these prints' periods, such a "
        f"range held the catalogue's date at least {min(rates):.0%} of the time."
        for basis, rates in held.items()
    ]


def results(examination: Examination) -> list[Block]:
    """Return the one table, and the sheets that could not be searched."""
    blocks = [
        table(examination),
        *paragraphs(*_dating_rates(examination), style=Style.SMALL),
        *paragraphs(*examination.skipped, *examination.remarks, style=Style.BULLET),
    ]
    return titled("Results", blocks, Style.HEADING)
