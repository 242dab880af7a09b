"""The answer to one query, complete in itself, so that it can be kept and printed as it was.

Saved examinations are JSON of these classes. So a field keeps its name, and a new one has a
default.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from laidline.domain.capture import Fault
from laidline.domain.claims import ClaimResult
from laidline.domain.dating import Dating, untested_sentence
from laidline.domain.geometry import Box
from laidline.domain.measurements import Agreement, Glyph, Measurement
from laidline.domain.same_sheet import SamePlace
from laidline.domain.search_settings import SearchSettings
from laidline.domain.surface import SurfaceComparison
from laidline.domain.treatment import Treatment
from laidline.domain.verdict import ERROR, Calibration, NoVerdict, Verdict
from laidline.domain.years import Years
from laidline.errors import Remedy

HEADLINES: dict[Verdict | None, str] = {
    "match": "Match",
    "possible": "Possible match",
    "none": "No match",
    None: "No verdict",
}
_WITHOUT_A_VERDICT: dict[NoVerdict | None, str] = {
    NoVerdict.NO_IMAGE: "Closest papers",
    NoVerdict.NOTHING_CLOSE: "No match established",
}
LIMITS = (
    "Texture shows that two papers are alike. It does not show who made a print, or when.",
    "One surface was often sold for decades, so a match supports a range of dates, never a year.",
    "A paper that is not among the references cannot be found, and a search always has a "
    "closest paper.",
    "The error rates come from trial searches of the collection's own papers. They hold for "
    "captures made as those were.",
)
CREDITS = (
    "Made with Laidline. Its methods follow L. Lackey, A. Grootveld and A. G. Klein, "
    "Semi-supervised Convolutional Triplet Neural Networks for Assessing Paper Texture "
    "Similarity (2020), and J. Lou and others, Learning Perceptual Texture Similarity and "
    "Relative Attributes from Computational Features (2016). The reference images belong to "
    "their collections."
)


@dataclass(frozen=True, kw_only=True)
class AreaUsed:
    """The part of a frame that was compared, where that is more than the window."""

    picture: bytes
    """A JPEG, tinted wherever something was left out."""
    windows: float
    """The clear area, as a multiple of the window's."""
    left_out: float
    """The share of the frame that was left out."""

    @property
    def sentence(self) -> str:
        """What was compared, in plain words."""
        size = f"{self.windows:.1f} times its window"
        if not self.left_out:
            return f"The whole frame was compared: {size}."
        return (
            f"The clear part of the frame was compared: {size}. Marks, dark corners and parts "
            f"unlike the window were left out, {max(self.left_out, 0.01):.0%} in all."
        )


@dataclass(frozen=True, kw_only=True)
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
    """The window, which covers as much paper as a reference's does."""
    faults: list[Fault]
    marked: list[tuple[float, float, float]]
    """The left, top and side of each tile that was left out, as shares of the window."""
    sample_key: int | None = None
    overview: bytes = b""
    area: AreaUsed | None = None
    """None where the window alone was compared."""
    retoned: bool | None = None
    """Whether its file's tone curve was converted to that of sRGB. None if that is not known."""


@dataclass(frozen=True, kw_only=True)
class Twin:
    """Another reference of the same paper."""

    id: str
    sample_key: int
    """0 if it has no image."""
    date: str
    distance: float | None


@dataclass(frozen=True, kw_only=True)
class Paper:
    """A paper that several references show."""

    count: int
    name: str
    """Its maker, brand and surface, as far as the catalogue gives them."""
    period: str
    is_common: bool
    twins: tuple[Twin, ...] = ()
    """The closest of its other references, where it heads a row of the list."""

    @property
    def words(self) -> str:
        """The paper in a few words: `14 references: Kodak Velox F, 1931 to 1958`."""
        known = ", ".join(filter(None, [self.name, self.period]))
        return f"{self.count:,} references" + (f": {known}" if known else "")


@dataclass(frozen=True, kw_only=True)
class Neighbour:
    """A reference record, by its closest image. One with no image has a blank `file`."""

    id: str
    file: str
    view: str
    sha256: str
    sample_key: int
    distance: float
    """The number by which the list is ordered."""
    views_used: int
    convincing: bool
    """Whether it is close enough to be a match."""
    fields: dict[str, str]
    """Its fields that are not hidden."""
    picture: bytes = b""
    texture_distance: float | None = None
    """What the verdict rests on. It is `distance`, unless measurements were compared too."""
    agreements: tuple[Agreement, ...] = ()
    glyph: Glyph | None = None
    paper: Paper | None = None
    """None if no other reference shows its paper."""
    record_key: str = ""
    """Empty in what an earlier release saved."""
    cut: Treatment | None = None
    """What was done to its file to make its window. None if that was not recorded."""

    @property
    def shared_by(self) -> int:
        """The number of references that show its paper, counting itself."""
        return self.paper.count if self.paper else 1


@dataclass(frozen=True, kw_only=True)
class DatedMatch:
    """A convincing match or one of its twins, for the timeline."""

    id: str
    maker: str
    date: str
    years: Years | None


@dataclass(frozen=True, kw_only=True)
class Magnification:
    """A paper that fits if the query was captured at another magnification."""

    times: float
    """The query's magnification, as a multiple of the references'."""
    closest: Neighbour
    convincing: bool
    picture: bytes
    """The query's window, brought to the references' magnification."""


@dataclass(frozen=True, kw_only=True)
class Places:
    """How well several captures of one view of a sheet agree with one another."""

    count: int
    spread: float
    """The root mean square of the distances between them."""
    agree: bool | None
    """None where the references are too few to tell."""

    @property
    def sentence(self) -> str:
        """The agreement in plain words."""
        together = f"The {self.count} places were searched as one sheet"
        if self.agree is None:
            return f"{together}. They lie {distance_text(self.spread)} apart."
        if self.agree:
            return f"{together}, and they agree with one another."
        return f"{together}, but they differ from one another as much as different papers do."


@dataclass(frozen=True, kw_only=True)
class Finding:
    """The whole answer to one query in one collection of references."""

    title: str
    captures: list[QueryImage]
    searched: SearchSettings
    turn: int
    """The quarter turns anticlockwise at which the query was compared."""
    matches: list[Neighbour]
    """The closest records, in order."""
    verdict: Verdict | None
    sentence: str
    """The conclusion in plain words."""
    reason: NoVerdict | None = None
    judged: Neighbour | None = None
    """The paper that the verdict speaks of. Measurements may put others ahead of it."""
    calibration: Calibration | None = None
    convincing: list[DatedMatch] = field(default_factory=list)
    claims: list[ClaimResult] = field(default_factory=list)
    better_views: list[str] | None = None
    magnification: Magnification | None = None
    places: Places | None = None
    measurements: tuple[Measurement, ...] = ()
    glyph: Glyph | None = None
    dating: Dating | None = None
    surfaces: SurfaceComparison | None = None
    """The query's surface measured beside its closest paper's. Only a report needs it."""
    notes: list[str] = field(default_factory=list)
    """Other things that were observed, such as a contrast unlike the closest paper's."""
    papers: list[Neighbour] = field(default_factory=list)
    """The closest record of each of the closest papers. It is empty if that equals `matches`."""
    same_place: SamePlace | None = None
    """A close reference that shows the very same fibres. It has no part in the verdict."""

    @property
    def headline(self) -> str:
        """The verdict in a word or two."""
        return _WITHOUT_A_VERDICT.get(self.reason) or HEADLINES[self.verdict]

    @property
    def rows(self) -> list[Neighbour]:
        """The list as people see it, in which twins are folded into one row."""
        return self.papers or self.matches

    @property
    def closest(self) -> Neighbour | None:
        """The paper that the conclusion speaks of, which is usually the first in the list."""
        return self.judged or next(iter(self.matches), None)

    @property
    def remedy(self) -> Remedy | None:
        """What the user can do to get a verdict, for a page or a command to word."""
        return Remedy.NAME_RIG if self.reason is NoVerdict.OTHER_RIG else None

    @property
    def error_rate(self) -> str:
        """How often a verdict like this one is wrong, in one sentence. Empty without a verdict."""
        limits = self.calibration
        if limits is None or self.verdict is None:
            return ""
        if self.verdict == "none" and limits.false_none:
            rate = limits.false_none
            tried = limits.repeated or limits.groups
            mistake = 'papers that are among these references are wrongly called "no match"'
        else:
            rate = limits.false_match
            tried = limits.groups
            mistake = 'papers that are not among these references are wrongly called a "match"'
        return (
            f"The limit is set so that about {100 * ERROR:.0f} in 100 {mistake}. That is an aim, "
            f"not a measurement: judging by {tried} papers, of which {round(rate.value * tried)} "
            f"went wrong in trials, it could be up to {max(round(100 * rate.high), 1)} in 100."
        )

    @property
    def observations(self) -> list[str]:
        """What was noticed about the captures and the search, a sentence each."""
        notes = [self.same_place.sentence] if self.same_place else []
        if self.turn:
            notes.append(
                f"The query fitted clearly better turned {90 * self.turn}° anticlockwise, "
                "and was searched so."
            )
        view_count = len({capture.view for capture in self.captures})
        if self.closest and 0 < self.closest.views_used < view_count:
            notes.append(
                f"{self.closest.views_used} of its {view_count} views were "
                "compared with the closest paper."
            )
        if self.places:
            notes.append(self.places.sentence)
        if self.better_views:
            pairs = zip(self.captures, self.better_views, strict=True)
            swaps = ", ".join(f"{own.name} as {view}" for own, view in pairs if own.view != view)
            notes.append(f"The views may be mislabelled. They fit clearly better with {swaps}.")
        for capture in self.captures:
            whose = f"{capture.name}: " if len(self.captures) > 1 else ""
            notes += [f"{whose}{fault.text}" for fault in capture.faults]
            if capture.area and capture.area.left_out:
                notes.append(f"{whose}{capture.area.sentence}")
        notes += [each.warning for each in self.measurements if each.warning]
        if self.dating and self.dating.untested:
            notes.append(untested_sentence(self.dating.untested))
        return notes + self.notes

    @property
    def range_of_dates(self) -> str:
        """The period and makers of the convincing matches. Even one gives a period, not a year."""
        spans = [each.years for each in self.convincing if each.years]
        start = _decade([span.first for span in spans], earliest=True)
        end = _decade([span.last for span in spans], earliest=False)
        if not spans:
            sentence = "The matching references are undated."
        elif start == end:
            sentence = f"The matching references date from {start}."
        else:
            sentence = f"The matching references date from {start} to {end}."
        makers = ", ".join(dict.fromkeys(each.maker for each in self.convincing if each.maker))
        return f"{sentence} Makers: {makers}." if makers else sentence


def _decade(years: Sequence[int | None], *, earliest: bool) -> str:
    known = [year for year in years if year is not None]
    if not known or len(known) < len(years):
        return "an unknown date"
    year = min(known) if earliest else max(known)
    return f"the {year // 10}0s"


def false_matches_expected(findings: Sequence[Finding]) -> str:
    """Return one sentence for a batch. Every search with a verdict is one more chance to err."""
    rates = [
        finding.calibration.false_match
        for finding in findings
        if finding.calibration and finding.verdict and finding.calibration.can_say_match
    ]
    if not rates:
        return 'None of these searches could be called a "match".'
    expected = ERROR * len(rates)
    most = sum(rate.high for rate in rates)
    how_many = f"about {round(expected)}" if round(expected) else "fewer than 1"
    return (
        f"If none of these papers were among the references, {how_many} of the {len(rates)} "
        f'searches would still be called a "match" (at most {math.ceil(most)}).'
    )


def distance_text(distance: float) -> str:
    """Write a distance in the one way that every page and report does."""
    return f"{distance:#.4g}".rstrip(".") if 0 < distance < 1e4 else f"{distance:.0f}"
