"""The titles by which people name an id, a file, a paper or a known group."""

import re
from collections.abc import Sequence

from laidline.domain.text import words

_NUMBER = r"(?: ?(?:id|no|nr|num|number|nummer|#))"
_PAPERS_MAKER = r"(?:claimed|(?:claimed )?paper(?: s)?) (?:maker|manufacturer|mfr|mill)"
_TITLES = {
    "id": (
        "id|identifier",
        rf"(?:catalog|catalogue|accession|inventory){_NUMBER}?",
        rf"(?:cat|acc|inv|object|record|sample|paper|item|museum|reference|ref){_NUMBER}",
        rf"(?:object ?inventory|(?:disp )?access|main reference|objekt|inventar(?:is)?){_NUMBER}",
        r"n(?:um[ée]ro|o|º)? (?:d )?inventaire|dc(?:terms)? identifier|priref",
    ),
    "file": (r"(?:image ?)?file ?(?:name|path)?", r"(?:image|photo|picture) ?(?:name|path)?|path"),
    "view": ("view", "side"),
    "maker": (_PAPERS_MAKER, "maker|manufacturer|man|mfr|make|mill|hersteller|fabricant"),
    "paper's maker": (_PAPERS_MAKER, "manufacturer|mfr|mill|hersteller|fabricant"),
    "artist": ("artist(?: name)?|photographer|creator|printmaker",),
    "title": ("(?:object )?title",),
    "accession": (rf"accession{_NUMBER}?", rf"object{_NUMBER}|inventory{_NUMBER}?"),
    "brand": (r"bran|brand(?: ?name)?|trade ?name|marke|marque", r"product(?: ?name)?"),
    "surface": (r"surf|surface(?: (?:code|designation|letter|name|type))?|oberfläche", "finish"),
    "sheet": (rf"sheet{_NUMBER}?",),
    "package": (rf"(?:known )?group{_NUMBER}?", rf"package{_NUMBER}?", "edition"),
    "product": ("designation", "product"),
    "approximate": (
        r"(?:(?:is|date|year) )?(?:circa|ca|approx|approximate)",
        r"(?:production|dating|vervaardiging|datering) dat(?:e|um) (?:start|begin) prec\w*",
    ),
}
"""For each role, the patterns of its usual titles, the surest first."""


def named(role: str, header: Sequence[str]) -> list[str]:
    """Return the titles that are usual for a role, the surest first."""
    found = []
    for pattern in _TITLES[role]:
        found += [title for title in header if re.fullmatch(pattern, words(title))]
    return found


def maker_field(fields: Sequence[str]) -> str | None:
    """Return the field that names the maker, if there is one."""
    return next(iter(named("maker", fields)), None)
