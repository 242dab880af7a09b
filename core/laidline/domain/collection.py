"""A collection's name and settings."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from laidline.domain.edition import Edition
from laidline.domain.fields import FieldSetting
from laidline.domain.geometry import Frame


@dataclass(frozen=True)
class Columns:
    """Which catalogue column has which role. None means not stated, and empty means none."""

    id: str | None = None
    file: str | None = None
    view: str | None = None
    date: str | None = None
    approximate: str | None = None


@dataclass(frozen=True)
class Collection:
    """A collection's settings. `revision` rises with every change to them or to its contents."""

    key: int
    name: str
    frame: Frame | None = None
    default_method: str = "relief"
    simulated: bool = False
    columns: Columns = field(default_factory=Columns)
    fields: tuple[str, ...] = ()
    computed: tuple[str, ...] = ()
    """Fields that an algorithm filled. They never count as known groups."""
    level: str | None = None
    """The field that groups repeated captures, once the collection is calibrated."""
    twins_by: tuple[str, ...] | None = None
    """The fields in which records of one paper agree, if the user has chosen them."""
    field_settings: Mapping[str, FieldSetting] = field(default_factory=dict)
    """What the user has said about some of the fields, by name."""
    edition: Edition | None = None
    """Set for a collection that was packed, or that came in a pack."""
    carried: tuple[str, ...] = ()
    """The fingerprints of the methods for which its pack brought vectors of whole frames."""
    scale_source: str = ""
    """Where the scale came from, in words, if it was read from the images."""
    of_prints: bool = False
    """Whether it holds objects under study, whose dates and makers are claims and no evidence."""
    revision: int = 0
