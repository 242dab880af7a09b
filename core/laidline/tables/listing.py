"""A collection in memory: one item a sample, and one for each record without an image."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from laidline.errors import NotFoundError
from laidline.records import Collection, Record, Sample
from laidline.tables.catalogue import maker_field
from laidline.tables.dates import Years, years
from laidline.tables.filenames import FileIndex
from laidline.tables.numbers import numbers
from laidline.tables.text import find, folded, natural

Mask: TypeAlias = NDArray[np.bool_]
Positions: TypeAlias = NDArray[np.intp]

TAGS = "tags"


class Item(NamedTuple):
    record: Record
    sample: Sample | None


@dataclass(frozen=True)
class Filters:
    """An item must pass every part. A range on the date field is in years."""

    text: str = ""
    values: Mapping[str, Sequence[str]] = field(default_factory=dict)
    ranges: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    samples: frozenset[int] | None = None
    """Only the samples with these keys."""

    def __str__(self) -> str:
        parts = [f'text "{self.text}"'] * bool(self.text)
        parts += [f"{name} is {' or '.join(values)}" for name, values in self.values.items()]
        parts += [f"{name} from {low:g} to {high:g}" for name, (low, high) in self.ranges.items()]
        return "; ".join(parts + ["a selection"] * (self.samples is not None))


def tags_in(cell: str) -> list[str]:
    return [tag.strip() for tag in cell.split(";") if tag.strip()]


class Column:
    """One field down all items. Spellings that differ only in case or spacing are one value."""

    def __init__(self, cells: Sequence[str], *, holds_tags: bool = False) -> None:
        code_of: dict[str, int] = {"": 0}
        spelling_code: dict[str, int] = {}
        self.labels = [""]
        for spelling in dict.fromkeys(cells):
            spelling_code[spelling] = code_of.setdefault(folded(spelling), len(code_of))
            if len(code_of) > len(self.labels):
                self.labels.append(spelling)
        self.codes: Positions = np.array([spelling_code[cell] for cell in cells], np.intp)
        """Each item's place in `labels`; 0 is blank."""
        self._parts = [tags_in(x) if holds_tags else [x] if x else [] for x in self.labels]

    @cached_property
    def numbers(self) -> NDArray[np.float64] | None:
        """Each item's number, if four in five of the filled cells are numbers."""
        values = np.array(numbers(self.labels))[self.codes]
        found = np.isfinite(values).sum()
        return values if found and found >= 0.8 * np.count_nonzero(self.codes) else None

    def counts(self, among: Mask) -> Counter[str]:
        counts: Counter[str] = Counter()
        totals = np.bincount(self.codes[among], minlength=len(self.labels))
        for parts, total in zip(self._parts, totals.tolist(), strict=True):
            for part in parts:
                counts[part] += total
        return counts

    def holds(self, values: Sequence[str]) -> Mask:
        wanted = set(map(folded, values))
        return np.array([any(folded(p) in wanted for p in parts) for parts in self._parts])[
            self.codes
        ]

    def containing(self, word: str) -> Mask:
        return np.array([word in label.casefold() for label in self.labels])[self.codes]


class Listing:
    def __init__(
        self, collection: Collection, records: Sequence[Record], samples: Sequence[Sample]
    ) -> None:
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
        self.scores: Mapping[str, NDArray[np.float64]] = {}
        """Learned attributes, one number a sample. A workflow attaches them."""

    def position(self, sample_key: int) -> int:
        if sample_key not in self._positions:
            raise NotFoundError("That sample is not in this collection. It may be in the bin.")
        return self._positions[sample_key]

    def has(self, sample_key: int) -> bool:
        return sample_key in self._positions

    @cached_property
    def has_views(self) -> bool:
        return any(
            len(own) > 1 and len({s.view for s in own}) > 1 for own in self.samples_of.values()
        )

    @cached_property
    def rigs(self) -> set[tuple[str, int, int, float | None]]:
        """Each rig's name with the sizes and scales that it has given."""
        return {(s.rig, s.width, s.height, s.um_per_px) for s in self.samples}

    @cached_property
    def by_file(self) -> dict[str, Sample]:
        return {sample.file: sample for sample in self.samples}

    def is_named_by_file(self, record: Record) -> bool:
        """Whether its id only stands in until a catalogue gives it a real one."""
        return not (record.claims and self.collection.columns.id)

    def um_per_px(self, sample: Sample) -> float | None:
        frame = self.collection.frame
        return sample.um_per_px or (frame.um_per_px if frame else None)

    @property
    def window_mm(self) -> float | None:
        frame = self.collection.frame
        return frame.window_px * frame.um_per_px / 1000 if frame and frame.um_per_px else None

    def unmet_claims(self, record: Record) -> list[tuple[str, str]]:
        """The file and view of each image that the catalogue promises and that has not come."""
        samples = self.samples_of.get(record.id, [])
        named = [claim for claim in record.claims if claim.file]
        if samples and len(samples) >= len(named):
            return []
        index = FileIndex(sample.file for sample in samples)
        return [(claim.file, claim.view) for claim in named if not index.find(claim.file)]

    @cached_property
    def windows(self) -> list[str]:
        return [sample.window for sample in self.samples]

    @cached_property
    def digest(self) -> str:
        """Changes when, and only when, the windows or their order do."""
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
        others = [name for name in self.collection.fields if name != columns.approximate]
        return list(dict.fromkeys([*first, *others]))[:3]

    def field(self, name: str) -> str:
        if (found := find(name, self.fields)) is None:
            known = f"Its fields: {', '.join(self.fields)}." if self.fields else "Add a catalogue."
            raise NotFoundError(f'"{self.collection.name}" has no field "{name}". {known}')
        return found

    def cell(self, item: Item, name: str) -> str:
        if name in self.collection.fields:
            return item.record.fields.get(name, "")
        if name in self.scores:
            return f"{self.scores[name][self.position(item.sample.key)]:g}" if item.sample else ""
        return item.record.id if name == "id" else getattr(item.sample, name, "")

    def column(self, name: str) -> Column:
        """A field, or `id` or `file`."""
        if name not in self._columns:
            cells = [self.cell(item, name) for item in self.items]
            self._columns[name] = Column(cells, holds_tags=folded(name) == TAGS)
        return self._columns[name]

    def years_of(self, record: Record) -> Years | None:
        columns = self.collection.columns
        return years(*(record.fields.get(c or "", "") for c in (columns.date, columns.approximate)))

    @cached_property
    def _years(self) -> NDArray[np.float64]:
        spans = [self.years_of(item.record) for item in self.items]
        ends = [(s.first or -np.inf, s.last or np.inf) if s else (np.nan, np.nan) for s in spans]
        return np.array(ends, np.float64).reshape(-1, 2)

    def spans(self, name: str) -> NDArray[np.float64] | None:
        """Each item's least and greatest value, for a date or a numeric field."""
        if name == self.collection.columns.date and np.isfinite(self._years).any():
            return self._years
        values = self.column(name).numbers
        return None if values is None else np.column_stack([values, values])

    def middles(self, name: str) -> NDArray[np.float64] | None:
        """One number an item, for sorting and colouring. `before 1940` gives its known end."""
        if (spans := self.spans(name)) is None:
            return None
        return np.asarray(np.where(np.isinf(spans), spans[:, ::-1], spans).mean(1))

    def passing(self, filters: Filters) -> Mask:
        mask = np.ones(len(self.items), bool)
        if filters.samples is not None:
            mask[:] = False
            mask[[self._positions[key] for key in filters.samples if self.has(key)]] = True
        for word in folded(filters.text).split():
            columns = map(self.column, ("id", "file", *self.fields))
            mask &= np.any([column.containing(word) for column in columns], axis=0)
        for name, values in filters.values.items():
            if values:
                mask &= self.column(self.field(name)).holds(values)
        for name, (low, high) in filters.ranges.items():
            spans = self.spans(self.field(name))
            mask &= False if spans is None else (spans[:, 0] <= high) & (spans[:, 1] >= low)
        return mask

    def ordered(self, among: Mask, by: str | None = None, *, descending: bool = False) -> Positions:
        """Positions in catalogue order, or by a field. Blanks come last either way."""
        positions = np.flatnonzero(among)
        if by is None:
            return positions[::-1] if descending else positions
        values = None if by == "id" else self.middles(by)
        if values is None:
            column = self.column(by)
            order = sorted(range(len(column.labels)), key=lambda i: natural(column.labels[i]))
            values = np.where(column.codes > 0, np.argsort(order)[column.codes], np.nan)
        return positions[np.argsort(values[positions] * (-1 if descending else 1), kind="stable")]
