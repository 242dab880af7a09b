"""The page and the type that the PDF and the Word document share."""

from dataclasses import dataclass

from laidline.reports.document import Style, Table

PAGE_MM = (210, 297)
MARGIN_MM = 20
WIDTH_MM = PAGE_MM[0] - 2 * MARGIN_MM
GAP_MM = 3
"""The room to the right of each picture in a plate, and of each cell in a table."""
TALLEST_CHART_MM = 150

INK = "1a1a1a"
ACCENT = "1f4e6b"
FAINT = "555555"
RULE = "c8c8c8"


@dataclass(frozen=True, kw_only=True)
class Lettering:
    """How one style of paragraph looks. Sizes are in points, and the colour is hexadecimal."""

    size: float
    bold: bool = False
    colour: str = INK
    before: float = 0
    after: float = 4
    stays_with_next: bool = False


LETTERING = {
    Style.TITLE: Lettering(size=17, bold=True, colour=ACCENT, after=2, stays_with_next=True),
    Style.SUBTITLE: Lettering(size=11, colour=FAINT, after=8, stays_with_next=True),
    Style.HEADING: Lettering(size=12.5, bold=True, colour=ACCENT, before=13, stays_with_next=True),
    Style.SUBHEADING: Lettering(size=10, bold=True, before=9, after=3, stays_with_next=True),
    Style.ANSWER: Lettering(size=11, bold=True, stays_with_next=True),
    Style.BODY: Lettering(size=9.5),
    Style.BULLET: Lettering(size=9.5, after=2),
    Style.SMALL: Lettering(size=8, colour=FAINT, before=2, after=6),
}
CELL = Lettering(size=8.5, after=0)
LABEL = Lettering(size=8.5, bold=True, colour=FAINT, after=0)
PICTURE_CAPTION = Lettering(size=8, before=2, after=1)
DISCLOSURE = Lettering(size=6.5, colour=FAINT, after=3)


def column_widths_mm(table: Table) -> list[float]:
    """Return the widths at which a table's columns fill the page."""
    return [WIDTH_MM * width / sum(table.widths) for width in table.widths]
