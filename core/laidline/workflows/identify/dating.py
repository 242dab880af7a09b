"""Give a paper a range of years, from the dated references nearest in measurements or texture."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from laidline.analysis import dating as mathematics
from laidline.analysis.measurements import PLAINLY, Floats
from laidline.cache import derived
from laidline.domain.dating import DatedReference, Dating, DatingTrial
from laidline.domain.listing import Listing
from laidline.domain.measurements import Measurement
from laidline.domain.positions import Mask, Positions
from laidline.domain.text import in_a_list
from laidline.domain.years import Years
from laidline.workflows.identify.dated_records import dated_records, to_try
from laidline.workflows.measuring.measurements import by_record, pictured_records
from laidline.workflows.measuring.properties import property_of, record_positions
from laidline.workflows.measuring.spaces import Space

WIDEST_DATE_YEARS = 50
"""A reference that is dated more vaguely than this dates nothing."""
_LEAST_SHARE_MEASURED = 0.2
_TRIED_BY_TEXTURE = 200
_TRIED_BY_SLOW_TEXTURE = 60


@dataclass(frozen=True, kw_only=True)
class Evidence:
    """What a paper is dated by, and which references can speak to it."""

    listing: Listing
    fields: tuple[str, ...]
    space: Space | None
    """Set if texture is part of it."""
    records: Positions
    """The dated references that have any of it, as places in `listing.records`."""
    complete: Mask
    """Which of those have all of it, and so can stand in for the query in a trial."""

    @property
    def references(self) -> mathematics.References:
        """The years and groups of `records`."""
        dated = dated_records(self.listing)
        at = self.records
        return mathematics.References(dated.firsts[at], dated.lasts[at], dated.groups[at])


def _well_dated(listing: Listing, allowed: Mask) -> Mask:
    dated = dated_records(listing)
    return allowed & (dated.lasts - dated.firsts <= WIDEST_DATE_YEARS)


def evidence_for(
    listing: Listing, fields: Sequence[str], allowed: Mask, space: Space | None = None
) -> Evidence:
    """Choose the evidence, without any measurement that few references have beside the rest."""
    dated = _well_dated(listing, allowed)
    pictured = np.zeros(len(dated), bool)
    if space:
        pictured[pictured_records(listing)] = True
    if fields and (dated & pictured).sum() < mathematics.LEAST_GROUPS:
        space = None
    complete = dated & pictured if space else dated
    has_any = dated & pictured if space else np.zeros(len(dated), bool)
    enough = max(_LEAST_SHARE_MEASURED * complete.sum(), mathematics.LEAST_GROUPS)
    recorded = {field: property_of(listing, field).recorded for field in fields}
    used: list[str] = []
    for field in sorted(fields, key=lambda field: -recorded[field].sum()):
        if (complete & recorded[field]).sum() >= enough or not (used or space):
            used.append(field)
            complete = complete & recorded[field]
            has_any = has_any | (dated & recorded[field])
    return Evidence(
        listing=listing,
        fields=tuple(field for field in listing.collection.fields if field in used),
        space=space,
        records=np.flatnonzero(has_any),
        complete=complete[has_any],
    )


@derived
def _percentiles(listing: Listing, fields: tuple[str, ...]) -> Floats:
    """Return (records, channels). In percentiles, a faint tint counts as much as a thickness."""
    properties = [property_of(listing, field) for field in fields]
    return np.hstack([each.percentiles(each.values) for each in properties])


def _distances(evidence: Evidence, percentiles: Floats | None, texture: Floats | None) -> Floats:
    """Return (queries, `evidence.records`), from the queries' percentiles and texture by record."""
    parts = []
    if percentiles is not None:
        theirs = _percentiles(evidence.listing, evidence.fields)[evidence.records]
        parts.append(mathematics.percentile_distances(percentiles, theirs))
    if texture is not None:
        parts.append(texture[:, evidence.records])
    if len(parts) == 1:
        return np.where(np.isnan(parts[0]), np.inf, parts[0])
    return mathematics.relative(parts[0]) + mathematics.relative(parts[1])


def _texture_from(space: Space, records: Positions) -> Floats:
    """Return the distances by record from the first image of each of some records."""
    layout = space.layout
    numbers = np.searchsorted(pictured_records(space.listing), records)
    samples = np.searchsorted(layout.sheets, numbers)
    rows = [
        layout.nearest(row[None], str(view))[0]
        for row, view in zip(space.rows(samples), layout.views[samples], strict=True)
    ]
    return by_record(space.listing, np.array(rows))


@derived
def trial(evidence: Evidence, most: int | None = None) -> DatingTrial | None:
    """Date references by the same evidence, each with its group hidden. None if too few have it."""
    references = evidence.references
    if len(np.unique(references.groups[evidence.complete])) < mathematics.LEAST_GROUPS:
        return None
    space = evidence.space
    tried = to_try(evidence.complete, most)
    if space and most is None:
        limit = _TRIED_BY_SLOW_TEXTURE if space.choice.slow else _TRIED_BY_TEXTURE
        tried = to_try(evidence.complete, min(limit, len(tried)))

    def distances_from(rows: Positions) -> Floats:
        records = evidence.records[rows]
        percentiles = None
        if evidence.fields:
            percentiles = _percentiles(evidence.listing, evidence.fields)[records]
        distances = _distances(
            evidence, percentiles, _texture_from(space, records) if space else None
        )
        return np.minimum(distances, mathematics.FAR)

    found = mathematics.trial(distances_from, tried, references)
    return replace(found, groups=dated_records(evidence.listing).group_labels)


def _unlike_all(listing: Listing, query: Sequence[Measurement]) -> list[str]:
    """Return the labels of the measurements that plainly differ from those of every reference."""
    labels = []
    for measurement in query:
        own = property_of(listing, measurement.field)
        tolerances = own.tolerances_between(own.value_of(measurement), own.values[own.recorded])
        if measurement.warning and tolerances.min(initial=np.inf) > PLAINLY:
            labels.append(measurement.label)
    return labels


def _query_percentiles(evidence: Evidence, query: Sequence[Measurement]) -> Floats | None:
    by_field = {each.field: each for each in query}
    properties = [property_of(evidence.listing, field) for field in evidence.fields]
    parts = [each.percentiles(each.value_of(by_field[each.field])) for each in properties]
    return np.hstack(parts) if parts else None


def date_paper(
    listing: Listing,
    query: Sequence[Measurement],
    allowed: Mask,
    space: Space | None = None,
    texture: Floats | None = None,
    *,
    own: str | None = None,
) -> Dating | None:
    """Return a range of years or the reason for none, or None if no reference could give one.

    `allowed` and `texture` are by record. `own` is the query's id if it is itself a reference: it
    is then hidden with its whole group, as in the trial.
    """
    graded = [each for each in query if each.kind != "category"]
    fields = [each.field for each in graded]
    evidence = evidence_for(listing, fields, allowed, None if texture is None else space)
    if not len(evidence.records):
        return None
    used = [each for each in graded if each.field in evidence.fields]
    basis = [each.label for each in used]
    if evidence.space:
        basis.insert(0, "texture")
    undated = Dating(basis=tuple(basis), trial=trial(evidence))

    unlike = _unlike_all(listing, used)
    if undated.trial is None:
        return replace(undated, reason="too few references are dated to tell how often one holds")
    if not undated.trial.beats_knowing_nothing:
        reason = f"on this collection, {in_a_list(basis)} did no better than knowing nothing"
        return replace(undated, reason=reason)
    if unlike:
        return replace(undated, reason=f"no reference is like this paper in {in_a_list(unlike)}")

    texture_row = texture[None] if evidence.space and texture is not None else None
    distances = _distances(evidence, _query_percentiles(evidence, used), texture_row)
    references = evidence.references
    if own is not None:
        own_group = dated_records(listing).groups[record_positions(listing)[own]]
        distances[:, references.groups == own_group] = np.inf
    if np.isfinite(distances).sum() < mathematics.LEAST_NEIGHBOURS:
        return replace(undated, reason="too few dated references can be compared with this paper")
    found = mathematics.nearest_in(distances, references)
    firsts, lasts = found.ranges(undated.trial.tail)
    ids = list(listing.records)
    neighbours = [
        DatedReference(
            ids[evidence.records[at]], Years(int(references.firsts[at]), int(references.lasts[at]))
        )
        for at in found.positions[0]
        if np.isfinite(distances[0, at])
    ]
    return replace(undated, first=int(firsts[0]), last=int(lasts[0]), neighbours=tuple(neighbours))
