"""The rule for names that people give to things."""

from laidline.domain.text import tidy
from laidline.errors import LaidlineError

MAX_NAME = 100


def checked_name(name: str, of: str) -> str:
    """Return a tidied name, or refuse it. `of` says what it names, such as `collection`."""
    name = " ".join(tidy(name).split())
    if not 0 < len(name) <= MAX_NAME or not name.isprintable():
        raise LaidlineError(f"Give the {of} a name of 1 to {MAX_NAME} printable characters.")
    return name
