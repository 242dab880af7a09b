"""What a search was of and how it was made, as its finding keeps it."""

from dataclasses import dataclass, field

from laidline.domain.text import counted

BY_MEASUREMENTS = "measurements"
"""Stands for the method of a search that had no image."""


@dataclass(frozen=True, kw_only=True)
class SearchSettings:
    """All that is needed to repeat a search, and to show its references as they were shown."""

    collection: str
    collection_key: int
    revision: int
    simulated: bool
    references: int
    filters: str
    method: str
    about: str
    fingerprint: str
    window_px: int
    reduction: int
    window_mm: float | None
    headline: list[str]
    """The few fields that are shown under a picture."""
    level: str | None
    rig: str | None
    turns_tried: bool
    version: str
    labels: dict[str, str] = field(default_factory=dict)
    """The words under which a field is shown, where they are not its name."""
    units: dict[str, str] = field(default_factory=dict)
    credit: str = ""
    """The title, credit and licence of references that came from another lab."""
    by_texture: int | None = None
    """How many of the `references` were compared by an image, if that is not all of them."""

    @property
    def compared(self) -> str:
        """How many references were compared, and by what."""
        if self.by_texture is None:
            return counted(self.references, "reference")
        rest = self.references - self.by_texture
        pictured = counted(self.by_texture, "reference")
        return f"{pictured} by texture, and {rest:,} more by measurements alone"

    def label(self, name: str) -> str:
        """Return the words under which a field is shown."""
        return self.labels.get(name, name)

    def lines(self, method_label: str) -> list[tuple[str, str]]:
        """Return each setting under its name, for a report's appendix."""
        collection = f"{self.collection} (simulated)" if self.simulated else self.collection
        window = f"{self.window_px} pixels, reduced {self.reduction}×"
        if self.window_mm:
            window += f", {self.window_mm:.2f} mm"
        rig = "not one of the collection's" if self.rig is None else self.rig or "the collection's"
        always = [
            ("References", f"{collection}, revision {self.revision}: {self.compared}"),
            ("Filters", self.filters or "none"),
            ("Method", f"{method_label}. {self.about}"),
        ]
        if self.method == BY_MEASUREMENTS:
            return [*always, ("Laidline", self.version)]
        return [
            *always,
            ("Method version and weights", self.fingerprint),
            ("Window", window),
            ("Quarter turns", "tried" if self.turns_tried else "not tried"),
            ("Rig of the query", rig),
            ("Laidline", self.version),
        ]
