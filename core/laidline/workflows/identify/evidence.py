"""Set out a collection and a query for `laidline.dating`: the witnesses, and what to weigh."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from laidline.cache import derived
from laidline.dating import reasons
from laidline.dating.likeness import NOBODY, Observed, Texture
from laidline.dating.witnesses import LEAST_PACKAGES, Reach, Trait, Witnesses, weighed_together
from laidline.domain import measurable
from laidline.domain.arrays import Floats, Mask, Positions
from laidline.domain.listing import Listing
from laidline.domain.measurements import Measurement, number_text, with_unit
from laidline.identify import papers
from laidline.identify.papers import Bond
from laidline.workflows.measuring.measurements import by_record, pictured_records
from laidline.workflows.measuring.properties import property_of, record_positions
from laidline.workflows.measuring.spaces import Space

_TEXTURE_PAIRS = 5_000_000
"""The trials of texture compare about so many pairs at most, so that they fit inside a search."""
_LEAST_TRIED_BY_TEXTURE = 120
_COLOUR_WORDS = (("as light", "as dark"), ("as reddish", "as greenish"), ("as warm", "as cool"))
"""For the high and the low end of L*, a* and b*."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Surface:
    """How the query's texture compares with every reference's, whatever the filters."""

    space: Space
    distances: Floats
    """By record."""
    is_match: bool


@dataclass(frozen=True, eq=False, kw_only=True)
class Evidence:
    """All that was observed of one paper, and the collection that it is set against."""

    listing: Listing
    papers: Positions
    """By record, and equal for twins."""
    measured: Sequence[Measurement]
    surface: Surface | None = None
    own: str | None = None
    """The paper's id, if it is itself one of the references."""

    @property
    def witnesses(self) -> Witnesses:
        """The references, with their dates and what they share."""
        return witnesses_of(self.listing, self.papers)

    @property
    def package(self) -> int:
        """The package that is hidden from the paper, since it is its own."""
        if self.own is None:
            return NOBODY
        return int(self.witnesses.packages[record_positions(self.listing)[self.own]])

    def values_of(self, measured: Sequence[Measurement]) -> list[Floats]:
        """Return some of the measurements as rows of their traits."""
        return [property_of(self.listing, each.field).value_of(each) for each in measured]


@dataclass(frozen=True, eq=False, kw_only=True)
class Weighed:
    """The part of the evidence that is weighed together, and what is left out."""

    measured: Sequence[Measurement]
    space: Space | None
    observed: Observed
    untested: tuple[str, ...]

    @property
    def fields(self) -> tuple[str, ...]:
        """The fields of `measured`."""
        return tuple(each.field for each in self.measured)

    @property
    def basis(self) -> tuple[str, ...]:
        """What is weighed, in words."""
        labels = tuple(each.label for each in self.measured)
        return ("texture", *labels) if self.space else labels


@derived
def witnesses_of(listing: Listing, twins: Positions) -> Witnesses:
    """Return each record's years, package and paper."""
    spans = np.full((len(listing.records), 2), np.nan)
    if listing.collection.columns.date:
        for position, record in enumerate(listing.records.values()):
            years = listing.years_of(record)
            if years:
                spans[position] = (years.first or -np.inf, years.last or np.inf)
    packages = papers.together(listing, Bond.PACKAGE)
    return Witnesses(firsts=spans[:, 0], lasts=spans[:, 1], packages=packages, papers=twins)


@derived
def package_labels(listing: Listing) -> tuple[str, ...]:
    """Return what says which records came in one package."""
    labels = [
        "known group" if listing.setting(name).hidden else listing.label(name)
        for (name,) in papers.ties_of(listing, Bond.PACKAGE)
        if 1 < len(np.unique(papers.tied(listing, (name,)))) < len(listing.records)
    ]
    if len(np.unique(papers.by_lettered_ids(listing))) < len(listing.records):
        labels.append("catalogue number")
    return tuple(labels)


def traits_of(listing: Listing, fields: Sequence[str]) -> list[Trait]:
    """Return some fields as the references' traits."""
    return [
        Trait(values=own.values, is_category=own.kind == "category", tolerance=own.tolerance)
        for own in (property_of(listing, field) for field in fields)
    ]


def _pictured(listing: Listing) -> Mask:
    return np.isin(np.arange(len(listing.records)), pictured_records(listing))


def _distances_from(space: Space, records: Positions) -> Floats:
    """Return the distances by record from the first image of each of some records."""
    layout = space.layout
    numbers = np.searchsorted(pictured_records(space.listing), records)
    samples = np.searchsorted(layout.sheets, numbers)
    to_samples = space.rows(samples)
    to_records = np.empty((len(samples), layout.count))
    for view in np.unique(layout.views[samples]):
        rows = layout.views[samples] == view
        to_records[rows] = layout.nearest(to_samples[rows], str(view))
    return by_record(space.listing, to_records)


def texture_of(space: Space | None) -> Texture | None:
    """Return how a collection's references compare in texture."""
    if space is None:
        return None
    affordable = 0 if space.choice.slow else _TEXTURE_PAIRS // len(space.listing.samples)
    return Texture(
        pictured=_pictured(space.listing),
        distances_from=partial(_distances_from, space),
        most_tried=max(affordable, _LEAST_TRIED_BY_TEXTURE),
    )


def _why_untested(evidence: Evidence, measurement: Measurement, among: Mask) -> str:
    if measurement.unit_in_doubt:
        return "it seems to be in another unit, or on another scale"
    if measurement.kind != "category":
        return ""
    own = property_of(evidence.listing, measurement.field)
    has_it = among & (own.values == own.value_of(measurement))[:, 0]
    if not has_it.any():
        return "no reference has it"
    is_rare = evidence.witnesses.package_count(has_it) < LEAST_PACKAGES
    return "too few references have it" if is_rare else ""


def weighed(evidence: Evidence, among: Mask, reach: Reach) -> Weighed:
    """Choose what some witnesses can weigh together, and say why the rest is left out."""
    listing = evidence.listing
    order = list(listing.collection.fields)
    measured = sorted(evidence.measured, key=lambda each: order.index(each.field))
    causes = {each.field: _why_untested(evidence, each, among) for each in measured}
    usable = [each for each in measured if not causes[each.field]]
    recorded = [property_of(listing, each.field).recorded for each in usable]
    if evidence.surface:
        recorded.append(_pictured(listing))
    places = weighed_together(evidence.witnesses, among, recorded, reach)
    chosen = [each for place, each in enumerate(usable) if place in places]
    surface = evidence.surface if len(usable) in places else None

    too_few = "too few references record it" + (" beside the rest" if places else "")
    untested = [
        f"{each.label} {each.shown}, since {causes[each.field] or too_few}"
        for each in measured
        if each not in chosen
    ]
    if evidence.surface and not surface:
        untested.append("texture, since too few of those references have an image")
    observed = Observed(
        values=evidence.values_of(chosen),
        texture=surface.distances if surface else None,
        is_match=bool(surface and surface.is_match),
        package=evidence.package,
    )
    space = surface.space if surface else None
    return Weighed(measured=chosen, space=space, observed=observed, untested=tuple(untested))


def _in_words(measurement: Measurement, absence: reasons.Absence) -> str:
    if measurement.kind == "number":
        value = with_unit(number_text(absence.level), measurement.unit)
        if absence.is_beyond_all:
            return f"{measurement.label} {'above' if absence.sign > 0 else 'below'} {value}"
        return f"{measurement.label} as {'high' if absence.sign > 0 else 'low'} as {value}"
    if measurement.kind == "colour":
        words = _COLOUR_WORDS[absence.channel][absence.sign < 0]
        return (
            f"{measurement.label} {'nearly ' * absence.is_beyond_all}{words} as {measurement.shown}"
        )
    if measurable.category(measurement.text) == measurable.YES:
        return measurement.label
    return f'{measurement.label} "{measurement.text}"'


def absences(
    evidence: Evidence, among: Mask, asked: Mask
) -> list[tuple[Measurement, reasons.Absence, str]]:
    """Return what the paper has that none of the `asked` has, each with its counts and words."""
    measured = [each for each in evidence.measured if not each.unit_in_doubt]
    witnesses = evidence.witnesses
    found = reasons.absences(
        traits_of(evidence.listing, [each.field for each in measured]),
        evidence.values_of(measured),
        witnesses,
        among & (witnesses.packages != evidence.package),
        asked,
    )
    return [(measured[each.trait], each, _in_words(measured[each.trait], each)) for each in found]
