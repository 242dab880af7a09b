"""The plain counts behind an answer: what a paper has that none of some references has."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from laidline.dating.witnesses import LEAST_PACKAGES, Trait, Witnesses
from laidline.domain.arrays import Floats, Mask

BY_CHANCE = 0.01
"""An absence that chance would give more often than this rules nothing out."""
_UNSEEN_SPREAD = 4
"""Papers that n packages missed may lie this many nths of their spread beyond them."""


@dataclass(frozen=True, kw_only=True)
class Absence:
    """Something of the paper's that other references have, and none of those in question."""

    trait: int
    """Its place among the traits."""
    channel: int
    sign: int
    """1 for a value as high as the paper's, -1 for one as low, and 0 for the same category."""
    level: float
    """The number that the counts speak of: the paper's, or one to exceed if `is_beyond_all`."""
    is_beyond_all: bool
    """Whether the paper's value is more extreme than any reference's."""
    count: int
    """How many of the references in question record the trait."""
    others: int
    """How many other references have it."""
    earliest: int
    """The place of the first of those."""
    telling: bool
    """Whether it lies clearly beyond those in question, and so many would rarely all lack it."""


def _absences(
    number: int, trait: Trait, value: Floats, witnesses: Witnesses, among: Mask, asked: Mask
) -> Iterator[Absence]:
    known = among & trait.recorded
    asked = asked & known
    if asked.sum() < LEAST_PACKAGES:
        return
    for channel, column in enumerate(trait.values.T):
        for sign in (0,) if trait.is_category else (1, -1):
            values = sign * column if sign else column == value[0, channel]
            observed = sign * value[0, channel] if sign else 1
            level = min(observed, values[known].max())
            if values[asked].max() >= level:
                continue
            packages = witnesses.package_count(asked)
            clearly_new = 1
            if sign:
                margin = _UNSEEN_SPREAD * np.ptp(values[asked]) / packages
                clearly_new = values[asked].max() + trait.tolerance + margin
            having = witnesses.package_count(known & (values >= clearly_new))
            remaining = witnesses.package_count(known) - np.arange(packages)
            chance = np.prod(np.maximum(1 - having / remaining, 0))
            is_rare = min(packages, having) < LEAST_PACKAGES
            is_beyond_all = bool(observed > level)
            has_it = values >= level
            if is_beyond_all and len(value[0]) == 1:  # the one most extreme would say too little
                level = values[asked].max()
                has_it = values > level
            others = np.flatnonzero(known & has_it)
            yield Absence(
                trait=number,
                channel=channel,
                sign=sign,
                level=float(sign * level),
                is_beyond_all=is_beyond_all,
                count=int(asked.sum()),
                others=len(others),
                earliest=int(others[np.argsort(witnesses.firsts[others], kind="stable")[0]]),
                telling=bool(observed >= clearly_new and chance <= BY_CHANCE and not is_rare),
            )


def _strongest_first(absence: Absence) -> tuple[bool, int]:
    return not absence.telling, -absence.others


def absences(
    traits: Sequence[Trait],
    values: Sequence[Floats],
    witnesses: Witnesses,
    among: Mask,
    asked: Mask,
) -> list[Absence]:
    """Return, the strongest first, each of a paper's traits that none of the `asked` has.

    Only the references `among` testify, and of those only the ones that record the trait.
    """
    found = []
    for number, (trait, value) in enumerate(zip(traits, values, strict=True)):
        own = _absences(number, trait, value, witnesses, among, asked)
        found += sorted(own, key=_strongest_first)[:1]
    return sorted(found, key=_strongest_first)
