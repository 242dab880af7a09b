"""Match the labels in judgements to a collection: by id or by file, never by position."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from laidline.domain.filenames import FileIndex
from laidline.domain.listing import Listing
from laidline.domain.text import folded


@dataclass(frozen=True)
class LabelMatches:
    """What some labels stand for in a collection."""

    positions: dict[str, list[int]] = field(default_factory=dict)
    """The samples that each label stands for. A record without an image has none."""
    problems: dict[str, str] = field(default_factory=dict)
    """For each label that is not matched, the rest of a sentence that says why."""


def match_labels(listing: Listing, labels: Iterable[str]) -> LabelMatches:
    """Match each label as an exact file name, or else as an id, or else as a loose file name."""
    position_of = {sample.file: at for at, sample in enumerate(listing.samples)}
    spellings = defaultdict(list)
    for id in listing.records:
        spellings[folded(id)].append(id)
    matches = LabelMatches()
    index = None  # slow to build, and seldom needed
    for label in dict.fromkeys(labels):
        ids = [label] if label in listing.records else spellings.get(folded(label), [])
        if label in position_of:
            files = [label]
        elif len(ids) == 1:
            files = [sample.file for sample in listing.samples_of.get(ids[0], ())]
        else:
            index = index or FileIndex(position_of)
            found = index.find(label)
            if ids or any(len(each.files) > 1 for each in found):
                matches.problems[label] = "could mean more than one sample"
                continue
            if not found:
                matches.problems[label] = "is not an id or a file of this collection"
                continue
            files = [each.files[0] for each in found]
        matches.positions[label] = [position_of[file] for file in files]
    return matches
