"""A study as one spreadsheet, for the prints' own collection system."""

from laidline.domain.claims import DATE, MAKER
from laidline.domain.examination import Examination
from laidline.domain.finding import Finding
from laidline.reports.sections import pictures
from laidline.reports.sections.particulars import collection_name

_TITLES = (
    *("References", "Claimed date tested", "Outcome of the date", "Earliest fitting"),
    *("Latest fitting", "Ruled out until", "Evidence on the date", "Claimed maker tested"),
    *("Outcome of the maker", "Evidence on the maker", "Verdict on the texture"),
    *("Closest paper", "About the closest paper", "Paper group found", "Remarks"),
)
"""None is a title that an import would take for a print's own date, maker or group."""


def _claim_cells(finding: Finding, subject: str) -> tuple[str, str, str]:
    for claim in finding.claims:
        if claim.subject == subject:
            return claim.claimed, claim.outcome, claim.sentence
    return "", "", ""


def _row(finding: Finding, group: str) -> list[object]:
    date, outcome, evidence = _claim_cells(finding, DATE)
    dating = finding.dating
    years = (dating.first, dating.last, dating.ruled_out_until) if dating else (None,) * 3
    closest = finding.closest
    return [
        finding.title,
        collection_name(finding.searched),
        *(date, outcome, *years, evidence),
        *_claim_cells(finding, MAKER),
        finding.headline if finding.captures else "",
        closest.id if closest else "",
        pictures.headline_values(finding, closest) if closest else "",
        group,
        " ".join(finding.observations),
    ]


def study_rows(examination: Examination) -> list[list[object]]:
    """Return a header, then a row for each print and collection, searched or not."""
    groups = examination.grouping.groups if examination.grouping else ()
    shared = [group for group in groups if len(group.members) > 1 or group.given_name]
    names = {id: group.name for group in shared for id in group.ids}
    rows = [_row(finding, names.get(finding.title, "")) for finding in examination.findings]
    for each in examination.unsearched:
        blanks = [""] * (len(_TITLES) - 3)
        rows.append([each.id, each.references, *blanks, names.get(each.id, ""), each.cause])
    return [[examination.id_title, *_TITLES], *rows]
