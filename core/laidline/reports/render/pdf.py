"""Set a document as a PDF."""

import io
from collections.abc import Iterator, Sequence
from typing import Any

from reportlab import platypus
from reportlab.lib.colors import HexColor
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.units import mm
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Flowable

from laidline.domain.printable import printable
from laidline.figures.plates import annotated
from laidline.figures.still.charts import chart_file
from laidline.reports.disclosure import DisclosedPicture
from laidline.reports.document import Block, Chart, Document, Plate, Style, Table, Text
from laidline.reports.render import page
from laidline.reports.render.fonts import BOLD, REGULAR, Fonts
from laidline.reports.render.page_fit import fitted
from laidline.reports.render.scripts import chart_caption, check_for_pdf

_WIDTH = page.WIDTH_MM * mm
_FRAME_PADDING = 6
"""ReportLab keeps this many points clear inside its margins."""
_TYPE_SCALE = 0.94
"""DejaVu Sans is wider than the font of the Word document, at one size."""
_CELLS: list[Any] = [
    ("VALIGN", (0, 0), (-1, -1), "TOP"),
    ("LEFTPADDING", (0, 0), (-1, -1), 0),
    ("RIGHTPADDING", (0, 0), (-1, -1), page.GAP_MM * mm),
    ("TOPPADDING", (0, 0), (-1, -1), 2),
    ("BOTTOMPADDING", (0, 0), (-1, -1), 2.5),
]


def _texts(block: Block) -> Iterator[str]:
    match block:
        case Text():
            yield block.words
        case Table():
            for row in (block.header, *block.rows):
                yield from row
        case Plate():
            yield block.caption
            yield from (picture.caption for picture in block.pictures)
        case Chart():
            yield chart_caption(block)


class _Typesetter:
    """Turns the blocks of one document into what ReportLab lays out."""

    def __init__(self, document: Document) -> None:
        blocks = [*document.first_page, *document.body]
        texts = [text for block in blocks for text in _texts(block)]
        whole_text = "\n".join([*texts, document.footer])
        check_for_pdf(whole_text)
        self._fonts = Fonts(whole_text)
        self._footer = document.footer

    def flowables(self, blocks: Sequence[Block]) -> list[Flowable]:
        """Return the blocks, ready to be laid out."""
        return [flowable for block in blocks for flowable in self._block(block)]

    def draw_footer(self, canvas: Canvas, _template: object) -> None:
        """Draw the foot of the page that has just been started."""
        words = f"{self._footer} · page {canvas.getPageNumber()}"
        footer = self._paragraph(words, page.LETTERING[Style.SMALL])
        footer.wrap(_WIDTH, page.MARGIN_MM * mm)
        footer.drawOn(canvas, page.MARGIN_MM * mm, 9 * mm)

    def _block(self, block: Block) -> list[Flowable]:
        match block:
            case Text():
                bullet = "•" if block.style is Style.BULLET else None
                return [self._paragraph(block.words, page.LETTERING[block.style], bullet)]
            case Table():
                return [self._table(block)]
            case Plate():
                return self._plate(block)
            case Chart():
                return [self._chart(block)]

    def _paragraph(
        self, text: str, lettering: page.Lettering, bullet: str | None = None
    ) -> platypus.Paragraph:
        style = ParagraphStyle(
            "paragraph",
            fontName=BOLD if lettering.bold else REGULAR,
            fontSize=lettering.size * _TYPE_SCALE,
            leading=lettering.size * 1.3,
            textColor=HexColor(f"#{lettering.colour}"),
            spaceBefore=lettering.before,
            spaceAfter=lettering.after,
            keepWithNext=lettering.stays_with_next,
            leftIndent=4 * mm if bullet else 0,
            bulletFontName=REGULAR,
            allowWidows=False,
        )
        return platypus.Paragraph(self._fonts.markup(text), style, bullet)

    def _table(self, table: Table) -> Flowable:
        rows = []
        if table.header:
            rows.append([self._paragraph(title, page.LABEL) for title in table.header])
        for first, *others in table.rows:
            label = self._paragraph(first, page.CELL if table.header else page.LABEL)
            rows.append([label, *(self._paragraph(cell, page.CELL) for cell in others)])
        return platypus.Table(
            rows,
            [width_mm * mm for width_mm in page.column_widths_mm(table)],
            style=[*_CELLS, ("LINEBELOW", (0, 0), (-1, -1), 0.4, f"#{page.RULE}")],
            repeatRows=1 if table.header else 0,
            splitInRow=1,
            hAlign="LEFT",
            spaceAfter=6,
        )

    def _picture(self, picture: DisclosedPicture, width: float) -> list[Flowable]:
        caption = self._paragraph(picture.caption, page.PICTURE_CAPTION)
        if not picture.jpeg:
            return [caption]
        file = io.BytesIO(annotated(picture))
        image = platypus.Image(file, width, 2 * width, "proportional", hAlign="LEFT")
        return [image, caption, self._paragraph(picture.disclosure, page.DISCLOSURE)]

    def _plate(self, plate: Plate) -> list[Flowable]:
        """Return each row of pictures as a table, so that a page can end between two rows."""
        column = _WIDTH * plate.width_share / plate.across
        cells = [self._picture(picture, column - page.GAP_MM * mm) for picture in plate.pictures]
        rows: list[Flowable] = []
        for start in range(0, len(cells), plate.across):
            row = cells[start : start + plate.across]
            rows.append(platypus.Table([row], [column] * len(row), style=_CELLS, hAlign="LEFT"))
        rows[-1].keepWithNext = True
        return [*rows, self._paragraph(plate.caption, page.LETTERING[Style.SMALL])]

    def _chart(self, chart: Chart) -> Flowable:
        file = io.BytesIO(chart_file(chart.figure, "png"))
        image = platypus.Image(file, _WIDTH, page.TALLEST_CHART_MM * mm, "proportional")
        caption = self._paragraph(chart_caption(chart), page.LETTERING[Style.SMALL])
        style = [*_CELLS, ("RIGHTPADDING", (0, 0), (-1, -1), 0)]
        return platypus.Table([[[image, caption]]], [_WIDTH], style=style, spaceAfter=6)


def pdf(document: Document) -> bytes:
    """Return a document as an A4 PDF. Its first page is made smaller if it would run over.

    Raises `LaidlineError` if any of its text is in a script that would be printed wrongly.
    """
    typesetter = _Typesetter(document)
    story = typesetter.flowables(document.body)
    if document.first_page:
        first_page = platypus.KeepInFrame(0, 0, typesetter.flowables(fitted(document.first_page)))
        story = [first_page, platypus.PageBreak(), *story]
    file = io.BytesIO()
    margin = page.MARGIN_MM * mm - _FRAME_PADDING
    template = platypus.SimpleDocTemplate(
        file,
        pagesize=(page.PAGE_MM[0] * mm, page.PAGE_MM[1] * mm),
        leftMargin=margin,
        rightMargin=margin,
        topMargin=margin,
        bottomMargin=margin,
        title=printable(document.title),
        author=printable(document.author),
        subject="",
        creator="Laidline",
        initialFontName=REGULAR,
    )
    template.build(story, typesetter.draw_footer, typesetter.draw_footer)
    return file.getvalue()
