"""What was seen and measured, with no word on what it means."""

from collections.abc import Sequence
from dataclasses import replace

from laidline.domain.finding import Finding, Neighbour, distance_text
from laidline.figures.style import PURPLE
from laidline.reports.disclosure import DisclosedPicture
from laidline.reports.document import Block, Plate, Style, Table, paragraphs, shortened, titled
from laidline.reports.sections import pictures

_MEASUREMENTS_A_TABLE = 4
_NO_FAULT = (
    "The checks of the capture (clipping, focus, picture content, marks and direction of light) "
    "found no fault."
)


def _capture_pictures(finding: Finding) -> list[DisclosedPicture]:
    shown = []
    for capture in finding.captures:
        if capture.overview:
            shown.append(pictures.whole_capture(capture))
        caption = f"The window of {pictures.named_with_view(capture.name, capture.view)}"
        if capture.marked:
            caption += ". The outlined tiles hold a mark."
        window = pictures.window(finding, capture, caption)
        shown.append(replace(window, squares=capture.marked, ink=PURPLE))
        if capture.area:
            shown.append(pictures.area_used(finding, capture, capture.area))
    return shown


def remarks(finding: Finding) -> list[Block]:
    """Return what was noticed about the captures and the search."""
    return paragraphs(*finding.observations, style=Style.BULLET)


def captures(finding: Finding) -> list[Block]:
    """Return the query's photographs, and what their checks found."""
    if not finding.captures:
        return remarks(finding)
    shown = _capture_pictures(finding)
    compared = "Only the window is compared."
    if any(capture.area for capture in finding.captures):
        compared = "The clear area is compared, less whatever is tinted."
    plate = Plate(
        name="The captures",
        pictures=shown,
        across=3 if len(shown) <= 3 else 4,
        caption=compared,
    )
    is_on_page_one = len(shown) == 1 and not finding.captures[0].marked
    blocks = remarks(finding) if is_on_page_one else [plate, *remarks(finding)]
    if not any(capture.faults for capture in finding.captures):
        blocks += paragraphs(_NO_FAULT, style=Style.BULLET)
    return titled("The captures", blocks)


def _neighbour_plate(finding: Finding) -> list[Block]:
    shown = pictures.with_neighbours(finding)
    if not shown:
        return []
    caption = pictures.scale_sentence(finding)
    if finding.magnification:
        caption = "The sheet is shown at its own magnification, which may not be the references'."
    return [
        Plate(
            name=f"The papers closest to {finding.title} in {finding.searched.collection}",
            pictures=shown,
            across=pictures.evenly_across(len(shown)),
            caption=caption,
        )
    ]


def _distance_cell(finding: Finding, neighbour: Neighbour) -> str:
    text = distance_text(neighbour.distance)
    view_count = len({capture.view for capture in finding.captures})
    if 0 < neighbour.views_used < view_count:
        text += f" ({neighbour.views_used} of {view_count} views)"
    return text


def _paper_cell(neighbour: Neighbour) -> str:
    if neighbour.paper is None:
        return neighbour.id
    return f"{neighbour.id}, one of {neighbour.paper.count:,}"


def _neighbour_table(finding: Finding) -> Table:
    names = finding.searched.headline
    rows = [
        [
            str(rank),
            _paper_cell(neighbour),
            *(neighbour.fields.get(name, "") for name in names),
            _distance_cell(finding, neighbour),
        ]
        for rank, neighbour in enumerate(finding.rows, 1)
    ]
    return Table(
        header=[
            "",
            "Paper",
            *(shortened(finding.searched.label(name)) for name in names),
            "Distance",
        ],
        rows=rows,
        widths=[0.5, 2, *(2 for _ in names), 1.4],
    )


def closest_papers(finding: Finding) -> list[Block]:
    """Return the pictures and the table of the closest papers, as many as were asked for."""
    if not finding.rows:
        return []
    return [*_neighbour_plate(finding), _neighbour_table(finding)]


def closest_papers_explained(finding: Finding) -> list[Block]:
    """Return the closest papers under their heading, with a word on reading a distance."""
    blocks = closest_papers(finding)
    if blocks:
        how = "A smaller distance is a closer likeness. It has meaning only within this search."
        if finding.papers:
            how += " References of one paper share a row, under the closest of them."
        if finding.captures and finding.measurements:
            how += " It counts both texture and measurements."
        blocks += paragraphs(how, style=Style.SMALL)
    return titled("The closest papers", blocks)


def agreement_table(finding: Finding, neighbours: Sequence[Neighbour]) -> list[Block]:
    """Return the query's measurements, and how those of each reference compare with them."""
    tables: list[Block] = []
    for start in range(0, len(finding.measurements), _MEASUREMENTS_A_TABLE):
        measured = finding.measurements[start : start + _MEASUREMENTS_A_TABLE]
        rows = [["This sheet", *(each.shown for each in measured)]]
        for neighbour in neighbours:
            words = {each.field: each.words for each in neighbour.agreements}
            rows.append([neighbour.id, *(words.get(each.field, "") for each in measured)])
        header = ["Paper", *(shortened(each.label) for each in measured)]
        tables.append(Table(header=header, rows=rows, widths=[0.7, *(1 for _ in measured)]))
    return tables


def agreements(finding: Finding) -> list[Block]:
    """Return the measurements of the query and of all its closest papers."""
    return agreement_table(finding, finding.rows)


def measurements(finding: Finding) -> list[Block]:
    """Return the measurements under their heading."""
    return titled("Measurements", agreements(finding))
