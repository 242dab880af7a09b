"""Find the stored image that a file is a copy or a new version of, or else a name that is free."""

from collections.abc import Iterator
from dataclasses import dataclass

from laidline.domain.filenames import numbered_names
from laidline.domain.listing import Listing
from laidline.domain.records import Sample
from laidline.store.files import sha256_of
from laidline.workflows.collections.adding.request import Incoming


@dataclass(frozen=True, kw_only=True)
class StoredName:
    """The name that a file is stored under, and the sample that has that name now."""

    file: str
    previous: Sample | None
    same_content: bool


def _names_for(incoming: Incoming) -> Iterator[str]:
    """Yield a file's own name, then that with its folder in front, then numbered ones."""
    yield incoming.name
    yield from numbered_names(f"{incoming.folder}/{incoming.name}".lstrip("/"))


class Namer:
    """Names the files of one batch, so that no two get the same name.

    With `trust_stamps`, a file that has its old size and time of change is not read.
    """

    def __init__(self, listing: Listing, *, replace_namesakes: bool, trust_stamps: bool) -> None:
        self._by_source = {sample.source: sample for sample in listing.samples if sample.source}
        self._by_file = listing.by_file
        self._given: set[str] = set()
        self._replace_namesakes = replace_namesakes
        self._trust_stamps = trust_stamps

    def _is_copy(self, incoming: Incoming, sample: Sample) -> bool:
        is_same_path = incoming.source and incoming.source == sample.source
        if self._trust_stamps and is_same_path and incoming.stamp == sample.stamp:
            return True
        return sha256_of(incoming.content) == sample.sha256

    def name(self, incoming: Incoming) -> StoredName:
        """Return what a file is to be stored as."""
        named = self._name(incoming)
        self._given.add(named.file)
        return named

    def _name(self, incoming: Incoming) -> StoredName:
        sample = self._by_source.get(incoming.source)
        if sample:
            is_copy = self._is_copy(incoming, sample)
            return StoredName(file=sample.file, previous=sample, same_content=is_copy)
        names = _names_for(incoming)
        while True:
            name = next(names)
            if name in self._given:
                continue
            sample = self._by_file.get(name)
            is_copy = sample is not None and self._is_copy(incoming, sample)
            if sample is None or is_copy or self._replace_namesakes:
                return StoredName(file=name, previous=sample, same_content=is_copy)
