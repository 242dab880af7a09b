"""The settings of a simulated paper, and how papers of each finish are drawn at random."""

import math
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np

FINISHES = ("smooth", "matte", "stippled", "silk", "laid", "wove")


@dataclass(frozen=True, kw_only=True)
class Paper:
    """The settings of one simulated paper.

    A `*_slope` is the root mean square slope that its layer adds to the surface.
    """

    finish: str
    # Formation: the cloudy undulation of the pulp.
    formation_um: float
    formation_slope: float
    formation_octaves: float
    stretch: float
    machine_angle: float
    # Grain: the coating's fine roughness, which comes in patches.
    grain_um: float
    grain_slope: float
    grain_patchiness: float
    # Stipple: pebbles (skew above 0) or pits (below) from an embossing roller.
    stipple_um: float
    stipple_slope: float
    stipple_octaves: float
    stipple_skew: float
    stipple_crease: float
    # Pattern: the lattice of a silk finish, the wires of a laid mould or the mesh of a wove one.
    pattern_um: float
    pattern_slope: float
    pattern_angle: float
    pattern_aspect: float
    pattern_sharpness: float
    pattern_wobble: float
    fibres_per_mm2: float
    fibre_length_um: float
    fibre_width_um: float
    fibre_slope: float
    fibre_alignment: float
    # What light does: none of these changes the height.
    fibre_tint: float
    mottle: float
    specks_per_mm2: float
    speck_brightness: float
    gloss: float
    translucency: float


def random_paper(rng: np.random.Generator, finish: str) -> Paper:
    """Draw a paper with one of `FINISHES`. The order of the draws fixes every seeded paper."""

    def span(low: float, high: float) -> float:
        return math.exp(rng.uniform(math.log(low), math.log(high)))

    def sometimes(share: float, value: float) -> float:
        return value if rng.random() < share else 0.0

    def near_an_axis(spread: float) -> float:
        return float(rng.integers(2) * math.pi / 2 + rng.normal(0, spread))

    uncoated = finish in ("laid", "wove")
    roughness = span(0.15, 0.55) if finish == "smooth" else span(0.5, 2.0)
    pattern_um, pattern_slope = {
        "silk": (span(180, 650), span(0.04, 0.2)),
        "laid": (span(600, 1400), span(0.025, 0.14)),
        "wove": (span(180, 500), span(0.008, 0.09)),
    }.get(finish, (300.0, 0.0))
    if finish == "silk":
        roughness *= 0.4
    share_askew = 0.0 if finish == "laid" else 0.3
    return Paper(
        finish=finish,
        formation_um=span(250, 1600),
        formation_slope=roughness * span(0.015, 0.06),
        formation_octaves=span(0.6, 1.5),
        stretch=span(1.0, 1.35) if rng.random() < 0.8 else span(1.3, 4.0),
        machine_angle=near_an_axis(0.35),
        grain_um=span(35, 140),
        grain_slope=roughness * span(0.03, 0.14),
        grain_patchiness=rng.uniform(0, 0.7),
        stipple_um=span(130, 900),
        stipple_slope=span(0.04, 0.25) if finish == "stippled" else sometimes(0.3, 0.03),
        stipple_octaves=span(0.25, 0.9),
        stipple_skew=rng.normal(0, 0.55),
        stipple_crease=sometimes(0.45, rng.uniform(-1, 1)),
        pattern_um=pattern_um,
        pattern_slope=pattern_slope,
        pattern_angle=near_an_axis(0.05) + sometimes(share_askew, rng.uniform(0, 1.6)),
        pattern_aspect=span(0.7, 1.45),
        pattern_sharpness=rng.uniform(-0.7, 0.9),
        pattern_wobble=span(0.015, 0.2 if uncoated else 0.06),
        fibres_per_mm2=span(12, 70) if uncoated else span(3, 40),
        fibre_length_um=span(400, 1800),
        fibre_width_um=span(18, 55),
        fibre_slope=roughness * (span(0.03, 0.13) if uncoated else span(0.008, 0.06)),
        fibre_alignment=rng.uniform(0, 0.8),
        fibre_tint=roughness * sometimes(0.4, rng.normal(0, 0.012)),
        mottle=roughness * span(0.002, 0.025),
        specks_per_mm2=span(0.3, 40),
        speck_brightness=roughness * sometimes(0.6, rng.normal(0.15, 0.25)),
        gloss=sometimes(0.6, span(0.1, 2.5)),
        translucency=rng.uniform(0.15, 0.7),
    )


def varied(paper: Paper, amount: float, rng: np.random.Generator) -> Paper:
    """Return another sheet of the product, whose settings drift by about `amount` of each."""
    changes: dict[str, Any] = {}
    for name in (f.name for f in fields(paper) if f.name != "finish"):
        value = getattr(paper, name)
        drift = rng.normal(0, amount)
        if name.endswith("_angle"):
            changes[name] = value + drift / 4
        else:  # a roller or a mould keeps its spacing better than pulp keeps its character
            changes[name] = value * math.exp(drift / 5 if name == "pattern_um" else drift)
    return replace(paper, **changes)
