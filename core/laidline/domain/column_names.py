"""The titles by which people name an id, a file, a date or a maker."""

import re
from collections.abc import Sequence

from laidline.domain.text import words

_NUMBER = r"(?: ?(?:id|no|nr|num|number|#))"


_NAMES = {
    "id": (
        "id|identifier",
        rf"(?:catalog|catalogue|accession|inventory){_NUMBER}?",
        rf"(?:cat|acc|inv|object|record|sample|paper|item|reference|ref){_NUMBER}",
    ),
    "file": (r"(?:image ?)?file ?(?:name|path)?", r"(?:image|photo|picture) ?(?:name|path)?|path"),
    "view": ("view", "side"),
    "date": ("date|dated|dating|datum", "year|jahr|année", r"(?:date|year) .+|.+ (?:date|year)"),
    "maker": ("maker|manufacturer|man|mfr|make|mill|hersteller|fabricant",),
    "approximate": (r"(?:(?:is|date|year) )?(?:circa|ca|approx|approximate)",),
}


def named(part: str, header: Sequence[str]) -> list[str]:
    return [name for form in _NAMES[part] for name in header if re.fullmatch(form, words(name))]


def maker_field(fields: Sequence[str]) -> str | None:
    return next(iter(named("maker", fields)), None)
