"""A batch as one table: a row for each sheet, its groups and a summary."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from laidline.domain.finding import HEADLINES, Finding, distance_text, false_matches_expected

HEADER = ("Sheet", "Views", "Verdict", "Closest paper", "In", "Distance", "Its fields", "Remarks")
RANK = {"match": 0, "possible": 1, None: 2, "none": 3}


def best_by_sheet(findings: Sequence[Finding]) -> list[Finding]:
    """Of one sheet's searches of several collections, the one with the most to say."""
    own = defaultdict(list)
    for finding in findings:
        own[finding.title, finding.captures[0].sha256].append(finding)
    return [
        min(each, key=lambda f: (RANK[f.verdict], f.matches[0].distance if f.matches else 1e308))
        for each in own.values()
    ]


def rows(findings: Sequence[Finding]) -> list[list[str]]:
    table = []
    for finding in best_by_sheet(findings):
        closest = finding.matches[0] if finding.matches else None
        values = (
            [closest.fields.get(name, "") for name in finding.searched.headline] if closest else []
        )
        remarks = [fault.name for shown in finding.captures for fault in shown.faults]
        remarks += ["turned"] * bool(finding.turn) + ["views may be swapped"] * bool(
            finding.better_views
        )
        table.append(
            [
                finding.title,
                str(closest.views_used if closest else 0),
                finding.headline,
                closest.id if closest else "",
                finding.searched.collection + " (simulated)" * finding.searched.simulated,
                distance_text(closest.distance) if closest else "",
                " · ".join(filter(None, values)),
                ", ".join(dict.fromkeys(remarks)),
            ]
        )
    return table


def groups(findings: Sequence[Finding]) -> dict[str, list[str]]:
    """The sheets that match each known group of the references."""
    found = defaultdict(list)
    for finding in (each for each in findings if each.convincing):
        found[
            (
                f"{finding.searched.level} {finding.convincing[0].group} of "
                f"{finding.searched.collection}"
            )
        ].append(finding.title)
    return dict(sorted(found.items(), key=lambda group: -len(group[1])))


def summary(findings: Sequence[Finding]) -> str:
    counts = Counter(finding.verdict for finding in best_by_sheet(findings))
    parts = "; ".join(
        f"{name.lower()}: {counts[verdict]}"
        for verdict, name in HEADLINES.items()
        if counts[verdict]
    )
    return f"{counts.total()} sheets were searched ({parts}). {false_matches_expected(findings)}"
