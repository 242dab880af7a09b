"""What a pack says about its collection: the content of `collection.json`, and its rules."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC
from typing import Annotated, Self

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, model_validator

from laidline.domain.collection import Columns
from laidline.domain.edition import MAX_CREDITS, Edition
from laidline.domain.fields import FieldSetting
from laidline.domain.geometry import Box, Frame
from laidline.domain.names import MAX_NAME, checked_name
from laidline.imaging import scales, window

MAX_RECORDS = 1_000_000
MAX_IMAGES = 200_000
MAX_SIDE_PX = 2**20
NUMBERED_GROUPS = "Known group"
"""The field that stands in for the known groups, where their own field is left out."""
NUMBERED_TWINS = "Known paper"
"""The field that stands in for those that name twins, where any of them is left out."""

Sha256 = Annotated[str, Field(pattern="^[0-9a-f]{64}$")]
Hex32 = Annotated[str, Field(pattern="^[0-9a-f]{32}$")]
Text = Annotated[str, Field(min_length=1)]


def area_name(window_key: str, series: str, measured: Sequence[str]) -> str:
    """Return an area's name in a pack. It changes with the methods that measured the frames.

    Any other method has only the window to go by, and what it kept must not pass for the frame's.
    """
    return window.area_key(window_key, " ".join([series, *measured]))


def window_name(home_key: str, stored_bytes: bytes) -> str:
    """Return the key that a window has in a pack, and in every workspace that opens the pack.

    It starts as its key at home does, so that the same windows are drawn wherever some are taken
    in the order of their keys. The rest is the hash of its content, so that no pack can put other
    pixels under a key that is in use.
    """
    start = home_key[: window.KEY_PREFIX]
    return start + hashlib.sha256(stored_bytes).hexdigest()[: len(home_key) - len(start)]


def _check_unique(names: Sequence[str], what: str) -> None:
    if len(set(names)) < len(names):
        raise ValueError(f"two {what}")


def _check_frame(frame: Frame) -> None:
    scales.check_scale(frame.um_per_px)
    sizes = window.window_choices(min(frame.width, frame.height))
    if (frame.window_px, frame.reduction) not in sizes:
        raise ValueError("the window has a size that Laidline does not use")


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class PackedImage(_Part):
    """One sample. `um_per_px` is set only where it differs from the collection's."""

    file: Text
    view: str
    rig: str
    sha256: Sha256
    width: Annotated[int, Field(gt=0, le=MAX_SIDE_PX)]
    height: Annotated[int, Field(gt=0, le=MAX_SIDE_PX)]
    um_per_px: float | None
    box: Box
    window: Hex32
    area: Hex32 | None = None
    """The key of the vectors that were measured on its whole frame, if the pack carries any."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        scales.check_scale(self.um_per_px)
        box = self.box
        fits_across = 0 <= box.left <= self.width - box.side
        fits_down = 0 <= box.top <= self.height - box.side
        if not (box.side > 0 and fits_across and fits_down):
            raise ValueError("the window lies outside the image")
        return self


class PackedRecord(_Part):
    """One record, with its images."""

    id: Text
    catalogued: bool
    """Whether a catalogue gave its id. Any other id was made from the name of a file."""
    fields: dict[str, str]
    images: list[PackedImage]
    key: Hex32 | None = None
    """None in a pack of version 1 or 2."""
    merged_keys: tuple[Hex32, ...] = ()

    @property
    def keys(self) -> tuple[str, ...]:
        """Every key that means this record."""
        return (self.key, *self.merged_keys) if self.key else self.merged_keys


class PackedField(_Part):
    """One field, and how it is shown and used."""

    name: Text
    setting: FieldSetting
    computed: bool


class Description(_Part):
    """One edition of a collection."""

    series: Hex32
    """The same in every edition of one collection."""
    made: AwareDatetime
    title: Annotated[str, Field(min_length=1, max_length=MAX_NAME)]
    credit: Annotated[str, Field(max_length=MAX_CREDITS)]
    licence: Annotated[str, Field(max_length=MAX_CREDITS)]
    simulated: bool
    of_prints: bool = False
    frame: Frame | None
    """None only for a catalogue without images."""
    columns: Columns
    level: str | None
    twins_by: tuple[str, ...] | None = None
    measured: tuple[str, ...] = ()
    """The fingerprints of the methods whose vectors of whole frames it carries."""
    method: Annotated[str, Field(min_length=1, max_length=MAX_NAME)]
    """A built-in method, or the name of the model that the pack holds."""
    fields: list[PackedField]
    records: Annotated[list[PackedRecord], Field(max_length=MAX_RECORDS)]

    @property
    def images(self) -> list[PackedImage]:
        """The images of all the records, in order."""
        return [image for record in self.records for image in record.images]

    @property
    def edition(self) -> Edition:
        """The title, credit and licence."""
        return Edition(title=self.title, credit=self.credit, licence=self.licence)

    @property
    def numbered_fields(self) -> list[str]:
        """The fields whose numbers join records, and mean nothing outside this edition."""
        ties = filter(None, (self.level, *(self.twins_by or ())))
        return [name for name in ties if name.startswith((NUMBERED_GROUPS, NUMBERED_TWINS))]

    @model_validator(mode="after")
    def _check(self) -> Self:
        checked_name(self.title, "collection")
        checked_name(self.method, "model")
        if self.frame is not None:
            _check_frame(self.frame)
        elif self.images:
            raise ValueError("there are images, but no frame")
        if len(self.images) > MAX_IMAGES:
            raise ValueError(f"more than {MAX_IMAGES:,} images")
        for image in self.images:
            if image.area not in (None, area_name(image.window, self.series, self.measured)):
                raise ValueError("an area is not what its name says")
        names = [field.name for field in self.fields]
        _check_unique(names, "fields have one name")
        _check_unique([record.id for record in self.records], "records have one id")
        _check_unique([key for each in self.records for key in each.keys], "records have one key")
        _check_unique([image.file for image in self.images], "images have one name")
        used = {name for record in self.records for name in record.fields}
        used |= {name for name in (*self.columns.of_the_date, self.columns.approximate) if name}
        if not used <= set(names):
            raise ValueError("a field is used that is not listed")
        return self


@dataclass(frozen=True, kw_only=True)
class Arrival:
    """An edition as a source of an import."""

    description: Description
    originals: frozenset[str]
    """The hashes of the image files that it brings."""

    @property
    def label(self) -> str:
        """What it is called in the history."""
        made = self.description.made.astimezone(UTC)
        return f'"{self.description.title}", as packed on {made:%Y-%m-%d at %H:%M} UTC'
