"""Add a simulated ruling, and a lamp's uneven light, to a picture of a surface."""

import numpy as np

PROFILES = {
    "waves": lambda turns: np.cos(2 * np.pi * turns),
    "wires": lambda turns: -np.exp(6 * np.cos(2 * np.pi * turns)),
    "wires under raking light": lambda turns: (
        np.sin(2 * np.pi * turns) * np.exp(3 * np.cos(2 * np.pi * turns))
    ),
    "stronger second harmonic": lambda turns: (
        0.6 * np.cos(2 * np.pi * turns) + np.cos(4 * np.pi * turns + 1)
    ),
}


def unevenly_lit(grey):
    """A third darker from one side to the other, and darker again towards the corners."""
    down, across = np.meshgrid(*(np.linspace(-1, 1, n) for n in grey.shape), indexing="ij")
    vignette = 1 / (1 + 0.12 * ((across - 0.15) ** 2 + down**2)) ** 2
    return (grey * (1 - 0.18 * across + 0.05 * down) * vignette).astype(np.float32)


def ruled(grey, spacing_px, degrees, strength, profile="waves", offset_px=0.0):
    """The lines run `degrees` anticlockwise from the horizontal, and have this RMS contrast."""
    down, across = np.meshgrid(*(np.arange(n) - (n - 1) / 2 for n in grey.shape), indexing="ij")
    angle = np.radians(degrees)
    distance = -across * np.sin(angle) - down * np.cos(angle)
    lines = PROFILES[profile]((distance - offset_px) / spacing_px)
    return (grey * (1 + strength * (lines - lines.mean()) / lines.std())).astype(np.float32)


def laid_sheet(per_cm=7.5, chain_mm=(24, 26, 25), seed=0, um_per_px=250):
    """A simulated sheet of 110×90 mm in transmitted light, whose laid lines wander."""
    rng = np.random.default_rng(seed)
    shape = (round(90_000 / um_per_px), round(110_000 / um_per_px))
    down, across = np.indices(shape) * um_per_px / 1000
    grey = 1 + 0.05 * rng.normal(size=shape)
    if per_cm:
        wander = 0.5 * np.sin(down / 9) + 0.3 * np.sin(across / 17)
        grey += 0.03 * np.cos(2 * np.pi * (down + wander) * per_cm / 10)
    for place in np.cumsum([15, *chain_mm]) if chain_mm else ():
        grey += 0.06 * np.exp(-(((across - place) / 0.5) ** 2))
    return (0.5 * grey).astype(np.float32)


def with_ruler(sheet, ground=1.0):
    """A sheet on a plain ground, beside a ruler that has a mark every four pixels."""
    picture = np.pad(sheet, [(30, 30), (30, 150)], constant_values=ground)
    picture[30:-30:4, -110:-20] = 1 - ground
    return picture
