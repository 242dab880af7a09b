"""Size the pictures of page one so that it stays one page. Word's layout can only be estimated."""

import textwrap
from collections.abc import Sequence
from dataclasses import replace

from laidline.reports.document import Block, Plate, Style, Table, Text
from laidline.reports.render import page

_MM_A_POINT = 25.4 / 72
_LETTER_WIDTH = 0.5
_LINE_HEIGHT = 1.27
"""The mean width of a letter, and the height of a line, as shares of the type's size."""
_CELL_PADDING_MM = 1.8
_SPARE_MM = 8
_SMALLEST_PICTURE_MM = 35


def _text_mm(text: str, lettering: page.Lettering, width_mm: float) -> float:
    letters = int(width_mm / (_LETTER_WIDTH * lettering.size * _MM_A_POINT))
    lines = sum(len(textwrap.wrap(line, letters)) or 1 for line in text.split("\n"))
    points = lines * _LINE_HEIGHT * lettering.size + lettering.before + lettering.after
    return points * _MM_A_POINT


def _table_mm(table: Table) -> float:
    widths_mm = [width - page.GAP_MM for width in page.column_widths_mm(table)]
    height_mm = 0.0
    for row in filter(None, (table.header, *table.rows)):
        cells = zip(row, widths_mm, strict=True)
        height_mm += max(_text_mm(text, page.CELL, width) for text, width in cells)
        height_mm += _CELL_PADDING_MM
    return height_mm


def _plate_mm(plate: Plate, picture_mm: int) -> float:
    """Estimate the height of one row of square pictures, with all that stands under them."""
    under_mm = max(
        _text_mm(picture.caption, page.PICTURE_CAPTION, picture_mm)
        + _text_mm(picture.disclosure, page.DISCLOSURE, picture_mm)
        for picture in plate.pictures
    )
    return picture_mm + under_mm


def _words_mm(block: Block) -> float:
    """Estimate the height of a block, without that of any picture in it."""
    if isinstance(block, Text):
        return _text_mm(block.words, page.LETTERING[block.style], page.WIDTH_MM)
    if isinstance(block, Table):
        return _table_mm(block)
    return _text_mm(block.caption, page.LETTERING[Style.SMALL], page.WIDTH_MM)


def _within(plate: Plate, room_mm: float) -> Plate:
    sizes_mm = range(_SMALLEST_PICTURE_MM, page.WIDTH_MM // plate.across)
    fitting_mm = [size_mm for size_mm in sizes_mm if _plate_mm(plate, size_mm) <= room_mm]
    column_mm = max(fitting_mm, default=_SMALLEST_PICTURE_MM) + page.GAP_MM
    return replace(plate, width_share=min(plate.across * column_mm / page.WIDTH_MM, 1.0))


def fitted(first_page: Sequence[Block]) -> list[Block]:
    """Return the blocks, with their row of square pictures as large as the words leave room for."""
    room_mm = page.PAGE_MM[1] - 2 * page.MARGIN_MM - _SPARE_MM - sum(map(_words_mm, first_page))
    return [_within(block, room_mm) if isinstance(block, Plate) else block for block in first_page]
