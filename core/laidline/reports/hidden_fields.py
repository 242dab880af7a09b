"""Keep a field that was hidden after an examination was saved out of its page and its report."""

from collections.abc import Sequence, Set
from dataclasses import replace

from laidline.domain.claims import ClaimResult
from laidline.domain.collection import Collection
from laidline.domain.column_names import maker_field
from laidline.domain.dating import Anachronism
from laidline.domain.finding import Finding, Neighbour, Paper
from laidline.identify.papers import name_fields


def _paper(paper: Paper | None, references: Collection, hidden: Set[str]) -> Paper | None:
    if paper and not hidden.isdisjoint(name_fields(references.fields)):
        paper = replace(paper, name="")
    if paper and not hidden.isdisjoint(references.columns.of_the_date):
        twins = tuple(replace(twin, date="") for twin in paper.twins)
        paper = replace(paper, period="", twins=twins)
    return paper


def _reasons(reasons: Sequence[Anachronism], hidden: Set[str]) -> tuple[Anachronism, ...]:
    return tuple(each for each in reasons if each.field not in hidden)


def _claim(claim: ClaimResult, hidden: Set[str]) -> ClaimResult:
    kept = _reasons(claim.anachronisms, hidden)
    if kept == claim.anachronisms:
        return claim
    sentence = " ".join(filter(None, [claim.gist, *(each.sentence for each in kept)]))
    return replace(claim, anachronisms=kept, sentence=sentence)


def without_hidden_fields(finding: Finding, references: Collection) -> Finding:
    """Return a finding without the fields that its references hide today."""
    hidden = {name for name, setting in references.field_settings.items() if setting.hidden}
    if not hidden:
        return finding

    def shown(neighbour: Neighbour) -> Neighbour:
        return replace(
            neighbour,
            fields={name: value for name, value in neighbour.fields.items() if name not in hidden},
            agreements=tuple(each for each in neighbour.agreements if each.field not in hidden),
            paper=_paper(neighbour.paper, references, hidden),
        )

    headline = [name for name in finding.searched.headline if name not in hidden]
    convincing = finding.convincing
    if maker_field(references.fields) in hidden:
        convincing = [replace(match, maker="") for match in convincing]
    magnification = finding.magnification
    if magnification:
        magnification = replace(magnification, closest=shown(magnification.closest))
    judged = shown(finding.judged) if finding.judged else None
    dating = finding.dating
    sentence = finding.sentence
    if finding.judged and finding.judged.paper and judged and judged.paper:
        sentence = sentence.replace(finding.judged.paper.words, judged.paper.words)
    return replace(
        finding,
        searched=replace(finding.searched, headline=headline),
        matches=list(map(shown, finding.matches)),
        papers=list(map(shown, finding.papers)),
        judged=judged,
        sentence=sentence,
        convincing=convincing,
        claims=[_claim(claim, hidden) for claim in finding.claims],
        dating=dating and replace(dating, reasons=_reasons(dating.reasons, hidden)),
        magnification=magnification,
        measurements=tuple(each for each in finding.measurements if each.field not in hidden),
    )
