"""What the short titles of Paperbase mean. It is the Lens Media Lab's catalogue of papers."""

from collections.abc import Iterable, Mapping

_ITS_OWN_TITLES = frozenset({"bran", "auc", "thicknessWord"})
"""Any of its downloads has these. Alone, a title such as `dmin` may mean something else."""
_LABELS = {
    "man": "maker",
    "bran": "brand",
    "surf": "surface code",
    "textureWord": "stated texture",
    "glossWord": "stated gloss",
    "colorWord": "stated colour",
    "thicknessWord": "stated weight",
    "dims": "size",
    "backp": "backprint",
    "resin": "resin-coated",
    "sb": "in a sample book",
    "sbid": "sample book",
    "dmin": "base b*",
    "dmax": "image b*",
    "dminHex": "base colour",
    "dmaxHex": "image colour",
    "auc": "fluorescence (AUC)",
    "gloss": "gloss (GU)",
    "thickness": "thickness (mm)",
    "processing": "has instructions",
}


def labels_for(titles: Iterable[str]) -> Mapping[str, str]:
    """Return labels by title if a catalogue is Paperbase's, and otherwise none."""
    return _LABELS if _ITS_OWN_TITLES.issubset(titles) else {}
