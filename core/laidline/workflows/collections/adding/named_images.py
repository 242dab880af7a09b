"""Find the images that each row of a catalogue names."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from laidline.domain.filenames import FileIndex
from laidline.domain.listing import Listing
from laidline.tables.catalogue import Row
from laidline.tables.cell_merge import contradicted
from laidline.tables.image_rows import Seeker, join
from laidline.workflows.collections.adding.draft import Draft
from laidline.workflows.collections.adding.images import PlannedImage


@dataclass(kw_only=True)
class Match:
    """A row, with the images that it names, under the names by which they are stored."""

    row: Row
    files: list[str] = field(default_factory=list)
    waiting: str | None = None
    """The record that an earlier catalogue left waiting for the file that this row names."""


class Matcher:
    """Joins a catalogue's rows to the images that come with it, and to those already stored.

    A catalogue that lies in a `folder` of images speaks first of that folder, since two boxes
    often hold different papers under the same file names.
    """

    def __init__(
        self, listing: Listing, draft: Draft, images: Sequence[PlannedImage], folder: str
    ) -> None:
        self.problems: list[str] = []
        self._draft = draft
        self._coming = _names_in_the_catalogue(images)
        self._near: dict[str, str] = {}
        self._far: dict[str, str] = {}
        coming = set(self._coming.values())
        for sample in listing.samples:
            if sample.file in coming:
                continue
            if folder and images and not Path(sample.source).is_relative_to(folder):
                self._far[sample.file] = sample.file
            else:
                self._near[sample.file] = sample.file
        if any(name in self._far for name in self._coming):
            self._far = {}  # the folders share names, so a name alone says nothing

    def by_file(self, matches: Sequence[Match]) -> None:
        """Give the rows that have a file cell their images, or the record that waits for them."""
        naming = [match for match in matches if match.row.claim.file]
        for match, file in self._pairs(naming, self._near | self._coming):
            match.files.append(file)
        for match, file in self._pairs([m for m in naming if not m.files], self._far):
            if self._may_be_of(match.row, file):
                match.files.append(file)
        self._find_waiting([m for m in naming if not any(map(self._draft.holder, m.files))])

    def by_id(self, matches: Sequence[Match]) -> None:
        """Give the other rows the images named after their ids, if no row has claimed those."""
        seeking = [match for match in matches if not match.row.claim.file]
        if not seeking:
            return
        taken = {file for match in matches for file in match.files}
        free = {}
        for name, file in (self._far | self._near | self._coming).items():
            holder = self._draft.holder(file)
            if file not in taken and not (holder and holder.has_own_id):
                free[name] = file
        for match, file in self._pairs(seeking, free):
            holder = self._draft.holder(file)
            if holder is None or self._may_adopt(match.row, file):
                match.files.append(file)

    def _pairs(self, matches: Sequence[Match], names: Mapping[str, str]) -> list[tuple[Match, str]]:
        if not matches or not names:
            return []
        by_number = {match.row.claim.row: match for match in matches}
        joins = join([Seeker(match.row.id, match.row.claim) for match in matches], names)
        self.problems += joins.problems
        return [(by_number[row.claim.row], names[name]) for name, row in joins.rows.items()]

    def _may_be_of(self, row: Row, file: str) -> bool:
        """Return whether nothing says that a row is of another paper than this image."""
        holder = self._draft.holder(file)
        assert holder is not None
        if row.id and holder.has_own_id:
            return row.id == holder.id
        return not contradicted(holder, row.cells)

    def _may_adopt(self, row: Row, file: str) -> bool:
        """Return whether a stored image joins a row only because it is named like its id."""
        record = self._draft.records.get(row.id)
        if record is not None and record.has_own_id:
            has_named_files = any(claim.file for claim in record.claims)
            return not has_named_files and not self._draft.files_of(record.id)
        return file not in self._far or self._may_be_of(row, file)

    def _find_waiting(self, matches: Sequence[Match]) -> None:
        if not matches:
            return
        ids_by_name = defaultdict(set)
        for id, record in self._draft.records.items():
            names = [claim.file for claim in self._draft.waiting_claims(id)]
            if record.has_own_id and not names and not self._draft.files_of(id):
                names = [id]
            for name in names:
                ids_by_name[name].add(id)
        index = FileIndex(ids_by_name)
        for match in matches:
            names = [name for found in index.find(match.row.claim.file) for name in found.files]
            ids = {id for name in names for id in ids_by_name[name]}
            if len(ids) == 1:
                match.waiting = ids.pop()


def _names_in_the_catalogue(images: Sequence[PlannedImage]) -> dict[str, str]:
    """Return each image's stored name, by the name that its own catalogue would call it."""
    repeats = Counter(image.incoming.name for image in images)
    names = {}
    for image in images:
        name = image.incoming.name
        if repeats[name] > 1:
            name = f"{image.incoming.folder}/{name}"
        names[name] = image.file
    return names
