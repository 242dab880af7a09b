"""Marks in an export's titles, which tell an import the roles of its columns.

An export carries them only if it would otherwise read back differently. A marked table is read to
the letter: nothing in it is tidied, guessed or passed over.
"""

import re

_MARKED = re.compile(
    r"(.*) \(Laidline: (id|file|view|date|approximate|first_year|last_year)\)", re.DOTALL
)
ID_MARK = " (Laidline: id)"


def marked(title: str, role: str) -> str:
    """Return a column's title with its role, such as `made (Laidline: date)`."""
    return f"{title} (Laidline: {role})"


def unmarked(title: str) -> tuple[str, str | None]:
    """Return a title without its mark, and the role that the mark gave, if there was one."""
    found = _MARKED.fullmatch(title)
    return (found[1], found[2]) if found else (title, None)


def is_marked(titles: list[str]) -> bool:
    """Return whether this row is the header of a marked export."""
    return any(title.endswith(ID_MARK) for title in titles)
