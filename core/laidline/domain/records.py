"""A catalogue's records, and the images that belong to them."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from laidline.domain.geometry import Box


@dataclass(frozen=True)
class Claim:
    """What one catalogue row says about its image: the file and view cells, and its number."""

    file: str
    view: str
    row: int


class ReceivedImage(NamedTuple):
    """What an edition said of one image."""

    file: str
    stored_as: str
    """Its name here, which is another if its own was taken."""
    sha256: str
    view: str
    rig: str
    um_per_px: float | None
    box: Box


@dataclass(frozen=True, slots=True, kw_only=True)
class Received:
    """What the editions of another lab's pack have said to one record.

    Whatever differs from this was changed here. The record carries it, also into the bin, so an
    edition that the record has missed is still news to it.
    """

    id: str = ""
    cells: Mapping[str, str] = field(default_factory=dict)
    images: tuple[ReceivedImage, ...] = ()


def new_record_key() -> str:
    """Return a key that no record has, in any workspace."""
    return secrets.token_hex(16)


@dataclass(frozen=True, slots=True)
class Record:
    """One catalogue entry. An image without a row gets a record with no claims."""

    id: str
    """A label. It is unique in its collection, but people change it and use it again."""
    fields: Mapping[str, str] = field(default_factory=dict)
    edited: Mapping[str, str] = field(default_factory=dict)
    """For each field changed by hand, what the catalogue last said."""
    claims: tuple[Claim, ...] = ()
    revision: int = 0
    id_from_file: bool = False
    """Its rows named only a file, so its id was made from that name."""
    key: str = field(default_factory=new_record_key)
    """Never changes, and goes with it into packs."""
    merged_keys: tuple[str, ...] = ()
    """The keys of the records that have turned out to be this one."""
    received: Received | None = None

    @property
    def keys(self) -> tuple[str, ...]:
        """Every key that means this record."""
        return (self.key, *self.merged_keys)

    @property
    def has_own_id(self) -> bool:
        """Whether a catalogue gave its id. Any other id only stands in until one does."""
        return bool(self.claims) and not self.id_from_file


@dataclass(frozen=True, slots=True)
class Sample:
    """One image. `um_per_px` is set only where it differs from the collection's."""

    key: int
    record: str
    """The id that its record had when it was read."""
    file: str
    view: str
    rig: str
    sha256: str
    width: int
    height: int
    um_per_px: float | None
    box: Box
    window: str
    """Names the stored window, its thumbnail and its vectors."""
    source: str
    """The path it was added from; empty for an upload."""
    stamp: str
    """The source's size and time of change when it was added."""
    linked: bool
    view_set_by_hand: bool = False
    area: str | None = None
    """Names the stored frame around the window, and the vectors that are measured on it. It is
    empty where the window is used alone, and None where an earlier release cut the sample."""
    record_key: str = ""
    """Its record's key, once it has been stored."""


@dataclass(frozen=True, kw_only=True)
class Statement:
    """What one spreadsheet last said about one record.

    When that spreadsheet comes again, only what differs from this is news.
    """

    origin: str = ""
    """Where the spreadsheet lay. Empty if that is not known."""
    cells: Mapping[str, str] = field(default_factory=dict)
    """By field, blank cells included."""
    files: tuple[str, ...] = ()
    """The file cells of its rows."""
    own_number: str = ""
    """The row's cell in a column of ids that are the spreadsheet's own, not the collection's."""
