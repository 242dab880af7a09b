"""Tell the quotation marks that enclose a cell from those that are its text.

Databases write tab-separated text with no quoting, and people type ditto marks. Read as CSV, such
a mark would swallow every record up to the next one.
"""

import io
import re
from statistics import mode

_LINE_END = re.compile(rb"\r\n?|\n")
_REST_OF_LINE = re.compile(rb"[^\r\n]*")
_LINES_SAMPLED = 200
_SAMPLE_BYTES = 1_000_000


def _separators_in_header(text: bytes, separator: bytes) -> int:
    """Return the count of the first line that is as wide as most. A title above it is narrower."""
    lines = text[:_SAMPLE_BYTES].splitlines()[:_LINES_SAMPLED]
    counts = [line.count(separator) for line in lines if separator in line] or [0]
    usual = mode(counts)
    return next(count for count in counts if count >= usual)


def _lines_around(text: bytes, cell: re.Match[bytes]) -> list[bytes]:
    """Return the whole lines that a cell lies on."""
    start = cell.start()
    while start and text[start - 1] not in b"\r\n":
        start -= 1
    rest = _REST_OF_LINE.match(text, cell.end())
    assert rest is not None
    return _LINE_END.split(text[start : rest.end()])


class _Quotes:
    """The cells of one file that begin with a quotation mark."""

    def __init__(self, text: bytes, separator: bytes) -> None:
        self._text = text
        self._separator = separator
        self._ends = separator + b"\r\n"
        self._full = _separators_in_header(text, separator)
        ends = re.escape(self._ends)
        self._any_end = re.compile(rb"[%s]" % ends)
        self._opening = re.compile(rb"(?<![^%s]) *+\"" % ends)
        self._enclosed = re.compile(rb'"((?:[^"]++|"")*+)" *+(?![^%s])' % ends)
        self._bare = re.compile(rb"[^%s]*" % ends)

    def _swallows(self, cell: re.Match[bytes]) -> bool:
        """Return whether what lies between two marks is other cells, and not the text of one."""
        inside = cell[1]
        is_tabbed = self._separator == b"\t"
        are_dittos = bool(inside) and inside[0] in self._ends and inside[-1] in self._ends
        if not (self._full and (are_dittos or is_tabbed) and self._any_end.search(inside)):
            return False
        counts = [line.count(self._separator) for line in _lines_around(self._text, cell) if line]
        if all(count == self._full for count in counts):
            return True
        # Some programs leave the blank cells off the end of a line.
        could_be_rows = is_tabbed and self._separator in inside and max(counts) <= self._full
        return could_be_rows and (are_dittos or self._full in counts[1:])

    def plain(self) -> bytes:
        """Return the text, quoted as CSV has it."""
        text = self._text
        mended = io.BytesIO()
        written = position = 0
        has_dittos = False
        while opening := self._opening.search(text, position):
            start = opening.end() - 1
            cell = self._enclosed.match(text, start)
            if cell and not self._swallows(cell):
                quoted = cell[0].rstrip(b" ")
            else:
                has_dittos = has_dittos or cell is not None
                cell = self._bare.match(text, start)
                assert cell is not None
                is_text = self._separator == b"\t" or (has_dittos and cell[0].strip() == b'"')
                if not is_text:
                    break  # `csv` names the row
                quoted = b'"%s"' % cell[0].replace(b'"', b'""')
            position = cell.end()
            if quoted != cell[0]:
                mended.write(text[written:start] + quoted)
                written = position
        return mended.getvalue() + text[written:] if written else text


def as_csv(text: bytes, separator: str) -> bytes:
    """Return the text with its own quotation marks escaped, and no space after a closing one."""
    between = re.escape(separator.encode())
    lone_mark_or_space = rb'"(?:(?<![^%s\r\n]")| +)(?![^%s\r\n])' % (between, between)
    if separator != "\t" and not re.search(lone_mark_or_space, text):
        return text
    return _Quotes(text, separator.encode()).plain() if b'"' in text else text
