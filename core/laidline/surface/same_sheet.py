"""Tell whether two captures show the very same place on one sheet.

Fibres lie at random, so two captures of one place can be laid over each other, and no others can
(Toreini and others 2017; Liu and Wong 2021).
"""

import math
from collections.abc import Sequence

import numpy as np

from laidline.domain.arrays import Grey
from laidline.domain.same_sheet import Outcome, Overlay, Placement
from laidline.surface import copies, overlap_search
from laidline.surface.agreement import LEAST_STRENGTH, Agreement, agreement_map
from laidline.surface.fits import Fit, fits
from laidline.surface.grey import resized
from laidline.surface.ink import agrees_where_bare
from laidline.surface.proof import proof_of


def _judged(fit: Fit, whole: Fit, found: Agreement, *, crosswise: bool) -> Outcome | None:
    """Return what a pose shows, if anything. `whole` is the same pose, of the captures as given."""
    if copies.is_saved_again(whole.first, whole.second, whole.pose, found.correlation):
        return Outcome.COPY
    if not found.is_proof:
        return None
    greys = resized(whole.first, fit.first.shape), resized(whole.second, fit.second.shape)
    if not agrees_where_bare(*greys, fit.pose, fit.first != 0, crosswise=crosswise):
        return None
    return Outcome.COPY if copies.is_crop(whole.first, whole.second, whole.pose) else Outcome.SAME


def _placement(fit: Fit, whole: Fit) -> Placement:
    (a, b), (c, d) = whole.pose[:2, :2]
    middle = whole.pose @ [whole.first.shape[1] / 2, whole.first.shape[0] / 2, 1]
    across, down = middle[:2] - np.divide(whole.second.shape[::-1], 2)
    covered = overlap_search.laid_over(np.ones_like(fit.second), fit.pose, fit.first.shape)
    smaller = min(fit.first.size, fit.second.size / np.linalg.det(fit.pose))
    return Placement(
        shift_px=(float(across), float(down)),
        degrees=math.degrees(math.atan2(b - c, a + d)),
        zoom=math.sqrt(a * d - b * c),
        shared=min(float(covered.sum() / smaller), 1),
    )


def lay_over(
    first: Grey,
    second: Grey,
    zooms: Sequence[float] = (1,),
    *,
    um_per_px: float | None = None,
    quick: bool = False,
    pictured: bool = False,
) -> Overlay:
    """Lay two (rows, columns) captures over each other, if they show one place.

    The second has about one of `zooms` pixels for each pixel of the first. `quick` tries only the
    first sweep, as a search does. `pictured` asks for the proof, at the first one's `um_per_px`.
    """
    strength = 0.0
    for fit, crosswise in fits(first, second, zooms, quick=quick):
        found = fit.agreement()
        strength = max(strength, found.strength)
        whole = fit.between(first, second)
        outcome = _judged(fit, whole, found, crosswise=crosswise)
        if outcome is None:
            continue
        proof = None
        if pictured:
            local = agreement_map(fit.first, fit.second, fit.pose)
            proof = proof_of(first, second, whole.pose, local, um_per_px)
        return Overlay(
            outcome=outcome,
            strength=found.strength,
            placement=_placement(fit, whole),
            proof=proof,
        )
    outcome = Outcome.DOUBTFUL if strength >= LEAST_STRENGTH else Outcome.NOT_ALIGNED
    return Overlay(outcome=outcome, strength=strength)
