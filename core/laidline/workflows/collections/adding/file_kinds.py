"""Tell by its name what a file among the images is. Only a system's litter goes unmentioned."""

from enum import Enum, auto

from laidline.domain.filenames import EXPORT_AS_TIFF, IS_AN_ARCHIVE, has_image_suffix
from laidline.tables import grid

_LITTER = frozenset(
    {"thumbs.db", "ehthumbs.db", "desktop.ini", "$recycle.bin", "system volume information"}
    | {"__macosx", "icon\r", "@eadir"}
)
_ARCHIVES = (".zip", ".7z", ".rar", ".tar", ".gz", ".tgz")
_DOCUMENTS = (
    *(".md", ".rtf", ".doc", ".docx", ".odt", ".ppt", ".pptx", ".pdf", ".htm", ".html"),
    *(".xmp", ".xml", ".json", ".yaml", ".yml", ".ini", ".log", ".md5", ".sha256", ".aae"),
    *(".py", ".ipynb", "readme", "license", "licence"),
)
"""These are only mentioned. Any kind that is not listed may be a picture, and so is refused."""


class Kind(Enum):
    """What becomes of a file."""

    IMAGE = auto()
    TABLE = auto()
    PACK = auto()
    DOCUMENT = auto()
    UNREADABLE = auto()


def is_litter(part: str) -> bool:
    """Return whether a file or a folder is one that a system or an open document leaves about."""
    return part.startswith((".", "~$")) or part.casefold() in _LITTER


def kind_of(name: str) -> Kind:
    """Return what a file is. Many raw files are TIFFs inside, and would give only a preview."""
    lowered = name.lower()
    if has_image_suffix(name):
        return Kind.IMAGE
    if lowered.endswith(grid.SUFFIXES):
        return Kind.TABLE
    if lowered.endswith(".laidline"):
        return Kind.PACK
    return Kind.DOCUMENT if lowered.endswith(_DOCUMENTS) else Kind.UNREADABLE


def way_out(name: str) -> str:
    """Return why an unreadable file is refused, and what to do about it."""
    if name.lower().endswith(_ARCHIVES):
        return IS_AN_ARCHIVE
    return f"the file is not named as an image or a spreadsheet that can be read. {EXPORT_AS_TIFF}"
