"""A collection's deleted records and images, each as it was when it last went to the bin."""

from laidline.store import bin
from laidline.store.workspace import Workspace


class Binned:
    """The bin of one collection. A record may lie in several entries, and the latest counts."""

    def __init__(self, workspace: Workspace, collection: int) -> None:
        self.entries = bin.held(workspace, collection) if collection else {}
        held = self.entries.values()
        self.records = {key: r for things in held for r in things.records for key in r.keys}
        """By each of their keys."""
        self.positions = {key: place for things in held for key, place in things.positions.items()}
        self.samples = {(s.file, s.sha256): s for things in held for s in things.samples}
        """By name and hash."""
