"""Findings as a table of the closest papers."""

from collections.abc import Sequence

from laidline.domain.finding import Finding


def result_rows(findings: Sequence[Finding]) -> list[list[object]]:
    fields = list(
        dict.fromkeys(name for f in findings for close in f.matches for name in close.fields)
    )
    rows: list[list[object]] = [
        ["query", "rank", "id", "file", "distance", "method", "quarter turns", "verdict", *fields]
    ]
    for finding in findings:
        for rank, close in enumerate(finding.matches, 1):
            verdict = finding.verdict if rank == 1 or close.convincing else None
            found = [
                rank,
                close.id,
                close.file,
                close.distance,
                finding.searched.method,
                finding.turn,
                verdict,
            ]
            rows.append([finding.title, *found, *(close.fields.get(name, "") for name in fields)])
    return rows
