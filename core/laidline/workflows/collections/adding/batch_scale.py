"""Decide which images of a batch a typed scale is meant for, and the collection's own scale."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from laidline.domain.geometry import Frame, Scale, StatedScale, StatedScaleChoice
from laidline.domain.listing import Listing
from laidline.domain.text import counted, first_few
from laidline.errors import Remedy, UnknownScaleError
from laidline.imaging import scales, window
from laidline.workflows.collections.adding.request import Options
from laidline.workflows.collections.adding.sample_names import StoredName


@dataclass(frozen=True, kw_only=True)
class Header:
    """What an image file says of itself before it is decoded."""

    width: int
    height: int
    stated_scale: StatedScale | None
    has_display_copy: bool = False

    @property
    def size(self) -> tuple[int, int]:
        """The width and the height, in pixels."""
        return self.width, self.height

    @property
    def size_name(self) -> str:
        """The size in words, which are the same whichever way up the image is."""
        return f"{max(self.size)}×{min(self.size)}"


class Scaler:
    """Settles the scales of one batch, which holds at least one image.

    A scale that is typed for a batch of several sizes is meant for the one size that the collection
    does not know. It reaches a stored image only if nothing else in the batch can be meant.
    """

    def __init__(
        self, listing: Listing, images: Sequence[tuple[Header, StoredName]], options: Options
    ) -> None:
        self._listing = listing
        self._options = options
        self._files_by_note: dict[str, list[str]] = defaultdict(list)
        self._frame_notes: list[str] = []
        self._is_for_other_sizes = False
        self.scale_source = listing.collection.scale_source if listing.samples else ""
        self.frame = self._frame(images)
        self._open_sizes = {h.size_name for h, name in images if self.needs_a_scale(h, name)}
        sizes = {header.size_name for header, _ in images}
        self._is_for_stored = len(sizes) == 1 and all(name.previous for _, name in images)

    def _frame(self, images: Sequence[tuple[Header, StoredName]]) -> Frame:
        given = self._options.scale
        headers = [header for header, _ in images]
        frame = self._listing.collection.frame if self._listing.samples else None
        if frame is None:
            frame = window.frame_for([header.size for header in headers], None)
            assert frame is not None
        else:
            odd = [name for header, name in images if not frame.has_size(*header.size)]
            is_open = frame.um_per_px is not None or any(name.previous is None for name in odd)
            is_answered = given.same or bool(self._options.um_per_px_by_size)
            is_typed = given.um_per_px is not None
            self._is_for_other_sizes = bool(odd) and is_open and is_typed and not is_answered
        if frame.um_per_px is not None:
            return frame
        if self._is_for_other_sizes:
            given = replace(given, um_per_px=None)
        stated = scales.commonest_stated(frame, headers, given)
        if stated is None:
            return replace(frame, um_per_px=given.um_per_px)
        self.scale_source = stated.source
        self._frame_notes.append(
            f"The collection's scale is {stated.um_per_px:g} µm a pixel, from the images' "
            f"{stated.source}."
        )
        return replace(frame, um_per_px=stated.um_per_px)

    def needs_a_scale(self, header: Header, name: StoredName) -> bool:
        """Return whether only the user can say what an image's scale is."""
        return not (name.previous or header.stated_scale or self.frame.has_size(*header.size))

    def _given_for(self, header: Header) -> Scale:
        given = self._options.scale
        if self.frame.has_size(*header.size):
            return replace(given, um_per_px=None) if self._is_for_other_sizes else given
        by_size = self._options.um_per_px_by_size
        if header.size_name in by_size:
            return replace(given, um_per_px=by_size[header.size_name], same=False)
        return replace(given, um_per_px=None) if by_size else given

    def _keeps_its_scale(self, header: Header, name: StoredName, given: Scale) -> bool:
        old = name.previous
        if old is None or (old.width, old.height) != header.size:
            return False
        if header.stated_scale and not name.same_content:
            return False
        if not self._is_for_stored:
            return True
        if given.stated is StatedScaleChoice.USE and header.stated_scale:
            return False
        if not self.frame.has_size(*header.size):
            return given.um_per_px is None and not given.same
        known = self._listing.collection.frame
        return given.um_per_px in (None, known.um_per_px if known else None)

    def own_scale(self, header: Header, name: StoredName) -> float | None:
        """Return an image's µm a pixel where that is not the collection's, or raise why not."""
        given = self._given_for(header)
        old = name.previous
        if old and self._keeps_its_scale(header, name, given):
            return old.um_per_px
        is_one_of_several = len(self._open_sizes) > 1 and self.needs_a_scale(header, name)
        if self._is_for_other_sizes and is_one_of_several:
            sizes = first_few(sorted(self._open_sizes))
            cause = f"one scale was given, but the new images have several sizes: {sizes}."
            raise UnknownScaleError(cause, Remedy.ONE_SIZE_AT_A_TIME)
        settled = scales.settle(self.frame, header, given, self._listing.rigs)
        own = settled.own_um_per_px
        is_the_frames = self._frame_notes and own is None
        if settled.note and not is_the_frames:
            self._files_by_note[settled.note].append(name.file)
        elif own is not None and (self._is_for_other_sizes or old):
            self._files_by_note[f"Taken as {own:g} µm a pixel."].append(name.file)
        elif own is None and given.um_per_px and not self.frame.has_size(*header.size):
            note = f"Of another size, and taken as {given.um_per_px:g} µm a pixel like the rest."
            self._files_by_note[note].append(name.file)
        return own

    @property
    def notes(self) -> list[str]:
        """Where the scales came from, for the images that have been asked about."""
        notes = list(self._frame_notes)
        for note, files in self._files_by_note.items():
            if len(files) == 1:
                notes.append(f"{files[0]}: {note}")
            else:
                notes.append(f"{counted(len(files), 'image')} ({first_few(files, 3)}): {note}")
        return notes
