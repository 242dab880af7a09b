"""The answer, as a curator reads it: in plain words, with its error rate and its two pictures."""

from laidline.domain.claims import DATE
from laidline.domain.dating import untested_sentence
from laidline.domain.finding import Finding
from laidline.reports.document import Block, Plate, Style, Text, paragraphs, titled
from laidline.reports.sections import pictures
from laidline.reports.sections.observations import agreement_table


def _period(finding: Finding) -> str:
    """Return the one sentence on dates: the tested range, or else the period of the matches."""
    if finding.dating and finding.dating.has_range:
        return finding.dating.sentence
    return finding.range_of_dates if finding.convincing else ""


def answer(finding: Finding) -> list[Block]:
    """Return the verdict, its sentence, and the period that it points to."""
    sentences = f"{finding.sentence} {_period(finding)}".strip()
    return [Text(finding.headline, Style.ANSWER), Text(sentences)]


def claims(finding: Finding) -> list[Block]:
    """Return the outcome of each tested claim with its strongest reason, and what went untested."""
    blocks: list[Block] = []
    for claim in finding.claims:
        strongest = [each.sentence for each in claim.anachronisms[:1]]
        untested = (
            untested_sentence(finding.dating.untested)
            if finding.dating and claim.subject == DATE
            else ""
        )
        reason = " ".join([claim.gist, *strongest, untested]) if claim.gist else claim.sentence
        blocks += titled(claim.headline, paragraphs(reason.strip()))
    return blocks


def error_rates(finding: Finding) -> list[Block]:
    """Return how often each part of the answer is wrong, and what none of it can show."""
    rates = [finding.error_rate or "No verdict is given, so no error rate is claimed for one."]
    if finding.dating and finding.dating.has_range and finding.dating.trial:
        rates.append(finding.dating.trial.sentence)
    for claim in finding.claims:
        if claim.subject != DATE and claim.gist:
            rates.append(claim.sentence.removeprefix(claim.gist).strip())
    limit = Text("A likeness of paper does not show who made a print, or when.")
    return titled("Error rates", [*paragraphs(*rates, style=Style.BULLET), limit], Style.HEADING)


def query_and_closest(finding: Finding) -> list[Block]:
    """Return the query beside its closest paper."""
    pair = pictures.pair(finding)
    if not pair:
        return []
    plate = Plate(
        name="The sheet and its closest paper",
        pictures=pair,
        across=2,
        caption=pictures.scale_sentence(finding),
    )
    return [plate]


def measured_beside_closest(finding: Finding) -> list[Block]:
    """Return a query's measurements beside its closest paper's, if the query has no image."""
    if finding.captures or finding.closest is None:
        return []
    return titled("Beside the closest paper", agreement_table(finding, [finding.closest]))


def in_brief(finding: Finding) -> list[Block]:
    """Return the whole conclusion as running text, for one sheet among many."""
    verdict = f"Interpretation: {finding.headline.lower()}. {finding.sentence} {_period(finding)}"
    tested = [f"{claim.headline}. {claim.sentence}" for claim in finding.claims]
    return paragraphs(verdict.strip(), *tested)
