"""A collection in memory: one item a sample, and one for each record without an image."""

import copy
import hashlib
from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from laidline.cache import Version, derived
from laidline.domain import paperbase
from laidline.domain.arrays import Floats, Mask, Positions
from laidline.domain.collection import Collection, Columns
from laidline.domain.column import TAGS, Column
from laidline.domain.column_names import maker_field
from laidline.domain.fields import FieldSetting
from laidline.domain.filenames import FileIndex
from laidline.domain.filters import Filters
from laidline.domain.labels import readable
from laidline.domain.record_dates import date_in, years_in
from laidline.domain.records import Record, Sample
from laidline.domain.text import find, folded, natural
from laidline.domain.years import Years
from laidline.errors import NotFoundError


class Item(NamedTuple):
    """One row of a listing: a sample with its record, or a record that has no image."""

    record: Record
    sample: Sample | None


class Listing:
    """A collection at one revision. Many readers share it, so it is never changed."""

    def __init__(
        self,
        collection: Collection,
        records: Sequence[Record],
        samples: Sequence[Sample],
        *,
        subject: Hashable = None,
    ) -> None:
        """`subject` names the stored collection to the cache. Without it, this one is unique."""
        self._subject = subject or object()
        self.collection = collection
        self.records = {record.id: record for record in records}
        self.samples_of: dict[str, list[Sample]] = defaultdict(list)
        for sample in samples:
            self.samples_of[sample.record].append(sample)
        self.samples = [s for record in records for s in self.samples_of.get(record.id, ())]
        self.items = [Item(self.records[sample.record], sample) for sample in self.samples]
        """Samples first, so that a sample's position is also its row in a matrix of vectors."""
        self.items += [Item(record, None) for record in records if record.id not in self.samples_of]
        self.samples_of = dict(self.samples_of)
        self._positions = {sample.key: at for at, sample in enumerate(self.samples)}
        self._columns: dict[str, Column] = {}
        self.scores: Mapping[str, Floats] = {}
        """Fields that are computed from the images, one number a sample."""

    @property
    def version(self) -> Version:
        """The collection at this revision. Any change to it makes another."""
        return Version(self._subject, self.collection.revision)

    @cached_property
    def images_version(self) -> Version:
        """The collection's windows and areas, records and views. An edit of a field keeps it."""
        places = repr([(sample.record, sample.view, sample.area) for sample in self.samples])
        digest = hashlib.sha256(f"{self.digest}{places}".encode()).hexdigest()
        return Version((self._subject, "images"), digest)

    @cached_property
    def cache_key(self) -> object:
        """What the cache knows this snapshot by."""
        digest = hashlib.sha256(b"".join(values.tobytes() for values in self.scores.values()))
        return self.version, tuple(self.scores), digest.hexdigest()

    @property
    def nbytes(self) -> int:
        """Roughly how much memory it takes."""
        return len(self.items) * (1000 + 100 * len(self.collection.fields))

    @derived
    def with_scores(self, scores: Mapping[str, Floats]) -> "Listing":
        """Return a snapshot that has these computed fields too. This one stays as it is."""
        other = copy.copy(self)
        other.scores = scores
        other._columns = {n: c for n, c in self._columns.items() if n not in self.scores}
        vars(other).pop("cache_key", None)
        return other

    def position(self, sample_key: int) -> int:
        """Return a sample's place among `samples`, which is also its row in a matrix of vectors."""
        if sample_key not in self._positions:
            raise NotFoundError("That sample is not in this collection. It may be in the bin.")
        return self._positions[sample_key]

    def has(self, sample_key: int) -> bool:
        """Say whether a sample is in this collection."""
        return sample_key in self._positions

    @cached_property
    def pictured_ids(self) -> list[str]:
        """The ids of the records that have an image, in the catalogue's order."""
        return [id for id in self.records if id in self.samples_of]

    @cached_property
    def has_views(self) -> bool:
        """Whether any record has been captured in more than one view."""
        return any(
            len(own) > 1 and len({s.view for s in own}) > 1 for own in self.samples_of.values()
        )

    @cached_property
    def rigs(self) -> set[tuple[str, int, int, float | None]]:
        """Each rig's name with the sizes and scales that it has given."""
        return {(s.rig, s.width, s.height, s.um_per_px) for s in self.samples}

    @cached_property
    def by_key(self) -> dict[str, Record]:
        """Every record, by each of its keys."""
        return {key: record for record in self.records.values() for key in record.keys}

    @cached_property
    def by_file(self) -> dict[str, Sample]:
        """Every sample, by the name of its file."""
        return {sample.file: sample for sample in self.samples}

    def um_per_px(self, sample: Sample) -> float | None:
        """Return a sample's scale: its own, or else the collection's, if that is known."""
        frame = self.collection.frame
        return sample.um_per_px or (frame.um_per_px if frame else None)

    @property
    def window_mm(self) -> float | None:
        """The side of the analysed window, if the scale is known."""
        frame = self.collection.frame
        return frame.window_px * frame.um_per_px / 1000 if frame and frame.um_per_px else None

    def unmet_claims(self, record: Record) -> list[tuple[str, str]]:
        """Return the file and view of each image that the catalogue promises but has not come."""
        samples = self.samples_of.get(record.id, [])
        named = [claim for claim in record.claims if claim.file]
        if samples and len(samples) >= len(named):
            return []
        index = FileIndex(sample.file for sample in samples)
        return [(claim.file, claim.view) for claim in named if not index.find(claim.file)]

    @cached_property
    def windows(self) -> list[str]:
        """The key of each sample's window."""
        return [sample.window for sample in self.samples]

    @cached_property
    def digest(self) -> str:
        """A hash that changes when, and only when, the windows or their order do."""
        return hashlib.sha256("".join(self.windows).encode()).hexdigest()

    @property
    def fields(self) -> list[str]:
        """The catalogue's fields, `view` and `rig` where samples have them, and learned scores."""
        return [*self._stored_fields, *self.scores]

    @cached_property
    def _stored_fields(self) -> list[str]:
        names = list(self.collection.fields)
        extra = [name for name in ("view", "rig") if any(getattr(s, name) for s in self.samples)]
        return names + [name for name in extra if find(name, names) is None]

    @cached_property
    def headline(self) -> list[str]:
        """The few fields to show under a thumbnail: the maker, the date, then the first others."""
        columns = self.collection.columns
        first = [name for name in (maker_field(self.collection.fields), columns.date) if name]
        parts = (columns.approximate, *columns.of_the_date)
        others = [name for name in self.collection.fields if name not in parts]
        names = dict.fromkeys([*first, *others])
        return [name for name in names if not self.setting(name).hidden][:3]

    @property
    def visible_fields(self) -> list[str]:
        """The fields that pages and reports may show."""
        return [name for name in self.fields if not self.setting(name).hidden]

    def setting(self, name: str) -> FieldSetting:
        """Return what the user has said about a field."""
        return self.collection.field_settings.get(name, FieldSetting())

    def label(self, name: str) -> str:
        """Return the words under which a field is shown."""
        return self.setting(name).label or self._readable_titles.get(name, name)

    @cached_property
    def _readable_titles(self) -> dict[str, str]:
        """Each title in words, unless that would give two fields one label."""
        known = paperbase.labels_for(self.collection.fields)
        titles = {name: known.get(name) or readable(name) for name in self.collection.fields}
        uses = Counter(folded(self.setting(name).label or titles[name]) for name in titles)
        return {name: title for name, title in titles.items() if uses[folded(title)] == 1}

    def field(self, name: str) -> str:
        """Return a field's own spelling, or refuse with the fields that there are."""
        if (found := find(name, self.fields)) is None:
            known = f"Its fields: {', '.join(self.fields)}." if self.fields else "Add a catalogue."
            raise NotFoundError(f'"{self.collection.name}" has no field "{name}". {known}')
        return found

    def cell(self, item: Item, name: str) -> str:
        """Return an item's value of a field, or its `id` or `file`, as text."""
        if name in self.collection.fields:
            return item.record.fields.get(name, "")
        if name in self.scores:
            score = self.scores[name][self.position(item.sample.key)] if item.sample else np.nan
            return "" if np.isnan(score) else f"{score:g}"
        return item.record.id if name == "id" else getattr(item.sample, name, "")

    def column(self, name: str) -> Column:
        """Return a field, or `id` or `file`, down all the items."""
        if name not in self._columns:
            cells = [self.cell(item, name) for item in self.items]
            self._columns[name] = Column(cells, holds_tags=folded(name) == TAGS)
        return self._columns[name]

    def years_of(self, record: Record) -> Years | None:
        """Return the years that a record's date allows, or None if it has none."""
        return years_in(record.fields, self.collection.columns)

    def date_of(self, record: Record) -> str:
        """Return a record's date as people read it, with a "circa" from a column of its own."""
        return date_in(record.fields, self.collection.columns)

    @cached_property
    def shown_columns(self) -> Columns:
        """The columns' roles, without the parts of the date that are hidden."""
        return self.collection.columns.among(self.visible_fields)

    def shown_date(self, record: Record) -> str:
        """Return a record's date, as far as the fields that are not hidden give it."""
        return date_in(record.fields, self.shown_columns)

    def captions_of(self, record: Record) -> dict[str, str]:
        """Return a record's fields as they are shown: none that is hidden, and the whole date."""
        cells = record.fields.items()
        captions = {name: cell for name, cell in cells if not self.setting(name).hidden}
        if date := self.shown_date(record):
            captions[self.shown_columns.date or ""] = date
        return captions

    @cached_property
    def _years(self) -> Floats:
        spans = [self.years_of(item.record) for item in self.items]
        ends = [(s.first or -np.inf, s.last or np.inf) if s else (np.nan, np.nan) for s in spans]
        return np.array(ends, np.float64).reshape(-1, 2)

    def spans(self, name: str) -> Floats | None:
        """Return each item's least and greatest value of a date or a numeric field, else None."""
        if name == self.collection.columns.date and np.isfinite(self._years).any():
            return self._years
        values = self.column(name).numbers
        return None if values is None else np.column_stack([values, values])

    def middles(self, name: str) -> Floats | None:
        """Return one number an item, to sort and colour by. `before 1940` gives its known end."""
        if (spans := self.spans(name)) is None:
            return None
        closed = np.where(np.isinf(spans), spans[:, ::-1], spans)
        return np.asarray(closed.mean(1))

    def passing(self, filters: Filters) -> Mask:
        """Return which items pass the filters."""
        mask = np.ones(len(self.items), bool)
        if filters.samples is not None:
            mask[:] = False
            mask[[self._positions[key] for key in filters.samples if self.has(key)]] = True
        for word in folded(filters.text).split():
            columns = map(self.column, ("id", "file", *self.visible_fields))
            mask &= np.any([column.containing(word) for column in columns], axis=0)
        for name, values in filters.values.items():
            if values:
                mask &= self.column(self.field(name)).holds(values)
        for name, (low, high) in filters.ranges.items():
            spans = self.spans(self.field(name))
            mask &= False if spans is None else (spans[:, 0] <= high) & (spans[:, 1] >= low)
        return mask

    def ordered(self, among: Mask, by: str | None = None, *, descending: bool = False) -> Positions:
        """Return positions in catalogue order, or by a field. Blanks come last either way."""
        positions = np.flatnonzero(among)
        if by is None:
            return positions[::-1] if descending else positions
        values = None if by == "id" else self.middles(by)
        if values is None:
            column = self.column(by)
            order = sorted(range(len(column.labels)), key=lambda i: natural(column.labels[i]))
            values = np.where(column.codes > 0, np.argsort(order)[column.codes], np.nan)
        keys = -values[positions] if descending else values[positions]
        return positions[np.argsort(keys, kind="stable")]
