"""Match the labels of an assessment to a collection: by id or by file, never by position."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from laidline.domain.filenames import FileIndex
from laidline.domain.listing import Listing
from laidline.domain.text import folded


@dataclass(frozen=True)
class Matched:
    positions: dict[str, list[int]] = field(default_factory=dict)
    """The samples that each label stands for. A record without an image has none."""
    problems: dict[str, str] = field(default_factory=dict)


def match_labels(listing: Listing, labels: Iterable[str]) -> Matched:
    by_file = {sample.file: at for at, sample in enumerate(listing.samples)}
    by_id, index, matched = defaultdict(list), None, Matched()
    for id in listing.records:
        by_id[folded(id)].append(id)
    for label in dict.fromkeys(labels):
        ids = [label] if label in listing.records else by_id.get(folded(label), [])
        if label in by_file:
            matched.positions[label] = [by_file[label]]
        elif len(ids) == 1:
            matched.positions[label] = [by_file[s.file] for s in listing.samples_of.get(ids[0], ())]
        else:
            index = index or FileIndex(by_file)
            found = index.find(label)
            if ids or any(len(each.files) > 1 for each in found):
                matched.problems[label] = "could mean more than one sample"
            elif found:
                matched.positions[label] = [by_file[each.files[0]] for each in found]
            else:
                matched.problems[label] = "is not an id or a file of this collection"
    return matched
