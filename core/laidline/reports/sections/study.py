"""A study of many sheets: their groups, and one table of them all.

Distances from two collections or two methods are not on one scale. So nothing here sets one
against another, and the table holds none.
"""

from collections import Counter

from laidline.domain.examination import Examination
from laidline.domain.finding import HEADLINES, Finding, false_matches_expected
from laidline.domain.grouping import Group, Member
from laidline.domain.text import counted, in_a_list
from laidline.figures.plates import Picture
from laidline.reports.document import Block, Plate, Style, Table, Text, paragraphs, titled
from laidline.reports.sections import pictures
from laidline.reports.sections.particulars import collection_name, searches

_WIDTHS = {
    "Sheet": 2,
    "Group": 1.5,
    "References": 2,
    "Verdict": 2.2,
    "Closest paper": 3.6,
    "Likely years": 2,
    "Remarks": 2.6,
}


def summary(examination: Examination) -> list[str]:
    """Return one sentence on each collection's verdicts, then one on the matches to doubt."""
    sentences = []
    for searched in searches(examination.findings):
        counts = Counter(
            finding.verdict
            for finding in examination.findings
            if finding.searched.collection_key == searched.collection_key
        )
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
    return finding.headline if finding.captures else "By measurements alone"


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
    columns = {title: cells for title, cells in columns.items() if any(cells)}
    return Table(
        header=list(columns),
        rows=list(zip(*columns.values(), strict=True)),
        widths=[_WIDTHS[title] for title in columns],
    )


def _name_in_table(group: Group) -> str:
    return group.name if len(group.members) > 1 or group.given_name else "alone"


def group_sentence(group: Group) -> str:
    """Return a group's name, its prints and its closest reference."""
    sentence = f"{group.name}: {', '.join(group.ids)}."
    reference = group.reference
    if reference:
        dated = f", dated {reference.date}" if reference.date else ""
        sentence += f" Closest reference: {reference.id}{dated} ({reference.standing})."
    return sentence


def shared_groups(examination: Examination) -> list[Group]:
    """Return the groups that have more than one print."""
    groups = examination.grouping.groups if examination.grouping else ()
    return [group for group in groups if len(group.members) > 1]


def groups(examination: Examination) -> list[Block]:
    """Return which prints are on the same paper, in words."""
    grouping = examination.grouping
    if grouping is None:
        return []
    listed = [group_sentence(group) for group in shared_groups(examination)]
    blocks = [
        Text(grouping.summary, Style.ANSWER),
        *paragraphs(*listed, style=Style.BULLET),
        *paragraphs(grouping.basis, *grouping.notes),
    ]
    return titled("Groups", blocks, Style.HEADING)


def _dating_rates(examination: Examination) -> list[str]:
    """Return how far to trust the years, once for each kind of evidence that they rest on."""
    sentences = {
        f"Likely years from {in_a_list(finding.dating.basis)} in {finding.searched.collection}. "
        f"{finding.dating.reliability}": None
        for finding in examination.findings
        if finding.dating and finding.dating.has_range
    }
    return list(sentences)


def results(examination: Examination) -> list[Block]:
    """Return the count of verdicts, the one table, and the sheets that could not be searched."""
    blocks = [
        *paragraphs(" ".join(summary(examination))),
        table(examination),
        *paragraphs(*_dating_rates(examination), style=Style.SMALL),
        *paragraphs(*examination.skipped, *examination.remarks, style=Style.BULLET),
    ]
    return titled("Results", blocks, Style.HEADING)


def _member_caption(member: Member) -> str:
    if member.moved_by:
        return f"{member.id} (placed here by {member.moved_by})"
    return f"{member.id} (doubtful)" if member.doubt else member.id


def _group_plate(group: Group, finding_of: dict[str, Finding]) -> list[Block]:
    members = [member for member in group.members if member.id in finding_of]
    shown = []
    for member in members:
        finding = finding_of[member.id]
        pictured = [each for each in finding.captures if each.sample_key == member.sample_key]
        shown.append(
            Picture(
                jpeg=(pictured or finding.captures)[0].picture,
                caption=_member_caption(member),
                width_mm=None if shown else finding.searched.window_mm,
            )
        )
    if not shown:
        return []
    doubts = [f"{member.id}: {member.doubt}" for member in group.members if member.doubt]
    caption = " ".join([pictures.scale_sentence(finding_of[members[0].id]), *doubts])
    plate = Plate(name=group.name, pictures=shown, across=5, caption=caption)
    return titled(group.name, [plate])


def group_pictures(examination: Examination) -> list[Block]:
    """Return each group as a row of its prints, all cut for one collection and so at one scale."""
    pictured = [finding for finding in examination.findings if finding.captures]
    if not pictured:
        return []
    key = pictured[0].searched.collection_key
    finding_of = {each.title: each for each in pictured if each.searched.collection_key == key}
    blocks: list[Block] = []
    for group in shared_groups(examination):
        blocks += _group_plate(group, finding_of)
    return titled("The groups in pictures", blocks, Style.HEADING)
