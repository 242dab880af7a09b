"""Findings as a spreadsheet of the closest papers."""

from collections.abc import Sequence

from laidline.domain.finding import Finding
from laidline.domain.labels import readable

_COLUMNS = ("query", "rank", "id", "file", "distance", "method", "quarter turns", "verdict")


def _header(finding: Finding, field: str) -> str:
    """Programs read this table, so a field keeps its title unless an editor has labelled it."""
    label = finding.searched.label(field)
    return field if label == readable(field) else label


def result_rows(findings: Sequence[Finding]) -> list[list[object]]:
    """Return a header, then a row for each of the closest papers with its fields."""
    labels = {
        name: _header(finding, name)
        for finding in findings
        for neighbour in finding.matches
        for name in neighbour.fields
    }
    rows: list[list[object]] = [[*_COLUMNS, *labels.values(), "references", "shared by"]]
    for finding in findings:
        for rank, neighbour in enumerate(finding.matches, 1):
            is_judged = finding.closest is not None and neighbour.id == finding.closest.id
            verdict = finding.verdict if is_judged or neighbour.convincing else None
            rows.append(
                [
                    finding.title,
                    rank,
                    neighbour.id,
                    neighbour.file,
                    neighbour.distance,
                    finding.searched.method,
                    finding.turn,
                    verdict,
                    *(neighbour.fields.get(name, "") for name in labels),
                    finding.searched.collection,
                    neighbour.shared_by,
                ]
            )
    return rows
