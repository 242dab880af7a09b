"""Make any text fit to be set in a document or a figure."""

import re

_BREAKS = re.compile(r"\r\n|[\r\x0b\x0c\x85\u2028\u2029]")
_CONTROLS = re.compile(r"[\x00-\x09\x0e-\x1f\x7f-\x9f]")
_NO_CHARACTERS = re.compile(r"[\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """Return the text with only what XML and PDF can hold, and `\\n` for each break of line.

    A control character becomes a space. What is no character at all, such as a byte of a file's
    name that could not be decoded, becomes the replacement character.
    """
    text = _BREAKS.sub("\n", text)
    text = _CONTROLS.sub(" ", text)
    return _NO_CHARACTERS.sub("\ufffd", text)
