"""Bring an edition's images into a collection, in the light of what each record was told."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import replace

from laidline.domain.filenames import numbered_names
from laidline.domain.listing import Listing
from laidline.domain.records import ReceivedImage, Record, Sample
from laidline.store.files import has_no_original
from laidline.tables.cell_merge import followed
from laidline.workflows.collections.adding.editions.description import PackedImage


def _as_sample(image: PackedImage, record_key: str, originals: Container[str]) -> Sample:
    return Sample(
        key=0,
        record="",
        record_key=record_key,
        file=image.file,
        view=image.view,
        rig=image.rig,
        sha256=image.sha256,
        width=image.width,
        height=image.height,
        um_per_px=image.um_per_px,
        box=image.box,
        window=image.window,
        source="",
        stamp="",
        linked=image.sha256 not in originals,
        area=None if image.sha256 in originals else image.area,
    )


def _as_said(image: PackedImage, stored_as: str) -> ReceivedImage:
    return ReceivedImage(
        image.file, stored_as, image.sha256, image.view, image.rig, image.um_per_px, image.box
    )


def _merged(here: Sample, said: ReceivedImage, later: Sample) -> Sample:
    """Merge three states of one image. A window goes with its place and its scale."""
    if here.sha256 not in (said.sha256, later.sha256):  # it was replaced here
        return replace(here, record_key=later.record_key)
    merged = replace(
        later,
        key=here.key,
        file=here.file,
        view=followed(here.view, said.view, later.view),
        rig=followed(here.rig, said.rig, later.rig),
        view_set_by_hand=here.view_set_by_hand,
    )
    if here.sha256 != later.sha256:
        return merged
    place = (here.box, here.um_per_px)
    if place != (said.box, said.um_per_px):
        merged = replace(merged, box=here.box, um_per_px=here.um_per_px, window=here.window)
    if has_no_original(here):
        return merged
    if later.linked or not here.linked:  # the original that is here stays
        merged = replace(merged, source=here.source, stamp=here.stamp, linked=here.linked)
    # With its original here, the area is cut from that, unless that has been done already.
    if (merged.box, merged.um_per_px) == place:
        return replace(merged, window=here.window, area=here.area)
    return replace(merged, area=None)


class ImageMerger:
    """Call `hear` for each of the edition's records, then `withdraw`, and then `add_new`."""

    def __init__(
        self, listing: Listing, owners: Mapping[str, Record], originals: Container[str]
    ) -> None:
        """`owners` gives, for each stored record's key, the record that it is or is merged into."""
        self._originals = originals
        self.samples = {
            sample.file: replace(sample, record_key=owners[sample.record_key].key)
            for sample in listing.samples
        }
        self.said: dict[str, list[ReceivedImage]] = {}
        """By record's key: what it has been told of its images, once this edition is in."""
        self.withdrawn: list[Sample] = []
        self._unmet: dict[tuple[str, str], tuple[ReceivedImage, Sample | None]] = {}
        """By record's key and packed name: what was said of each image, and its sample here."""
        self._holders: dict[tuple[str, str], str] = {}
        """The key of the record that was told of each packed name with this hash."""
        self._new: list[tuple[str, PackedImage]] = []
        for record in listing.records.values():
            key = owners[record.key].key
            told = record.received.images if record.received else ()
            names = {said.stored_as for said in told}
            others = [s for s in listing.samples_of.get(record.id, ()) if s.file not in names]
            for said in told:
                self._unmet[key, said.file] = (said, self._sample_of(said, key, others))
                self._holders[said.file, said.sha256] = key

    def _sample_of(self, said: ReceivedImage, key: str, others: Sequence[Sample]) -> Sample | None:
        """One that came back from the bin may have had to take another name."""
        here = self.samples.get(said.stored_as)
        if here and here.sha256 == said.sha256:
            return here
        for other in others:
            if other.sha256 == said.sha256:
                return self.samples[other.file]
        return here if here and here.record_key == key else None

    def hear(self, key: str, images: Sequence[PackedImage]) -> None:
        """Merge the images that the edition gives a record with those that it knows."""
        self.said[key] = []
        for image in images:
            holder = key
            if (key, image.file) not in self._unmet:
                holder = self._holders.get((image.file, image.sha256), key)
            said, here = self._unmet.pop((holder, image.file), (None, None))
            if said and here:
                later = _as_sample(image, followed(here.record_key, holder, key), self._originals)
                self.samples[here.file] = _merged(here, said, later)
                self.said[key].append(_as_said(image, here.file))
            elif said and said.sha256 == image.sha256:  # it was deleted here, and stays so
                self.said[key].append(said)
            else:
                self._new.append((key, image))

    def withdraw(self, keys: Container[str]) -> None:
        """Take out what the edition no longer gives these records, unless it was changed here."""
        for (key, _), (said, found) in self._unmet.items():
            here = self.samples.get(found.file) if found else None
            if here and key in keys and (here.record_key, here.sha256) == (key, said.sha256):
                self.withdrawn.append(self.samples.pop(here.file))

    def _is_free(self, name: str, key: str, image: PackedImage) -> bool:
        here = self.samples.get(name)
        is_unclaimed = all(said.stored_as != name for said in self.said[key])
        return not here or (is_unclaimed and (here.record_key, here.sha256) == (key, image.sha256))

    def add_new(self) -> None:
        """Add the other images. One whose name is taken gets another, after all the rest."""
        for key, image in sorted(self._new, key=lambda new: new[1].file in self.samples):
            name = next(n for n in numbered_names(image.file) if self._is_free(n, key, image))
            said = _as_said(image, name)
            later = replace(_as_sample(image, key, self._originals), file=name)
            here = self.samples.get(name)
            self.samples[name] = _merged(here, said, later) if here else later
            self.said[key].append(said)
        for told in self.said.values():
            told.sort(key=lambda said: said.file)
