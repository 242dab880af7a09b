"""The answer to one query, complete in itself, so that it can be kept and printed as it was."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from laidline.domain.capture import Fault
from laidline.domain.claims import ClaimResult
from laidline.domain.geometry import Box
from laidline.domain.verdict import Calibration, Verdict
from laidline.domain.years import Years

HEADLINES: dict[Verdict | None, str] = {
    "match": "Match",
    "possible": "Possible match",
    "none": "No match",
    None: "No verdict",
}
LIMITS = (
    "Texture shows that two papers are alike. It does not show who made a print, or when.",
    "One surface was often sold for decades, so a match supports a range of dates, never a year.",
    "A paper that is not among the references cannot be found, and a search always has a "
    "closest paper.",
    "The error rates come from the collection's own known groups. They hold for captures "
    "made as those were.",
)
CREDITS = (
    "Made with Laidline. Its methods follow L. Lackey, A. Grootveld and A. G. Klein, "
    "Semi-supervised Convolutional Triplet Neural Networks for Assessing Paper Texture "
    "Similarity (2020), and J. Lou and others, Learning Perceptual Texture Similarity and "
    "Relative Attributes from Computational Features (2016). The reference images belong to "
    "their collections."
)


@dataclass(frozen=True)
class QueryImage:
    """One capture of the query. Pictures are JPEGs."""

    name: str
    view: str
    sha256: str
    width: int
    height: int
    box: Box
    um_per_px: float | None
    picture: bytes
    faults: list[Fault]
    marked: list[tuple[float, float, float]]
    sample_key: int | None = None
    overview: bytes = b""


@dataclass(frozen=True)
class Neighbour:
    """A reference record, by its closest image."""

    id: str
    file: str
    view: str
    sha256: str
    sample_key: int
    distance: float
    views_used: int
    convincing: bool
    fields: dict[str, str]
    picture: bytes = b""


@dataclass(frozen=True)
class DatedMatch:
    """A convincing match, for the timeline."""

    id: str
    group: str
    maker: str
    date: str
    years: Years | None


@dataclass(frozen=True)
class SearchSettings:
    """All that is needed to repeat a search."""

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
    level: str | None
    rig: str | None
    turns_tried: bool
    version: str

    def lines(self) -> list[tuple[str, str]]:
        window = f"{self.window_px} pixels, reduced {self.reduction}×" + (
            f", {self.window_mm:.2f} mm" if self.window_mm else ""
        )
        return [
            (
                "References",
                f"{self.collection}{' (simulated)' * self.simulated}, revision "
                f"{self.revision}: {self.references:,} records",
            ),
            ("Filters", self.filters or "none"),
            ("Method", f"{self.method}. {self.about}"),
            ("Method version and weights", self.fingerprint),
            ("Window", window),
            ("Quarter turns", "tried" if self.turns_tried else "not tried"),
            (
                "Rig of the query",
                "not one of the collection's"
                if self.rig is None
                else self.rig or "the collection's",
            ),
            ("Laidline", self.version),
        ]


@dataclass(frozen=True)
class Finding:
    title: str
    captures: list[QueryImage]
    searched: SearchSettings
    turn: int
    """Quarter turns anticlockwise."""
    matches: list[Neighbour]
    verdict: Verdict | None
    sentence: str
    calibration: Calibration | None = None
    convincing: list[DatedMatch] = field(default_factory=list)
    claims: list[ClaimResult] = field(default_factory=list)
    better_views: list[str] | None = None

    @property
    def headline(self) -> str:
        return HEADLINES[self.verdict]

    @property
    def observations(self) -> list[str]:
        several, notes = len(self.captures) > 1, []
        if self.turn:
            notes.append(
                f"The query fitted clearly better turned {90 * self.turn}° anticlockwise, "
                "and was searched so."
            )
        if several and self.matches:
            notes.append(
                f"{self.matches[0].views_used} of its {len(self.captures)} views were "
                "compared with the closest paper."
            )
        if self.better_views:
            swaps = (
                f"{c.name} as {v}"
                for c, v in zip(self.captures, self.better_views, strict=True)
                if c.view != v
            )
            notes.append(
                f"The views may be mislabelled. They fit clearly better with {', '.join(swaps)}."
            )
        return notes + [
            f"{f'{c.name}: ' * several}{fault.text}" for c in self.captures for fault in c.faults
        ]

    @property
    def range_of_dates(self) -> str:
        """Of the convincing matches. Even one dated paper gives a period, never a year."""
        makers = ", ".join(dict.fromkeys(each.maker for each in self.convincing if each.maker))
        spans = [each.years for each in self.convincing if each.years]
        firsts, lasts = [s.first for s in spans], [s.last for s in spans]
        start = (
            "an unknown date"
            if None in firsts or not spans
            else f"the {min(filter(None, firsts)) // 10}0s"
        )
        end = (
            "an unknown date"
            if None in lasts or not spans
            else f"the {max(filter(None, lasts)) // 10}0s"
        )
        period = (
            "are undated" if not spans else f"date from {start}" + f" to {end}" * (end != start)
        )
        return f"The matching references {period}." + f" Makers: {makers}." * bool(makers)


def false_matches_expected(findings: Sequence[Finding]) -> str:
    """One sentence for a batch. Every search with a verdict is one more chance to err."""
    rates = [
        f.calibration.false_match
        for f in findings
        if f.calibration and f.verdict and f.calibration.can_say_match
    ]
    if not rates:
        return 'None of these searches could be called a "match".'
    expected, most = sum(rate.value for rate in rates), sum(rate.high for rate in rates)
    return (
        f"If none of these papers were among the references, about {expected:.1f} of the "
        f"{len(rates)} searches would "
        f'still be called a "match" (up to {most:.1f}).'
    )


def distance_text(distance: float) -> str:
    """The one way in which every page and report writes a distance."""
    return f"{distance:#.4g}".rstrip(".") if 0 < distance < 1e4 else f"{distance:.0f}"
