"""See that no script is printed wrongly without a word.

ReportLab sets one letter after another from the left, in the fonts that Laidline carries. Word
shapes and orders any script, in the reader's fonts.
"""

import json
import re
import unicodedata

from laidline.errors import LaidlineError
from laidline.reports.document import Chart, shortened
from laidline.reports.render.direction import has_right_to_left
from laidline.reports.render.fonts import composed, is_carried

_NEEDS_SHAPING = re.compile(r"[\u0e80-\u0eff\u1100-\u11ff]")
"""The fonts have Lao and the parts of Korean syllables, but ReportLab cannot put them together."""
_LONGEST_QUOTE = 40


def _lacks_letters(text: str) -> bool:
    """Return whether the fonts lack a letter, mark or digit of a text. Symbols are no script."""
    letters = [each for each in set(text) if unicodedata.category(each)[0] in "LMN"]
    return not all(map(is_carried, letters))


def _would_be_wrong(word: str) -> bool:
    if word.isascii():
        return False
    return has_right_to_left(word) or bool(_NEEDS_SHAPING.search(word)) or _lacks_letters(word)


def check_for_pdf(text: str) -> None:
    """Refuse a text that a PDF would show backwards, unjoined or as empty boxes."""
    for word in filter(_would_be_wrong, composed(text).split()):
        raise LaidlineError(
            f'A PDF cannot show the script of "{shortened(word, _LONGEST_QUOTE)}" correctly, so '
            "none was written. Ask for the report as a Word file (.docx), and save that as a PDF "
            "from Word if you need one."
        )


def chart_caption(chart: Chart) -> str:
    """Return a chart's caption, with a warning if its labels hold letters that the fonts lack."""
    if _lacks_letters(json.dumps(chart.figure.to_dict(), ensure_ascii=False, default=str)):
        return f"{chart.caption} Letters that the chart's fonts lack are drawn as boxes."
    return chart.caption
