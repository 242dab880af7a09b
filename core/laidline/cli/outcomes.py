"""Print how an import went."""

from typing import TYPE_CHECKING, NoReturn

import typer

from laidline.cli import output, remedies

if TYPE_CHECKING:
    from laidline.workflows.collections.adding.outcome import Outcome


def report_outcome(
    name: str, outcome: "Outcome", as_json: bool, *, dry_run: bool = False
) -> NoReturn:
    """Say how adding to the named collection went, and exit with 1 if anything was refused."""
    notes = [remedies.worded(note, outcome.remedies.get(note)) for note in outcome.notes]
    refused = [
        {"file": each.file, "reason": remedies.worded(each.reason, each.remedy)}
        for each in outcome.refused
    ]
    for note in notes:
        output.warn(note)
    for each in refused:
        output.warn(f"Refused {each['file']}: {each['reason']}")
    if as_json:
        counts = {
            "added": outcome.added,
            "unchanged": outcome.unchanged,
            "records": outcome.records,
        }
        output.emit({**counts, "refused": refused, "notes": notes})
    else:
        heading = f"{name} (a dry run, so nothing was written)" if dry_run else name
        output.say(f"{heading}: {outcome.summary}")
    raise typer.Exit(1 if outcome.refused else 0)
