"""Keep a field that was hidden after an examination was saved out of its page and its report."""

from collections.abc import Container
from dataclasses import replace

from laidline.domain.collection import Collection
from laidline.domain.column_names import maker_field
from laidline.domain.finding import Finding, Neighbour


def _neighbour(neighbour: Neighbour, hidden: Container[str]) -> Neighbour:
    return replace(
        neighbour,
        fields={name: value for name, value in neighbour.fields.items() if name not in hidden},
        agreements=tuple(each for each in neighbour.agreements if each.field not in hidden),
    )


def without_hidden_fields(finding: Finding, references: Collection) -> Finding:
    """Return a finding without the fields that its references hide today."""
    hidden = {name for name, setting in references.field_settings.items() if setting.hidden}
    if not hidden:
        return finding
    headline = [name for name in finding.searched.headline if name not in hidden]
    convincing = finding.convincing
    if maker_field(references.fields) in hidden:
        convincing = [replace(match, maker="") for match in convincing]
    magnification = finding.magnification
    if magnification:
        magnification = replace(magnification, closest=_neighbour(magnification.closest, hidden))
    return replace(
        finding,
        searched=replace(finding.searched, headline=headline),
        matches=[_neighbour(neighbour, hidden) for neighbour in finding.matches],
        judged=_neighbour(finding.judged, hidden) if finding.judged else None,
        convincing=convincing,
        magnification=magnification,
        measurements=tuple(each for each in finding.measurements if each.field not in hidden),
    )
