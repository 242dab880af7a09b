"""What a study opens with: the claims that are ruled out, and how many chance would give."""

from laidline.dating.limits import WRONGLY_RULED_OUT
from laidline.domain.claims import DATE, MAKER, NOT_ASSESSED, NOT_SUPPORTED, ClaimResult
from laidline.domain.examination import Examination
from laidline.domain.finding import Finding
from laidline.domain.text import counted, first_few
from laidline.reports.document import Block, Style, Table, paragraphs, titled
from laidline.reports.sections.particulars import collection_name, searches

_MOST_NAMED = 12


def ruled_out(examination: Examination) -> list[tuple[int, ClaimResult]]:
    """Return each claim that is not supported, dates first, with the place of its finding."""
    return [
        (number, claim)
        for subject in (DATE, MAKER)
        for number, finding in enumerate(examination.findings)
        for claim in finding.claims
        if claim.subject == subject and claim.outcome == NOT_SUPPORTED
    ]


def _chance_of_error(finding: Finding, claim: ClaimResult) -> float:
    """The rate that was aimed at, or the one that trials of the claim's period showed if worse."""
    trial = finding.dating.trial if finding.dating and claim.subject == DATE else None
    return max(WRONGLY_RULED_OUT, trial.ruled_out / trial.count if trial else 0)


def _sentence(examination: Examination, subject: str) -> str:
    claimed = [
        (finding, claim)
        for finding in examination.findings
        for claim in finding.claims
        if claim.subject == subject
    ]
    if not claimed:
        return ""
    tested = [(finding, claim) for finding, claim in claimed if claim.outcome != NOT_ASSESSED]
    prints = {finding.title for finding, _ in tested}
    untested = len({finding.title for finding, _ in claimed} - prints)
    if not tested:
        return f"No claimed {subject} could be tested against these references."
    doubted = len({finding.title for finding, claim in tested if claim.outcome == NOT_SUPPORTED})
    expected = round(sum(_chance_of_error(finding, claim) for finding, claim in tested))
    text = (
        f"Of {counted(len(prints), f'claimed {subject}')} that could be tested, "
        f"{doubted or 'none'} {'are' if doubted > 1 else 'is'} ruled out. If all were right, "
        f"{f'about {expected}' if expected else 'fewer than 1'} would be ruled out by chance."
    )
    return f"{text} {untested:,} more could not be tested." if untested else text


def summary(examination: Examination) -> list[str]:
    """Return a sentence on the claimed dates and one on the claimed makers, if there are any."""
    return [text for subject in (DATE, MAKER) if (text := _sentence(examination, subject))]


def reason(finding: Finding, claim: ClaimResult) -> str:
    """Return why a claim is ruled out, in a sentence or two."""
    dating = finding.dating
    if claim.subject == DATE and dating and dating.has_range:
        strongest = [each.sentence for each in claim.anachronisms[:1]] or [claim.gist]
        return " ".join([f"The years that fit are {dating.first} to {dating.last}.", *strongest])
    return claim.gist or claim.sentence


def named(examination: Examination) -> list[Block]:
    """Return the first of the prints that are in doubt, for page one."""
    ids = [examination.findings[number].title for number, _ in ruled_out(examination)]
    text = f"In doubt: {first_few(list(dict.fromkeys(ids)), _MOST_NAMED)}."
    return paragraphs(text if ids else "", style=Style.ANSWER)


def in_full(examination: Examination) -> list[Block]:
    """Return a row for each claim that is ruled out."""
    several = len(searches(examination.findings)) > 1
    rows = []
    for number, claim in ruled_out(examination):
        finding = examination.findings[number]
        where = f"In {collection_name(finding.searched)}: " if several else ""
        rows.append([finding.title, claim.claim, f"{where}{reason(finding, claim)}"])
    table = Table(header=["Print", "Claim", "Why"], rows=rows, widths=(1.6, 2.4, 7))
    return titled("Claims that are ruled out", [table] if rows else [], Style.HEADING)
