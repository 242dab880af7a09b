"""Numbers that measure nothing: fillers such as 9999, and values in another unit."""

import re
from dataclasses import dataclass

import numpy as np

from laidline.domain import measurable
from laidline.domain.arrays import Floats, Mask
from laidline.domain.text import unaccented

_FILLERS = (-1, -9, -99, -99.9, -999, -999.9, -9999, -99999, 999, 999.9, 9999, 99999, 999999)
_THICKNESS = re.compile(r"thick|caliper|dicke|starke|epaisseur")
_TYPICAL_THICKNESS_MM = 0.2
_UNITS_OF_THICKNESS = ("µm", "mm", "mil", "in", "cm")
"""The commonest first."""
_FAR_FOR_A_LENGTH = 8
"""So many times the median, or that part of it. The two closest units differ by 10."""
_FAR_WITHOUT_A_UNIT = 100
_SPANS_BEYOND = 10


def _length_unit(title: str, unit: str, values: Floats) -> str:
    """Return the unit of a field of lengths. That of a bare thickness shows in its size."""
    if unit:
        return unit if np.isfinite(measurable.converted(1, unit, "mm")) else ""
    positive = values[values > 0]
    if not len(positive) or not _THICKNESS.search(unaccented(title)):
        return ""

    def oddness(each: str) -> float:
        in_mm = measurable.converted(float(np.median(positive)), each, "mm")
        return abs(float(np.log(in_mm / _TYPICAL_THICKNESS_MM)))

    return min(_UNITS_OF_THICKNESS[:-1], key=oddness)


def _fillers(values: Floats, unit_of_length: str) -> Mask:
    """Return which values stand for "not recorded". A -1 among its like is a reading."""
    is_suspect = np.isin(values, _FILLERS)
    others = values[np.isfinite(values) & ~is_suspect]
    if not len(others):
        return is_suspect
    levels, counts = np.unique(values[is_suspect], return_counts=True)
    is_heaped = np.isin(values, levels[counts > 2 * np.unique_counts(others).counts.max()])
    is_outside = (values < others.min()) | (values > others.max() + np.ptp(others) / 2)
    is_no_length = (values == 0) & bool(unit_of_length)
    return np.asarray(is_suspect & (is_outside | is_heaped) | is_no_length)


def fitting_unit(value: float, unit_of_length: str, known: Floats) -> str:
    """Return the unit in which a length outside the known ones would be a usual one, if any."""
    if not unit_of_length or not len(known) or known.min() <= value <= known.max():
        return ""
    low, high = np.percentile(known, [1, 99])
    for unit in _UNITS_OF_THICKNESS:
        converted = measurable.converted(value, unit, unit_of_length)
        if converted != value and low / 2 <= converted <= 2 * high:
            is_near = known.min() / 2 <= value <= 2 * known.max()
            return "" if is_near else unit
    return ""


def _strays(values: Floats, unit_of_length: str) -> Mask:
    """Return which values lie far from the rest, and among them once they are converted."""
    known = np.abs(values[np.isfinite(values) & (values != 0)])
    if not len(known):
        return np.zeros(len(values), bool)
    if not unit_of_length:
        is_far = values > _FAR_WITHOUT_A_UNIT * np.percentile(known, 90, method="lower")
        rest = values[np.isfinite(values) & ~is_far]
        return np.asarray(is_far & (rest.min() <= values / 1000) & (values / 1000 <= rest.max()))
    times = values / np.quantile(known, 0.5, method="lower")
    is_far = (times > _FAR_FOR_A_LENGTH) | (times < 1 / _FAR_FOR_A_LENGTH)
    rest = values[np.isfinite(values) & ~is_far]
    strays = [
        each for each in np.unique(values[is_far]) if fitting_unit(each, unit_of_length, rest)
    ]
    return np.isin(values, strays)


@dataclass(frozen=True, eq=False, kw_only=True)
class Misfits:
    """Which of a field's numbers are no readings in its unit."""

    fillers: Mask
    strays: Mask
    """Those that seem to be in another unit."""
    unit_of_length: str
    """The field's unit, stated or not, if it holds lengths."""


def misfits(title: str, unit: str, values: Floats) -> Misfits:
    """Find the fillers and the strays among a field's numbers."""
    unit_of_length = _length_unit(title, unit, values[~np.isin(values, _FILLERS)])
    fillers = _fillers(values, unit_of_length)
    strays = _strays(np.where(fillers, np.nan, values), unit_of_length)
    return Misfits(fillers=fillers, strays=strays, unit_of_length=unit_of_length)


def is_filler(value: float, unit_of_length: str, known: Floats) -> bool:
    """Say whether one more value, beside the known ones, would stand for "not recorded"."""
    return bool(_fillers(np.append(known, value), unit_of_length)[-1])


def is_off_the_scale(value: float, known: Floats) -> bool:
    """Say whether a value lies so far beyond the known ones that it is no reading of their kind."""
    reach = _SPANS_BEYOND * max(np.ptp(known), known.max())
    return not known.min() - reach <= value <= known.max() + reach
