"""The things that a workspace holds, as frozen values."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum, StrEnum
from typing import NamedTuple


class Role(IntEnum):
    """Each role may do all that the roles below it may."""

    VIEWER = 1
    EDITOR = 2
    OWNER = 3


@dataclass(frozen=True)
class Actor:
    """Who is acting. `collections` holds the keys they may see; None means all."""

    name: str
    role: Role
    collections: frozenset[int] | None = None


OWNER = Actor("Owner", Role.OWNER)


@dataclass(frozen=True)
class Frame:
    """A collection's geometry: its rig's image size, its window, and its scale if known."""

    width: int
    height: int
    window_px: int
    reduction: int
    um_per_px: float | None = None

    def has_size(self, width: int, height: int) -> bool:
        return sorted((width, height)) == sorted((self.width, self.height))


@dataclass(frozen=True)
class Scale:
    """What the user has said about an image's scale. The default is nothing."""

    um_per_px: float | None = None
    same: bool = False


@dataclass(frozen=True)
class Box:
    """Where a window lies, in the pixels of the upright image."""

    left: int
    top: int
    side: int

    @property
    def centre(self) -> tuple[float, float]:
        return self.left + self.side / 2, self.top + self.side / 2


@dataclass(frozen=True)
class Columns:
    """Which catalogue column plays which part. None: not stated. Empty: there is none."""

    id: str | None = None
    file: str | None = None
    view: str | None = None
    date: str | None = None
    approximate: str | None = None


@dataclass(frozen=True)
class Collection:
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
    """The field whose groups a verdict speaks of, once the collection is calibrated."""
    revision: int = 0


@dataclass(frozen=True)
class Claim:
    """What one catalogue row says about its image: the file and view cells, and its number."""

    file: str
    view: str
    row: int


@dataclass(frozen=True, slots=True)
class Record:
    """One catalogue entry. An image without a row gets a record with no claims."""

    id: str
    fields: Mapping[str, str] = field(default_factory=dict)
    edited: Mapping[str, str] = field(default_factory=dict)
    """For each field changed by hand, what the catalogue last said."""
    claims: tuple[Claim, ...] = ()
    revision: int = 0


@dataclass(frozen=True, slots=True)
class Sample:
    """One image. `um_per_px` is set only where it differs from the collection's."""

    key: int
    record: str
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


class Task(StrEnum):
    """What a judgement answers."""

    SIMILARITY = "similarity"
    DISTANCE = "distance"
    PILE = "pile"
    MORE = "more"
    RATING = "rating"


class Judgement(NamedTuple):
    """What a person said. `a` and `b` are ids or file names, matched when they are used.

    A pile has its name in `attribute`. `MORE` is 1 if `a` has more, −1 if `b` has, 0 for the same.
    """

    judge: str
    task: str
    a: str
    b: str = ""
    attribute: str = ""
    value: float = 0.0
    round: int = 0
    """Tells one batch of piles from another."""
