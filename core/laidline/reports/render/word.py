"""Set a document as a Word file, with named styles, for the examiner to edit."""

import io
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any, cast

import docx
from docx.document import Document as WordFile
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shape import InlineShape
from docx.shared import Mm, Pt, RGBColor
from docx.styles.style import ParagraphStyle
from docx.text.paragraph import Paragraph

from laidline.domain.printable import printable
from laidline.figures.plates import annotated
from laidline.figures.still.charts import chart_file
from laidline.reports.disclosure import DisclosedPicture
from laidline.reports.document import Block, Chart, Document, Plate, Style, Table, Text
from laidline.reports.render import direction, page
from laidline.reports.render.page_fit import fitted
from laidline.reports.render.scripts import chart_caption

_STYLE_NAMES = {
    Style.TITLE: "Title",
    Style.SUBTITLE: "Subtitle",
    Style.HEADING: "Heading 1",
    Style.SUBHEADING: "Heading 2",
    Style.ANSWER: "Answer",
    Style.BODY: "Normal",
    Style.BULLET: "List Bullet",
    Style.SMALL: "Caption",
}
_CELL = "Table Text"
_LABEL = "Table Label"
_PICTURE_CAPTION = "Picture Caption"
_DISCLOSURE = "Picture Disclosure"
_FONT = "Arial"
_LONGEST_PROPERTY = 255
_CURRENT_MODE = "15"
"""That of Word 2013 and every later one. A lower number opens a file in compatibility mode."""


def _element(tag: str, **attributes: object) -> object:
    """Return an element of Word's XML, for the few things that python-docx has no call for."""
    return OxmlElement(tag, {qn(f"w:{name}"): str(value) for name, value in attributes.items()})


def _define_style(file: WordFile, name: str, lettering: page.Lettering) -> None:
    if name not in file.styles:
        file.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
    style = cast("ParagraphStyle", file.styles[name])
    for inherited in style.element.xpath("w:rPr | w:pPr/w:pBdr | w:pPr/w:contextualSpacing"):
        inherited.getparent().remove(inherited)
    style.font.name = _FONT
    style.font.size = Pt(lettering.size)
    style.font.bold = lettering.bold
    style.font.color.rgb = RGBColor.from_string(lettering.colour)
    # Hebrew, Arabic, Thai and the like take their font, weight and size from settings of their own.
    style.font.cs_bold = lettering.bold
    style.element.rPr.rFonts.set(qn("w:cs"), _FONT)
    style.element.rPr.sz.addnext(_element("w:szCs", val=round(2 * lettering.size)))
    style.paragraph_format.space_before = Pt(lettering.before)
    style.paragraph_format.space_after = Pt(lettering.after)
    style.paragraph_format.line_spacing = 1.08
    style.paragraph_format.keep_with_next = lettering.stays_with_next


def _add_words(paragraph: Paragraph, text: str, *, right_to_left: bool) -> None:
    """Word orders a line by how its runs are marked, and not by their letters alone."""
    if right_to_left:
        paragraph._p.get_or_add_pPr().append(_element("w:bidi"))
    for words, is_marked in direction.stretches(printable(text), in_right_to_left=right_to_left):
        run = paragraph.add_run(words)
        if is_marked:
            run.font.rtl = True


def _empty_file(document: Document) -> WordFile:
    file = docx.Document()
    (mode,) = file.settings.element.xpath("w:compat/w:compatSetting[@w:name='compatibilityMode']")
    mode.set(qn("w:val"), _CURRENT_MODE)
    for style, name in _STYLE_NAMES.items():
        _define_style(file, name, page.LETTERING[style])
    _define_style(file, _CELL, page.CELL)
    _define_style(file, _LABEL, page.LABEL)
    _define_style(file, _PICTURE_CAPTION, page.PICTURE_CAPTION)
    _define_style(file, _DISCLOSURE, page.DISCLOSURE)
    _define_style(file, "Footer", page.LETTERING[Style.SMALL])

    properties = file.core_properties
    properties.title = printable(document.title)[:_LONGEST_PROPERTY]
    properties.author = printable(document.author)[:_LONGEST_PROPERTY]
    properties.comments = ""
    properties.created = properties.modified = datetime.now(UTC)

    section = file.sections[0]
    section.page_width = Mm(page.PAGE_MM[0])
    section.page_height = Mm(page.PAGE_MM[1])
    section.left_margin = section.right_margin = Mm(page.MARGIN_MM)
    section.top_margin = section.bottom_margin = Mm(page.MARGIN_MM)
    section.footer_distance = Mm(7)
    footer = section.footer.paragraphs[0]
    _add_words(footer, f"{document.footer} · page ", right_to_left=False)
    footer._p.append(_element("w:fldSimple", instr="PAGE"))
    return file


def _add_picture(paragraph: Paragraph, content: bytes, width: Mm, alternative: str) -> InlineShape:
    shape = paragraph.add_run().add_picture(io.BytesIO(content), width)
    shape._inline.docPr.set("descr", " ".join(printable(alternative).split()))
    for margin in ("distT", "distB", "distL", "distR"):  # left unsaid, LibreOffice takes 3 mm
        shape._inline.set(margin, "0")
    return shape


def _described(picture: DisclosedPicture, plate: Plate) -> str:
    return f"{plate.name}. Photograph of a paper's surface: {picture.caption}"


class _Typesetter:
    """Adds blocks to one Word file."""

    def __init__(self, file: WordFile) -> None:
        self._file = file
        # Setting a style by its name searches all of them, which is slow over thousands of cells.
        self._style_ids = {style.name: style.style_id for style in file.styles}

    def add(self, block: Block) -> None:
        """Add a block at the end of the file."""
        match block:
            case Text():
                self._paragraph(block.words, block.style)
            case Table():
                self._table(block)
            case Plate():
                self._plate(block)
            case Chart():
                self._chart(block)

    def _write(self, paragraph: Paragraph, text: str, style_name: str) -> Paragraph:
        paragraph._p.style = self._style_ids[style_name]
        _add_words(paragraph, text, right_to_left=direction.is_right_to_left(text))
        return paragraph

    def _paragraph(self, text: str, style: Style) -> Paragraph:
        return self._write(self._file.add_paragraph(), text, _STYLE_NAMES[style])

    def _grid(self, widths_mm: Sequence[float], *, ruled: bool) -> Any:
        """Return an empty table, whose methods python-docx gives no types for."""
        grid = self._file.add_table(0, len(widths_mm))
        grid.autofit = False
        for column, width_mm in zip(grid.columns, widths_mm, strict=True):
            column.width = Mm(width_mm)
        borders = OxmlElement("w:tblBorders")
        if ruled:
            for side in ("w:bottom", "w:insideH"):
                borders.append(_element(side, val="single", sz=4, color=page.RULE))
        margins = OxmlElement("w:tblCellMar")
        for side, margin_mm in (("top", 0.8), ("left", 0), ("bottom", 0.8), ("right", page.GAP_MM)):
            margins.append(_element(f"w:{side}", w=Mm(margin_mm).twips, type="dxa"))
        (layout,) = grid._tbl.tblPr.xpath("w:tblLayout")
        layout.addprevious(borders)  # Word insists on this order
        layout.addnext(margins)
        return grid

    def _table(self, table: Table) -> None:
        grid = self._grid(page.column_widths_mm(table), ruled=True)
        if table.header:
            row = grid.add_row()
            row._tr.get_or_add_trPr().append(_element("w:tblHeader"))
            for cell, title in zip(row.cells, table.header, strict=True):
                heading = self._write(cell.paragraphs[0], title, _LABEL)
                heading.paragraph_format.keep_with_next = True
        for texts in table.rows:
            for number, (cell, text) in enumerate(zip(grid.add_row().cells, texts, strict=True)):
                is_label = number == 0 and not table.header
                self._write(cell.paragraphs[0], text, _LABEL if is_label else _CELL)
        gap = self._write(self._file.add_paragraph(), "", _CELL)  # or two tables would join
        gap.paragraph_format.line_spacing = Pt(6)

    def _plate(self, plate: Plate) -> None:
        column_mm = page.WIDTH_MM * plate.width_share / plate.across
        grid = self._grid([column_mm] * plate.across, ruled=False)
        width = Mm(column_mm - page.GAP_MM)
        starts = range(0, len(plate.pictures), plate.across)
        for start in starts:
            row = grid.add_row()
            row._tr.get_or_add_trPr().append(_element("w:cantSplit"))
            for cell, picture in zip(row.cells, plate.pictures[start:], strict=False):
                frame = self._write(cell.paragraphs[0], "", _CELL)
                frame.paragraph_format.keep_with_next = start == starts[-1]
                self._write(cell.add_paragraph(), picture.caption, _PICTURE_CAPTION)
                if picture.jpeg:
                    _add_picture(frame, annotated(picture), width, _described(picture, plate))
                    self._write(cell.add_paragraph(), picture.disclosure, _DISCLOSURE)
        self._paragraph(plate.caption, Style.SMALL)

    def _chart(self, chart: Chart) -> None:
        frame = self._paragraph("", Style.BODY)
        frame.paragraph_format.keep_with_next = True
        alternative = f"Chart: {chart.name}. {chart.caption}"
        shape = _add_picture(frame, chart_file(chart.figure, "png"), Mm(page.WIDTH_MM), alternative)
        if shape.height.mm > page.TALLEST_CHART_MM:
            shape.width = Mm(page.WIDTH_MM * page.TALLEST_CHART_MM / shape.height.mm)
            shape.height = Mm(page.TALLEST_CHART_MM)
        self._paragraph(chart_caption(chart), Style.SMALL)


def word(document: Document) -> bytes:
    """Return a document as an A4 `.docx` file."""
    file = _empty_file(document)
    typesetter = _Typesetter(file)
    for block in fitted(document.first_page):
        typesetter.add(block)
    start_of_body = len(file.paragraphs)
    for block in document.body:
        typesetter.add(block)
    if document.first_page:
        file.paragraphs[start_of_body].paragraph_format.page_break_before = True
    content = io.BytesIO()
    file.save(content)
    return content.getvalue()
