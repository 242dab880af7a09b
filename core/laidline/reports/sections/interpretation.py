"""What the observations mean, and the evidence for reading them so."""

from laidline.domain.dating import Dating
from laidline.domain.finding import Finding, distance_text
from laidline.domain.text import first_few
from laidline.domain.verdict import Calibration
from laidline.figures import evidence
from laidline.figures.dating import timeline as dating_timeline
from laidline.reports.document import Block, Chart, Style, Table, Text, paragraphs, titled

_MOST_NAMED = 40


def thresholds_sentence(calibration: Calibration) -> str:
    """Say which distances lead to which verdict."""
    sentence = f'A distance under {distance_text(calibration.match_below)} is a "match"'
    if not calibration.can_say_match:
        sentence = 'No distance is a "match" among papers so alike'
    if calibration.none_above is None and calibration.close_below:
        return f"{sentence}, and over {distance_text(calibration.close_below)} nothing is close."
    if calibration.none_above is None:
        return f"{sentence}."
    return f'{sentence}, and one over {distance_text(calibration.none_above)} is "no match".'


def rates(calibration: Calibration) -> Table:
    """Return the table of how often each verdict was right or wrong in trials."""
    return Table(
        header=[f"In trials with {calibration.groups:,} of the papers", "Rate (95% limits)"],
        rows=calibration.rates(),
        widths=(3, 1),
    )


def verdict(finding: Finding) -> list[Block]:
    """Return the verdict with the trials that it rests on."""
    if not finding.captures:
        return []
    blocks = paragraphs(finding.sentence)
    closest = finding.closest
    if finding.calibration and closest:
        distance = (
            closest.distance if closest.texture_distance is None else closest.texture_distance
        )
        lies = f"By texture alone, {closest.id} lies at {distance_text(distance)}."
        trials = Chart(
            name="The sheet among trial searches",
            figure=evidence.distributions(finding.calibration, distance),
            caption="The references' own papers were searched for, as a trial. The bars show how "
            "near the closest paper came in those searches, and the line shows this sheet.",
        )
        blocks += [Text(f"{lies} {thresholds_sentence(finding.calibration)}"), trials]
        blocks.append(rates(finding.calibration))
    return titled(f"The texture: {finding.headline.lower()}", blocks)


def dates_of_matches(finding: Finding) -> list[Block]:
    """Return the period of the references that are close enough to be a match."""
    if not finding.convincing:
        return []
    ids = first_few([match.id for match in finding.convincing], _MOST_NAMED)
    blocks = paragraphs(f"The references of the matching paper: {ids}. {finding.range_of_dates}")
    dated = [(f"{match.id} {match.maker}", match.years) for match in finding.convincing]
    figure = evidence.timeline(dated)
    if figure is not None:
        caption = "The catalogue's dates of those references. They are not the date of the sheet."
        blocks.append(Chart(name="Dates of the matches", figure=figure, caption=caption))
    return titled("The matching references", blocks)


def _timeline(dating: Dating) -> list[Block]:
    figure = dating_timeline(dating)
    if figure is None:
        return []
    caption = "How each year stands as the date of a print on this paper."
    return [Chart(name="The paper's years", figure=figure, caption=caption)]


def dating(finding: Finding) -> list[Block]:
    """Return the range of years with its timeline and its reasons, or why there is none."""
    dating = finding.dating
    if dating is None:
        return []
    alike = first_few([f"{each.id} ({each.years.words})" for each in dating.neighbours], 10)
    blocks = [
        *paragraphs(dating.sentence),
        *_timeline(dating),
        *paragraphs(*(each.sentence for each in dating.reasons), style=Style.BULLET),
        *paragraphs(alike and f"The references most like it: {alike}.", dating.reliability),
    ]
    return titled("The paper's date", blocks)
