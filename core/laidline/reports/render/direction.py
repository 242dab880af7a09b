"""Which way a text runs. Hebrew and Arabic run from right to left."""

import re
from unicodedata import bidirectional

_SIDES = {"L": "L", "R": "R", "AL": "R", "AN": "R", "NSM": "m", "EN": "d"}
"""A letter for each of Unicode's classes: left to right, right to left, a mark and a digit."""
_BRACKETS = {"(": "(", "[": "(", ")": ")", "]": ")"}
_RIGHT_TO_LEFT_STRETCH = re.compile(r"(R(?:[^L]*R)?m*)")
_LEFT_TO_RIGHT_STRETCH = re.compile(r"(L(?:[^R]*[Ld])?m*)")
_ASIDE = re.compile(r"([LR])([ dm]*\([ d]*\1(?:\1|[ dm])*)\)")
"""Brackets whose words run as the words before them do. The closing one goes with both."""


def _sides(text: str) -> str:
    sides = "".join(_BRACKETS.get(each) or _SIDES.get(bidirectional(each), " ") for each in text)
    return _ASIDE.sub(r"\1\2\1", sides)


def has_right_to_left(text: str) -> bool:
    """Return whether any of a text runs from right to left."""
    return not text.isascii() and "R" in _sides(text)


def is_right_to_left(text: str) -> bool:
    """Return whether a paragraph runs from right to left.

    Most of its letters decide, and not the first, since an English sentence may open with a name.
    """
    if not has_right_to_left(text):
        return False
    sides = _sides(text)
    return sides.count("R") > sides.count("L")


def stretches(text: str, *, in_right_to_left: bool) -> list[tuple[str, bool]]:
    """Split a paragraph where its direction changes, and say which parts run from right to left."""
    if not has_right_to_left(text):
        return [(text, False)]
    against = _LEFT_TO_RIGHT_STRETCH if in_right_to_left else _RIGHT_TO_LEFT_STRETCH
    parts = []
    start = 0
    for number, sides in enumerate(against.split(_sides(text))):
        is_against = number % 2 == 1
        if sides:
            parts.append((text[start : start + len(sides)], in_right_to_left != is_against))
        start += len(sides)
    return parts
