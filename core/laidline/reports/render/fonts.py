"""The fonts that a PDF carries, so that it prints alike on every machine."""

import hashlib
import io
import re
import unicodedata
from collections.abc import Collection
from functools import cache
from itertools import groupby
from pathlib import Path
from xml.sax.saxutils import escape

import matplotlib
from fontTools import ttLib
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.cu2quPen import Cu2QuPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont

from laidline.domain.printable import printable
from laidline.figures.still.files import EAST_ASIAN_FONT

REGULAR = "DejaVuSans"
BOLD = "DejaVuSans-Bold"

_COMPOSABLE = re.compile(r"[^\uf900-\ufaff]+")
"""Normalising that range would replace the forms in which some Japanese names are written."""


@cache
def _letters_of(name: str) -> frozenset[str]:
    """Register one of Matplotlib's DejaVu fonts, and return the letters that it has."""
    font = TTFont(name, Path(matplotlib.get_data_path(), "fonts", "ttf", f"{name}.ttf"))
    pdfmetrics.registerFont(font)
    return frozenset(map(chr, font.face.charToGlyph))


def _as_truetype(source: ttLib.TTFont, glyph_names: dict[int, str], name: str) -> io.BytesIO:
    """Return some glyphs as a TrueType font, since ReportLab cannot embed PostScript outlines."""
    order = [".notdef", *sorted(set(glyph_names.values()))]
    outlines = source.getGlyphSet()
    glyphs = {}
    for glyph_name in order:
        pen = TTGlyphPen(None)
        outlines[glyph_name].draw(Cu2QuPen(pen, max_err=1.0, reverse_direction=True))
        glyphs[glyph_name] = pen.glyph()
    builder = FontBuilder(source["head"].unitsPerEm, isTTF=True)
    builder.setupGlyphOrder(order)
    builder.setupCharacterMap(glyph_names)
    builder.setupGlyf(glyphs)
    builder.setupHorizontalMetrics({each: source["hmtx"][each] for each in order})
    builder.setupHorizontalHeader(ascent=source["hhea"].ascent, descent=source["hhea"].descent)
    builder.setupNameTable({"familyName": name, "styleName": "Regular", "psName": name})
    builder.setupPost()
    file = io.BytesIO()
    builder.save(file)
    file.seek(0)
    return file


def _register_east_asian(wanted: Collection[str]) -> dict[str, str]:
    """Register a font of the wanted letters that Noto has, and return its name for each."""
    with ttLib.TTFont(EAST_ASIAN_FONT, lazy=True) as source:
        known = source.getBestCmap()
        glyph_names = {code: known[code] for code in sorted(map(ord, wanted)) if code in known}
        if not glyph_names:
            return {}
        name = "NotoSansCJK-" + hashlib.sha256(repr(glyph_names).encode()).hexdigest()[:12]
        pdfmetrics.registerFont(TTFont(name, _as_truetype(source, glyph_names, name)))
    return dict.fromkeys(map(chr, glyph_names), name)


@cache
def _east_asian_letters() -> frozenset[str]:
    with ttLib.TTFont(EAST_ASIAN_FONT, lazy=True) as source:
        return frozenset(map(chr, source.getBestCmap()))


def is_carried(letter: str) -> bool:
    """Return whether the fonts have a letter, in both weights."""
    in_dejavu = letter in _letters_of(REGULAR) and letter in _letters_of(BOLD)
    return in_dejavu or letter in _east_asian_letters()


def composed(text: str) -> str:
    """Join letters to their accents, which are apart in the name of a file from a Mac."""
    return _COMPOSABLE.sub(lambda run: unicodedata.normalize("NFC", run[0]), printable(text))


class Fonts:
    """DejaVu Sans, with Noto Sans CJK for whatever it lacks of one document's text."""

    def __init__(self, whole_text: str) -> None:
        in_both = _letters_of(REGULAR) & _letters_of(BOLD)
        lacking = set(composed(whole_text)) - in_both - {"\n"}
        self._other_font = _register_east_asian(lacking) if lacking else {}

    def markup(self, text: str) -> str:
        """Return plain text as the markup of a ReportLab paragraph."""
        runs = []
        for font, letters in groupby(composed(text), self._other_font.get):
            run = escape("".join(letters)).replace("\n", "<br/>")
            runs.append(f'<font name="{font}">{run}</font>' if font else run)
        return "".join(runs)
