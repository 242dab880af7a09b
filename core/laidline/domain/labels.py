"""Names as a person reads them: a column's title in words, and ids that stay apart when short."""

import re
from collections.abc import Sequence
from os.path import commonprefix

from laidline.domain.measurable import name_and_unit

_HUMP = re.compile(r"(?<=[a-z]{3})(?:[A-Z](?=[a-z]{2})|(?=[A-Z]{2,}(?![A-Za-z])))")
"""Where a word begins in camel case. Both sides are long, which spares pH, mmHg and DuPont."""
_UNDERSCORES = re.compile(r"(?<=[^\W_])_+(?=[^\W_])")
_LAST_WORD = re.compile(r"[^\W_]*$")


def readable(title: str) -> str:
    """Return a title that a program wrote, such as `baseColour` or `thickness_mm`, as words.

    A title with a space in it was written for people, and stays as it is.
    """
    if " " in title:
        return title
    name, unit = name_and_unit(title)
    spaced = _HUMP.sub(lambda hump: f" {hump[0].lower()}", _UNDERSCORES.sub(" ", name))
    return f"{spaced} ({unit})" if unit else spaced


def _cut(text: str, head: int, tail: int) -> str:
    if len(text) <= head + 1 + tail:
        return text
    return f"{text[:head]}…{text[len(text) - tail :]}"


def abridged(names: Sequence[str], most: int) -> list[str]:
    """Return names cut to `most` letters, or to the fewest more at which they all still differ."""
    longest = max(map(len, names), default=0)
    if longest <= most:
        return list(names)
    start = commonprefix(names)  # noqa: RUF071 - these are letters, not folders
    shared = len(_LAST_WORD.sub("", start))
    rests = [f"…{name[shared:]}" if shared else name for name in names]
    for width in range(most, longest):
        heads = sorted(range(width), key=lambda head: abs(head - width // 2))
        for texts, head in [(names, heads[0]), *((rests, head) for head in heads)]:
            cuts = [_cut(text, head, width - 1 - head) for text in texts]
            if len(set(cuts)) == len(set(names)):
                return cuts
    return rests
